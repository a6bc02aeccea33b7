"""One closed solid for each thing, as a printer's slicer wants it."""

import warnings
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np
from mathutils import Vector, geometry

from ...geometry.core import lids, solids
from ...geometry.core.arrays import Floats, Ints
from ...geometry.core.batches import Batches, joined
from ...geometry.core.errors import StonewrightWarning
from ...geometry.core.mesh import Mesh
from ...geometry.core.sketch import disc
from ...geometry.core.solids import extruded, fan, spaced_apart
from ...geometry.core.steps import Steps, between
from ...geometry.core.triangles import all_three, areas_of
from ...geometry.terrain import lattice
from ..building.api import Building, building_of, is_building, whole_building
from ..carve.transforms import world_matrix
from ..common.meshes import read_attribute, read_triangulated, write_attribute, write_polygons
from ..terrain import Terrain, is_terrain
from ..town.api import Town
from .motion import is_keyed_hidden
from .options import ExportOptions
from .scratch import ScratchData
from .sources import parts_of

# In cells. The plate is a town's water and a house's ground, and lies just off their own levels.
_PLATE_MARGIN, _PLATE_BELOW, _PLATE_ABOVE = 0.7, 0.13, 0.013
_POST_RADIUS, _POST_GAP = 0.17, 1.3
_POST_REACH = 2.0  # Triangles with no corner this near a post keep clear of it, and so do lids.
_AROUND = np.array([(x, y, 0) for x in (-1, 0, 1) for y in (-1, 0, 1)])
_FINEST_VOXEL, _COARSEST_VOXEL = 1 / 45, 1 / 7
_MOST_VOXELS = 600_000  # on the surface
_THINNEST = 1 / 40
_TERRAIN_BASE = 0.02  # of its size
_SOURCE = "source"


def solids_of(
    sources: list[Any], shift: Floats, scratch: ScratchData, options: ExportOptions
) -> Steps[list[Mesh]]:
    """The solid of each object that has one, where it stands."""
    shown = [obj for obj in sources if not (obj.type == "CAMERA" or is_keyed_hidden(obj))]
    placed = []
    for done, obj in enumerate(shown):
        steps = _solid_of(obj, scratch, options)
        if solid := (yield from between(done / len(shown), (done + 1) / len(shown), steps)):
            placed.append(solid.moved(shift @ world_matrix(obj)))
    return placed


def _solid_of(obj: Any, scratch: ScratchData, options: ExportOptions) -> Steps[Mesh | None]:
    """An object's solid, in its own space. A mesh of the user's is left as it is."""
    yield 0
    if is_building(obj):
        building = building_of(obj)
        return (yield from _building(building, scratch, options)) if building.cells else None
    if is_terrain(obj):
        return _terrain(Terrain(obj))
    parts = yield from parts_of(obj, scratch, options)
    meshes = [read_triangulated(part.mesh).moved(place) for part in parts for place in part.places]
    return Mesh.join(meshes) if meshes else None


def _triangulated(batches: Batches, scratch: ScratchData) -> Batches:
    mesh = scratch.own(bpy.data.meshes.new("Solid"))
    for share, batch in batches:
        write_polygons(mesh, batch.points, batch.corners, batch.sizes)
        yield share, read_triangulated(mesh)
    mesh.clear_geometry()


def _new_object(name: str, solid: Mesh, scratch: ScratchData) -> Any:
    mesh = scratch.own(bpy.data.meshes.new(name))
    write_polygons(mesh, solid.points, solid.corners, solid.sizes)
    return scratch.add(name, mesh)


def _building(building: Building, scratch: ScratchData, options: ExportOptions) -> Steps[Mesh]:
    # A house's bare shell is only its cubes, with no roof.
    details = not isinstance(building, Town) if options.details is None else options.details
    unit, whole = building.cell_size, whole_building(building)
    shell = yield from between(0, 0.3, whole.shell())
    shell = yield from between(0.3, 0.4, joined(_triangulated(iter([(1.0, shell)]), scratch)))
    # A cavity has a negative volume.
    bodies = [body for body in solids.split_shells(shell) if solids.volume_of(body) > 0]
    yield 0.5
    area = areas_of(shell.points[shell.triangles]).sum()
    area += 2 * np.ptp(shell.points[:, :2], axis=0).prod()  # the plate's
    voxel = max(_FINEST_VOXEL * unit, np.sqrt(area / _MOST_VOXELS))
    if details and voxel > _COARSEST_VOXEL * unit:
        message = f'"{building.object.name}" is too large to print its details. They are left out.'
        warnings.warn(message, StonewrightWarning, stacklevel=2)
        details = False
    if len(bodies) == 1 and not (details or options.base):
        return solids.with_distinct_points(bodies[0])
    shown = shell
    if details:
        shown = yield from between(0.5, 0.6, joined(_triangulated(whole.batches(), scratch)))
    bottom = min(0.0, float(shell.points[:, 2].min())) - _PLATE_BELOW * unit
    plate, posts = _plate(shown.points, bottom, unit), list(_posts(building, bodies))
    yield 0.6
    if details:
        fused = _remeshed([shown, plate, *bodies, *posts], voxel, unit, scratch)
    else:
        fused = _on_plate(Mesh.join(bodies), plate, posts, unit, scratch)
    del shell, shown, bodies
    yield 0.7
    largest = max(solids.split_shells(fused), key=solids.volume_of)
    yield 0.9
    return solids.with_distinct_points(largest)


def _plate(points: Floats, bottom: float, unit: float) -> Mesh:
    def hull(plan: Floats) -> Floats:
        return plan[geometry.convex_hull_2d(plan.tolist())]

    rim = hull((hull(points[:, :2])[:, None] + disc(_PLATE_MARGIN * unit, sides=24)).reshape(-1, 2))
    return _upright(rim, bottom, _PLATE_ABOVE * unit)


def _posts(building: Building, bodies: list[Mesh]) -> Iterator[Mesh]:
    """Posts from the plate up into every body that does not reach it."""
    unit, cells = building.cell_size, building.cells
    hanging = [cell for cell in cells if cell[-1] and (*cell[:-1], cell[-1] - 1) not in cells]
    centers = building.cell_centers(sorted(hanging, key=lambda cell: cell[-1]))
    count = 0
    for body in (body for body in bodies if body.points[:, 2].min() > 0):
        tree, low, high = solids.bvh_of(body), body.points.min(axis=0), body.points.max(axis=0)
        near = centers[((centers > low) & (centers < high)).all(axis=1)]
        normals = [tree.ray_cast(Vector(center), (0, 0, -1))[1] for center in near]
        inside = near[[bool(normal and normal.z < 0) for normal in normals]]
        for center in inside[spaced_apart(inside, _POST_GAP * unit)]:
            # Posts under the same column differ a little, so that no two faces coincide.
            radius = _POST_RADIUS * unit * (1 + (count := count + 1) * 0.618 % 1 / 8)
            yield _upright(disc(radius, sides=8) + center[:2], -radius / 2, center[2] + radius / 9)


def _upright(plan: Floats, bottom: float, top: float) -> Mesh:
    rings = np.array([np.pad(plan, ((0, 0), (0, 1)), constant_values=z) for z in (bottom, top)])
    solid = extruded(rings, fan(len(plan)))
    return solid if solids.volume_of(solid) > 0 else extruded(rings[:, ::-1], fan(len(plan)))


def _on_plate(
    solid: Mesh, plate: Mesh, posts: list[Mesh], unit: float, scratch: ScratchData
) -> Mesh:
    """The union of all. The Boolean takes much memory, so it gets only what they can touch."""
    centers = np.reshape([post.points[0] for post in posts], (-1, 1, 3))
    around = _squares(centers + _AROUND * _POST_REACH * unit, unit)
    is_near = np.isin(_squares(solid.points, unit), around)
    is_near |= solid.points[:, 2] < 2 * _PLATE_ABOVE * unit
    chosen = ~all_three(~is_near[solid.triangles])
    part, sources = lids.lidded(solid, chosen, unit)
    first, *others = (_new_object("Solid", each, scratch) for each in (part, plate, *posts))
    write_attribute(first.data, _SOURCE, "INT", "POINT", sources - lids.NEW)  # New points get 0.
    union = first.modifiers.new("Union", "BOOLEAN")
    union.operation, union.solver, union.operand_type = "UNION", "MANIFOLD", "COLLECTION"
    union.collection = scratch.own(bpy.data.collections.new("Solids"))
    for other in others:
        union.collection.objects.link(other)
    sources = read_attribute(_evaluated(first), _SOURCE) + lids.NEW
    return lids.put_back(solid, chosen, _result([first, *others], scratch), sources)


def _squares(points: Floats, unit: float) -> Ints:
    """A key for the square of the plan that each point is in."""
    x, y = (np.floor(points[..., k] / (_POST_REACH * unit)).astype(np.int64) for k in (0, 1))
    return (x << 32) + y


def _remeshed(parts: list[Mesh], voxel: float, unit: float, scratch: ScratchData) -> Mesh:
    """The parts fused by voxels. Trim and props are not closed, so all get a thickness first."""
    obj = _new_object("Solid", Mesh.join(parts), scratch)
    thicken = obj.modifiers.new("Thicken", "SOLIDIFY")
    thicken.thickness, thicken.offset = _THINNEST * unit, 0
    remesh = obj.modifiers.new("Fuse", "REMESH")
    remesh.mode, remesh.voxel_size = "VOXEL", voxel
    return _result([obj], scratch)


def _evaluated(obj: Any) -> Any:
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def _result(objects: list[Any], scratch: ScratchData) -> Mesh:
    solid = read_triangulated(_evaluated(objects[0]))
    for obj in objects:
        scratch.collection.objects.unlink(obj)
    return solid


def _terrain(terrain: Terrain) -> Mesh:
    """The ground with lakes filled in, as a block."""
    ground = terrain.ground
    top = lattice.vertices(ground).reshape(-1, 3).astype(float)
    if (water := terrain.water_level) is not None:
        top[:, 2] = np.maximum(top[:, 2], water)
    bottom = top * (1, 1, 0) + (0, 0, top[:, 2].min() - _TERRAIN_BASE * ground.size)
    return extruded(np.array([bottom, top]), solids.lattice_triangles(*ground.heights.shape))
