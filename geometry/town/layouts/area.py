"""A part of a built town that is to be laid out anew: its ground, and the ways that cross it."""

from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from ...cells.table import CellKind, Cells
from ...core.arrays import Ints
from ..cells import MAX_LAYERS, ROOFED_KINDS, Cell, keys_of
from ..foundation import ROAD, WATER, Foundation
from ..grid_cache import GridCache
from ..measures import Measures
from ..walks import WalkGraph
from .distances import cheapest_ways, parts_of, steps_from, way_back
from .land import HIGHEST_GROUND, TownLand, smoothed

_MARGIN = 10  # edges round the area, within which a detour counts as a way
_DETOUR = 0.25  # the cost of a floor outside the area, where one inside costs 1
_LEAST_TERRACE = 3  # cells that are worth a way to them
_LONGEST_APPROACH = 8  # edges


class Area:
    """Columns whose houses are gone, without those of a rampart, a hall, a road or a river."""

    def __init__(
        self, cache: GridCache, foundation: Foundation, cells: Cells, vertices: Ints
    ) -> None:
        self.cache, self._foundation = cache, foundation
        columns, layers = np.divmod(cells.keys, MAX_LAYERS)
        is_ground = (cells.kinds != CellKind.HOUSE) | (layers == 0)
        tops = np.full(len(cache.grid.vertices), -1)
        np.maximum.at(tops, columns[is_ground], layers[is_ground])
        levels = foundation.levels_at(np.arange(len(tops)))
        is_kept = np.isin(cells.kinds, (CellKind.RAMPART, CellKind.HALL))
        vertices = np.setdiff1d(vertices, columns[is_kept])
        vertices = vertices[np.maximum(tops, levels)[vertices] <= HIGHEST_GROUND]
        is_road = foundation.ground_at(vertices) >= ROAD
        # A level stretch of road is a street, as it is when a town settles.
        paved = np.setdiff1d(np.intersect1d(vertices[is_road], foundation.paved), columns)
        vertices = vertices[~is_road]
        tops[tops < levels] = -1  # What is under the terrain was only a house's footing.

        self.vertices: set[int] = set(vertices.tolist())
        self.tops = {vertex: int(tops[vertex]) for vertex in self.vertices if tops[vertex] >= 0}
        rest = cells.take(~np.isin(columns, vertices) | (layers <= tops[columns]))
        paved = paved.astype(np.int64)
        self.cells = rest.with_rows(Cells.of(keys_of(paved, levels[paved]), 0, CellKind.STREET))
        self._near = cache.adjacency.around(vertices, _MARGIN)

    def near(self, cells: Cells) -> Cells:
        """The rows in and round the area."""
        return cells.take(np.isin(cells.keys // MAX_LAYERS, self._near))

    def land(self, measures: Measures) -> TownLand:
        foundation, rings, near = self._foundation, self.cache.rings, self._near
        ground = dict(zip(near.tolist(), foundation.ground_at(near).tolist(), strict=True))
        levels = dict(zip(near.tolist(), foundation.levels_at(near).tolist(), strict=True))
        lowest = {v: levels[v] for v in sorted(self.vertices)} | self.tops
        is_terrain = bool(foundation.levels)
        exact = self.tops if is_terrain else lowest
        heights = smoothed(rings, lowest) | {v: float(layer) for v, layer in exact.items()}
        surface = foundation.heights_at(near) - measures.eave
        road = {v: h for v, h in zip(ground, surface.tolist(), strict=True) if ground[v] == ROAD}
        wet = {v for v in lowest if ground[v] == WATER}
        flush = {v for v in foundation.paved if v in road}
        return TownLand(
            heights, lowest, min(lowest), [], set(), wet, is_terrain, road, flush, self.tops
        )

    def crossings(self, graph: WalkGraph) -> list[Cell]:
        """The floors that join the area's entrances, its terraces and the doorsteps round it."""
        cells = list(map(tuple, graph.cells.tolist()))
        is_inside = [vertex in self.vertices for vertex, _ in cells]
        links: list[list[int]] = [[] for _ in cells]
        for first, second in graph.edges.tolist():
            links[first].append(second)
            links[second].append(first)
        inside = {point for point, flag in enumerate(is_inside) if flag}
        entrances = sorted({each for point in inside for each in links[point]} - inside)
        point_of = {cell: point for point, cell in enumerate(cells)}
        goals = entrances + [point_of[cell] for cell in self._goals(set(cells))]
        kept: set[int] = set()
        for part in np.unique(graph.parts[goals]).tolist():
            ends = [each for each in goals if graph.parts[each] == part]
            before = cheapest_ways(links, ends[:1], lambda each: is_inside[each] or _DETOUR)
            for end in ends:
                kept.update(list(takewhile(lambda each: each not in kept, way_back(before, end))))
        return [cells[each] for each in sorted(kept & inside)]

    def _goals(self, floors: set[Cell]) -> Iterator[Cell]:
        rings, own = self.cache.rings, {v: k for v, k in self.tops.items() if (v, k) in floors}
        for layer in sorted(set(own.values())):
            for terrace in parts_of(rings, [v for v in own if own[v] == layer]):
                if len(terrace) >= _LEAST_TERRACE:
                    yield terrace[0], layer
        steps: dict[int, Cell] = {}
        for vertex, layer in sorted(own.items()):
            beside = np.array([each for each in rings[vertex] if each not in self.vertices], int)
            kinds = self.cells.kinds_at(keys_of(beside, layer + 1))
            for house in beside[np.isin(kinds, ROOFED_KINDS)].tolist():
                if not any((n, layer) in floors and n not in self.vertices for n in rings[house]):
                    steps.setdefault(house, (vertex, layer))
        yield from steps.values()


def with_approach(cache: GridCache, cells: Cells, vertices: set[int], *, wide: bool) -> set[int]:
    """Some vertices, and the empty ones on the shortest way from them to a street.

    A `wide` way has room for stairs.
    """
    rings, columns = cache.rings, cells.keys // MAX_LAYERS
    is_open = ~cells.has(cells.keys + 1) & (cells.kinds == CellKind.STREET)
    streets = set(columns[is_open].tolist()) - vertices
    empty = set(np.setdiff1d(np.flatnonzero(~cache.grid.outer), columns).tolist())
    found = set(vertices)
    for piece in parts_of(rings, vertices):
        near = dict.fromkeys(steps_from(rings, piece, empty, _LONGEST_APPROACH), 1.0)
        before = cheapest_ways(rings, piece, near.get)
        if (end := next((v for v in before if streets.intersection(rings[v])), None)) is not None:
            found.update(steps_from(rings, way_back(before, end), empty, 2 * wide))
    return found
