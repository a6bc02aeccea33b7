"""Moves an object's origin, and leaves all that is seen where it is."""

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...geometry.core.arrays import Floats
from ...shaders.marble import GRAIN_OFFSET

_TURNING = {"rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale"}


def why_origin_stays(obj: Any) -> str | None:
    """What would take an object elsewhere if its origin moved; None if nothing would."""
    if obj.constraints:
        return "it has constraints"
    for other in bpy.data.objects:
        if any(getattr(each, "target", None) == obj for each in other.constraints):
            return f"'{other.name}' follows it"
    keyed = animated_paths(obj)
    if "delta_location" in keyed or _TURNING & {path.removeprefix("delta_") for path in keyed}:
        return "its rotation or scale is animated"
    return None


def move_origin(obj: Any, center: Floats) -> bool:
    """Put the origin at a point in the object, if it can move. The caller moves the mesh."""
    if why_origin_stays(obj):
        return False
    step = Vector(center.tolist())
    if "location" in animated_paths(obj):
        obj.delta_location += obj.matrix_basis.to_3x3() @ step
    elif obj.rigid_body:  # It may have fallen from its location.
        obj.matrix_world = obj.matrix_world @ Matrix.Translation(step)
    else:
        obj.location += obj.matrix_basis.to_3x3() @ step
    for child in obj.children:
        child.matrix_parent_inverse = Matrix.Translation(-step) @ child.matrix_parent_inverse
    obj[GRAIN_OFFSET] = (np.array(obj.get(GRAIN_OFFSET, (0, 0, 0))) + center).tolist()
    return True


def release_vertex_children(obj: Any) -> None:
    """Parent to the object itself what hangs on its vertices, before those are replaced."""
    for child in (each for each in obj.children if each.parent_type.startswith("VERTEX")):
        bpy.context.view_layer.update()
        place = obj.matrix_world.inverted_safe() @ child.matrix_world
        child.parent_type = "OBJECT"
        child.matrix_parent_inverse = place @ child.matrix_basis.inverted_safe()


def animated_paths(obj: Any) -> set[str]:
    """The properties that keys, clips or drivers set."""
    if not (animation := obj.animation_data):
        return set()
    players = [animation, *(strip for track in animation.nla_tracks for strip in track.strips)]
    bags = [
        strip.channelbag(player.action_slot)
        for player in players
        if player.action and player.action_slot
        for layer in player.action.layers
        for strip in layer.strips
    ]
    curves = [*animation.drivers, *(curve for bag in bags if bag for curve in bag.fcurves)]
    return {curve.data_path for curve in curves}
