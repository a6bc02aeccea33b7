"""The ground's vertices beside a river: its exact bed and banks, and the sand on them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints, lengths
from ..heightfield import Heightfield
from .laying import DEPTH, LaidRiver

_BANK = 1.7  # quads beyond the water's edge, within which the ground is kept above the water
_BATCH = 24  # points


class Riverside(NamedTuple):
    """What a river is to each vertex in a window of the ground."""

    window: tuple[slice, slice]
    rows: Ints  # the river's nearest point
    beyond: Floats  # the distance from the water's edge: negative in the water, infinite far off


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
        places = np.dstack(np.meshgrid(ground.xs[window[1]], ground.ys[window[0]]))
        distances = lengths(places[:, :, None] - plan[some])
        part = tuple(
            np.s_[w.start - o.start : w.stop - o.start] for w, o in zip(window, whole, strict=True)
        )
        np.minimum(beyond[part], (distances - halves[some]).min(axis=-1), out=beyond[part])
        least = distances.min(axis=-1)
        np.copyto(rows[part], first + distances.argmin(axis=-1), where=least < nearest[part])
        np.minimum(nearest[part], least, out=nearest[part])
    return Riverside(whole, rows, np.where(beyond <= reach, beyond, np.inf))


def with_channels(ground: Heightfield, rivers: Sequence[LaidRiver]) -> Heightfield:
    """The ground with every bank above its water and every bed under it, whatever else was cut."""
    if not rivers:
        return ground
    heights, cell, beds = ground.heights.copy(), float(ground.cell.max()), []
    for river in rivers:
        window, rows, beyond = riverside(ground, river, _BANK * cell)
        is_near = np.isfinite(beyond)
        rows, beyond, near = rows[is_near], beyond[is_near], heights[window][is_near]
        halves = river.widths[rows] / 2
        shape = river.bed(np.maximum(beyond, -halves), halves)
        # A quad may span a fall, so its bed is that of the pool and its bank that of the top.
        span, levels = round(cell / river.step), river.points[:, 2]
        above, below = (levels[np.clip(rows + each, 0, len(levels) - 1)] for each in (-span, span))
        is_fall = above - below > DEPTH * river.width
        above, below = (np.where(is_fall, each, levels[rows]) for each in (above, below))
        is_bank = (beyond > 0) & river.banked[np.maximum(rows - span, 0)]
        heights[window][is_near] = np.where(is_bank, np.maximum(near, above + shape), near)
        beds.append((window, is_near, np.where(beyond <= 0, below + shape, np.inf)))
    for window, is_near, bed in beds:
        heights[window][is_near] = np.minimum(heights[window][is_near], bed)
    return _under_water(ground.with_heights(heights), rivers)


def flooded(ground: Heightfield, rivers: Sequence[LaidRiver]) -> Heightfield:
    """The ground with the rivers' beds filled up to their water, as a print has it."""
    heights = ground.heights.copy()
    for river in rivers:
        window, rows, beyond = riverside(ground, river, 0)
        np.maximum(heights[window], river.points[rows, 2], out=heights[window], where=beyond <= 0)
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
