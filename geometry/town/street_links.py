"""Short new streets to those that a river or an avenue has cut off, where no bridge joins them."""

from typing import NamedTuple

import numpy as np

from ..cells.table import NO_KIND, CellKind, Cells
from ..core.arrays import Ints
from .cells import MAX_LAYERS
from .corridors import Corridors
from .foundation import DRY, Foundation
from .ground_plan import GATEWAY, NO_FLOOR, paved_over
from .joined_streets import NO_PART, JoinedStreets
from .layouts.distances import cheapest_ways, parts_of, steps_from, way_back

_LONGEST = 4  # edges
_FEW_STREETS, _MOST_LEVELLED = 1, 20  # cells that get no link, and that may rise or sink as one
# Costs, beside 1 for each cell.
_THROUGH = {NO_KIND: 0.0, CellKind.HOUSE: 2.0, CellKind.RAMPART: 5.0}
_BY_STAIRS, _LEVELLED = 4.0, 2.0


class _Link(NamedTuple):
    cost: float
    end: int  # the street that it leads to
    layers: dict[int, int]  # to pave, by vertex


class StreetLinks:
    """Links between the parts of the streets round some vertices. `kept` ones stay as they are."""

    def __init__(
        self, corridors: Corridors, streets: JoinedStreets, foundation: Foundation, kept: set[int]
    ) -> None:
        self._streets, self._foundation = streets, foundation
        self._rings, self._plan, vertices = (
            corridors.cache.rings,
            streets.plan,
            np.arange(len(streets.parts)),
        )
        self._floors, self._levels = (
            streets.plan.floors_or(foundation),
            foundation.levels_at(vertices),
        )
        is_land = (foundation.ground_at(vertices) == DRY) | (streets.plan.floors != NO_FLOOR)
        self._open = set(vertices[is_land & ~corridors.cache.grid.outer].tolist())
        self._open -= kept | set(corridors.vertices)
        arches = (v for v in corridors.in_river if streets.plan.buildings[v] == CellKind.RAMPART)
        self._open -= {
            n
            for v in arches
            for n in self._rings[v]
            if streets.plan.buildings[n] == CellKind.RAMPART
        }
        self._by_stairs = {v for s in streets.stairs for v in (s.upper, s.foot, *s.taken)}

    def changes(self, cells: Cells, vertices: set[int]) -> tuple[Ints, Cells]:
        """The keys of the cells that go, and the streets that come. A wall gets a gate."""
        layers = self._layers(vertices)
        blocked, paved = paved_over(cells, self._plan, layers, self._foundation)
        for vertex, layer in layers.items():
            keys = blocked[
                (blocked // MAX_LAYERS == vertex) & (blocked % MAX_LAYERS >= layer + GATEWAY)
            ]
            posts = [each for each in self._rings[vertex] if each not in layers]
            for key in keys[cells.kinds_at(keys) == CellKind.RAMPART].tolist():
                beside = cells.kinds_at(np.array(posts, np.int64) * MAX_LAYERS + key % MAX_LAYERS)
                walls = np.compress(beside == CellKind.RAMPART, posts).tolist()
                if len(parts_of(self._rings, walls)) < 2:
                    break
                blocked = blocked[blocked != key]
        return blocked, paved

    def _layers(self, vertices: set[int]) -> dict[int, int]:
        streets, parts, layers = self._streets, self._streets.parts, dict[int, int]()
        near = steps_from(self._rings, vertices, range(len(parts)), 2)
        firsts = {parts[each]: each for each in near if parts[each] != NO_PART}.values()
        for vertex in sorted(filter(streets.size_at, firsts), key=streets.size_at)[:-1]:
            own = np.flatnonzero(parts == parts[vertex])
            floors = np.unique(self._floors[own]).tolist() if len(own) > _FEW_STREETS else []
            found = [
                self._levelled(own),
                *(self._link(own, f, rise) for f in floors for rise in (0, 1)),
            ]
            if best := min(filter(None, found), key=lambda each: each.cost, default=None):
                layers |= best.layers
                self._open -= {n for each in best.layers for n in (each, *self._rings[each])}
                streets.join(best.end, vertex)
        return layers

    def _is_end(self, vertex: int, own: Ints) -> bool:
        parts = self._streets.parts
        is_other = parts[vertex] not in (NO_PART, parts[own[0]]) and self._plan.is_street[vertex]
        return bool(is_other) and self._streets.size_at(vertex) > _FEW_STREETS

    def _levelled(self, own: Ints) -> _Link | None:
        """A small part, raised or lowered by a layer to a street beside it."""
        if len(own) > _MOST_LEVELLED or not self._open.issuperset(own.tolist()):
            return None
        if self._plan.is_gateway[own].any():
            return None
        for end in sorted({n for each in own for n in self._rings[each]}):
            layer = int(self._floors[end])
            is_near = np.abs(self._floors[own] - layer).max() <= 1
            if is_near and self._levels[own].max() <= layer and self._is_end(end, own):
                return _Link(_LEVELLED * len(own), end, dict.fromkeys(own.tolist(), layer))
        return None

    def _price(self, vertex: int, layer: int) -> float | None:
        """What it costs to make a street there, if one may be made."""
        through = _THROUGH.get(self._plan.buildings[vertex])
        if vertex not in self._open or vertex in self._by_stairs or through is None:
            return None
        if self._plan.is_street[vertex] or self._levels[vertex] > layer:
            return None
        return float(1 + through + _LEVELLED * abs(self._floors[vertex] - layer))

    def _link(self, own: Ints, floor: int, rise: int) -> _Link | None:
        """The cheapest level street from some streets at one floor, or a layer over them."""
        rings, floors, layer = self._rings, self._floors, floor + rise
        starts = own[floors[own] == floor].tolist()
        if rise:  # Its start is raised, with room for stairs beside it.
            free = self._open.difference(self._by_stairs, np.flatnonzero(self._plan.is_gateway))
            starts = [v for v in starts if v in free and len(set(starts) & set(rings[v])) > 1]
        near = steps_from(rings, starts, range(len(floors)), _LONGEST)
        ends = {each for each in near if self._is_end(each, own)}

        def cost(vertex: int) -> float | None:
            if vertex in ends:
                return {0: 0.0, 1: _BY_STAIRS}.get(abs(floors[vertex] - layer))
            return self._price(vertex, layer) if vertex in near else None

        before = cheapest_ways(rings, starts, cost)
        for end in (each for each in before if each in ends):
            way = list(way_back(before, end))
            layers = dict.fromkeys(way[1:] if rise else way[1:-1], layer)
            if floors[end] != layer:
                if (
                    rise or self._plan.buildings[way[1]] == CellKind.RAMPART
                ):  # No stairs fit a gate.
                    continue
                foot, low = (end, int(floors[end])) if floors[end] < layer else (way[1], layer)
                layers |= self._room_at(foot, low, way)
            elif rise:
                layers |= self._room_at(way[-1], floor, way)
            if layers and not ends.intersection(way[1:]):
                prices = (self._price(*each) or 0 for each in layers.items())
                return _Link(sum(prices) + _BY_STAIRS * (rise or floors[end] != layer), end, layers)
        return None

    def _room_at(self, vertex: int, layer: int, way: list[int]) -> dict[int, int]:
        """Streets round a vertex, for stairs to stand on."""
        ring = (v for v in self._rings[vertex] if self._plan.buildings[v] != CellKind.RAMPART)
        return {each: layer for each in ring if each not in way and self._price(each, layer)}
