"""A long baked fight as one skinned mesh, so that a file grows only by what each hit changes."""

from collections.abc import Mapping, Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ....geometry.boss.joints import RIG, Joint, skinned
from ....geometry.core.arrays import Bools, Floats, Ints, ranges
from ....geometry.core.errors import StonewrightError
from ....geometry.core.steps import Steps, between
from ...boss.rig import editing_bones, rig_of
from ...boss.stage_meshes import write_stage
from ...boss.stages import FEW_STAGES
from ...carve.debris import ROLE
from ...carve.transforms import world_matrix
from ..scratch import ScratchData
from .fight_faces import faces_of
from .motion import RecordedMotion, add_rig
from .tracks import REST, tracks_of

# Blender's glTF exporter searches all the joints for each triangle, which then takes minutes.
MAX_STAGES = 500
_SAME_PLACE = 1e-4


class BakedBody:
    """The objects of a bake that show one boss in turn. A row stands for each frame."""

    def __init__(self, first: Any, recorded: RecordedMotion) -> None:
        self.objects, self.rig, self.in_rig = list[Any](), rig_of(first), _in_rig(first)
        frames = np.arange(recorded.frames[0], recorded.frames[-1] + 1)
        poses = np.empty((len(frames), *recorded.poses.shape[1:]), np.float32)
        self._motion = RecordedMotion(frames, np.zeros(len(frames), bool), poses, frames * 0)
        self._owners = frames * 0  # the index of the object that is shown
        self.take(first, recorded)

    def take(self, obj: Any, recorded: RecordedMotion) -> bool:
        """Add an object, if it is of the same bake and is shown at other times than the rest."""
        motion, listed = self._motion, np.flatnonzero(recorded.shown)
        lengths = np.diff(recorded.frames, append=recorded.frames[-1] + 1)[listed]
        rows = ranges(recorded.frames[listed] - motion.frames[0], lengths)
        if self.objects and (motion.shown[rows].any() or not self._fits(obj)):
            return False
        motion.shown[rows], self._owners[rows] = True, len(self.objects)
        motion.poses[rows] = recorded.poses[listed.repeat(lengths)]
        motion.stages[rows] = recorded.stages[listed.repeat(lengths)]
        self.objects.append(obj)
        return True

    @property
    def needs_joining(self) -> bool:
        """Whether it has many stages, or an object that shows more than one."""
        return len(self._starts()) > min(len(self.objects), FEW_STAGES)

    def skin(self, scratch: ScratchData) -> Steps[tuple[Any, list[Joint]]]:
        """Its mesh, or None if it has no face, and the joint that each vertex group stands for."""
        bones, starts = self.rig.data.bones if self.rig else [], self._starts()
        if len(starts) > MAX_STAGES:
            raise StonewrightError(
                f"The fight has {len(starts):,} stages, past the limit of {MAX_STAGES:,} for one "
                "export. Shorten the scene's frame range, and export it in parts."
            )
        numbers = {bone.name: number for number, bone in enumerate(bones)}
        deforming = {bone.name: numbers[bone.name] for bone in bones if bone.use_deform}
        shown = [(self.objects[self._owners[k]], int(self._motion.stages[k])) for k in starts]
        faces, data = yield from between(0, 0.8, faces_of(shown, deforming, scratch))
        if not len(faces.sizes):
            return None, []
        parents = [numbers[bone.parent.name] if bone.parent else RIG for bone in bones]
        mesh, joints = yield from between(0.8, 1, skinned(faces, parents))
        write_stage(data, mesh)
        return data, joints

    def add_rig(
        self, obj: Any, joints: Sequence[Joint], shift: Floats, scratch: ScratchData
    ) -> Steps[None]:
        """Give the object that has its `skin` the joints, with their tracks."""
        motion, starts = self._motion.held(), self._starts()
        name = self.rig.name if self.rig else f"{self.objects[0].name} Rig"
        skeleton = scratch.own(bpy.data.armatures.new(name))
        names = _add_bones(skeleton, joints, self.rig.data.bones[:] if self.rig else [])
        rig, bones = add_rig(obj, skeleton, name, motion, shift, scratch), dict(skeleton.bones)
        for done, (joint, bone) in enumerate(zip(joints, names, strict=True)):
            obj.vertex_groups.new(name=bone)
            rows, poses, shown = _keys_of(joint, motion, starts)
            scratch.tracks += tracks_of(rig, bones[bone], motion.frames[rows], poses, shown)
            yield done / len(joints)

    def _fits(self, obj: Any) -> bool:
        rig = rig_of(obj)
        has_same_bones = (rig and rig.data) == (self.rig and self.rig.data)
        return has_same_bones and np.allclose(_in_rig(obj), self.in_rig, atol=_SAME_PLACE)

    def _starts(self) -> Ints:
        """The rows in which a stage begins."""
        rows = np.flatnonzero(self._motion.shown)
        shown = np.column_stack([self._owners, self._motion.stages])[rows]
        return rows[np.append(True, np.diff(shown, axis=0).any(axis=1))]


def bodies_to_join(motions: Mapping[Any, RecordedMotion]) -> list[BakedBody]:
    bodies: list[BakedBody] = []
    for obj, recorded in motions.items():
        if obj.get(ROLE) == "stage" and not any(body.take(obj, recorded) for body in bodies):
            bodies.append(BakedBody(obj, recorded))
    return [body for body in bodies if body.needs_joining]


def _in_rig(obj: Any) -> Floats:
    rig = rig_of(obj)
    return np.linalg.solve(world_matrix(rig), world_matrix(obj)) if rig else np.eye(4)


def _add_bones(skeleton: Any, joints: Sequence[Joint], originals: Sequence[Any]) -> list[str]:
    """Add a bone for each joint, named after its bone and its stages. Gives the names."""
    whole, made = joints[0].stages, list[Any]()
    with editing_bones(skeleton) as bones:
        for joint in joints:
            original = None if joint.bone == RIG else originals[joint.bone]
            name = original.name if original else "Body"
            if joint.stages != whole:
                name = (
                    f"{name:.40} {joint.stages[0]}{'-' if joint.is_leaf else '+'}{joint.stages[-1]}"
                )
            made.append(bone := bones.new(name))
            bone.tail = (0, original.length if original else 1, 0)
            bone.matrix = original.matrix_local if original else Matrix()
            bone.parent = None if joint.parent is None else made[joint.parent]
        return [bone.name for bone in made]


def _keys_of(joint: Joint, motion: RecordedMotion, starts: Ints) -> tuple[Ints, Floats, Bools]:
    """The rows in which a joint may change, with its pose in each, and whether it is shown."""
    count = len(motion.frames)
    start = starts[joint.stages.start] if joint.stages.start else 0
    stop = starts[joint.stages.stop] if joint.stages.stop < len(starts) else count
    if joint.parent is None:
        return np.arange(count), np.tile(REST, (count, 1)), motion.shown
    if joint.is_leaf or joint.bone == RIG:
        rows = np.unique(np.clip([0, start - 1, start, stop - 1, stop, count], 0, count - 1))
        return rows, np.tile(REST, (len(rows), 1)), (start <= rows) & (rows < stop)
    rows = np.arange(start, min(stop + 1, count))
    return rows, motion.poses[rows, 1 + joint.bone], np.ones(len(rows), bool)
