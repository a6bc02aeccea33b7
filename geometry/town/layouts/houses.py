"""What lies between the streets: houses, gardens and rock."""

import numpy as np

from ...cells.table import CellKind
from ...core.noise import perlin
from ...core.steps import Steps
from ..generator import QUARTER_BORDERS, GeneratorSettings
from .draft import Column, Draft

_QUARTER_WIDTH = 10.0
_STEEP = 1.6  # layers between neighbors, past which bare ground is rock
_GARDENS_ON_A_TERRAIN = 0.45  # of the places by a street that have no house


def build_houses(
    draft: Draft, settings: GeneratorSettings, density: float, height: int, *, detached: bool
) -> Steps[None]:
    """Build houses of a few cells along the streets, each under a roof of its own height."""
    random, lots = draft.random, [each for each in draft.land.heights if _is_lot(draft, each)]
    xy = np.array([(draft.places[each].real, draft.places[each].imag) for each in lots])
    noise = perlin(xy.reshape(-1, 2) / _QUARTER_WIDTH + 0.23, seed=random.randrange(2**31))
    quarters = dict(zip(lots, np.digitize(noise, QUARTER_BORDERS).tolist(), strict=True))
    houses: set[int] = set()
    for done, first in enumerate(draft.shuffled(lots)):
        is_wanted = random.random() < density * (
            1.5 if draft.among(first, draft.stairs) else 1
        ) + 0.25 * (density > 0) * (not detached)
        if not (draft.is_free(first) and is_wanted) or (detached and draft.among(first, houses)):
            continue
        row = _row_from(draft, first, quarters, houses if detached else set())
        beside = [draft.columns[n] for each in row for n in draft.among(each, houses)]
        floors = [draft.streets[n] for each in row for n in draft.among(each, draft.streets)]
        ground = max(*floors, *map(draft.land.level, row))
        # Low houses let each terrace show above the one before.
        tops = range(ground + 1, ground + height + 1)
        weights = [
            0.55 ** abs(top - ground - 0.5 * height)
            * 0.15 ** sum(each.top == top for each in beside)
            for top in tops
        ]
        (top,) = random.choices(tops, weights)
        if len(row) == 1 and beside:  # One cell alone would be a tower.
            top = min((each.top for each in beside if each.top > ground), default=top)
        quarter, taken = settings.quarters[quarters[first]], {each.color for each in beside}
        (color,) = random.choices(
            range(len(quarter)), [w * (0.02 if c in taken else 1) for c, w in enumerate(quarter)]
        )
        for vertex in row:
            streets = (draft.streets[each] for each in draft.among(vertex, draft.streets))
            base = min(draft.land.level(vertex), *streets)
            draft.columns[vertex] = Column(CellKind.HOUSE, base, top, color)
        houses.update(row)
        yield done / len(lots)


def _is_lot(draft: Draft, vertex: int) -> bool:
    streets = [each for each in draft.among(vertex, draft.streets) if each not in draft.stairs]
    is_near = any(
        abs(draft.streets[each] - draft.land.level(vertex)) <= 2
        for each in streets
        if vertex in draft.land.heights
    )
    return draft.is_free(vertex) and vertex not in draft.low and is_near


def _row_from(draft: Draft, first: int, lots: dict[int, int], apart: set[int]) -> list[int]:
    def is_open(vertex: int) -> bool:
        return vertex in lots and draft.is_free(vertex) and not draft.among(vertex, apart)

    row = [first, *draft.shuffled(filter(is_open, draft.rings[first]))[:1]]
    third = draft.ahead(*row) if len(row) == 2 and draft.random.random() < 0.3 else None
    if third is not None and is_open(third):
        row.append(third)
    return row


def fill_the_rest(draft: Draft) -> None:
    """Give all other land gardens, or rock where it is steep. On a terrain, most stays bare."""
    land = draft.land
    for vertex in filter(draft.is_free, draft.shuffled(land.heights)):
        level, ring = land.level(vertex), draft.rings[vertex]
        flights = [draft.streets[each] + 1 for each in draft.among(vertex, draft.stairs)]
        streets = [draft.streets[each] for each in draft.among(vertex, draft.streets)]
        floors = flights or [
            each for each in streets if max(land.lowest[vertex], level - 1) <= each <= level + 1
        ]
        drop = max(land.heights[vertex] - land.heights.get(each, -0.5) for each in ring)
        if land.is_terrain and vertex not in land.diggable:
            is_enclosed = all(each in draft.columns for each in ring)
            if floors and (is_enclosed or draft.random.random() < _GARDENS_ON_A_TERRAIN):
                draft.lay(vertex, CellKind.GARDEN, max(*floors, land.lowest[vertex]))
        elif drop > _STEEP and not flights:
            draft.lay(vertex, CellKind.ROCK, level)
        else:
            draft.lay(vertex, CellKind.GARDEN, max(floors, default=level))
