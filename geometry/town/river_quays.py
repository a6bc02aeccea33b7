"""A river in a town: open water between quays, with bridges where streets cross it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..cells.table import NO_KIND, CellKind, Cells
from ..core.arrays import Ints
from .cells import MAX_LAYERS, keys_of
from .corridors import Corridors
from .foundation import DRY, LEVEL_RIVER, RIVER, Foundation
from .ground_plan import NO_FLOOR, GroundPlan, paving
from .layouts.distances import steps_from
from .paths import Corridor

_HEADROOM = 0.7  # layers from the water up to the middle of a bridge's cell
# In edges.
_QUAY_REACH = 3  # from what is built, over bare banks
_BRIDGES_APART, _FROM_A_ROAD = 7.0, 3.0
# Costs, beside 1 for each cell that a bridge spans.
_NO_STREET, _STAIRS, _PULLED_DOWN, _SKEW, _AT_THE_RIM = 2.0, 1.5, 0.4, 1.5, 4.0


class _Bridge(NamedTuple):
    cost: float
    way: list[int]  # from one bank to the other
    layer: int
    landings: dict[int, int]  # the layers of the streets round its raised ends, for stairs


class RiverQuays:
    """What the rivers make of a town's cells. The columns at `kept` vertices are the artist's."""

    def __init__(
        self, corridors: Corridors, cells: Cells, foundation: Foundation, kept: set[int]
    ) -> None:
        self._corridors, self._cells, self._foundation = corridors, cells, foundation
        cache, self._kept = corridors.cache, kept
        self._rings, self._places, self._outer = cache.rings, cache.places, cache.grid.outer
        self._plan = plan = GroundPlan.of(cells, len(self._outer))
        self._floors = plan.floors_or(foundation)
        self._ground = foundation.ground_at(np.arange(len(self._outer)))
        built = np.unique(cells.keys // MAX_LAYERS).tolist()
        near = steps_from(self._rings, built, range(len(self._outer)), _QUAY_REACH)
        # Walls and halls stand on the quay, and so does the water of a harbor.
        is_free = np.isin(plan.buildings, (NO_KIND, CellKind.HOUSE)) & ~plan.is_gateway
        is_free &= ~self._outer & ((self._ground == DRY) | (plan.floors != NO_FLOOR))
        self._free = {v for v in near if is_free[v]} - kept - set(corridors.vertices)

    def changes(self) -> tuple[Ints, Cells]:
        """The keys of the cells that go, and the quays and bridges that come."""
        rivers, cells = self._corridors.rivers, self._cells
        streets = {v: int(self._floors[v]) for each in rivers for v in each.banks & self._free}
        decks: dict[int, int] = {}
        for bridge in self._bridges():
            first, *span, last = bridge.way
            streets |= bridge.landings | dict.fromkeys((first, last), bridge.layer)
            decks |= dict.fromkeys(span, bridge.layer)
        vertices, layers = np.divmod(cells.keys, MAX_LAYERS)
        is_blocked = np.isin(vertices, list(self._corridors.in_river - self._kept))
        is_blocked |= np.isin(vertices, list(streets)) & (layers > self._plan.floors[vertices])

        new = {
            v: layer
            for v, layer in streets.items()
            if (self._plan.floors[v], self._plan.kinds[v]) != (layer, CellKind.STREET)
        }
        quays = paving(new, self._foundation)
        is_top = np.isin(quays.keys, keys_of(list(new), list(new.values())))
        quays = quays.take(is_top | ~cells.take(~is_blocked).has(quays.keys))
        spans = Cells.of(keys_of(list(decks), list(decks.values())), 0, CellKind.STREET)
        return cells.keys[is_blocked], quays.with_rows(spans)

    def _bridges(self) -> Iterator[_Bridge]:
        """The best crossings that are well apart. After the first, each carries a street."""
        places, on_road, built = self._places, self._corridors.on_road, list[complex]()
        for river in self._corridors.rivers:
            longest = int(river.path.width / self._corridors.cache.grid.edge_length * 1.3) + 3
            ways = river.crossings(river.banks & self._free, longest)
            found = sorted(filter(None, (self._bridge(river, way) for way in ways)))
            roads = [places[each] for each in on_road & river.vertices]
            is_first = True
            for bridge in found:
                middle = (places[bridge.way[0]] + places[bridge.way[-1]]) / 2
                is_apart = all(abs(middle - each) > _BRIDGES_APART for each in built)
                is_apart &= all(abs(middle - each) > _FROM_A_ROAD for each in roads)
                if is_apart and (is_first or self._plan.is_street[bridge.way[1:-1]].any()):
                    built.append(middle)
                    is_first = False
                    yield bridge

    def _bridge(self, river: Corridor, way: list[int]) -> _Bridge | None:
        plan, floors, span, ends = self._plan, self._floors, way[1:-1], [way[0], way[-1]]
        if not np.isin(self._ground[span], (RIVER, LEVEL_RIVER)).all() or self._kept & set(span):
            return None
        water = river.heights_at(np.array(span)).max()
        layer = int(max(1, *floors[ends], np.ceil(water + _HEADROOM)))
        if layer > floors[ends].min() + 1 or layer >= MAX_LAYERS:
            return None
        raised, landings = [each for each in ends if floors[each] < layer], dict[int, int]()
        for end in raised:
            beside = (each for each in self._rings[end] if each in self._free)
            landings |= {v: int(floors[v]) for v in beside if floors[v] >= floors[end]}
        around = {n for end in ends for v in self._rings[end] for n in self._rings[v]}
        cost = len(span) + _NO_STREET * (1 - plan.is_street[way].mean()) + _STAIRS * len(raised)
        cost += _PULLED_DOWN * (plan.buildings[list(landings)] != NO_KIND).sum()
        cost += _SKEW * np.ptp(river.along[way]) + _AT_THE_RIM * self._outer[list(around)].any()
        return _Bridge(float(cost), way, layer, landings)
