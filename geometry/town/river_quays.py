"""A river in a town: open water between quays, with bridges where streets cross it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..cells.table import NO_KIND, CellKind, Cells
from ..core.arrays import Bools, Ints
from .cells import MAX_LAYERS, keys_of
from .columns import GridColumns
from .corridors import Corridors
from .foundation import DRY, LEVEL_RIVER, RIVER, Foundation
from .ground_plan import NO_FLOOR, GroundPlan, paving
from .layouts.distances import parts_of, steps_from
from .measures import Measures
from .paths import Corridor
from .stair_search import StairSearch

_HEADROOM, _WATER_GATE = 0.7, 1.4  # layers from the water to the middle of a cell that spans it
_LONGEST_SPAN = 1.3  # river widths, and a few cells
_FEWEST_STREETS = 6  # cells that are worth a bridge
_MOST_TRIES = 60  # to find a bridge that stairs fit
# In edges.
_QUAY_REACH = 3  # from what is built, over bare banks
_BRIDGES_APART, _NEEDED_APART = 7.0, 2.5
# Costs, beside 1 for each cell that a bridge spans.
_NO_STREET, _STAIRS, _PULLED_DOWN, _SKEW, _AT_THE_RIM = 2.0, 1.5, 0.4, 1.5, 4.0


class _Bridge(NamedTuple):
    cost: float
    way: list[int]  # from one bank to the other
    middle: complex
    layer: int
    landings: dict[int, int]  # the layers of the streets round its raised ends, for stairs

    @property
    def ends(self) -> tuple[int, int]:
        return self.way[0], self.way[-1]


class RiverQuays:
    """What the rivers make of a town's cells. The columns at `kept` vertices are the artist's."""

    def __init__(
        self,
        corridors: Corridors,
        cells: Cells,
        foundation: Foundation,
        measures: Measures,
        kept: set[int],
    ) -> None:
        self._corridors, self._cells, self._foundation = corridors, cells, foundation
        cache, self._measures, self._kept = corridors.cache, measures, kept
        self._rings, self._places, self._outer = cache.rings, cache.places, cache.grid.outer
        self._plan = plan = GroundPlan.of(cells, len(self._outer))
        self._floors = plan.floors_or(foundation)
        self._ground = foundation.ground_at(np.arange(len(self._outer)))
        built = np.unique(cells.keys // MAX_LAYERS).tolist()
        near = steps_from(self._rings, built, range(len(self._outer)), _QUAY_REACH)
        # Walls and halls stay on the bank, and a harbor's water gets no quay.
        is_free = np.isin(plan.buildings, (NO_KIND, CellKind.HOUSE)) & ~plan.is_gateway
        is_free &= ~self._outer & ((self._ground == DRY) | (plan.floors != NO_FLOOR))
        self._free = {v for v in near if is_free[v]} - kept - set(corridors.vertices)

    def changes(self) -> tuple[Ints, Cells]:
        """The keys of the cells that go, and the quays and bridges that come."""
        return self._changes(self._bridges())

    def _changes(self, bridges: list[_Bridge]) -> tuple[Ints, Cells]:
        plan, cells, streets, decks = self._plan, self._cells, dict(self._quays), dict[int, int]()
        for bridge in bridges:
            first, *span, last = bridge.way
            streets |= bridge.landings | dict.fromkeys((first, last), bridge.layer)
            decks |= dict.fromkeys(span, bridge.layer)
        vertices, layers = np.divmod(cells.keys, MAX_LAYERS)
        is_on_street = np.isin(vertices, list(streets)) & (layers > plan.floors[vertices])
        is_blocked = self._is_in_the_water | is_on_street

        new = {
            vertex: layer
            for vertex, layer in streets.items()
            if (plan.floors[vertex], plan.kinds[vertex]) != (layer, CellKind.STREET)
        }
        quays = paving(new, self._foundation)
        is_top = np.isin(quays.keys, keys_of(list(new), list(new.values())))
        quays = quays.take(is_top | ~cells.take(~is_blocked).has(quays.keys))
        spans = Cells.of(keys_of(list(decks), list(decks.values())), 0, CellKind.STREET)
        return cells.keys[is_blocked], quays.with_rows(spans)

    @cached_property
    def _quays(self) -> dict[int, int]:
        """The layer of the street on each vertex of the banks."""
        banks = (each.banks & self._free for each in self._corridors.rivers)
        return {vertex: int(self._floors[vertex]) for each in banks for vertex in each}

    @cached_property
    def _is_in_the_water(self) -> Bools:
        """Which cells stand in a river. A town wall from bank to bank stays as an arch over it."""
        vertices, layers = np.divmod(self._cells.keys, MAX_LAYERS)
        is_wall = self._cells.kinds == CellKind.RAMPART
        is_cleared, walls = np.zeros(len(vertices), bool), set(vertices[is_wall].tolist())
        for river in self._corridors.rivers:
            lowest = np.full(len(self._outer), MAX_LAYERS)
            for part in parts_of(self._rings, walls & river.vertices):
                ends = list({n for each in part for n in self._rings[each]} & walls & river.banks)
                if len(set(river.is_left[ends].tolist())) == 2:
                    lowest[part] = np.ceil(river.heights_at(np.array(part)).max() + _WATER_GATE)
            is_arch = is_wall & (layers >= lowest[vertices])
            is_cleared |= np.isin(vertices, list(river.vertices - self._kept)) & ~is_arch
        return is_cleared

    def _bridges(self) -> list[_Bridge]:
        """The best crossings that join parted streets, and others that carry a street on."""
        corridors, chosen, tries = self._corridors, list[_Bridge](), 0
        found = (
            self._bridge(river, way) for river in corridors.rivers for way in self._ways(river)
        )
        taken = [self._places[each] for each in corridors.on_road & corridors.in_river]
        parts = self._street_parts()
        for bridge in sorted(filter(None, found)):
            here, there = parts[list(bridge.ends)]
            is_needed = here != there and min(here, there) >= 0
            gap = min((abs(bridge.middle - each) for each in taken), default=np.inf)
            is_wanted = self._plan.is_street[bridge.way[1:-1]].any() and gap > _BRIDGES_APART
            if is_wanted or (is_needed and gap > _NEEDED_APART):
                if tries < _MOST_TRIES and not self._have_stairs([*chosen, bridge]):
                    tries += 1
                    continue
                chosen.append(bridge)
                taken.append(bridge.middle)
                parts[(parts == there) & is_needed] = here
        return chosen

    def _ways(self, river: Corridor) -> list[list[int]]:
        width = river.path.width / self._corridors.cache.grid.edge_length
        return river.crossings(river.banks & self._free, int(_LONGEST_SPAN * width) + 3)

    def _street_parts(self) -> Ints:
        """For each vertex, a number for the streets that it is joined to, or -1 if they are few."""
        corridors, parts = self._corridors, np.full(len(self._outer), -1)
        streets = {
            *np.flatnonzero(self._plan.is_street).tolist(),
            *self._quays,
        } - corridors.in_river
        # On a slope a road is a street. In a flat town it runs below them.
        on_road = corridors.on_road
        streets = streets | on_road if self._foundation.levels else streets - on_road
        for number, part in enumerate(parts_of(self._rings, streets)):
            parts[part] = number if len(part) >= _FEWEST_STREETS else -1
        return parts

    def _have_stairs(self, bridges: list[_Bridge]) -> bool:
        """Whether the rules find a way up to each end of some bridges that is over its quay."""
        raised = [v for each in bridges for v in each.ends if self._floors[v] < each.layer]
        if not raised:
            return True
        blocked, added = self._changes(bridges)
        columns = GridColumns(self._cells.without(blocked).with_rows(added), self._corridors.cache)
        search = StairSearch(columns, self._measures, self._foundation, {})
        near = {each for end in raised for each in self._rings[end]}
        flights = list(search.between_floors(sorted(near)))
        taken = [vertex for each in flights for vertex in each.taken]
        return {each.upper for each in flights}.issuperset(raised) and len(set(taken)) == len(taken)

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
        middle = (self._places[way[0]] + self._places[way[-1]]) / 2
        return _Bridge(float(cost), way, middle, layer, landings)
