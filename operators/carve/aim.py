"""What the carving tools are pointed at."""

from typing import Any, NamedTuple

import bpy
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ...scene.carve.debris import CHIP_MARK
from ..common.viewport import Ray

# A ray passes through this many things that cannot be carved before it gives up.
MAX_SKIPPED = 32
STEP_PAST = 1e-4
MESHES_ONLY = "Convert a town, house, curve or text to a mesh first."


class SurfaceHit(NamedTuple):
    """A place on an object's surface, in world space."""

    obj: bpy.types.Object
    point: Vector
    direction: Vector  # of a blow there


def spot_under(context: bpy.types.Context, ray: Ray) -> SurfaceHit | None:
    """Where a ray first meets a mesh that shows in this viewport."""
    depsgraph, origin = context.evaluated_depsgraph_get(), ray.origin
    viewport: Any = context.space_data if context.area and context.area.type == "VIEW_3D" else None
    in_local_view = viewport and viewport.local_view
    for _ in range(MAX_SKIPPED):
        found: Any = context.scene.ray_cast(depsgraph, origin, ray.direction)
        is_hit, point, normal, _, obj, _ = found
        if not is_hit:
            break
        obj = obj.original
        if obj.name not in context.view_layer.objects and not in_local_view:
            break  # An instance, such as a town, cannot be carved but hides what is behind it.
        is_in_the_way = obj.get(CHIP_MARK) and not obj.select_get()
        if obj.type == "MESH" and obj.visible_get(viewport=viewport) and not is_in_the_way:
            return SurfaceHit(obj, point, blow_direction(ray, normal))
        origin = point + ray.direction * STEP_PAST * max(point.length, 1.0)
    return None


class FrozenSurface:
    """An object's surface as it is now. A drag keeps to it, and does not dig into its own marks."""

    def __init__(self, context: bpy.types.Context, obj: bpy.types.Object) -> None:
        self._obj, self._to_world = obj, obj.matrix_world.copy()
        self._tree: Any = BVHTree.FromObject(obj, context.evaluated_depsgraph_get())

    def spot_under(self, ray: Ray) -> SurfaceHit | None:
        to_local = self._to_world.inverted_safe()
        turn = to_local.to_3x3()
        point, normal, *_ = self._tree.ray_cast(to_local @ ray.origin, turn @ ray.direction)
        if point is None:
            return None
        direction = blow_direction(ray, turn.transposed() @ normal)
        return SurfaceHit(self._obj, self._to_world @ point, direction)


def share_of(obj: bpy.types.Object, percent: float) -> float:
    """A share of an object's longest side, in meters."""
    return max(obj.dimensions[:]) * percent / 100


def blow_direction(ray: Ray, normal: Vector) -> Vector:
    """A direction mostly into the surface and partly along the view, as carved faces are rough."""
    inwards = normal.normalized() * (1 if normal.dot(ray.direction) < 0 else -1)
    return (2 * inwards + ray.direction).normalized()
