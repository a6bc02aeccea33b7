"""Erosion: rain cuts branching gullies, and cliffs shed scree that lies at its angle of rest.

It is worked out on one coarse grid, whatever the terrain's resolution, so the gullies stay put.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints, smoothstep
from ..core.hashing import hash01
from ..core.steps import Steps
from .gullies import fans_at, gullies_from, gully_mouths
from .heightfield import Heightfield, softened
from .heightmaps.resampling import resampled

RESOLUTION = 256  # of the grid that is eroded

# Lengths are in cells of that grid, and slopes are rise over run.
_STORMS = 36
_BANKS = (0.3, 1.7)  # the slope that a gully's banks add to level ground, and to a slope of 1
_CUT = 0.029  # of the drop to the next vertex, in a storm, for the root of the area that drains
_LEAST_AREA, _MOST_AREA = 13.0, 110.0  # Less water cuts nothing, and more cuts no faster.
_SLOPES = (0.08, 0.35)  # between which water begins to cut, so that meadows stay whole
_CLIFFS, _SHEER = (0.9, 1.6), 8.0  # between which rock begins to crumble, and at which it does most
_RETREAT = 0.4  # how far a cliff crumbles back
_REST, _SLIDES = 0.62, 60  # the slope at which scree lies, and the steps that it takes to settle
_SHORE = 0.025  # of the relief: the height over the water up to which nothing changes
_NOTCH = 7.0  # the depth of a large gully in a cliff
_AROUND = [(up, across) for up in (-1, 0, 1) for across in (-1, 0, 1) if up or across]


class Erosion(NamedTuple):
    """What full erosion does at each vertex of a coarse ground."""

    rises: Floats  # in meters, and negative in gullies
    gullies: Floats  # 1 along a large gully, and less beside it
    fans: Floats  # 1 at the head of a fan of scree, and 0 at its rim


def erosion_of(ground: Heightfield) -> Steps[Erosion]:
    cell = np.float32(ground.cell.mean())
    start = ground.heights / cell
    depths, indices = np.zeros_like(start), np.arange(start.size).reshape(start.shape)
    # Each vertex favors some ways down, or the gullies would follow the grid's lines.
    biases = [
        ((0.4 + hash01(way, "erosion", indices)) / np.hypot(*step)).astype(np.float32)
        for way, step in enumerate(_AROUND)
    ]
    banks = np.interp(softened(np.hypot(*np.gradient(start))), (0, 1), _BANKS).astype(np.float32)
    for storm in range(_STORMS):
        depths = _with_banks(depths + _cuts(start - depths, biases), banks)
        yield 0.8 * storm / _STORMS
    depths = (depths + softened(depths)) / 2
    mouths = gully_mouths(start, depths)
    gullies = gullies_from(mouths)
    depths += _NOTCH * softened(gullies) * np.minimum(banks / _BANKS[1], 1)
    yield 0.85
    rises = _scree(start - depths) - depths
    heaps, fans = fans_at(mouths, start + rises)
    return Erosion((rises + heaps) * cell, gullies, fans)


def eroded(ground: Heightfield, rises: Floats, amount: float, water: float | None) -> Heightfield:
    """The ground with a share of `Erosion.rises`. Shores, and what is under water, stay."""
    before = ground.heights
    change = resampled(rises, before.shape) * np.float32(amount)
    is_free = np.ones(before.shape, bool)
    if water is not None:
        shore = max(_SHORE * (float(before.max()) - water), 1e-9)
        above = np.maximum(before - np.float32(water + shore), 0)
        change *= smoothstep(above, 0, shore)
        change, is_free = np.maximum(change, -0.7 * above), above > 0
    after = np.clip(before + change, before.min(), before.max())
    return ground.with_heights(np.where(is_free, _without_new_pits(after, before), before))


def _cuts(heights: Floats, biases: list[Floats]) -> Floats:
    """How deep one storm cuts at each vertex."""
    receivers, drops = _ways_down(heights, biases)
    area = np.clip(_drained(receivers) - _LEAST_AREA, 0, _MOST_AREA).reshape(heights.shape)
    cuts = _CUT * np.sqrt(area, dtype=np.float32) * np.minimum(drops, 1.2)
    cuts *= smoothstep(drops, *_SLOPES)
    return np.minimum(cuts, 0.8 * drops)


def _with_banks(depths: Floats, banks: Floats) -> Floats:
    """Gullies whose banks have fallen in, so that a deep one takes the water of those beside it."""
    slid = (
        other - banks * np.float32(np.hypot(*step))
        for step, other in zip(_AROUND, _neighbors(depths), strict=True)
    )
    return reduce(np.maximum, slid, depths)


def _ways_down(heights: Floats, biases: list[Floats]) -> tuple[Ints, Floats]:
    """The flat index of the vertex that each drains to, or the count for none, and the drop."""
    best, drops = np.zeros_like(heights), np.zeros_like(heights)
    receivers = np.full(heights.shape, heights.size, np.int32)
    indices = _neighbors(np.arange(heights.size, dtype=np.int32).reshape(heights.shape))
    for index, other, bias in zip(indices, _neighbors(heights), biases, strict=True):
        drop = heights - other
        pull = drop * bias
        is_better = pull > best
        best = np.maximum(best, pull)
        drops += is_better * (drop - drops)
        receivers += is_better * (index - receivers)
    return receivers.ravel(), drops


def _drained(receivers: Ints) -> Floats:
    """The number of vertices that drain through each. Each pass doubles how far water has run."""
    count = len(receivers)
    area, ahead = np.ones(count + 1), np.concatenate([receivers, [count]])
    for _ in range(6):
        area += np.bincount(ahead, area, count + 1)
        ahead = ahead[ahead]
    return area[:count]


def _scree(heights: Floats) -> Floats:
    """How far each vertex rises as cliffs crumble, and what falls slides to rest."""
    slopes = np.hypot(*np.gradient(heights))
    shed = _RETREAT * np.minimum(slopes, _SHEER) * smoothstep(slopes, *_CLIFFS)
    rock, loose = heights - shed, shed.copy()
    for _ in range(_SLIDES):
        for base, depth in ((rock, loose), (rock.T, loose.T)):
            drop = -np.diff(base + depth, axis=0)
            flow = 0.45 * (drop - np.clip(drop, -0.8 * _REST, 0.8 * _REST))
            flow = np.clip(flow, -0.5 * depth[1:], 0.5 * depth[:-1])
            depth[:-1] -= flow
            depth[1:] += flow
    return softened(loose) - softened(shed)


def _without_new_pits(heights: Floats, before: Floats) -> Floats:
    """No vertex is left under or over all its neighbors by more than it was."""
    lowest, highest = _range_around(heights)
    low, high = _range_around(before)
    floor, ceiling = lowest + np.minimum(before - low, 0), highest + np.maximum(before - high, 0)
    return np.clip(heights, floor, ceiling)


def _range_around(heights: Floats) -> tuple[Floats, Floats]:
    around = _neighbors(heights)
    return reduce(np.minimum, around), reduce(np.maximum, around)


def _neighbors(values: np.ndarray) -> list[np.ndarray]:
    """The values one step away in each of `_AROUND`. Past the edge, they are the edge's."""
    padded, (rows, columns) = np.pad(values, 1, mode="edge"), values.shape
    return [padded[1 + up :][:rows, 1 + across :][:, :columns] for up, across in _AROUND]
