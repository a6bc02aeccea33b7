"""Whatever moves an object, as plain keys: paths, constraints, parents, physics and bones."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.core.arrays import Bools, Floats
from ..boss.rig import ancestry, rig_of
from ..building.display import progress_bar
from ..common.keyframes import TOLERANCE, TRANSFORM_PATHS, assign_new_action, write_keys
from .stage import Stage

_SPECK = 1e-5  # a scale that nobody sees, but that can still be inverted


@dataclass
class Track:
    """What an object does in the frames in which it is shown."""

    span: range
    keyed: range  # the frames that the span becomes in the file
    frames: list[int] = field(default_factory=list)
    matrices: list[Floats] = field(default_factory=list)  # in the world; its rig's, if it has one
    poses: list[Floats] = field(default_factory=list)  # (bones, 4, 4), in its rig

    @property
    def is_still(self) -> bool:
        moves = (np.ptp(rows, axis=0).max() for rows in (self.matrices, self.poses) if rows)
        return len(self.frames) in (0, len(self.span)) and max(moves, default=0) < TOLERANCE

    def filled(self, rows: Any) -> tuple[Floats, Bools]:
        """A row for each frame of the span, and whether the object is shown in it."""
        latest = np.searchsorted(self.frames, self.span, side="right") - 1
        return np.array(rows)[latest.clip(0)], np.isin(self.span, self.frames)


def is_away(obj: Any) -> bool:
    """Whether its keys hide it in the present frame, as they do a baked fight's later stages."""
    animation = obj.animation_data
    if not (animation and animation.action):
        return False
    if obj.hide_render:
        bags = (bag for layer in animation.action.layers for bag in layer.strips[0].channelbags)
        if any(bag.fcurves.find("hide_render") for bag in bags):
            return True
    return max(map(abs, obj.scale)) <= _SPECK


def record(objects: Sequence[Any], *, from_zero: bool) -> dict[Any, Track]:
    """Play the scene's frame range once. Objects that stay as they are get no track."""
    scene = bpy.context.scene
    span, now = range(scene.frame_start, scene.frame_end + 1), scene.frame_current
    keyed = range(len(span)) if from_zero else span
    tracks, subframe = (
        {obj: Track(span, keyed) for obj in objects if _can_move(obj)},
        scene.frame_subframe,
    )
    if not tracks:
        return {}
    try:
        with progress_bar(len(span), None) as report:
            for done, frame in enumerate(span):
                scene.frame_set(frame)
                for obj, track in tracks.items():
                    if not is_away(obj):
                        _note(obj, frame, track)
                report(done)
    finally:
        scene.frame_set(now, subframe=subframe)
    return {obj: track for obj, track in tracks.items() if not track.is_still}


def play(obj: Any, track: Track, shift: Floats, stage: Stage) -> None:
    """Key an object. An engine cannot key visibility, so what is hidden is scaled to nothing."""
    matrices, shown = track.filled(track.matrices)
    _key(obj, obj, shift @ matrices, shown, track.keyed, stage)


def play_skinned(obj: Any, source: Any, track: Track, shift: Floats, stage: Stage) -> None:
    """Give a mesh at rest a plain copy of its source's rig. An engine moves only the bones."""
    rig = rig_of(source)
    skeleton = stage.own(rig.data.copy())
    for bone in skeleton.bones:
        bone.inherit_scale, bone.use_inherit_rotation, bone.use_local_location = "FULL", True, True
    skeleton.pose_position = "POSE"
    twin = stage.add(rig.name, skeleton)
    stage.call(twin, rig.name)
    obj.parent, obj.modifiers.new("Armature", "ARMATURE").object = twin, twin
    bpy.context.view_layer.update()  # which makes the pose

    (matrices, shown), (poses, _) = track.filled(track.matrices), track.filled(track.poses)
    always = np.ones_like(shown)
    _key(twin, twin, shift @ matrices, always, track.keyed, stage)
    names = [bone.name for bone in rig.pose.bones]
    for bone in twin.pose.bones:
        rest = np.array(bone.bone.matrix_local)
        if bone.parent:
            parent = poses[:, names.index(bone.parent.name)]
            rest = parent @ np.array(bone.parent.bone.matrix_local.inverted()) @ rest
        local = np.linalg.pinv(rest) @ poses[:, names.index(bone.name)]
        _key(twin, bone, local, always if bone.parent else shown, track.keyed, stage)


def _can_move(obj: Any) -> bool:
    movers = (*ancestry(obj), *ancestry(rig_of(obj)))
    return any(each.animation_data or each.constraints or each.rigid_body for each in movers)


def _note(obj: Any, frame: int, track: Track) -> None:
    rig = rig_of(obj)
    track.frames.append(frame)
    track.matrices.append(np.array((rig or obj).matrix_world))
    if rig:
        track.poses.append(np.array([bone.matrix for bone in rig.pose.bones]))


def _key(obj: Any, target: Any, matrices: Floats, shown: Bools, span: range, stage: Stage) -> None:
    """`target` is the object, or one of its bones."""
    poses = [Matrix(matrix).decompose() for matrix in matrices.tolist()]
    locations, rotations, scales = (np.array(values) for values in zip(*poses, strict=True))
    flips = np.sum(rotations[1:] * rotations[:-1], axis=1) < 0
    rotations[1:] *= np.cumprod(np.where(flips, -1, 1))[:, None]
    scales[~shown] = _SPECK
    target.rotation_mode = "QUATERNION"
    if not obj.animation_data:
        stage.own(assign_new_action(obj, obj.name))
    for name, values in zip(TRANSFORM_PATHS, (locations, rotations, scales), strict=True):
        setattr(target, name, values[0].tolist())
        changes = np.abs(np.diff(values, axis=0)).max(axis=1) > TOLERANCE
        if target != obj or changes.any():
            needed = np.append(True, changes) | np.append(changes, True)
            frames, holds = np.array(span)[needed], name == "scale" and not shown.all()
            write_keys(obj, target.path_from_id(name), frames, values[needed], holds)
