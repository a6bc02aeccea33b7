"""Whatever moves an object, as plain keys: paths, constraints, parents, physics and bones."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.core.arrays import Bools, Floats
from ..boss.rig import ancestry, rig_of
from ..common.keyframes import TOLERANCE, TRANSFORM_PATHS, assign_new_action, write_keys
from ..common.progress import progress_bar
from .scratch import ScratchData

_HIDDEN_SCALE = 1e-5  # a scale that nobody sees, but that can still be inverted


@dataclass
class RecordedMotion:
    """What an object does in the frames in which it is shown."""

    span: range
    keyed: range  # the frames that the span becomes in the file
    frames: list[int] = field(default_factory=list)
    matrices: list[Floats] = field(default_factory=list)  # (4, 4) in the world; its rig's, if any
    poses: list[Floats] = field(default_factory=list)  # (bones, 4, 4), in its rig

    @property
    def is_still(self) -> bool:
        moves = (np.ptp(rows, axis=0).max() for rows in (self.matrices, self.poses) if rows)
        return len(self.frames) in (0, len(self.span)) and max(moves, default=0) < TOLERANCE

    def add(self, obj: Any, frame: int) -> None:
        rig = rig_of(obj)
        self.frames.append(frame)
        self.matrices.append(np.array((rig or obj).matrix_world))
        if rig:
            self.poses.append(np.array([bone.matrix for bone in rig.pose.bones]))

    def filled(self, rows: Any) -> tuple[Floats, Bools]:
        """A row for each frame of the span, and whether the object is shown in it."""
        latest = np.searchsorted(self.frames, self.span, side="right") - 1
        return np.array(rows)[latest.clip(0)], np.isin(self.span, self.frames)


def is_keyed_hidden(obj: Any) -> bool:
    """Whether its keys hide it in the present frame, as they do a baked fight's later stages."""
    animation = obj.animation_data
    if not (animation and animation.action):
        return False
    if obj.hide_render:
        bags = (bag for layer in animation.action.layers for bag in layer.strips[0].channelbags)
        if any(bag.fcurves.find("hide_render") for bag in bags):
            return True
    return max(map(abs, obj.scale)) <= _HIDDEN_SCALE


def record(objects: Sequence[Any], *, from_zero: bool) -> dict[Any, RecordedMotion]:
    """Play the scene's frame range once. Objects that keep still are left out."""
    scene = bpy.context.scene
    span = range(scene.frame_start, scene.frame_end + 1)
    now, subframe = scene.frame_current, scene.frame_subframe
    keyed = range(len(span)) if from_zero else span
    motions = {obj: RecordedMotion(span, keyed) for obj in objects if _can_move(obj)}
    if not motions:
        return {}
    try:
        with progress_bar(len(span)) as report:
            for done, frame in enumerate(span):
                scene.frame_set(frame)
                for obj, recorded in motions.items():
                    if not is_keyed_hidden(obj):
                        recorded.add(obj, frame)
                report(done)
    finally:
        scene.frame_set(now, subframe=subframe)
    return {obj: recorded for obj, recorded in motions.items() if not recorded.is_still}


def write(obj: Any, recorded: RecordedMotion, shift: Floats, scratch: ScratchData) -> None:
    """Key an object. An engine cannot key visibility, so what is hidden is scaled to nothing."""
    matrices, shown = recorded.filled(recorded.matrices)
    _key(obj, obj, shift @ matrices, shown, recorded.keyed, scratch)


def write_skinned(
    obj: Any, source: Any, recorded: RecordedMotion, shift: Floats, scratch: ScratchData
) -> None:
    """Give a mesh at rest a plain copy of its source's rig. An engine moves only the bones."""
    rig = rig_of(source)
    skeleton = scratch.own(rig.data.copy())
    for bone in skeleton.bones:
        bone.inherit_scale, bone.use_inherit_rotation, bone.use_local_location = "FULL", True, True
    skeleton.pose_position = "POSE"
    copy = scratch.add(rig.name, skeleton)
    scratch.request_name(copy, rig.name)
    obj.parent, obj.modifiers.new("Armature", "ARMATURE").object = copy, copy
    bpy.context.view_layer.update()  # which makes the pose

    matrices, shown = recorded.filled(recorded.matrices)
    poses, always = recorded.filled(recorded.poses)[0], np.ones_like(shown)
    _key(copy, copy, shift @ matrices, always, recorded.keyed, scratch)
    names = [bone.name for bone in rig.pose.bones]
    for bone in copy.pose.bones:
        rest = np.array(bone.bone.matrix_local)
        if bone.parent:
            parent = poses[:, names.index(bone.parent.name)]
            rest = parent @ np.array(bone.parent.bone.matrix_local.inverted()) @ rest
        local = np.linalg.pinv(rest) @ poses[:, names.index(bone.name)]
        _key(copy, bone, local, always if bone.parent else shown, recorded.keyed, scratch)


def _can_move(obj: Any) -> bool:
    movers = (*ancestry(obj), *ancestry(rig_of(obj)))
    return any(each.animation_data or each.constraints or each.rigid_body for each in movers)


def _key(
    obj: Any, target: Any, matrices: Floats, shown: Bools, span: range, scratch: ScratchData
) -> None:
    """Key (frames, 4, 4) matrices on `target`, which is the object or one of its bones."""
    poses = [Matrix(matrix).decompose() for matrix in matrices.tolist()]
    locations, rotations, scales = (np.array(values) for values in zip(*poses, strict=True))
    flips = np.sum(rotations[1:] * rotations[:-1], axis=1) < 0
    rotations[1:] *= np.cumprod(np.where(flips, -1, 1))[:, None]
    scales[~shown] = _HIDDEN_SCALE
    target.rotation_mode = "QUATERNION"
    if not obj.animation_data:
        scratch.own(assign_new_action(obj, obj.name))
    for name, values in zip(TRANSFORM_PATHS, (locations, rotations, scales), strict=True):
        setattr(target, name, values[0].tolist())
        changes = np.abs(np.diff(values, axis=0)).max(axis=1) > TOLERANCE
        if target != obj or changes.any():
            needed = np.append(True, changes) | np.append(changes, True)
            frames, holds = np.array(span)[needed], name == "scale" and not shown.all()
            write_keys(obj, target.path_from_id(name), frames, values[needed], holds)
