"""Laying rivers: each course gets its widths, heights that never rise, and pools."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...core.arrays import Bools, Floats, smoothstep
from ...core.noise import perlin
from ..clearings import Clearing
from ..heightfield import Heightfield
from ..paths.lines import blurred, lefts_of, steps_of, widened
from ..paths.path import DrawnPath
from .courses import course_of, laying_order, rivers_at
from .falls import FALLING, water_levels, white_water
from .hollows import Basin, Hollow, basin_of, brimming, levelled_in
from .river import FREEBOARD, LaidRiver
from .sand_bars import sand_bars
from .town_reaches import town_reaches

# In river widths.
_SPRING, _GROWTH = 0.35, 9.0  # the width at a spring, and the length over which it grows
_POND = 3.0
_WAVERING, _POOL, _MOUTH = 0.42, 0.3, 0.9  # by how much it widens
_SPILLWAY = 0.5  # the level reach after a pool
_NARROWEST = 1.7  # quads of the ground, which can hold no narrower bed


def lay_rivers(
    drawn: Sequence[DrawnPath],
    ground: Heightfield,
    *,
    level: float | None,
    clearings: Sequence[Clearing],
) -> list[LaidRiver]:
    """The rivers in the order given. Each line runs from a source to a mouth."""
    laid: dict[int, LaidRiver] = {}
    basin = basin_of(ground, level, clearings if drawn else ())
    for index in laying_order(drawn):
        laid[index] = _laid(drawn[index], basin, laid, clearings)
        basin.drain(laid[index].points[:, :2])
        basin.drain(laid[index].pools[:, :2])
    return [laid[index] for index in range(len(drawn))]


def full_width(width: float, ground: Heightfield) -> float:
    """A river's width, or the least that a coarse ground can hold."""
    return max(width, _NARROWEST * float(ground.cell.max()))


def _laid(
    path: DrawnPath,
    basin: Basin,
    others: Mapping[int, LaidRiver],
    clearings: Sequence[Clearing],
) -> LaidRiver:
    ground, lakes, quad = basin.ground, basin.lakes, float(basin.ground.cell.max())
    width = full_width(path.width, ground)
    plan, outlet = course_of(path, ground, width, others)
    step = float(steps_of(plan, closed=False).mean())
    along = np.arange(len(plan)) * step / width
    met, waters = rivers_at(plan, others, width / 2)
    ends = plan[[0, -1]]
    has_spring, has_pond = (
        ground.holds(ends, step) & (ground.height_at(ends) > lakes) & (met[[0, -1]] < 0)
    )
    shares = 1 + _WAVERING * sum(perlin(plan / width / size + 0.31) for size in (2.3, 5.9))
    shares *= 1 - has_spring * (1 - _SPRING) * smoothstep(along, min(_GROWTH, 0.8 * along[-1]), 0)
    pond = has_pond * smoothstep(along[-1] - along, min(_POND, along[-1] / 2), 0)
    shares += (_POND - shares) * pond

    under_quays, between_quays = town_reaches(plan, width, ground, clearings)
    # A river on a side slope is cut into it.
    lowest = _lowest_across(plan, ground, 0.6 * shares * width)
    hollows = basin.hollows(lowest, width)
    highest = brimming(ground.height_at(lowest), hollows)
    # A fall lies so far back in its cliff that the rock on both sides holds it.
    back = round(quad / step)
    is_steep = highest - _ahead(highest, back + 1) > FALLING * step * (back + 1)
    sides = _lowest_across(plan, ground, 0.6 * shares * width + 1.5 * quad)
    sides = np.minimum(highest, brimming(ground.height_at(sides), hollows))
    highest = np.where(widened(is_steep, back, closed=False), sides, highest)
    highest = np.minimum(highest, _ahead(highest, back)) - FREEBOARD * width
    highest = np.minimum(highest, under_quays)
    if met[0] >= 0:
        highest[0] = waters[0]
    highest = np.maximum(np.minimum.accumulate(highest), lakes)
    if outlet >= 0:
        is_in_outlet = np.logical_and.accumulate(met[::-1] >= 0)[::-1]
        entry = int(is_in_outlet.argmax())
        highest[:entry] = np.maximum(highest[:entry], waters[entry])
        highest[entry:] = np.minimum.accumulate(waters[entry:])
    highest[pond > 0.3] = highest[-1]
    highest, is_level = levelled_in(highest, hollows, round(_SPILLWAY * width / step) + back)
    heights = water_levels(highest, is_level, step, width)
    pools, is_pooled = _pools(basin, hollows, lowest, heights)

    white = white_water(heights, step, width)
    swell = _POOL * 4 * white * (1 - white)
    # A mouth flares toward the lake's shore.
    flare = blurred(1.0 * (ground.height_at(plan) <= lakes), 1.1 * width / step, closed=False)
    swell += _MOUTH * np.clip(2 * flare, 0, 1)
    shares *= 1 + blurred(swell, 0.35 * width / step, closed=False) * (1 - pond)
    shares = np.maximum(shares, between_quays / width)
    widths, points = np.maximum(shares * width, full_width(0, ground)), np.c_[plan, heights]
    banked = (heights > lakes) & ~is_pooled
    bars = sand_bars(plan, width, step, ~banked | (white > 0.5) | (between_quays > 0))
    return LaidRiver(path.name, points, width, False, widths, banked, outlet, pools, quad, bars)


def _pools(
    basin: Basin, hollows: Sequence[Hollow], lowest: Floats, heights: Floats
) -> tuple[Floats, Bools]:
    """A river's `pools`, and which of its points lie in one."""
    pools, is_pooled = [np.zeros((0, 3))], np.zeros(len(heights), bool)
    for _, rows in hollows:
        level = float(heights[rows[-1]])
        rows = rows[basin.ground.height_at(lowest[rows]) < level]
        if len(rows) and level > basin.lakes:
            reached, wet = basin.filled(basin.lowest_corners(lowest[rows]), top=level)
            if reached == level:  # or else the river crosses the hollow on an embankment
                pools.append(np.column_stack([basin.places(wet), np.full(len(wet), rows[-1])]))
                is_pooled[rows] = True
    return np.concatenate(pools), is_pooled


def _lowest_across(plan: Floats, ground: Heightfield, reaches: Floats) -> Floats:
    """The lowest place to either side of each point."""
    across = reaches[:, None] * lefts_of(plan, closed=False)
    places = plan + np.linspace(-1, 1, 5)[:, None, None] * across
    return places[ground.height_at(places).argmin(axis=0), np.arange(len(plan))]


def _ahead(values: Floats, count: int) -> Floats:
    return values[np.minimum(np.arange(len(values)) + count, len(values) - 1)]
