"""The solid of a town or a house by itself, and its closed bodies for a larger print."""

import warnings
from collections.abc import Iterator

import bpy
import numpy as np
from mathutils import Vector

from ....geometry.core import lids, solids
from ....geometry.core.arrays import Floats, Ints
from ....geometry.core.batches import Batches, joined
from ....geometry.core.errors import StonewrightWarning
from ....geometry.core.mesh import Mesh
from ....geometry.core.sketch import disc
from ....geometry.core.solids import spaced_apart, upright
from ....geometry.core.steps import Steps, between
from ....geometry.core.triangles import all_three, areas_of
from ...building.api import Building, whole_building
from ...common.meshes import read_attribute, read_triangulated, write_attribute, write_polygons
from ...town.api import Town
from ..options import ExportOptions
from ..scratch import ScratchData
from . import supports
from .fusing import evaluated, new_object, remeshed, result

# In cells. The plate is a town's water and a house's ground, and lies just off their own levels.
_PLATE_MARGIN, _PLATE_BELOW, _PLATE_ABOVE = 0.7, 0.13, 0.013
_POST_RADIUS, _POST_GAP = 0.17, 1.3
_POST_REACH = 2.0  # Triangles with no corner this near a post keep clear of it, and so do lids.
_AROUND = np.array([(x, y, 0) for x in (-1, 0, 1) for y in (-1, 0, 1)])
_FINEST_VOXEL, _COARSEST_VOXEL = 1 / 45, 1 / 7
_MOST_VOXELS = 600_000  # on the surface
_THINNEST = 1 / 40
_VOXEL_IN_WORLD = 1 / 11  # A large terrain makes the voxels no coarser than this.
_SMALLEST_BODY = 0.2  # in cubic cells; a smaller one is a loose prop
_SOURCE = "source"


def solid_of(building: Building, scratch: ScratchData, options: ExportOptions) -> Steps[Mesh]:
    """A building as one solid, on a plate if it needs one."""
    unit, bodies = building.cell_size, (yield from between(0, 0.5, _shell(building, scratch)))
    shell = Mesh.join(bodies)
    plate_area = 2 * np.ptp(shell.points[:, :2], axis=0).prod()
    voxel = _voxel_for_details(building, _area_of(shell) + plate_area, options)
    if len(bodies) == 1 and not (voxel or options.base):
        return shell
    shown = (yield from between(0.5, 0.6, _details(building, scratch))) if voxel else shell
    bottom = min(0.0, float(shell.points[:, 2].min())) - _PLATE_BELOW * unit
    plate = supports.plate(shown.points, bottom, _PLATE_ABOVE * unit, _PLATE_MARGIN * unit)
    posts = list(_posts(building, bodies))
    yield 0.6
    if voxel:
        fused = remeshed([shown, plate, shell, *posts], voxel, _THINNEST * unit, scratch)
    else:
        fused = _on_plate(shell, plate, posts, unit, scratch)
    del shell, shown, bodies
    yield 0.7
    return max(solids.split_shells(fused), key=solids.volume_of)


def bodies_of(
    building: Building, finest: float, scratch: ScratchData, options: ExportOptions
) -> Steps[Mesh]:
    """A building's separate bodies, with no plate. No voxel need be finer than `finest`."""
    unit = building.cell_size
    shell = Mesh.join((yield from between(0, 0.5, _shell(building, scratch))))
    if not (voxel := _voxel_for_details(building, _area_of(shell), options)):
        return shell
    shown = yield from between(0.5, 0.6, _details(building, scratch))
    voxel = max(voxel, min(finest, _VOXEL_IN_WORLD * unit))
    fused = remeshed([shown, shell], voxel, max(_THINNEST * unit, voxel / 2), scratch)
    yield 0.9
    bodies = solids.split_shells(fused)
    return Mesh.join([each for each in bodies if solids.volume_of(each) > _SMALLEST_BODY * unit**3])


def _shell(building: Building, scratch: ScratchData) -> Steps[list[Mesh]]:
    """The bodies of a building's bare shell, without its cavities."""
    shell = yield from between(0, 0.6, whole_building(building).shell())
    shell = yield from between(0.6, 0.8, joined(_triangulated(iter([(1.0, shell)]), scratch)))
    return [body for body in solids.split_shells(shell) if solids.volume_of(body) > 0]


def _details(building: Building, scratch: ScratchData) -> Steps[Mesh]:
    return joined(_triangulated(whole_building(building).batches(), scratch))


def _area_of(mesh: Mesh) -> float:
    return float(areas_of(mesh.points[mesh.triangles]).sum())


def _voxel_for_details(building: Building, area: float, options: ExportOptions) -> float | None:
    """The size of the voxels that fuse details to a surface; None if they are left out."""
    # A house's bare shell is only its cubes, with no roof.
    if not (not isinstance(building, Town) if options.details is None else options.details):
        return None
    voxel = max(_FINEST_VOXEL * building.cell_size, float(np.sqrt(area / _MOST_VOXELS)))
    if voxel > _COARSEST_VOXEL * building.cell_size:
        message = f'"{building.object.name}" is too large to print its details. They are left out.'
        warnings.warn(message, StonewrightWarning, stacklevel=2)
        return None
    return voxel


def _triangulated(batches: Batches, scratch: ScratchData) -> Batches:
    mesh = scratch.own(bpy.data.meshes.new("Solid"))
    for share, batch in batches:
        write_polygons(mesh, batch.points, batch.corners, batch.sizes)
        yield share, read_triangulated(mesh)
    mesh.clear_geometry()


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
            yield upright(disc(radius, sides=8) + center[:2], -radius / 2, center[2] + radius / 9)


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
    first, *others = (new_object(each, scratch) for each in (part, plate, *posts))
    write_attribute(first.data, _SOURCE, "INT", "POINT", sources - lids.NEW)  # New points get 0.
    union = first.modifiers.new("Union", "BOOLEAN")
    union.operation, union.solver, union.operand_type = "UNION", "MANIFOLD", "COLLECTION"
    union.collection = scratch.own(bpy.data.collections.new("Solids"))
    for other in others:
        union.collection.objects.link(other)
    sources = read_attribute(evaluated(first), _SOURCE) + lids.NEW
    return lids.put_back(solid, chosen, result([first, *others], scratch), sources)


def _squares(points: Floats, unit: float) -> Ints:
    """A key for the square of the plan that each point is in."""
    x, y = (np.floor(points[..., k] / (_POST_REACH * unit)).astype(np.int64) for k in (0, 1))
    return (x << 32) + y
