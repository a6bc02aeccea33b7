"""Carves a building's shell into a ruin: rooms, openings and fallen walls. In cells."""

from collections.abc import Callable
from itertools import compress
from typing import NamedTuple

import bpy
import numpy as np

from ...geometry.carve.brush import Brush
from ...geometry.carve.cuts import apply_cut, plan_carve
from ...geometry.carve.mesh_patch import Interior
from ...geometry.carve.solid import Solid
from ...geometry.core import palette
from ...geometry.core.arrays import Floats, owners
from ...geometry.core.errors import StonewrightError
from ...geometry.core.hashing import hash01
from ...geometry.core.mesh import Mesh
from ...geometry.core.solids import bvh_of
from ...geometry.core.triangles import shells_of
from ...geometry.ruins.columns import Column, house_columns, town_columns
from ...geometry.ruins.overgrowth import Overgrowth
from ...geometry.ruins.rooms import Rooms
from ...geometry.ruins.skyline import fallen
from ...shaders.ruin import STONE_PAINT
from ..building.api import Building
from ..carve.mesh_data import read_mesh, write_mesh
from ..common.meshes import read_tessellation, read_triangles, read_triangulated, read_vectors
from ..common.model_meshes import read_model, write_model
from ..common.progress import progress_bar
from ..house.api import House
from ..town.stored import read_grid_cache, read_town_wobble, style_of

OUTSIDE, INSIDE = range(2)  # material slots
_LAST_ROOF = 0.35  # the weathering at which no roof is left
_BENDS_A_CELL = 3
_STEPS = 64


class _FloorPlan(NamedTuple):
    """What differs between towns and houses. Lengths are in cells."""

    columns: list[Column]
    bend: Callable[[Floats], Floats]
    bends_a_cell: int  # how many straight stretches follow a wall up one storey
    ground: float | None  # None on water


def _floor_plan(building: Building, shell: bpy.types.Mesh) -> _FloorPlan:
    unit = building.cell_size

    def bend(points: Floats) -> Floats:
        return building.bend(points * unit) / unit

    if isinstance(building, House):
        return _FloorPlan(list(house_columns(building.cells)), bend, _BENDS_A_CELL, 0)
    wobble, bent = read_town_wobble(building.settings), read_triangulated(shell)
    straight = bvh_of(bent.at(wobble.unbend(bent.points * unit) / unit))
    measures, grid = style_of(building.settings).measures, read_grid_cache(building.settings)
    heights = measures.layer_height, measures.quay, measures.crown
    columns = list(town_columns(grid.adjacency, building.cells, straight, heights))
    return _FloorPlan(columns, bend, _BENDS_A_CELL if wobble else 0, None)


def weathered(
    building: Building, mesh: bpy.types.Mesh, weathering: float, seed: int, overgrowth: bool
) -> Mesh:
    """The ruin of a building whose shell is `mesh`, which is carved on the way."""
    if not weathering:
        return read_model(mesh)
    floor_plan = _floor_plan(building, mesh)
    _drop_what_floats(mesh)
    if not floor_plan.columns:  # nothing but quays
        return read_model(mesh)
    draws = hash01(seed, "roof", [hash(column.storeys) % 2**31 for column in floor_plan.columns])
    stands = draws > max(weathering / _LAST_ROOF, draws.min())
    roofed, roofless = (list(compress(floor_plan.columns, which)) for which in (stands, ~stands))
    rooms, sky = Rooms(roofless), float(read_triangles(mesh)[0][:, 2].max() + 1)

    def bent(brush: Mesh) -> Mesh:
        return brush.at(floor_plan.bend(brush.points))

    with progress_bar(_STEPS) as report:
        carver = _Carver(mesh)
        carver.cut([bent(rooms.hollows(sky, 2 + int(sky * floor_plan.bends_a_cell)))])
        report(_STEPS // 5)
        carver.cut([bent(opening) for opening in Rooms(floor_plan.columns).openings(seed)])
        report(_STEPS * 2 // 5)
        course = building._display().patterns.bricks.height
        carver.cut([fallen(floor_plan.columns, roofed, weathering, seed, sky, course)])
        report(_STEPS * 4 // 5)
        write_mesh(mesh, carver.mesh)
        model = _repainted(mesh, rooms)
        if not overgrowth:
            return model
        plants = Overgrowth(bvh_of(read_triangulated(mesh)), floor_plan.ground, weathering, seed)
        return Mesh.join([model, plants.model(rooms, floor_plan.bend)])


class _Carver:
    """Makes cut after cut on one mesh's arrays, and drops whatever comes loose."""

    def __init__(self, mesh: bpy.types.Mesh) -> None:
        self.mesh = read_mesh(mesh)
        self._solid = Solid(self.mesh, read_tessellation(mesh))

    def cut(self, brushes: list[Mesh]) -> None:
        """Cut with brushes that do not touch each other. One that fails is left out."""
        if not brushes:
            return
        joined = Mesh.join(brushes)
        try:
            plan = plan_carve(self._solid, Brush(joined.points, joined.triangles))
        except StonewrightError:
            if half := len(brushes) // 2:
                self.cut(brushes[:half])
                self.cut(brushes[half:])
            return
        if plan:
            plan.pieces.clear()
            self.mesh = apply_cut(self.mesh, self._solid, plan, Interior(INSIDE)).mesh


def _drop_what_floats(mesh: bpy.types.Mesh) -> None:
    """Remove the bodies that stood only on stilts, unless nothing else is there."""
    points, triangles = read_triangles(mesh)
    bodies = shells_of(triangles, len(points))
    feet = np.full(bodies.max() + 1, np.inf)
    np.minimum.at(feet, bodies, points[triangles, 2].min(axis=1))
    whole = read_model(mesh)
    stands = np.zeros(len(whole.sizes), bool)
    stands[owners(whole.sizes - 2)] = feet[bodies] < feet.min() + 0.4
    model = whole.only(stands)
    model.slots[:] = OUTSIDE
    write_model(mesh, model, [])


def _repainted(mesh: bpy.types.Mesh, rooms: Rooms) -> Mesh:
    """The mesh with the palette's stone on cut faces, and its lawn on floors."""
    model = read_model(mesh)
    is_cut = model.slots == INSIDE
    heights = read_vectors(mesh.polygons, "center")[:, 2]
    is_floor = is_cut & (read_vectors(mesh.polygon_normals, "vector")[:, 2] > 0.95)
    is_floor &= np.abs(heights[:, None] - np.unique(rooms.floors)).min(axis=1) < 0.04
    paints = np.repeat(np.where(is_floor, palette.LAWN, STONE_PAINT), model.sizes)
    cut_corners = np.repeat(is_cut, model.sizes)
    model.uvs[cut_corners] = palette.uvs_of(paints[cut_corners])
    model.slots[is_floor] = OUTSIDE
    model.smooth[:] = False
    return model
