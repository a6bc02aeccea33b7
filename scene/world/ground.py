"""The ground of a scene, which is its terrains and the user's own meshes, and towns on it."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...geometry.core.arrays import Floats, transformed
from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.terrain.clearings import LAND_OVER_WATER
from ..building.api import is_building
from ..carve.debris import CHIP_MARK
from ..common.materials import water_slots
from ..store.boss import is_boss
from ..store.materials import MaterialKind, material_kind
from ..terrain import Terrain, is_terrain
from ..town.api import Town
from ..town.stored import write_foundation

_SKY, _DOWN = 10_000.0, Vector((0.0, 0.0, -1.0))
_SAMPLES = 1500  # the most vertices of a grid under which the ground is measured
_LEAST_SHARE = 0.1  # of a town. What lies under less of it is a prop, and not its ground.
_BURIED, _STEEP = 0.3, 2.0  # cells


class GroundHit(NamedTuple):
    """Where a ray meets an object, or something that the object instances."""

    obj: bpy.types.Object
    point: Vector
    is_water: bool


def is_tree(obj: bpy.types.Object) -> bool:
    return _is_made_of(obj, MaterialKind.FOLIAGE)


def is_ground(obj: bpy.types.Object) -> bool:
    """Whether a town could stand on an object."""
    is_thing = is_building(obj) or is_boss(obj) or is_tree(obj) or obj.get(CHIP_MARK)
    return not is_thing and obj.display_type not in ("WIRE", "BOUNDS")


def raycast(objects: Iterable[bpy.types.Object], origin: Vector, way: Vector) -> GroundHit | None:
    """Where a ray first meets some objects. It passes through forests and other scatters."""
    depsgraph, hits = bpy.context.evaluated_depsgraph_get(), []
    for obj in objects:
        for part, to_world in _meshes(obj, Matrix(), depsgraph):
            to_local = to_world.inverted_safe()
            is_hit, point, _, face = part.ray_cast(to_local @ origin, to_local.to_3x3() @ way)
            if is_hit:
                is_water = part.data.polygons[face].material_index in water_slots(part.data)
                hits.append(GroundHit(obj, to_world @ point, is_water))
    return min(hits, key=lambda hit: (hit.point - origin).length, default=None)


def above_terrain(point: Vector) -> Vector:
    """A point, raised onto a terrain that would bury it."""
    terrains = (obj for obj in bpy.context.scene.objects if is_terrain(obj) and obj.visible_get())
    hit = raycast(terrains, point - _DOWN * _SKY, _DOWN)
    return Vector((point.x, point.y, max(point.z, hit.point.z))) if hit else point


def checked_ground(ground: Any) -> list[bpy.types.Object]:
    """One object or several, as a list."""
    is_many = isinstance(ground, Iterable) and not isinstance(ground, str)
    listed = list(ground) if is_many else [ground]
    shown = list(bpy.context.scene.objects)
    for obj in listed:
        if obj not in shown or not obj.visible_get():
            raise StonewrightError(f"The ground must be objects that are shown, not {obj!r:.60}.")
    return listed


def stand_on(
    town: Town, at: Sequence[float], grounds: Sequence[bpy.types.Object], *, follow: bool = False
) -> None:
    """Put a new town at a place, and raise or lower it onto those grounds that are under it.

    It settles on a terrain. Nothing else is changed, so there the town stands as high as the
    highest point, on foundations that reach the lowest.
    """
    town.object.location = at
    bpy.context.view_layer.update()
    vertices = town.grid.vertices[:: len(town.grid.vertices) // _SAMPLES + 1]
    above = transformed(np.pad(vertices, ((0, 0), (0, 1))), town.matrix) + np.array([0, 0, _SKY])
    hits = [hit for start in above if (hit := raycast(grounds, Vector(start), _DOWN))]
    if not hits:
        return
    under = [hit.obj for hit in hits]
    shares = {obj: under.count(obj) / len(under) for obj in grounds}
    main = max(shares, key=shares.__getitem__)
    if _can_level(main, above):
        Terrain(main).settle(town, follow=follow)
        bpy.context.view_layer.update()
        return
    is_dry, least = not all(hit.is_water for hit in hits), min(_LEAST_SHARE, shares[main])
    heights = [hit.point.z for hit in hits if shares[hit.obj] >= least]
    cell = town.cell_size * town.object.scale.z
    drop = (max(heights) - min(heights)) / cell
    town.object.location.z = max(heights) - is_dry * LAND_OVER_WATER * cell
    town.settings.water = "NONE"
    if is_dry:
        wet = np.zeros(len(town.grid.vertices), bool)
        write_foundation(town.settings, wet, float(np.ceil(drop + _BURIED)))
    bpy.context.view_layer.update()
    town.refresh()
    if drop > _STEEP:
        warnings.warn(
            f'"{main.name}" falls by {drop * cell:.0f} m under the town, which stands on'
            " foundations at its highest point. Flatten it there, or use a terrain.",
            StonewrightWarning,
            stacklevel=3,
        )


def _can_level(obj: bpy.types.Object, above: Floats) -> bool:
    """Whether an object is a terrain that can be changed, and not only its sea is under points."""
    if not (is_terrain(obj) and obj.is_editable and not obj.override_library):
        return False
    return any(Terrain(obj).raycast(start, _DOWN) is not None for start in above)


def _meshes(obj: Any, placement: Matrix, depsgraph: Any) -> Iterator[tuple[Any, Matrix]]:
    """An object if it is a mesh, and the meshes that it instances: evaluated, and their places."""
    drawn = obj.evaluated_get(depsgraph)
    if not drawn.is_evaluated or obj.hide_viewport:
        return
    to_world = placement @ drawn.matrix_world
    if obj.type == "MESH" and drawn.data.polygons:  # A ray at anything else can crash Blender.
        yield drawn, to_world
    if obj.instance_type == "COLLECTION" and (collection := obj.instance_collection):
        inside = to_world @ Matrix.Translation(-collection.instance_offset)
        for member in _members(collection):
            yield from _meshes(member, inside, depsgraph)


def _members(collection: bpy.types.Collection) -> Iterator[bpy.types.Object]:
    if not collection.hide_viewport:
        yield from collection.objects
        for child in collection.children:
            yield from _members(child)


def _is_made_of(obj: Any, kind: MaterialKind) -> bool:
    materials = [slot.material for slot in obj.original.material_slots]
    return bool(materials) and all(each and material_kind(each) == kind for each in materials)
