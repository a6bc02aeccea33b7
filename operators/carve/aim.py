"""What the carving tools are pointed at."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ...geometry.core.arrays import Floats, transformed
from ...scene.boss.rig_meshes import objects_on, rig_under
from ...scene.building.api import is_building
from ...scene.carve.debris import CHIP_MARK
from ...scene.store.wrapper import kind_of
from ...scene.world.ground import is_tree
from ..common.picking import Surface, describe, surfaces_along
from ..common.viewport import Ray

MESHES_ONLY = "Convert a town, house, curve or text to a mesh first."
_COPY_IT = "In the Stonewright tab, open {} and press Make Ruin or Convert to Mesh first."
_MAKE_REAL = "Select it and use Object > Apply > Make Instances Real first."
_CONVERT = "Select it and use Object > Convert > Mesh first."


class SurfaceHit(NamedTuple):
    """A place on an object's surface, in world space."""

    obj: bpy.types.Object
    point: Vector
    direction: Vector  # of a blow there


def spot_under(context: bpy.types.Context, ray: Ray) -> SurfaceHit | None:
    """Where a ray meets the first thing that this viewport shows, if that is a mesh."""
    surface = _first_surface(context, ray)
    if surface is None or surface.obj.type != "MESH" or surface.is_instance(context):
        return None
    return SurfaceHit(surface.obj, surface.point, blow_direction(ray, surface.normal))


def why_no_spot(context: bpy.types.Context, rays: Iterable[Ray]) -> str | None:
    """Why the first thing that some rays meet cannot be carved; None if they meet nothing."""
    surface = next(filter(None, (_first_surface(context, ray) for ray in rays)), None)
    if surface is None:
        return None
    obj = surface.owner(context)
    if not obj.is_editable or obj.override_library:
        advice = "It is linked from another file: use Object > Relations > Make Local first."
    elif is_building(obj):
        advice = _COPY_IT.format(kind_of(obj).title())
    elif kind_of(obj) and is_tree(surface.obj):
        return f'That tree is part of "{obj.name}". Use Add Tree for one that can be carved.'
    elif obj.type == "MESH":
        return f'That is an instance on "{obj.name}", and cannot be carved. {_MAKE_REAL}'
    else:
        advice = _MAKE_REAL if obj.type == "EMPTY" else _CONVERT
    return f"{describe(obj)}, and only a mesh can be carved. {advice}"


def _first_surface(context: bpy.types.Context, ray: Ray) -> Surface | None:
    """The nearest surface, apart from chips that are in the way and not selected."""
    surfaces = surfaces_along(context, ray)
    return next((s for s in surfaces if not s.obj.get(CHIP_MARK) or s.obj.select_get()), None)


def can_join_stroke(obj: Any) -> bool:
    """Whether a stroke that is aimed at another mesh may cut this object too."""
    space = bpy.context.space_data
    viewport = space if space and space.type == "VIEW_3D" else None
    if obj.type != "MESH" or not obj.visible_get(viewport=viewport):
        return False
    is_own = all(data.is_editable and not data.override_library for data in (obj, obj.data))
    return is_own and not is_building(obj) and (obj.select_get() or not obj.get(CHIP_MARK))


def with_rig_meshes(*objects: bpy.types.Object) -> list[bpy.types.Object]:
    """Some objects, and then the other visible meshes on their rigs."""
    rigs = dict.fromkeys(filter(None, map(rig_under, objects)))
    others = (obj for rig in rigs for obj in objects_on(rig) if can_join_stroke(obj))
    return list(dict.fromkeys([*objects, *others]))


def is_under(obj: bpy.types.Object, rays: Iterable[Ray]) -> bool:
    """Whether any of some rays meets a mesh, even behind another."""
    to_local = obj.matrix_world.inverted_safe()
    turn = to_local.to_3x3()
    return any(obj.ray_cast(to_local @ ray.origin, turn @ ray.direction)[0] for ray in rays)


def world_box(*objects: Any) -> Floats:
    """The lowest and the highest corner of the box around some objects as they are drawn."""
    corners = [transformed(np.array(o.bound_box), np.array(o.matrix_world)) for o in objects]
    return np.array([np.min(corners, axis=(0, 1)), np.max(corners, axis=(0, 1))])


class FrozenSurface:
    """Some meshes as they are now. A drag keeps to them, and does not dig into its own marks."""

    def __init__(self, context: bpy.types.Context, objects: list[bpy.types.Object]) -> None:
        depsgraph = context.evaluated_depsgraph_get()
        self._trees: dict[Any, Any] = {obj: BVHTree.FromObject(obj, depsgraph) for obj in objects}

    def spot_under(self, ray: Ray) -> SurfaceHit | None:
        spots = filter(None, (self._spot_on(obj, ray) for obj in self._trees))
        return min(spots, key=lambda spot: spot.point.dot(ray.direction), default=None)

    def _spot_on(self, obj: bpy.types.Object, ray: Ray) -> SurfaceHit | None:
        tree, to_local = self._trees[obj], obj.matrix_world.inverted_safe()
        turn = to_local.to_3x3()
        point, normal, *_ = tree.ray_cast(to_local @ ray.origin, turn @ ray.direction)
        if point is None:
            return None
        direction = blow_direction(ray, turn.transposed() @ normal)
        return SurfaceHit(obj, obj.matrix_world @ point, direction)


def share_of(obj: bpy.types.Object, percent: float) -> float:
    """A share of the longest side of an object, or of all the meshes on its rig, in meters."""
    meshes = with_rig_meshes(obj)
    sides = np.ptp(world_box(*meshes), axis=0) if len(meshes) > 1 else obj.dimensions[:]
    return float(max(sides)) * percent / 100


def blow_direction(ray: Ray, normal: Vector) -> Vector:
    """A direction mostly into the surface and partly along the view, as carved faces are rough."""
    inwards = normal.normalized() * (1 if normal.dot(ray.direction) < 0 else -1)
    return (2 * inwards + ray.direction).normalized()
