"""What lies between the streets: houses, gardens and rock."""

from collections.abc import Sequence

import numpy as np

from ...cells.table import CellKind
from ...core.noise import perlin
from ...core.steps import Steps
from .draft import Draft, Stack

_GREEN_WIDTH = 3.1  # in edges, of the patches that are left for gardens
_GARDENS_ON_A_TERRAIN = 0.4  # of the places by a street that have no house
_LONG_ROWS = 0.25  # of three cells, where the others have two
_WARM, _PALE, _COOL = range(3)  # a style's quarters


class HouseLayout:
    """Houses of a few cells along the streets, each under a roof of its own height."""

    def __init__(self, draft: Draft, quarters: Sequence[Sequence[float]], height: int) -> None:
        self._draft, self._quarters, self._height = draft, quarters, height
        self._houses: set[int] = set()

    def build(self, density: float, *, detached: bool) -> Steps[None]:
        draft = self._draft
        lots = [each for each in draft.land.heights if self._is_lot(each)]
        everywhere = set(lots)
        xy = np.array([draft.places[each] for each in lots], complex).view(float).reshape(-1, 2)
        noise = perlin(xy / _GREEN_WIDTH + 0.23, seed=draft.random.randrange(2**31))
        count = round(len(lots) * density**0.8)
        wanted = {lots[each] for each in np.argsort(noise)[:count].tolist()}
        for done, first in enumerate(draft.shuffled(wanted)):
            if self._is_open(first, wanted, detached):
                self._build_house(self._row_from(first, everywhere, detached))
                yield done / count

    def _is_lot(self, vertex: int) -> bool:
        return (
            self._draft.is_free(vertex)
            and vertex not in self._draft.low
            and bool(self._fronts(vertex))
        )

    def _fronts(self, vertex: int) -> list[int]:
        """The layers of the streets that a house here would open on."""
        draft, level = self._draft, self._draft.land.level(vertex)
        streets = (each for each in draft.among(vertex, draft.streets) if each not in draft.stairs)
        deepest = 0 if vertex in draft.land.built else -2
        return [layer for each in streets if deepest <= (layer := draft.streets[each]) - level <= 1]

    def _is_open(self, vertex: int, lots: set[int], detached: bool) -> bool:
        is_crowded = detached and self._draft.among(vertex, self._houses)
        return vertex in lots and self._draft.is_free(vertex) and not is_crowded

    def _row_from(self, first: int, lots: set[int], detached: bool) -> list[int]:
        draft = self._draft
        beside = [
            each
            for each in draft.shuffled(draft.rings[first])
            if self._is_open(each, lots, detached)
        ]
        row = [
            first,
            *sorted(beside, key=lambda each: abs(self._floor(each) - self._floor(first)))[:1],
        ]
        third = draft.ahead(*row) if len(row) == 2 and draft.random.random() < _LONG_ROWS else None
        if (
            third is not None
            and self._is_open(third, lots, detached)
            and self._floor(third) == self._floor(first)
        ):
            row.append(third)
        return row

    def _floor(self, vertex: int) -> int:
        """The layer that a house must rise above."""
        return max(*self._fronts(vertex), self._draft.land.lowest[vertex])

    def _build_house(self, row: list[int]) -> None:
        draft = self._draft
        beside = [draft.columns[each] for each in sorted(draft.beside(row) & self._houses)]
        streets = ([draft.streets[n] for n in draft.among(each, draft.streets)] for each in row)
        bases = [min(draft.land.level(v), *layers) for v, layers in zip(row, streets, strict=True)]
        top = self._top(max(map(self._floor, row)), min(bases), beside, is_single=len(row) == 1)
        ceilings = (draft.ceilings.get(each, top) for each in row)
        top = max(min(top, *ceilings), max(map(self._floor, row)) + 1)
        taken = {each.color for each in beside}
        # Pale houses among the others calm a slope, on which every wall shows.
        weights = np.add(self._quarters[self._quarter(row[0])], self._quarters[_PALE]).tolist()
        weights = [weight * (0.25 if color in taken else 1) for color, weight in enumerate(weights)]
        (color,) = draft.random.choices(range(len(weights)), weights)
        for vertex, base in zip(row, bases, strict=True):
            draft.columns[vertex] = Stack(CellKind.HOUSE, base, top, color)
        self._houses.update(row)

    def _top(self, floor: int, base: int, beside: list[Stack], *, is_single: bool) -> int:
        """Low houses let each terrace show above the one before, and steps give them gables."""
        tops = range(floor + 1, max(base + self._height, floor + 1) + 1)
        shared = [each.top for each in beside if each.top in tops]
        if is_single and shared:  # Alone in its layer, one cell would be a tower.
            return min(shared)
        usual = base + 0.6 * self._height
        weights = [0.3 ** abs(top - usual) * 0.45 ** shared.count(top) for top in tops]
        return self._draft.random.choices(tops, weights)[0]

    def _quarter(self, vertex: int) -> int:
        """The upper town is pale, the waterfront cool, and the slope between them warm."""
        land = self._draft.land
        if vertex in self._draft.inside or self._draft.distance(vertex, land.summit) < 4:
            return _PALE
        by_the_sea = (
            not land.level(vertex)
            and self._draft.places[vertex].real < self._draft.places[land.summit].real
        )
        return _COOL if by_the_sea and land.sea else _WARM


def fill_the_rest(draft: Draft) -> None:
    """Give all other land gardens, or rock where it is steep. On a terrain, most stays bare."""
    land = draft.land
    for vertex in filter(draft.is_free, draft.shuffled(land.heights)):
        level = land.level(vertex)
        near = range(max(land.lowest[vertex], level - 1), level + 2)
        flights = [draft.streets[each] + 1 for each in draft.among(vertex, draft.stairs)]
        streets = [draft.streets[each] for each in draft.among(vertex, draft.streets)]
        floors = flights or [each for each in streets if each in near]
        if land.is_terrain and vertex not in land.diggable:
            is_enclosed = all(each in draft.columns for each in draft.rings[vertex])
            if floors and (
                is_enclosed or vertex in draft.low or draft.random.random() < _GARDENS_ON_A_TERRAIN
            ):
                draft.lay(vertex, CellKind.GARDEN, max(*floors, land.lowest[vertex]))
        elif draft.is_steep(vertex) and not flights:
            draft.lay(vertex, CellKind.ROCK, level)
        else:
            draft.lay(vertex, CellKind.GARDEN, min(floors, default=level))
