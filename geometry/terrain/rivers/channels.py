"""The ground's vertices beside a river: its exact bed and banks, and the sand on them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, Ints, lengths, smoothstep
from ..heightfield import Heightfield
from .river import CUTTING, DEPTH, FREEBOARD, LaidRiver

_BANK = 1.7  # quads beyond the water's edge, within which the ground is kept above the water
_BAR = 0.55  # how much of the way to the river's middle a bar of sand reaches
_BATCH = 24  # points


class Riverside(NamedTuple):
    """What a river is to each vertex in a window of the ground."""

    window: tuple[slice, slice]
    rows: Ints  # the river's nearest point
    beyond: Floats  # the distance from the water's edge: negative in the water, infinite far off


def places_in(ground: Heightfield, window: tuple[slice, slice]) -> Floats:
    """The (rows, columns, 2) places of the vertices in a window."""
    return np.dstack(np.meshgrid(ground.xs[window[1]], ground.ys[window[0]]))


def riverside(ground: Heightfield, river: LaidRiver, reach: float) -> Riverside:
    """The vertices within `reach` of a river's water."""
    plan, halves = river.points[:, :2], river.widths / 2

    def window_of(some: slice) -> tuple[slice, slice]:
        margin = halves[some].max() + reach
        return ground.window(plan[some].min(axis=0) - margin, plan[some].max(axis=0) + margin)

    whole = window_of(np.s_[:])
    beyond = np.full_like(ground.heights[whole], np.inf)
    rows, nearest = np.zeros(beyond.shape, np.int32), beyond.copy()
    for first in range(0, len(plan), _BATCH):
        window = window_of(some := np.s_[first : first + _BATCH])
        places = places_in(ground, window)
        distances = lengths(places[:, :, None] - plan[some])
        part = tuple(
            np.s_[w.start - o.start : w.stop - o.start] for w, o in zip(window, whole, strict=True)
        )
        np.minimum(beyond[part], (distances - halves[some]).min(axis=-1), out=beyond[part])
        least = distances.min(axis=-1)
        np.copyto(rows[part], first + distances.argmin(axis=-1), where=least < nearest[part])
        np.minimum(nearest[part], least, out=nearest[part])
    return Riverside(whole, rows, np.where(beyond <= reach, beyond, np.inf))


class PoolArea(NamedTuple):
    """One pool of a river, in a window of the ground."""

    window: tuple[slice, slice]
    level: float
    is_wet: Bools
    is_shore: Bools  # the vertices next to those


def pool_areas(ground: Heightfield, river: LaidRiver) -> Iterator[PoolArea]:
    for row in np.unique(river.pools[:, 2]):
        xy = river.pools[river.pools[:, 2] == row, :2]
        vertices = np.rint((xy + ground.half) / ground.cell).astype(int)[:, ::-1]
        low, high = vertices.min(axis=0) - 1, vertices.max(axis=0) + 2
        is_wet, is_near = np.zeros((2, *(high - low)), bool)
        is_wet[tuple((vertices - low).T)] = True
        for offset in np.ndindex(3, 3):
            is_near[tuple((vertices - low + offset - 1).T)] = True
        window = np.s_[low[0] : high[0], low[1] : high[1]]
        yield PoolArea(window, float(river.points[int(row), 2]), is_wet, is_near & ~is_wet)


def kept_by_falls(cut: Heightfield, uncut: Heightfield, rivers: Sequence[LaidRiver]) -> Heightfield:
    """The ground with the rock beside each fall put back, which the cutting at its foot took."""
    heights = cut.heights.copy()
    for river in (each for each in rivers if each.is_by_fall.any()):
        window, rows, beyond = riverside(cut, river, river.width + _BANK * river.quad)
        is_side = np.isfinite(beyond) & (beyond > 0) & river.is_by_fall[rows]
        above = np.maximum(rows[is_side] - round(river.quad / river.step), 0)
        sides = np.minimum(
            uncut.heights[window][is_side], river.points[above, 2] + CUTTING * beyond[is_side]
        )
        heights[window][is_side] = np.maximum(heights[window][is_side], sides)
    return cut.with_heights(heights)


def with_channels(ground: Heightfield, rivers: Sequence[LaidRiver]) -> Heightfield:
    """The ground with every bank above its water and every bed under it, whatever else was cut."""
    if not rivers:
        return ground
    heights, cell, beds = ground.heights.copy(), float(ground.cell.max()), []
    for river in rivers:
        for window, level, _, is_shore in pool_areas(ground, river):
            shore = level + FREEBOARD * river.width / 8
            np.maximum(heights[window], shore, out=heights[window], where=is_shore)
        window, rows, beyond = riverside(ground, river, _BANK * cell)
        is_near = np.isfinite(beyond)
        rows, beyond, near = rows[is_near], beyond[is_near], heights[window][is_near]
        halves = river.widths[rows] / 2
        bars = river.bars_at(places_in(ground, window)[is_near], rows)
        bars *= smoothstep(halves / cell, 0.9, 1.5) * smoothstep(halves / river.width, 0.35, 0.5)
        is_bed = beyond <= 0
        beyond = beyond + _BAR * bars * np.minimum(beyond + halves, halves / 2) * 2
        shape = river.bed(np.maximum(beyond, -halves), halves)
        # A quad may span a fall, so its bed is that of the pool and its bank that of the top.
        span, levels = round(cell / river.step), river.points[:, 2]
        above, below = (levels[np.clip(rows + each, 0, len(levels) - 1)] for each in (-span, span))
        is_fall = above - below > DEPTH * river.width
        above, below = (np.where(is_fall, each, levels[rows]) for each in (above, below))
        is_bank = ((beyond > 0) | (bars > 0)) & river.banked[np.maximum(rows - span, 0)]
        heights[window][is_near] = np.where(is_bank, np.maximum(near, above + shape), near)
        beds.append((window, is_near, np.where(is_bed, below + shape, np.inf)))
    for window, is_near, bed in beds:
        heights[window][is_near] = np.minimum(heights[window][is_near], bed)
    return _under_water(ground.with_heights(heights), rivers)


def flooded(ground: Heightfield, rivers: Sequence[LaidRiver]) -> Heightfield:
    """The ground with the rivers' beds filled up to their water, as a print has it."""
    heights = ground.heights.copy()
    for river in rivers:
        window, rows, beyond = riverside(ground, river, 0)
        np.maximum(heights[window], river.points[rows, 2], out=heights[window], where=beyond <= 0)
        for window, level, is_wet, _ in pool_areas(ground, river):
            np.maximum(heights[window], level, out=heights[window], where=is_wet)
    return ground.with_heights(heights)


def _under_water(ground: Heightfield, rivers: Sequence[LaidRiver]) -> Heightfield:
    """Lower any quad that still shows through the middle of a river."""
    points = np.concatenate([each.points - (0, 0, DEPTH * each.width / 8) for each in rivers])
    for _ in range(2):  # A quad that is lowered may be split the other way.
        excess, drop = ground.height_at(points[:, :2]) - points[:, 2], np.zeros_like(ground.heights)
        row, column, _, _ = ground.locate(points[excess > 0, :2])
        for up, right in np.ndindex(2, 2):
            np.maximum.at(drop, (row + up, column + right), excess[excess > 0])
        ground = ground.with_heights(ground.heights - drop)
    return ground
