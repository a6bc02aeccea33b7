"""Clearings: places where the ground is levelled and no tree grows, for something to stand on."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, lengths, smoothstep
from ..core.polylines import encloses, offsets_from_segments
from .heightfield import Heightfield

# In a town's cells.
LAND_OVER_WATER = 0.2  # Levelled land lies between the water and the top of a quay.
NARROWEST_RIVER = 1.7  # A narrower channel would zigzag from cell to cell.


class Clearing(NamedTuple):
    """All that lies in a polygon or within `radius` of it. One point makes a disc."""

    outline: Floats  # (n, 2)
    radius: float
    level: float
    shoulder: float  # the width over which the ground returns to its own height
    fills: bool = True  # or else it only cuts, and lower ground stays
    # The heights of the streets of a town that steps up the slope. With any, nothing is levelled.
    floors: tuple[float, ...] = ()
    # The outlines that such a town had before it grew. Within them, its road stays as it was.
    earlier: tuple[Floats, ...] = ()
    # Whether it leaves the ground of other clearings, and the road in earlier towns, as they are.
    spares_others: bool = False
    cell_size: float = 0.0  # of the town that stands in it
    road_ends: tuple[tuple[float, ...], ...] = ()  # (x, y, z) on the streets at which roads end

    @property
    def is_town(self) -> bool:
        return not self.fills

    def distances(self, xy: Floats) -> Floats:
        """The distance from (..., 2) points to the clearing: zero inside it."""
        nearest = np.full(xy.shape[:-1], np.inf)
        for start, end in zip(self.outline, np.roll(self.outline, -1, axis=0), strict=True):
            nearest = np.minimum(nearest, lengths(offsets_from_segments(xy, start, end)[0]))
        return np.where(encloses(self.outline, xy), 0.0, np.maximum(nearest - self.radius, 0))

    def holds(self, xy: Floats, margin: float) -> Bools:
        """Which of (n, 2) points are nearer than `margin`. Those far off cost next to nothing."""
        reach = self.radius + margin
        low, high = self.outline.min(axis=0) - reach, self.outline.max(axis=0) + reach
        is_near = ((xy > low) & (xy < high)).all(axis=1)
        if is_near.any():
            is_near[is_near] = self.distances(xy[is_near]) < margin
        return is_near

    def gap_to(self, other: "Clearing") -> float:
        """The least distance from either clearing to the corners of the other's outline."""
        return float(min(self.distances(other.outline).min(), other.distances(self.outline).min()))


def levelled(ground: Heightfield, clearings: Iterable[Clearing]) -> Heightfield:
    """The ground with its clearings. A later one prevails over an earlier one.

    The shoulder of one that spares others ends at those that it does not overlap.
    """
    heights, clearings, margin = ground.heights.copy(), list(clearings), level_margin(ground)
    for clearing in (each for each in clearings if not each.floors):
        shoulder = max(clearing.shoulder, 1e-6)
        reach = clearing.radius + margin + shoulder
        low, high = clearing.outline.min(axis=0), clearing.outline.max(axis=0)
        rows, columns = ground.window(low - reach, high + reach)
        places = np.stack(np.meshgrid(ground.xs[columns], ground.ys[rows]), axis=-1)
        beyond, width = clearing.distances(places) - margin, np.full(places.shape[:2], shoulder)
        spared = clearings if clearing.spares_others else []
        for other in (each for each in spared if _is_beside(each, clearing, reach + margin)):
            gap = beyond + np.maximum(other.distances(places) - margin, 0)
            width = np.minimum(width, np.maximum(gap, 1e-6))
        pull = smoothstep(beyond / width, 1, 0)
        rise = clearing.level - heights[rows, columns]
        heights[rows, columns] += pull * (rise if clearing.fills else np.minimum(rise, 0))
    return ground.with_heights(heights)


def level_margin(ground: Heightfield) -> float:
    """How far round a clearing the ground is level too, so that every quad that it touches is."""
    return float(lengths(ground.cell))


def _is_beside(one: Clearing, other: Clearing, reach: float) -> bool:
    """Whether a clearing comes within reach of another's outline, and neither holds the other's."""
    low, high = one.outline.min(axis=0), one.outline.max(axis=0)
    apart = np.maximum(low - other.outline.max(axis=0), other.outline.min(axis=0) - high)
    return bool(apart.max() < reach + one.radius and one.gap_to(other) > 0)
