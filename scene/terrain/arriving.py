"""Finding the streets at which a terrain's open roads end."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...geometry.core.arrays import Floats, lengths, transformed
from ...geometry.terrain.clearings import Clearing
from ...geometry.terrain.paths.forks import joining_reach
from ...geometry.terrain.paths.lines import steps_of
from ...geometry.terrain.paths.path import DrawnPath
from ...geometry.terrain.roads.arrivals import close_points, ends_in
from ...geometry.town.approaches import arrival_place, arrival_vertex
from ...geometry.town.ground_plan import GroundPlan
from ...geometry.town.road_ends import longest_approach
from ..town.api import Town
from ..town.stored import read_foundation, read_grid_cache, read_own_cells, style_of
from .stands import in_plan, unit_of


def with_road_ends(
    clearing: Clearing, town: Town, on_terrain: Floats, roads: Sequence[DrawnPath]
) -> Clearing:
    """A town's clearing with the size of its cells, and the streets at which roads end."""
    clearing = clearing._replace(cell_size=unit_of(town, on_terrain), road_ends=())
    settings, cache = town.settings, read_grid_cache(town.settings)
    longest = longest_approach(cache) * clearing.cell_size
    if not (lines := list(_short_ends(clearing, roads, longest))):
        return clearing
    plan = GroundPlan.of(read_own_cells(settings), len(cache.grid.vertices))
    lines = [in_plan(each, np.linalg.pinv(on_terrain)) / town.cell_size for each in lines]
    vertices = sorted({v for each in lines if (v := arrival_vertex(cache, plan, each)) is not None})
    layers = plan.floors_or(read_foundation(settings))[vertices]
    tops = style_of(settings).measures.flat_top(layers) * town.layer_height
    places = np.reshape([arrival_place(cache, plan, each) for each in vertices], (-1, 2))
    ends = transformed(np.column_stack([places, tops]), on_terrain)
    return clearing._replace(road_ends=tuple(map(tuple, ends.tolist())))


def has_same_road_ends(one: Clearing, other: Clearing) -> bool:
    is_as_many = len(one.road_ends) == len(other.road_ends)
    return is_as_many and np.allclose(one.road_ends, other.road_ends, rtol=0, atol=1e-3)


def _short_ends(town: Clearing, roads: Sequence[DrawnPath], longest: float) -> Iterator[Floats]:
    """The lines, from outside inward, of the roads that end near a town's rim and at no fork."""
    if not any(next(ends_in(r.line, r.closed, r.width, town), None) is not None for r in roads):
        return
    ends, rests = [], []
    for road in roads:
        line = close_points(road, town.cell_size)
        is_rest = np.ones(len(line), bool)
        for rows in ends_in(line, road.closed, road.width, town):
            inside = line[rows[town.distances(line[rows]) == 0]]
            if len(inside) < 2 or steps_of(inside, closed=False).sum() <= longest:
                ends.append((road, line[rows[::-1]]))
                is_rest[rows] = False
        rests.append((road, line[is_rest]))
    for road, line in ends:
        is_fork = (
            (lengths(rest - line[-1]) < joining_reach(road.width, other.width)).any()
            for other, rest in rests
            if other is not road
        )
        if not any(is_fork):
            yield line
