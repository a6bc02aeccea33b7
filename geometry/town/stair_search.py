"""Choosing where stairs go: one of several that would join the same two floors."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache

from ..cells.table import CellKind
from .cells import MAX_LAYERS
from .columns import Columns
from .measures import Measures
from .stairs import StairForm, Stairs, Stairwell

SEARCH_REACH = 9  # edges within which a cell can decide on stairs, those of terraces apart
HIGHEST_CLIMB = 3  # layers, to a wall-walk
_HIGHEST_TERRACE = 2
_SPACING = 3  # edges along one wall, within which only the best stairs are built


class StairSearch:
    def __init__(self, columns: Columns, places: Sequence[complex], measures: Measures) -> None:
        self._columns, self._places, self._measures = columns, places, measures
        self._best_at = cache(self._find_best)

    def between_floors(self, vertices: Iterable[int]) -> Iterator[Stairs]:
        """The stairs that stand at some vertices and lead to a street, a garden or a wall-walk."""
        for stairs in filter(None, map(self._best_at, vertices)):
            if not any(rival.rank > stairs.rank for rival in self._rivals(stairs)):
                yield stairs

    def to_terraces(self, keys: Collection[int]) -> Iterator[Stairs]:
        """Stairs for each terrace that these cells make up, where there is room."""
        left, rings = set(keys), self._columns.rings
        while left:
            first, layer = divmod(left.pop(), MAX_LAYERS)
            members = [first]
            for member in members:
                beside = [each for each in rings[member] if each * MAX_LAYERS + layer in left]
                left.difference_update(each * MAX_LAYERS + layer for each in beside)
                members += beside
            if stairs := self._to_terrace(sorted(members), layer):
                yield stairs

    def _to_terrace(self, members: list[int], layer: int) -> Stairs | None:
        columns, spiral = self._columns, None
        for upper in (each for each in members if columns.top(each) == layer):
            for vertex in columns.rings[upper]:
                top = columns.top(vertex)
                if not (0 < layer - top <= _HIGHEST_TERRACE and columns.is_floor(vertex, top)):
                    continue
                stairs = self._fit(vertex, upper)
                if stairs and not self._hides_a_house(stairs, members):
                    if stairs.form != StairForm.SPIRAL:
                        return stairs
                    spiral = spiral or stairs
        return spiral

    def _find_best(self, vertex: int) -> Stairs | None:
        columns, found = self._columns, []
        layer = columns.top(vertex)
        if not columns.is_floor(vertex, layer):
            return None
        for upper in columns.rings[vertex]:
            top = columns.top(upper)
            kinds = columns[vertex][layer], columns[upper].get(top)
            is_wall_walk = kinds[1] == CellKind.RAMPART
            if not 0 < top - layer <= (HIGHEST_CLIMB if is_wall_walk else 1):
                continue
            if not columns.is_floor(upper, top) or columns.is_tower(upper):
                continue
            is_street = kinds == (CellKind.STREET, CellKind.STREET)
            if (stairs := self._fit(vertex, upper)) and (is_street or self._is_wanted(stairs)):
                fit = self._inwardness(stairs) if is_wall_walk else stairs.fit
                need = 3 if is_street else 2 if is_wall_walk else 1
                found.append(stairs._replace(need=need, fit=fit))
        return max(found, key=lambda each: each.rank, default=None)

    def _is_wanted(self, stairs: Stairs) -> bool:
        """Whether stairs that no street needs are worth their room."""
        columns = self._columns
        for vertex, layer in ((stairs.vertex, stairs.layer), (stairs.upper, stairs.upper_layer)):
            ring = (each for each in columns.rings[vertex] if columns.is_floor(each, layer))
            by_street = any(columns[each][layer] == CellKind.STREET for each in ring)
            is_to_a_wall = columns[stairs.upper][stairs.upper_layer] == CellKind.RAMPART
            if columns[vertex][layer] == CellKind.GARDEN and by_street and not is_to_a_wall:
                return False
        return not self._hides_a_house(stairs, ())

    def _hides_a_house(self, stairs: Stairs, own: Collection[int]) -> bool:
        ring = self._columns.rings[stairs.vertex]
        hidden = {ring[(slot + k) % len(ring)] for slot in stairs.covered for k in (0, 1)}
        kinds = (self._columns[each].get(stairs.layer + 1) for each in hidden.difference(own))
        return any(kind in (CellKind.HOUSE, CellKind.HALL) for kind in kinds)

    def _inwardness(self, stairs: Stairs) -> float:
        """How far a wall bends round stairs. That keeps them on the inside of a ring."""
        walk = self._columns.floors_near(stairs.upper, stairs.upper_layer, _SPACING)
        here = self._places[stairs.upper]
        middle = sum(self._places[each] for each in sorted(walk)) / len(walk)
        return ((middle - here) / (self._places[stairs.vertex] - here)).real

    def _rivals(self, stairs: Stairs) -> Iterator[Stairs]:
        """The other stairs nearby that lead to the same floor from the same one."""
        columns = self._columns
        upper = columns.floors_near(stairs.upper, stairs.upper_layer, _SPACING)
        lower = {each for member in upper for each in columns.rings[member]}
        if not stairs.turn or columns[stairs.upper][stairs.upper_layer] != CellKind.RAMPART:
            lower &= columns.floors_near(stairs.vertex, stairs.layer, _SPACING + 1)
        rivals = filter(None, map(self._best_at, lower - {stairs.vertex}))
        return (each for each in rivals if each.upper in upper and each.layer == stairs.layer)

    def _fit(self, vertex: int, upper: int) -> Stairs | None:
        return Stairwell(self._columns, self._places, self._measures, vertex, upper).best()
