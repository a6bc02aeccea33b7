"""Plays a clip on a copy of its rig in a scene of its own, which bakes constraints and IK."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ....geometry.core.arrays import Floats, ranges
from ....geometry.core.errors import StonewrightError
from ....geometry.core.steps import Steps
from ....geometry.core.transforms import decomposed, quaternions_of
from ...common.ownership import delete_temporary
from ...store.wrapper import kind_of
from .clips import Clip, slot_for
from .tracks import REST

MAX_CLIP_FRAMES = 100_000
_MOST_A_FRAME = 4  # samples, however dense the keys are
_FRAMES_AT_ONCE = 200


def play(owner: Any, clip: Clip, to_parent: Floats) -> Steps[tuple[Floats, Floats]]:
    """A clip's (n,) frames from 0, and (n, 1 + bones, 10) poses: the owner's, then each bone's.

    `to_parent` takes the owner's own transform into the space of its parent in the file.
    """
    frames, rows = _frames_of(clip), []
    with ExitStack() as exits:
        scene = bpy.data.scenes.new("Clip")
        exits.callback(delete_temporary, scene)
        scene.render.fps, scene.render.fps_base = _render().fps, _render().fps_base
        copy = _player(owner, clip, exits)
        scene.collection.objects.link(copy)
        for first in range(0, len(frames), _FRAMES_AT_ONCE):
            rows.append(_poses(scene, copy, frames[first : first + _FRAMES_AT_ONCE], to_parent))
            yield first / len(frames)
    poses = np.concatenate(rows)
    if not np.isfinite(poses).all():
        raise StonewrightError(
            f"The action '{clip.action.name}' puts '{owner.name}' or a bone of it at NaN. "
            "Delete that key, or turn Animation off."
        )
    return frames - clip.start, poses


def _render() -> Any:
    return bpy.context.scene.render


def _frames_of(clip: Clip) -> Floats:
    """Every key's frame, with more between those that are over a frame apart."""
    length = clip.end - clip.start
    if length > MAX_CLIP_FRAMES:
        raise StonewrightError(
            f"The action '{clip.action.name}' lasts {length:,.0f} frames, past the limit of "
            f"{MAX_CLIP_FRAMES:,} for a clip. Give it a Manual Frame Range."
        )
    keys = np.concatenate([_key_frames(curve) for curve in clip.curves]).astype(float)
    keys = np.unique(keys[(clip.start + 0.01 < keys) & (keys < clip.end - 0.01)])
    keys = keys[np.diff(keys, prepend=clip.start) > 0.01]
    if len(keys) > _MOST_A_FRAME * length:
        return np.linspace(clip.start, clip.end, int(_MOST_A_FRAME * length) + 2)
    keys = np.concatenate([[clip.start], keys, [clip.end]])
    counts = np.ceil(np.diff(keys) - 0.005).astype(int).clip(1)
    steps = ranges(0 * counts, counts) * (np.diff(keys) / counts).repeat(counts)
    return np.append(keys[:-1].repeat(counts) + steps, clip.end)


def _key_frames(curve: Any) -> Floats:
    places = np.empty(2 * len(curve.keyframe_points), np.float32)
    curve.keyframe_points.foreach_get("co", places)
    return places[::2]


def _player(owner: Any, clip: Clip, exits: ExitStack) -> Any:
    """A copy that plays only the clip, from rest. What it follows is copied and follows it back."""
    copies, originals = dict[Any, Any](), [owner]
    exits.callback(lambda: delete_temporary(*copies.values()))
    for obj in originals:
        if obj not in copies and (obj == owner or not kind_of(obj)):
            copies[obj] = obj.copy()
            originals += [getattr(holder, field) for holder, field in _links(obj)]
    for obj, copy in copies.items():
        copy.hide_viewport = False
        for holder, field in list(_links(copy)):
            if target := copies.get(getattr(holder, field)):
                _relink(holder, field, target)
        if slot := clip.slot if obj == owner else slot_for(obj, clip.action):
            _assign(copy, clip.action, slot)
    if owner.type == "ARMATURE" and owner.data.pose_position == "REST":
        copies[owner].data = copies[owner.data] = owner.data.copy()
        copies[owner].data.pose_position = "POSE"
    return copies[owner]


def _links(obj: Any) -> Iterator[tuple[Any, str]]:
    """The fields in which an object names another that moves it."""
    holders = [obj, *(obj.pose.bones if obj.pose else ())]
    constraints = [each for holder in holders for each in holder.constraints]
    constraints += [target for each in constraints for target in getattr(each, "targets", ())]
    drivers = obj.animation_data.drivers if obj.animation_data else ()
    fields = [(obj, "parent")]
    fields += [(each, field) for each in constraints for field in ("target", "pole_target")]
    fields += [(t, "id") for curve in drivers for v in curve.driver.variables for t in v.targets]
    return (each for each in fields if isinstance(getattr(*each, None), bpy.types.Object))


def _relink(holder: Any, field: str, target: Any) -> None:
    """Name another object. Blender forgets how a child hangs on its parent when that changes."""
    names = ("parent_type", "parent_bone") if field == "parent" else ()
    kept = {name: getattr(holder, name) for name in names}
    if names:
        kept["matrix_parent_inverse"] = holder.matrix_parent_inverse.copy()
    for name, value in ({field: target} | kept).items():
        setattr(holder, name, value)


def _assign(copy: Any, action: Any, slot: Any) -> None:
    animation = copy.animation_data_create()
    animation.use_tweak_mode = animation.use_nla = False
    animation.action, animation.action_slot = action, slot
    animation.action_influence, animation.action_blend_type = 1, "REPLACE"
    for bone in copy.pose.bones if copy.pose else ():
        bone.location, bone.rotation_quaternion, bone.scale = np.split(REST, (3, 7))
        bone.rotation_euler, bone.rotation_axis_angle = (0, 0, 0), (0, 0, 1, 0)


def _poses(scene: Any, copy: Any, frames: Floats, to_parent: Floats) -> Floats:
    bones = copy.data.bones if copy.type == "ARMATURE" else ()
    places = np.empty((len(frames), 1, 4, 4))
    posed = np.empty((len(frames), len(bones), 4, 4), np.float32)
    for row, frame in enumerate(frames.tolist()):
        scene.frame_set(int(frame // 1), subframe=frame % 1)
        shown = copy.evaluated_get(scene.view_layers[0].depsgraph)
        places[row] = to_parent @ shown.matrix_basis
        if bones:
            shown.pose.bones.foreach_get("matrix", posed[row].ravel())
    if not (np.isfinite(places).all() and np.isfinite(posed).all()):
        return np.full((len(frames), 1 + len(bones), len(REST)), np.nan)
    if bones:
        order = [shown.pose.bones.find(bone.name) for bone in bones]
        places = np.hstack([places, _bases(bones, posed[:, order].swapaxes(2, 3).astype(float))])
    locations, turns, scales = decomposed(places.reshape(-1, 4, 4))
    poses = np.hstack([locations, np.roll(quaternions_of(turns), 1, axis=1), scales])
    return poses.reshape(len(frames), -1, len(REST))


def _bases(bones: Any, posed: Floats) -> Floats:
    """`pose_basis` for (frames, bones, 4, 4) matrices in the rig's space."""
    rests = np.array([bone.matrix_local for bone in bones])
    parents = np.array([bones.find(bone.parent.name) if bone.parent else -1 for bone in bones])
    carried = posed[:, parents] @ np.linalg.inv(rests[parents])
    carried[:, parents < 0] = np.eye(4)
    # The children of a bone that is scaled to nothing are at rest on it.
    is_flat = np.abs(np.linalg.det(carried)) < 1e-30
    carried[is_flat] = np.eye(4)
    bases = np.linalg.solve(carried @ rests, posed)
    bases[is_flat] = np.eye(4)
    return bases
