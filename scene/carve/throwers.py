"""Throwers: animated meshes, which keep their motion and strike rigid pieces."""

from typing import Any

import bpy
import numpy as np

from ...geometry.core.arrays import Floats, transformed
from ..store.wrapper import kind_of
from .debris import ROLE

SAMPLES = 24  # frames at which a path is looked at


def is_moved(obj: Any) -> bool:
    """Whether keyframes, drivers or constraints can move an object."""
    if obj is None:
        return False
    animation = obj.animation_data
    is_animated = animation and (animation.action or animation.nla_tracks or animation.drivers)
    return bool(is_animated or obj.constraints or is_moved(obj.parent))


def throwers_toward(pieces: list[Any]) -> list[Any]:
    """The user's animated meshes that are no rigid bodies yet, and come to the pieces from afar."""
    taken = {*pieces, *(child for obj in pieces for child in obj.children_recursive)}
    moving = [
        obj
        for obj in bpy.context.visible_objects
        if obj.type == "MESH" and obj.is_editable and not obj.rigid_body and is_moved(obj)
        if obj not in taken and not kind_of(obj) and not obj.get(ROLE)
    ]
    if not pieces or not moving:
        return []
    scene: Any = bpy.context.scene
    now, paths = scene.frame_current, []
    scene.frame_set(scene.frame_start)
    low, high = _box(pieces)
    # Blender simulates only from one frame to the next, so a longer step is quick.
    step = max((scene.frame_end - scene.frame_start) // SAMPLES, 2)
    for frame in range(scene.frame_start, scene.frame_end + step, step):
        scene.frame_set(frame)
        paths.append([_box([obj]) for obj in moving])
    scene.frame_set(now)
    boxes = np.array(paths)  # (frames, objects, 2, 3)
    before = np.concatenate([boxes[:1], boxes[:-1]])
    lows, highs = np.minimum(boxes, before)[:, :, 0], np.maximum(boxes, before)[:, :, 1]
    meets = ((lows <= high) & (highs >= low)).all(axis=2)
    return [obj for obj, met in zip(moving, meets.T, strict=True) if met.any() and not met[0]]


def _box(objects: list[Any]) -> Floats:
    corners = [transformed(np.array(obj.bound_box), np.array(obj.matrix_world)) for obj in objects]
    return np.array([np.min(corners, axis=(0, 1)), np.max(corners, axis=(0, 1))])
