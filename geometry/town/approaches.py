"""A road that ends at a street: what is cleared for it, and what is paved to meet it."""

from typing import NamedTuple

import numpy as np

from ..cells.table import NO_KIND, CellKind, Cells
from ..core.arrays import Floats, Ints, lengths, normalized
from ..core.polylines import kd_tree, nearest_in
from .cells import MAX_LAYERS, ROOFED_KINDS
from .foundation import Foundation
from .gate_axes import GATEHOUSE, GateAxis, axis_through
from .grid_cache import GridCache
from .ground_plan import GATEWAY, GroundPlan, paved_over, paving
from .layouts.distances import cheapest_ways, steps_from, way_back
from .paths import TownPath, steps_near

CLEARED_SHARE = 0.8  # of a road's width
STREET_EDGE = 0.8  # grid edges from the middle of a street to the land before it

_TO_A_STREET, _TO_LAND = 1.5, 2.3  # grid edges by which a road is led on
_LONGEST_LINK = 6  # edges
_THROUGH_A_HOUSE, _BY_STAIRS = 4.0, 6.0  # costs, beside 1 for each cell
_AVENUE, _BESIDE_THE_END = 0.85, 0.3  # grid edges from a gate's axis, and past the end along it


class WayIn(NamedTuple):
    blocked: Ints  # keys
    paved: Cells
    avenue: tuple[int, ...]  # the vertices on the way to a gate


class Approach:
    """The vertex at which a road ends, and those under it on its way there."""

    def __init__(self, cache: GridCache, path: TownPath) -> None:
        self._cache, self.path, xy = cache, path, cache.adjacency.xy[:-1]
        points, headings, along, _ = steps_near(path, cache)
        self.end = _nearest_inner(cache, path.points[0, :2] / cache.grid.edge_length)
        half = CLEARED_SHARE * path.width / 2 / cache.grid.edge_length
        offsets = np.linspace(-half, half, 3 + int(4 * half))[:, None, None]
        places = points + offsets * normalized(headings)[:, ::-1] * (-1, 1)
        under, gaps = nearest_in(kd_tree(xy), places[:, along >= STREET_EDGE].reshape(-1, 2))
        self.vertices: set[int] = {self.end, *under[gaps < 1].tolist()}

    def way_in(self, cells: Cells, foundation: Foundation, taken: set[int]) -> WayIn:
        """The cells in its way, and any street that leads on from its end."""
        plan = GroundPlan.of(cells, len(self._cache.grid.vertices))
        floors, axis = plan.floors_or(foundation), axis_through(self._cache, plan, self.end)
        layer, avenue = int(floors[self.end]), dict[int, int]()
        is_under = np.isin(np.arange(len(floors)), list(self.vertices - taken)) & ~plan.is_street
        if axis:
            seen = axis.seen(np.array(self._cache.places))
            is_under &= (plan.buildings != CellKind.RAMPART) | (abs(seen) > GATEHOUSE)
            avenue = self._avenue(axis, plan, foundation, taken)
        link = [] if avenue else self._link(plan, floors, taken)
        vertices, layers = np.divmod(cells.keys, MAX_LAYERS)
        is_arch = (cells.kinds == CellKind.RAMPART) & (layers >= layer + GATEWAY)
        blocked = cells.keys[(is_under[vertices] | np.isin(vertices, link)) & ~is_arch]
        cleared, paved = paved_over(cells, plan, avenue, foundation)
        paved = paved.with_rows(paving(dict.fromkeys(link, layer), foundation))
        return WayIn(np.union1d(blocked, cleared), paved, tuple(avenue))

    def _avenue(
        self, axis: GateAxis, plan: GroundPlan, foundation: Foundation, taken: set[int]
    ) -> dict[int, int]:
        """The layers of a straight street from the end to the gate that faces it."""
        seen, floors = axis.seen(np.array(self._cache.places)), plan.floors_or(foundation)
        is_on = (abs(seen.imag) < _AVENUE) & (seen.real > 0) & ~self._cache.grid.outer
        is_on &= seen.real < seen[self.end].real + _BESIDE_THE_END
        is_on &= np.isin(plan.buildings, (NO_KIND, CellKind.HOUSE)) & ~plan.is_gateway
        vertices = np.array(sorted(set(np.flatnonzero(is_on).tolist()) - taken), np.int64)
        vertices = vertices[
            plan.is_street[vertices] | ~np.isin(vertices, list(self.vertices - {self.end}))
        ]
        is_level = ~plan.is_street[vertices] & (foundation.levels_at(vertices) <= axis.layer)
        layers = np.where(is_level & (floors[self.end] == axis.layer), axis.layer, floors[vertices])
        return dict(zip(vertices.tolist(), layers.tolist(), strict=True))

    def _link(self, plan: GroundPlan, floors: Ints, taken: set[int]) -> list[int]:
        """The vertices of a level street from the end to the nearest other one."""
        rings, outer, layer = self._cache.rings, self._cache.grid.outer, floors[self.end]
        is_street = plan.is_street
        if is_street[self.end] or self.end in taken:
            return []
        near = steps_from(rings, [self.end], range(len(floors)), _LONGEST_LINK)

        def cost(vertex: int) -> float | None:
            is_kept = outer[vertex] or vertex in taken or vertex in self.vertices
            if vertex not in near or is_kept or abs(floors[vertex] - layer) > 1:
                return None
            if is_street[vertex]:
                return _BY_STAIRS * (floors[vertex] != layer)
            if floors[vertex] > layer or plan.buildings[vertex] not in (NO_KIND, CellKind.HOUSE):
                return None
            return 1 + _THROUGH_A_HOUSE * (plan.buildings[vertex] in ROOFED_KINDS)

        before = cheapest_ways(rings, [self.end], cost)
        street = next((each for each in before if is_street[each]), None)
        return [] if street is None else list(way_back(before, street))[1:]


def arrival_vertex(cache: GridCache, plan: GroundPlan, line: Floats) -> int | None:
    """Where a road ends that comes along a line of close points, which is in grid edges.

    That is the first street that it meets, or one near its end, or else the end itself.
    """
    xy = cache.adjacency.xy[:-1]
    under, gaps = nearest_in(kd_tree(xy), line)
    if len(met := under[plan.is_street[under] & (gaps < 1)]):
        return int(under[-1] if under[-1] in cache.rings[met[0]] and under[-1] in met else met[0])
    gaps = lengths(xy - line[-1])
    for is_fit, reach in ((plan.is_street, _TO_A_STREET), (~cache.grid.outer, _TO_LAND)):
        if (is_fit & (gaps < reach)).any():
            return int(np.where(is_fit, gaps, np.inf).argmin())
    return None


def arrival_place(cache: GridCache, plan: GroundPlan, vertex: int) -> tuple[float, float]:
    """Where in its cell a road ends, in meters: on the axis of a gate, or else in the middle."""
    axis = axis_through(cache, plan, vertex)
    place = (axis.place_in(vertex) if axis else cache.places[vertex]) * cache.grid.edge_length
    return place.real, place.imag


def _nearest_inner(cache: GridCache, place: Floats) -> int:
    gaps = lengths(cache.adjacency.xy[:-1] - place)
    return int(np.where(cache.grid.outer, np.inf, gaps).argmin())
