"""The streets of a town at which a road from outside may end. Lengths are in grid edges."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..cells.table import NO_KIND, Cells
from ..core.arrays import Bools, Floats, Ints, lengths, normalized
from ..core.polylines import kd_tree, nearest_in
from .approaches import CLEARED_SHARE, STREET_EDGE
from .foundation import APPROACH, DRY, Foundation
from .gate_axes import GateAxis, gate_axes
from .grid_cache import GridCache
from .ground_plan import NO_FLOOR, GroundPlan
from .layouts.distances import parts_of, steps_from
from .measures import Measures

_SHORT_APPROACH, _APPROACH_SHARE = 5.0, 0.6  # the second is a share of the town's radius
_TURNS = np.exp(1j * np.radians([0, -20, 20, -40, 40]))  # from straight out of the town
_STEP, _RUN_OUT = 0.25, 2.0  # along an approach, and beyond the grid
_HALF_WIDTH = CLEARED_SHARE / 2  # for a road as wide as a cell
_MAIN_SHARE = 0.3  # of the largest network of streets; a smaller one is cut off
_APART, _MOST, _NEAR_A_GATE = 6.0, 8, 12
# Costs, beside 1 for each edge of the approach.
_BUILDING, _STREET_IN_THE_WAY, _GARDEN, _TURN = 20.0, 20.0, 0.5, 2.0
_OFF_THE_GROUND, _BY_A_STEP, _FROM_A_GATE = 4.0, 2.0, 2.0
_ABOUT_AS_GOOD = 8.0


class RoadEnd(NamedTuple):
    cost: float
    vertex: int
    layer: int
    place: Floats  # (2,), in that cell
    heading: Floats  # (2,), out of the town
    run: float  # along the heading, to the open land


def longest_approach(cache: GridCache) -> float:
    """The length of road within a grid, past which it passes through the town."""
    return max(_SHORT_APPROACH, _APPROACH_SHARE * (len(cache.grid.vertices) / np.pi) ** 0.5)


def find_road_ends(
    cache: GridCache,
    cells: Cells,
    foundation: Foundation,
    measures: Measures,
    height_at: Callable[[Floats], Floats],
) -> list[RoadEnd]:
    """The best first: the way straight out of each gate, else streets near gates or the rim.

    `height_at` gives the ground's height in layers, which is NaN where no road can lie.
    """
    plan = GroundPlan.of(cells, len(cache.grid.vertices))
    is_dry = np.isin(foundation.ground_at(np.arange(len(plan.floors))), (DRY, APPROACH))
    parts = parts_of(cache.rings, np.flatnonzero(plan.is_street).tolist())
    streets = {v for part in parts if len(part) >= _MAIN_SHARE * len(parts[0]) for v in part}
    search = _ApproachSearch(cache, plan, is_dry, measures, height_at)
    found = search.best_from(np.array([v for v in sorted(streets) if is_dry[v]], np.int64))

    at_gates = []
    ways = [(axis, end) for axis in gate_axes(cache, plan) if (end := search.out_of(axis))]
    level = [end for axis, end in ways if end.layer == axis.layer]
    on_axes = sorted(level or [end for _, end in ways], key=lambda each: each.cost)
    for gate in parts_of(cache.rings, np.flatnonzero(plan.is_gateway).tolist()):
        steps = steps_from(cache.rings, gate, streets, _NEAR_A_GATE)
        near = [each for each in found if each.vertex in steps and each.cost < _BUILDING]
        at_gates += sorted(near, key=lambda each: each.cost + _FROM_A_GATE * steps[each.vertex])[:1]
    good = [each for each in found if each.cost < found[0].cost + _ABOUT_AS_GOOD]
    ends: list[RoadEnd] = []
    for end in on_axes or at_gates or good:
        gaps = (abs(cache.places[end.vertex] - cache.places[each.vertex]) for each in ends)
        if len(ends) < _MOST and min(gaps, default=_APART) >= _APART:
            ends.append(end)
    return ends


class _ApproachSearch:
    """Straight ways from streets out of the grid."""

    def __init__(
        self,
        cache: GridCache,
        plan: GroundPlan,
        is_dry: Bools,
        measures: Measures,
        height_at: Callable[[Floats], Floats],
    ) -> None:
        self._cache, self._plan, self._is_dry = cache, plan, is_dry
        self._measures, self._height_at = measures, height_at
        self._xy, self._longest = cache.adjacency.xy[:-1], longest_approach(cache) - 1
        self._tree = kd_tree(self._xy)

    def best_from(self, streets: Ints) -> list[RoadEnd]:
        """The cheapest way from each street that has one, the cheapest first."""
        rim = self._xy[self._cache.grid.outer]
        nearest, depths = nearest_in(kd_tree(rim), self._xy[streets])
        outward = normalized(rim[nearest] - self._xy[streets]) @ (1, 1j)
        is_near, ends = depths < self._longest, []
        for vertex, way in zip(streets[is_near].tolist(), outward[is_near], strict=True):
            place = self._cache.places[vertex]
            ways = (self._along(vertex, place, way * turn, abs(turn - 1)) for turn in _TURNS)
            ends += sorted(filter(None, ways), key=lambda each: each.cost)[:1]
        return sorted(ends, key=lambda each: each.cost)

    def out_of(self, axis: GateAxis) -> RoadEnd | None:
        """The way along a gate's axis, from the last street on it, if no wall is in the way."""
        streets = axis.under[self._plan.is_street[axis.under]].tolist()
        if not (streets and self._is_dry[[*axis.under, *self._cache.rings[streets[0]]]].all()):
            return None
        if not self._cache.grid.outer[list(self._cache.rings[axis.under[-1]])].any():
            return None
        return self._along(streets[-1], axis.place_in(streets[-1]), axis.heading, 0)

    def _along(self, vertex: int, origin: complex, way: complex, turn: float) -> RoadEnd | None:
        plan, heading = self._plan, np.array([way.real, way.imag])
        start = np.array([origin.real, origin.imag])
        layer, crossed = int(plan.floors[vertex]), set[int]()
        for run in np.arange(STREET_EDGE, self._longest, _STEP).tolist():
            place = origin + run * way
            edges = (place + side * _HALF_WIDTH * 1j * way for side in (-1, 1))
            under = [self._tree.find((each.real, each.imag, 0))[1] for each in edges]
            crossed.update(under)
            if self._cache.grid.outer[under].all():
                break
        else:
            return None
        rows = np.array(sorted(crossed - {vertex}))
        runs = np.linspace(_STEP, run + _RUN_OUT, 6)
        rises = self._height_at(start + runs[:, None] * heading) - self._measures.flat_top(layer)
        if not self._is_dry[rows].all() or np.isnan(rises).any():
            return None
        is_beside = (lengths(self._xy - start) < 1.5) & (plan.floors != NO_FLOOR)
        cost = run + _TURN * turn + _OFF_THE_GROUND * float(np.abs(rises).mean())
        cost += _BUILDING * (plan.buildings[rows] != NO_KIND).sum()
        cost += _STREET_IN_THE_WAY * plan.is_street[rows].sum()
        cost += _GARDEN * (plan.floors[rows] != NO_FLOOR).sum()
        cost += _BY_A_STEP * (plan.floors[is_beside] != layer).sum()
        return RoadEnd(float(cost), vertex, layer, start, heading, run + _RUN_OUT)
