"""Whatever moves an object, as plain poses: paths, constraints, parents, physics and bones."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np

from ....geometry.core.arrays import Bools, Floats, Ints, ranges
from ....geometry.core.steps import Steps
from ....shaders.stage_nodes import STAGE
from ...boss.rig import ancestry, pose_basis, rig_of, stage_modifier
from ...carve.debris import ROLE
from ...common.compat import input_path
from ...common.keyframes import CONSTANT, LINEAR, TOLERANCE, TRANSFORM_PATHS, curves_of
from ..scratch import ScratchData
from .tracks import HIDDEN_SCALE, LOCATION, REST, SCALE, poses_of, tracks_of


@dataclass
class RecordedMotion:
    """What an object does. A frame that is not listed is like the listed one before it."""

    frames: Ints  # (n,), from the scene's first to its last
    shown: Bools  # (n,)
    poses: Floats  # (n, 1 + bones, 10): its own or its rig's in the world, then each bone's
    stages: Ints  # (n,): the stage of a baked fight that it shows, or 0

    @property
    def is_still(self) -> bool:
        moves = np.ptp(self.poses, axis=0).max() > TOLERANCE or np.ptp(self.stages) > 0
        return not self.shown.any() or bool(self.shown.all() and not moves)

    def held(self) -> "RecordedMotion":
        """The same motion, in which the object waits where it is for as long as it is hidden."""
        rows = np.where(self.shown, np.arange(len(self.shown)), self.shown.argmax())
        return replace(self, poses=self.poses[np.maximum.accumulate(rows)])


def is_keyed_hidden(obj: Any) -> bool:
    """Whether its keys hide it in the present frame, as they do a baked fight's later stages."""
    animation = obj.animation_data
    if not (animation and animation.action):
        return False
    is_small = max(map(abs, obj.scale)) <= HIDDEN_SCALE
    return is_small or (obj.hide_render and has_keyed_visibility(obj))


def has_keyed_visibility(obj: Any) -> bool:
    action = obj.animation_data and obj.animation_data.action
    bags = (bag for layer in action.layers for bag in layer.strips[0].channelbags) if action else ()
    return any(bag.fcurves.find("hide_render") for bag in bags)


def record(objects: Sequence[Any]) -> Steps[dict[Any, RecordedMotion]]:
    """What each object does in the scene's frame range. Those that keep still are left out."""
    scene = bpy.context.scene
    span, movers = range(scene.frame_start, scene.frame_end + 1), list(filter(can_move, objects))
    motions = {}
    for done, obj in enumerate(movers):
        if _follows_its_keys(obj):
            motions[obj] = _from_keys(obj, span)
            yield 0.5 * done / len(movers)
    if others := [obj for obj in movers if obj not in motions]:
        motions |= yield from _played(others, span)
    return {
        obj: motions[obj].held() for obj in movers if obj in motions and not motions[obj].is_still
    }


def write(obj: Any, recorded: RecordedMotion, shift: Floats, scratch: ScratchData) -> None:
    """Give an object its tracks. An engine cannot key visibility, so what is hidden is scaled."""
    poses = recorded.poses[:, 0].copy()
    poses[:, LOCATION] += shift[:3, 3]
    scratch.tracks += tracks_of(obj, None, recorded.frames, poses, recorded.shown)


def write_skinned(
    obj: Any, source: Any, recorded: RecordedMotion, shift: Floats, scratch: ScratchData
) -> None:
    """Give a mesh at rest a plain copy of its source's rig. An engine moves only the bones."""
    rig = rig_of(source)
    copy = add_rig(obj, skeleton_of(rig, scratch), rig.name, recorded, shift, scratch)
    write_bones(copy, recorded, scratch)


def write_bones(rig: Any, recorded: RecordedMotion, scratch: ScratchData) -> None:
    for index, bone in enumerate(rig.data.bones):
        shown = recorded.shown | bool(bone.parent)
        scratch.tracks += tracks_of(rig, bone, recorded.frames, recorded.poses[:, 1 + index], shown)


def skeleton_of(rig: Any, scratch: ScratchData) -> Any:
    """A copy of a rig's bones, each following its parent fully, as an engine's do."""
    skeleton = scratch.own(rig.data.copy())
    for bone in skeleton.bones:
        bone.inherit_scale, bone.use_inherit_rotation, bone.use_local_location = "FULL", True, True
        bone.use_relative_parent = False
    skeleton.animation_data_clear()
    return skeleton


def add_rig(
    obj: Any,
    skeleton: Any,
    name: str,
    recorded: RecordedMotion,
    shift: Floats,
    scratch: ScratchData,
) -> Any:
    """Add the rig of a mesh, with the tracks of the rig itself."""
    rig = scratch.add(name, skeleton)
    scratch.request_name(rig, name)
    obj.parent, obj.modifiers.new("Armature", "ARMATURE").object = rig, rig
    write(rig, replace(recorded, shown=np.ones_like(recorded.shown)), shift, scratch)
    return rig


def can_move(obj: Any) -> bool:
    movers = (*ancestry(obj), *ancestry(rig_of(obj)))
    return any(each.animation_data or each.constraints or each.rigid_body for each in movers)


def _played(objects: Sequence[Any], span: range) -> Steps[dict[Any, RecordedMotion]]:
    """Play the scene once. Objects that are never shown are left out."""
    scene, seen = bpy.context.scene, defaultdict[Any, dict[int, Any]](dict)
    now, subframe = scene.frame_current, scene.frame_subframe
    try:
        for frame in span:
            scene.frame_set(frame)
            for obj in (each for each in objects if not is_keyed_hidden(each)):
                path = _stage_path(obj)
                seen[obj][frame] = _pose_of(obj), obj.path_resolve(path) if path else 0
            yield 0.5 + 0.5 * (frame - span.start) / len(span)
    finally:
        scene.frame_set(now, subframe=subframe)
    motions = {}
    for obj, rows in seen.items():
        shown = np.array(list(rows))
        frames = _within(span, [shown - 1, shown, shown + 1])
        latest = (np.searchsorted(shown, frames, side="right") - 1).clip(0)
        poses, stages = (np.array(column)[latest] for column in zip(*rows.values(), strict=True))
        motions[obj] = RecordedMotion(frames, np.isin(frames, shown), poses, stages)
    return motions


def _pose_of(obj: Any) -> Floats:
    """The (1 + bones, 10) poses in the present frame, whatever constraints made them."""
    rig = obj if obj.type == "ARMATURE" else rig_of(obj)
    bones = [pose_basis(rig, bone) for bone in rig.data.bones] if rig else []
    return poses_of([(rig or obj).matrix_world, *bones])


def _follows_its_keys(obj: Any) -> bool:
    """Whether an object is a bake's, and still has no motion but what its curves say."""
    rig, render = rig_of(obj), bpy.context.scene.render
    if ROLE not in obj or render.frame_map_old != render.frame_map_new:
        return False
    if rig and not (rig.pose and rig.data.pose_position == "POSE"):
        return False
    mover, bones = rig or obj, rig.pose.bones[:] if rig else []
    deltas = (*mover.delta_location, *mover.delta_rotation_quaternion, *mover.delta_scale)
    is_free = not (mover.parent or mover.rigid_body) and np.array_equal(deltas, REST)
    are_plain = (x.rotation_mode == "QUATERNION" and not x.constraints for x in (mover, *bones))
    return is_free and all(are_plain) and all(map(_has_plain_action, {obj, mover}))


def _has_plain_action(obj: Any) -> bool:
    animation = obj.animation_data
    if not (animation and animation.action) or animation.nla_tracks or animation.drivers:
        return False
    curves = curves_of(animation.action)
    are_plain = (not (c.modifiers or c.mute) and c.extrapolation == "CONSTANT" for c in curves)
    return len(animation.action.slots) == animation.action_influence == 1 and all(are_plain)


def _from_keys(obj: Any, span: range) -> RecordedMotion:
    """Read an object's curves in the frames in which they change, without playing the scene."""
    rig = rig_of(obj)
    curves = {
        (owner, curve.data_path, curve.array_index): curve
        for owner in {obj, rig or obj}
        for curve in curves_of(owner.animation_data.action)
    }
    changes = {key: _changing_frames(curve) for key, curve in curves.items()}
    frames = _within(span, list(changes.values()))
    listed = frames.tolist()

    def column(owner: Any, path: str, index: int, unkeyed: float) -> Floats:
        if (key := (owner, path, index)) not in curves:
            return np.full(len(frames), unkeyed, np.float32)
        values = list(map(curves[key].evaluate, listed if len(changes[key]) else listed[:1]))
        return np.full(len(frames), values, np.float32)

    def poses(target: Any) -> Floats:
        columns = [
            column(target.id_data, path, index, value)
            for name in TRANSFORM_PATHS
            for path in [target.path_from_id(name)]
            for index, value in enumerate(getattr(target, name))
        ]
        return np.column_stack(columns)

    own, path = poses(obj), _stage_path(obj)
    is_large = np.abs(own[:, SCALE]).max(axis=1) > HIDDEN_SCALE
    stages = column(obj, path, 0, obj.path_resolve(path)) if path else frames * 0
    targets = [rig, *(rig.pose.bones[bone.name] for bone in rig.data.bones)] if rig else []
    return RecordedMotion(
        frames,
        is_large & (column(obj, "hide_render", 0, False) < 0.5),
        np.stack([poses(each) for each in targets] or [own], axis=1),
        stages.astype(int),
    )


def _changing_frames(curve: Any) -> Ints:
    """The frames in which a curve changes, each with the frame before it."""
    keys = curve.keyframe_points
    places, kinds = np.empty((len(keys), 2), np.float32), np.empty(len(keys), np.int32)
    if len(keys) < 2:
        return kinds[:0]
    keys.foreach_get("co", places.ravel())
    keys.foreach_get("interpolation", kinds)
    ends = np.ceil(places[1:, 0]).astype(int)
    starts = np.where(kinds[:-1] == CONSTANT, ends - 1, np.floor(places[:-1, 0]).astype(int))
    changes = (np.diff(places[:, 1]) != 0) | (kinds[:-1] > LINEAR)
    return ranges(starts[changes], (ends - starts + 1)[changes])


def _within(span: range, frames: Sequence[Ints]) -> Ints:
    """The ends of a span, and all the frames that lie in it, in order."""
    return np.unique(np.concatenate([[span[0], span[-1]], *frames]).clip(span[0], span[-1]))


def _stage_path(obj: Any) -> str | None:
    modifier = stage_modifier(obj)
    return modifier and input_path(modifier, STAGE)
