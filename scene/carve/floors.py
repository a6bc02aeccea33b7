"""What lies under pieces, for them to stand and land on."""

from collections.abc import Collection
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree
from mathutils.geometry import convex_hull_2d

from ...geometry.core.arrays import Floats
from ...geometry.core.triangles import normals_of
from ..common import ownership
from ..common.meshes import read_triangles, shown_mesh, write_polygons
from ..common.surroundings import triangles_around
from .debris import CHIP_MARK

# In lengths of the whole: how far around it instances are copied, and how small they can be.
REACH, SMALLEST = 4.0, 0.05
FLAT = 1e-5  # the most that a sheet is thick, of its length

Floors = dict[bpy.types.Object, Floats]  # each one's height under each point, or -inf


def floors_under(points: Floats, ignored: Collection[bpy.types.Object]) -> Floors:
    """The visible meshes that are straight below any of the points, and do not fall themselves."""
    floors, depsgraph = {}, bpy.context.evaluated_depsgraph_get()
    obj: Any
    for obj in bpy.context.view_layer.objects:
        if obj in ignored or obj.type != "MESH" or not obj.is_editable or obj.get(CHIP_MARK):
            continue
        falls = obj.rigid_body and obj.rigid_body.type == "ACTIVE"
        drawn = obj.evaluated_get(depsgraph)
        if not falls and obj.visible_get() and drawn.data.polygons:
            floors[obj] = _heights(points, obj.matrix_world, drawn)
    return {obj: heights for obj, heights in floors.items() if np.isfinite(heights).any()}


def instanced_floor(points: Floats, length: float, name: str, bodies: Any) -> Floors:
    """A mesh that stands in for the instances around, such as a town, which can be no rigid bodies.

    It is only in the collection of `bodies`, so it is never seen. It replaces one of its name.
    """
    ownership.discard(bodies, [obj for obj in ownership.recorded(bodies) if obj.name == name])
    box = np.array([points.min(axis=0) - REACH * length, points.max(axis=0) + REACH * length])
    corners, is_wet = triangles_around(box, SMALLEST * length, lambda each: each.is_instance)
    vertices = corners[~is_wet].reshape(-1, 3)
    indices = np.arange(len(vertices))
    tree = BVHTree.FromPolygons(vertices.tolist(), indices.reshape(-1, 3).tolist())
    heights = _heights(points, Matrix(), tree)
    if not np.isfinite(heights).any():
        return {}
    mesh = bpy.data.meshes.new(name)
    write_polygons(mesh, vertices, indices, np.full(len(vertices) // 3, 3))
    return {bpy.data.objects.new(name, mesh): heights}


def thicken_sheet(floor: Any, depth: float) -> bool:
    """Give a floor an underside if it is a convex sheet, which pieces could be pressed through."""
    with shown_mesh(floor.evaluated_get(bpy.context.evaluated_depsgraph_get())) as mesh:
        points, triangles = read_triangles(mesh)
    sides, normal = np.ptp(points, axis=0), normals_of(points[triangles]).sum(axis=0)
    if sides.min() > FLAT * sides.max():
        return False
    outline = points[convex_hull_2d(np.delete(points, sides.argmin(), axis=1).tolist())]
    spanned = np.cross(outline, np.roll(outline, 1, axis=0)).sum(axis=0)
    if np.linalg.norm(normal) < 0.999 * np.linalg.norm(spanned):
        return False
    outward = floor.matrix_world.to_3x3() @ Vector(normal).normalized()
    solidify = floor.modifiers.new("Floor Thickness", "SOLIDIFY")
    solidify.thickness, solidify.show_render = depth / (outward.length or 1), False
    solidify.offset = -1 if outward.z > 0 else 1
    return True


def _heights(points: Floats, to_world: Any, surface: Any) -> Floats:
    """Where rays straight down meet an object or a BVH tree."""
    to_local = to_world.inverted_safe()
    down, heights = to_local.to_3x3() @ Vector((0, 0, -1)), np.full(len(points), -np.inf)
    for row, point in enumerate(points.tolist()):
        hit = surface.ray_cast(to_local @ Vector(point), down)
        if hit[0] not in (None, False):
            heights[row] = (to_world @ hit[not isinstance(surface, BVHTree)]).z
    return heights
