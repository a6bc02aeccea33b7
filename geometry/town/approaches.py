"""A road that ends at a street: what is cleared for it, and what is paved to meet it."""

import numpy as np

from ..cells.table import NO_KIND, CellKind, Cells
from ..core.arrays import Floats, Ints, lengths, normalized
from ..core.polylines import kd_tree, nearest_in
from .cells import MAX_LAYERS, ROOFED_KINDS
from .foundation import Foundation
from .grid_cache import GridCache
from .ground_plan import GroundPlan, paving
from .layouts.distances import cheapest_ways, steps_from, way_back
from .paths import TownPath, steps_near

CLEARED_SHARE = 0.8  # of a road's width
STREET_EDGE = 0.8  # grid edges from the middle of a street to the land before it

_TO_A_STREET, _TO_LAND = 1.5, 2.3  # grid edges by which a road is led on
_GATEWAY = 2  # layers that are cleared in a rampart, over the street's own
_LONGEST_LINK = 6  # edges
_THROUGH_A_HOUSE, _BY_STAIRS = 4.0, 6.0  # costs, beside 1 for each cell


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

    def way_in(self, cells: Cells, foundation: Foundation, taken: set[int]) -> tuple[Ints, Cells]:
        """The keys of the cells in its way, and any street that leads on from its end."""
        plan = GroundPlan.of(cells, len(self._cache.grid.vertices))
        floors = plan.floors_or(foundation)
        layer, link = int(floors[self.end]), self._link(plan, floors, taken)
        vertices, layers = np.divmod(cells.keys, MAX_LAYERS)
        is_under = np.isin(vertices, list(self.vertices - taken)) & ~plan.is_street[vertices]
        is_arch = (cells.kinds == CellKind.RAMPART) & (layers >= layer + _GATEWAY)
        is_blocked = is_under & ~is_arch | np.isin(vertices, link) & ~is_arch
        return cells.keys[is_blocked], paving(dict.fromkeys(link, layer), foundation)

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


def _nearest_inner(cache: GridCache, place: Floats) -> int:
    gaps = lengths(cache.adjacency.xy[:-1] - place)
    return int(np.where(cache.grid.outer, np.inf, gaps).argmin())
