"""Carves a building's shell into a ruin: rooms, openings and fallen walls. In cells."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import compress
from typing import NamedTuple, TypeVar

import bpy
import numpy as np

from ...geometry.core.arrays import Floats, Ints
from ...geometry.core.hashing import hash01
from ...geometry.core.mesh import REST, Mesh
from ...geometry.core.steps import Steps, between, map_steps
from ...geometry.ruins.carver import OUTSIDE, Carver
from ...geometry.ruins.columns import Column, house_columns, town_columns
from ...geometry.ruins.overgrowth import Overgrowth
from ...geometry.ruins.rooms import Rooms
from ...geometry.ruins.skyline import Skyline
from ...geometry.town.cells import BUILT_KINDS, MAX_LAYERS, cells_of
from ...shaders.ruin import STONE_PAINT
from ..building.api import Building
from ..carve.mesh_data import read_mesh
from ..common.meshes import read_tessellation, write_polygons
from ..common.ownership import delete_temporary
from ..house.api import House
from ..town.stored import read_grid_cache, read_town_wobble, style_of

T = TypeVar("T")

_LAST_ROOF = 0.35  # the weathering at which no roof is left
_BENDS_A_CELL = 3


class _FloorPlan(NamedTuple):
    """What differs between towns and houses. Lengths are in cells."""

    columns: Iterator[Column]
    bend: Callable[[Floats], Floats]
    bends_a_cell: int  # how many straight stretches follow a wall up one storey
    ground: float | None  # None on water
    raised: Floats = np.zeros((0, 3))  # the tops of streets, gardens and rock above layer 0


def _floor_plan(building: Building, shell: Mesh) -> _FloorPlan:
    unit = building.cell_size

    def bend(points: Floats) -> Floats:
        return building.bend(points * unit) / unit

    if isinstance(building, House):
        return _FloorPlan(house_columns(building.cells), bend, _BENDS_A_CELL, 0)
    wobble = read_town_wobble(building.settings)
    straight = shell.at(wobble.unbend(shell.points * unit) / unit)
    measures, grid = style_of(building.settings).measures, read_grid_cache(building.settings)
    heights = measures.layer_height, measures.quay, measures.crown
    cells = building.settings.cell_table.read()
    keys = cells.keys[~np.isin(cells.kinds, BUILT_KINDS) | (cells.keys % MAX_LAYERS == 0)]
    ground = cells_of(keys)
    columns = town_columns(
        grid.adjacency, building.cells, set(map(tuple, ground.tolist())), straight, heights
    )
    vertices, layers = ground[ground[:, 1] > 0].T
    tops = measures.flat_top(layers) * measures.layer_height
    raised = np.column_stack([grid.adjacency.xy[vertices], tops])[np.diff(vertices, append=-1) != 0]
    return _FloorPlan(columns, bend, _BENDS_A_CELL if wobble else 0, None, raised)


def weathered(building: Building, weathering: float, seed: int, overgrowth: bool) -> Steps[Mesh]:
    """The ruin of a building, in meters."""
    display = building._fresh_display()
    shell = (yield from between(0, 0.02, display.shell(building._state(display)))).without(REST)
    if not weathering:
        return shell.with_values(slots=np.full(len(shell.sizes), OUTSIDE))
    yield 0.02
    mesh, tessellation = _tessellated(shell.at(shell.points / display.unit))
    yield 0.03
    carver = Carver(mesh, tessellation, shell.uvs, STONE_PAINT)
    yield 0.04
    floor_plan = _floor_plan(building, Mesh.of_triangles(mesh.points, mesh.corners[tessellation]))
    columns = yield from between(0.04, 0.08, _gathered(floor_plan.columns, len(building.cells)))
    if not columns:  # nothing but quays
        carver.drop_what_floats()
        return _in_meters(carver.model(), display.unit)

    draws = hash01(seed, "roof", [hash(column.storeys) % 2**31 for column in columns])
    roofed = draws > max(weathering / _LAST_ROOF, draws.min())
    rooms, sky = Rooms(list(compress(columns, ~roofed))), float(mesh.points[:, 2].max() + 1)
    course = display.patterns.bricks.height
    skyline = Skyline(columns, roofed, floor_plan.raised, weathering, seed, course)
    tiles = len(skyline.tiles)

    def bent(brush: Mesh) -> Mesh:
        return brush.at(floor_plan.bend(brush.points))

    hollows = map(bent, rooms.hollows(sky, 2 + int(sky * floor_plan.bends_a_cell)))
    yield from between(
        0.08, 0.2, _gathered(map(partial(carver.cut, has_floors=True), hollows), tiles)
    )
    yield from between(
        0.2,
        0.55,
        map_steps(lambda tile: carver.cut(skyline.fallen(tile, sky)), list(skyline.tiles)),
    )
    openings = map(bent, Rooms(columns).openings(seed, skyline))
    yield from between(0.55, 0.8, _gathered(map(carver.cut, openings), tiles))
    carver.drop_what_floats()
    yield 0.82
    models = [carver.model()]
    if overgrowth:
        plants = Overgrowth(carver.solid, floor_plan.ground, weathering, seed)
        models += yield from between(
            0.82, 1, _gathered(plants.models(rooms, floor_plan.bend), tiles)
        )
    return _in_meters(Mesh.join(models), display.unit)


def _tessellated(model: Mesh) -> tuple[Mesh, Ints]:
    """A mesh with its edges, and the (n, 3) corners of the triangles that Blender draws."""
    scratch = bpy.data.meshes.new("Shell")
    try:
        write_polygons(scratch, model.points, model.corners, model.sizes)
        return read_mesh(scratch), read_tessellation(scratch)
    finally:
        delete_temporary(scratch)


def _gathered(items: Iterable[T], count: int) -> Steps[list[T]]:
    """A list of about `count` items, one in each step."""
    found = []
    for item in items:
        found.append(item)
        yield min(len(found) / count, 1)
    return found


def _in_meters(model: Mesh, unit: float) -> Mesh:
    return model.at(model.points * unit)
