"""Choosing where stairs go: one of several that would join the same two floors."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace

from ..cells.table import CellKind
from .cells import ROOFED_KINDS, Cell
from .choices import Choices, RoofForm
from .columns import GridColumns
from .foundation import Foundation
from .ids import STAIR_PARTS, IdParts, stairs_id
from .measures import Measures
from .stairs import PITCH, StairForm, Stairs
from .stairwell import Stairwell
from .wall_stairs import along_a_wall

# Edges from their own within which a cell can decide on stairs: a terrace's, streets', a rampart's.
TERRACE_REACH, STREET_REACH, RAMPART_REACH = 2, 10, 17
LONGEST = 5  # edges from the cell of a rampart's stairs to their foot
HIGHEST_CLIMB = 3  # layers, to a wall-walk. All other stairs climb one.

_SPACING, _RAMPART_SPACING = 3, 8  # edges along one wall, within which only the best are built
_BEND = 5  # edges along a wall, within which its inside is told from its outside
_OUTSIDE = -0.4  # the inwardness below which stairs would let an enemy in
_THICK = 2.9  # neighbors of each cell of a wall-walk, on average
# Values of `Stairs.need`. A terrace's is 0. The head of stairs is crowded if more may stand on it.
_TO_A_GARDEN, _TO_A_RAMPART, _CROWDED, _BETWEEN_STREETS, _CHOSEN = range(1, 6)


@dataclass(frozen=True)
class StairSearch:
    columns: GridColumns
    _measures: Measures
    _foundation: Foundation
    # Earlier results in these measures and on this foundation, each with the columns that it read.
    _results: dict[Hashable, tuple[list[int], list[dict[int, int]], Stairs | None]]

    def between_floors(self, vertices: Iterable[int]) -> Iterator[Stairs]:
        """The stairs that stand at some vertices and lead to a street, a garden or a wall-walk."""
        return filter(None, (self._recalled(StairSearch._unrivaled, each) for each in vertices))

    def to_terraces(self, cells: Collection[Cell]) -> Iterator[Stairs]:
        """Stairs for each terrace that these cells make up, where there is room."""
        left, rings = set(cells), self.columns.rings
        while left:
            first, layer = left.pop()
            members = [first]
            for member in members:
                beside = [each for each in rings[member] if (each, layer) in left]
                left.difference_update((each, layer) for each in beside)
                members += beside
            if stairs := self._recalled(StairSearch._to_terrace, tuple(sorted(members)), layer):
                yield stairs

    def overridden(self, found: list[Stairs], choices: Choices) -> list[Stairs]:
        """Stairs without those that the artist has hidden or moved, and with the artist's own."""
        if not choices.stairs:
            return found
        stairs = [each for each in found if self.id_of(each) not in choices.stairs]
        for key in (key for key, choice in choices.stairs.items() if choice.is_shown):
            upper, layer, side, _ = IdParts.of(key)
            ring, roof = self.columns.rings[upper], choices.held_roofs.get(upper)
            is_terrace = roof is not None and roof.form == RoofForm.FLAT
            chosen = self.chosen(ring[side // STAIR_PARTS % len(ring)], upper, is_terrace)
            stairs += [chosen] if chosen and chosen.layer + 1 == layer else []
        return stairs

    def chosen(self, vertex: int, upper: int, is_terrace: bool) -> Stairs | None:
        """Stairs from one column's top to another's that the artist asks for, if any fit."""
        return self._recalled(StairSearch._fit_chosen, vertex, upper, is_terrace)

    def id_of(self, stairs: Stairs) -> int:
        slot = self.columns.rings[stairs.upper].index(stairs.vertex)
        return stairs_id(stairs.upper, stairs.layer, slot)

    def _fit_chosen(self, vertex: int, upper: int, is_terrace: bool) -> Stairs | None:
        columns = self.columns
        foot, head = columns.top(vertex), columns.top(upper)
        kind = columns[upper].get(head)
        is_floor = columns.is_clear(upper, head) and not columns.is_tower(upper)
        is_reached = 0 < head - foot <= (HIGHEST_CLIMB if kind == CellKind.RAMPART else 1)
        if not (is_reached and (is_floor or (is_terrace and kind == CellKind.HOUSE))):
            return None
        stairs = self._fit(vertex, upper) if columns.is_clear(vertex, foot) else None
        return stairs and stairs._replace(need=_CHOSEN)

    def _recalled(self, search: Callable[..., Stairs | None], *place: Hashable) -> Stairs | None:
        """A search's result. It is made anew only if a column that it read has changed."""
        key = search, *place
        if known := self._results.get(key):
            vertices, columns, stairs = known
            if list(map(self.columns.__getitem__, vertices)) == columns:
                return stairs
        view = self.columns.view()
        stairs = search(replace(self, columns=view), *place)
        self._results[key] = list(view), list(view.values()), stairs
        return stairs

    def _best_at(self, vertex: int) -> Stairs | None:
        is_floor = self.columns.is_floor(vertex, self.columns.top(vertex))
        return self._recalled(StairSearch._find_best, vertex) if is_floor else None

    def _unrivaled(self, vertex: int) -> Stairs | None:
        stairs = self._best_at(vertex)
        is_beaten = stairs and any(rival.rank > stairs.rank for rival in self._rivals(stairs))
        return None if is_beaten else stairs

    def _to_terrace(self, members: tuple[int, ...], layer: int) -> Stairs | None:
        columns, spiral = self.columns, None
        for upper in (each for each in members if columns.top(each) == layer):
            for vertex in columns.rings[upper]:
                stairs = columns.is_clear(vertex, layer - 1) and self._fit(vertex, upper)
                if stairs and not self._hides_a_house(stairs, members):
                    if stairs.form != StairForm.SPIRAL:
                        return stairs
                    spiral = spiral or stairs
        return spiral

    def _find_best(self, vertex: int) -> Stairs | None:
        columns, layer, found = self.columns, self.columns.top(vertex), []
        for upper in columns.rings[vertex]:
            need = self._need(vertex, upper)
            stairs = need and self._fit(vertex, upper)
            if stairs and (need == _BETWEEN_STREETS or not self._hides_a_house(stairs, ())):
                is_up_a_wall = need == _TO_A_RAMPART and columns[vertex][layer] != CellKind.RAMPART
                fit = self._inwardness(stairs) if is_up_a_wall else stairs.fit
                if fit < _OUTSIDE:
                    continue
                if need == _BETWEEN_STREETS and self._leads_up(upper):
                    need = _CROWDED
                found.append(stairs._replace(need=need, fit=fit))
        # Long stairs give way at once, since a site may not hold all that they run into.
        beside = (
            each for stairs in found for each in stairs.taken if stairs.upper_layer > layer + 1
        )
        near = {each for member in beside for each in (member, *columns.rings[member])}
        if any(map(self._leads_up, near)):
            found = [each for each in found if each.upper_layer == layer + 1]
        return max(found, key=lambda each: each.rank, default=None)

    def _leads_up(self, vertex: int) -> bool:
        """Whether a street has another beside it, one layer higher."""
        return any(self._need(vertex, n) == _BETWEEN_STREETS for n in self.columns.rings[vertex])

    def _need(self, lower: int, upper: int) -> int:
        """How much stairs are needed from one column's top to another's. 0 is not at all."""
        columns = self.columns
        foot, head = columns.top(lower), columns.top(upper)
        if not (head > foot and columns.is_clear(lower, foot) and columns.is_clear(upper, head)):
            return 0
        kinds = columns[lower][foot], columns[upper][head]
        if kinds[1] == CellKind.RAMPART:
            return _TO_A_RAMPART * (head - foot <= HIGHEST_CLIMB and not columns.is_tower(upper))
        if head - foot > 1 or self._opens_on_a_street(lower) or self._opens_on_a_street(upper):
            return 0
        return _TO_A_GARDEN if CellKind.GARDEN in kinds else _BETWEEN_STREETS

    def _opens_on_a_street(self, vertex: int) -> bool:
        """Whether a column ends in a garden that needs no stairs."""
        columns, layer = self.columns, self.columns.top(vertex)
        beside = (each for each in columns.rings[vertex] if columns.is_floor(each, layer))
        is_garden = columns[vertex][layer] == CellKind.GARDEN
        return is_garden and any(columns[each][layer] == CellKind.STREET for each in beside)

    def _hides_a_house(self, stairs: Stairs, own: Collection[int]) -> bool:
        """Whether stairs stand before a house. Their own terrace only has to keep a way in."""
        columns, rings = self.columns, self.columns.rings
        triangles = [
            {v, rings[v][slot], rings[v][slot + 1 - len(rings[v])]} for v, slot in stairs.covered
        ]
        for vertex in set().union(*triangles):
            if columns[vertex].get(stairs.layer + 1) in ROOFED_KINDS:
                streets = (n for n in rings[vertex] if columns.is_floor(n, stairs.layer))
                fronts = [n for n in streets if not any({vertex, n} <= each for each in triangles)]
                if vertex not in own or not fronts:
                    return True
        return False

    def _inwardness(self, stairs: Stairs) -> float:
        """How far a wall bends round stairs. That keeps them on the inside of a ring."""
        walk = self.columns.floors_near(stairs.upper, stairs.upper_layer, _BEND)
        places, rings = self.columns.places, self.columns.rings
        if sum(each in walk for member in walk for each in rings[member]) > _THICK * len(walk):
            return 0  # A block has no inside.
        middle = sum(places[each] for each in sorted(walk)) / len(walk) - places[stairs.upper]
        outward = (
            stairs.down if stairs.blocks else 1j * stairs.down * (1 if stairs.guarded[1] else -1)
        )
        return (middle / outward).real

    def _rivals(self, stairs: Stairs) -> Iterator[Stairs]:
        """The other stairs nearby that lead to the same floor, from the same one or up a wall."""
        columns, is_tall = self.columns, stairs.upper_layer > stairs.layer + 1
        spacing = _RAMPART_SPACING if is_tall else _SPACING
        upper = columns.floors_near(stairs.upper, stairs.upper_layer, spacing)
        lower = {each for member in upper for each in columns.rings[member]}
        if not is_tall:
            lower &= columns.floors_near(stairs.vertex, stairs.layer, _SPACING + 1)
        for rival in filter(None, map(self._best_at, lower - upper - {stairs.vertex})):
            is_alike = rival.layer == stairs.layer or is_tall
            if is_alike and rival.upper in upper and rival.upper_layer == stairs.upper_layer:
                yield rival

    def _fit(self, vertex: int, upper: int) -> Stairs | None:
        """The best stairs from one column's top to another's."""
        columns = self.columns
        tops = self._measures.tops(columns.top(vertex), columns.top(upper))
        run = (tops[-1] - tops[0]) * self._measures.layer_height / PITCH
        is_bridge = columns.top(vertex) not in columns[upper] and not self._foundation.levels
        ways = () if is_bridge else (1, -1)  # which has no wall to run along
        found = list(filter(None, (along_a_wall(columns, vertex, upper, run, way) for way in ways)))
        if len(tops) == 2 and (well := Stairwell(columns, vertex, upper, run)).is_spare():
            found = [*found, *well.flights()] or list(well.spirals())
        found = [each for each in found if not self._foundation.blocks_road(each)]
        return max(found, key=lambda each: each.rank, default=None)
