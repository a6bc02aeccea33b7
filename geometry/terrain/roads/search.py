"""The route of a road between two places: the cheapest to build and to travel."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, lengths, normalized
from ...core.errors import StonewrightError
from ...core.polylines import thinned
from ...core.steps import Steps, between
from ..clearings import Clearing
from ..land import Land
from ..paths.forks import joining_reach
from ..paths.lines import blurred, resampled, steps_of
from .costs import STRIDES, SearchGrid, road_costs, road_nodes, turn_costs
from .least_cost import MoveCosts, WayEnds, cheapest_way

_MOST_NODES = 150  # along a side of the grid
_END_REACH, _END_RATE = 1.5, 4.0  # cells within which a route reaches a place, and their cost
# In road widths.
_SMALLEST_CELL, _LEAST_DETOUR = 0.5, 25.0
_LEAD = 1.5  # for which a road runs straight on, once it is outside
_TOLERANCE = 0.5  # within which straight lines between the control points follow the route


class RouteEnd(NamedTuple):
    """A place where a road is to end, at any one of some points."""

    points: Floats  # (k, 3)
    outsides: Floats  # (k, 2) to which a road runs straight from each; the same for any way
    plot: Clearing | None = None  # of the town there. A road in it reaches the place already.

    @property
    def headings(self) -> Floats:
        return normalized(self.outsides - self.points[:, :2])

    def leads(self, width: float) -> Floats:
        """The places from which a road is free to turn."""
        return self.outsides + _LEAD * width * self.headings


def find_route(
    land: Land,
    start: RouteEnd,
    end: RouteEnd,
    plots: Sequence[Clearing],
    *,
    width: float,
    grade: float,
) -> Steps[list[Floats]]:
    """The (k, 2) control points of each new road on the way between two places, in order.

    Roads that are there may carry a part of the way, or all of it. The rest keeps off the `plots`.
    """
    if start.points[:, 2].mean() < end.points[:, 2].mean():  # Ways down are found more surely.
        lines = yield from find_route(land, end, start, plots, width=width, grade=grade)
        return [line[::-1] for line in reversed(lines)]
    grid = _grid_round(np.vstack([start.points, end.points]), land, width, grade)
    costs = yield from between(0, 0.3, road_costs(grid, land, plots, width=width, grade=grade))
    starts = _way_ends(costs, grid, land, start, width, 1)
    ends = _way_ends(costs, grid, land, end, width, -1)
    if (way := (yield from between(0.3, 1, cheapest_way(costs, starts, ends)))) is None:
        raise StonewrightError("There is no room for a road there. Make it narrower, or draw it.")
    nodes, moves = np.repeat(way, 2, axis=1) if len(way[0]) == 1 else way
    places, is_new = grid.places[nodes], moves < len(STRIDES)

    def tip(at: int) -> Floats:
        """The points with which a new road ends at a node of the way, the outermost first."""
        if 0 < at < len(places) - 1 or not is_new[at]:
            return _nearest_on_roads(land, places[at]).repeat(2, axis=0)
        place = end if at else start
        index = lengths((leads := place.leads(width)) - places[at]).argmin()
        return np.array([place.points[index, :2], place.outsides[index], leads[index]])

    lines = []
    for is_built, run in groupby(range(1, len(places)), lambda at: is_new[at]):
        if is_built:
            at = list(run)
            lines.append(np.vstack([tip(at[0] - 1), places[at[:-1]], tip(at[-1])[::-1]]))
    return [_control_points(line, grid.cell, width) for line in lines]


def _grid_round(points: Floats, land: Land, width: float, grade: float) -> SearchGrid:
    """A grid over as much of the ground as a detour or a climb between some points can need."""
    climb, points = np.ptp(points[:, 2]) / grade, points[:, :2]
    margin = max(0.7 * np.ptp(points, axis=0).max(), climb / 3, _LEAST_DETOUR * width)
    inside = np.maximum(land.ground.half - 2 * width, land.ground.half / 2)
    low = np.maximum(points.min(axis=0) - margin, -inside)
    size = np.minimum(points.max(axis=0) + margin, inside) - low
    cell = max(size.max() / _MOST_NODES, min(_SMALLEST_CELL * width, size.min() / 8))
    columns, rows = np.maximum(size // cell, 1).astype(int) + 1
    return SearchGrid(low + size % cell / 2, float(cell), (int(rows), int(columns)))


def _way_ends(
    moves: MoveCosts, grid: SearchGrid, land: Land, place: RouteEnd, width: float, way: int
) -> WayEnds:
    """The states in which a route leaves a place, or with `way` -1 arrives."""
    table, heights = np.full(moves.moves.shape, np.inf), moves.climbing.ground.copy()
    count, has_heading = len(STRIDES), place.headings.any(axis=1, keepdims=True)
    costs = has_heading * 2 * turn_costs(way * place.headings, width)
    # Strides are several cells long, so only a detour could reach one node exactly.
    for lead, height, turns in zip(place.leads(width), place.points[:, 2], costs, strict=True):
        gaps = lengths(grid.places - lead)
        near = np.flatnonzero(gaps <= gaps.min() + _END_REACH * grid.cell)
        table[near, :count] = np.minimum(table[near, :count], turns + _END_RATE * gaps[near, None])
        heights[near] = height
    for road in land.roads:
        nodes = road_nodes(grid, road)
        if place.plot:
            table[nodes[place.plot.distances(grid.places[nodes]) == 0], count:] = 0
        nearest, gaps = road.nearest(place.points[:, :2])
        reach = road.width / 2 if has_heading.any() else joining_reach(road.width, width)
        table[grid.nodes_at(road.points[nearest[gaps < reach], :2]), count:] = 0
    return WayEnds(table, heights)


def _nearest_on_roads(land: Land, place: Floats) -> Floats:
    points = np.concatenate([road.points[:, :2] for road in land.roads])
    return points[[lengths(points - place).argmin()]]


def _control_points(line: Floats, cell: float, width: float) -> Floats:
    """A few points of a line once its corners are rounded. Its first and last steps stay."""
    first, line, last = line[0], line[1:-1], line[-1]
    count = int(steps_of(line, closed=False).sum() / cell * 2) + 2
    smooth = blurred(resampled(line, count, closed=False), 3.0, closed=False)
    kept = thinned(smooth / max(_TOLERANCE * width, cell / 4), np.array([0, count - 1]))
    return np.vstack([first, smooth[kept], last])
