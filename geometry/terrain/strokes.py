"""A brush's strokes on the ground, and the table that holds all of a terrain's."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, lengths
from .heightfield import Heightfield

MAX_STROKES, MAX_POINTS = 50_000, 2_000_000  # on one terrain
FINEST = 1 / 30  # of a stroke's radius: its points are kept no closer than this

Window = tuple[slice, slice]  # rows and columns of vertices


class LandBrush(IntEnum):
    """What a stroke does. Files hold these numbers."""

    RAISE = 0
    LOWER = 1
    SMOOTH = 2
    FLATTEN = 3
    TERRACE = 4
    PAINT = 5
    ERASE_PAINT = 6
    PLANT = 7
    ERASE_TREES = 8

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").title()

    @property
    def kind(self) -> str:
        return next(kind for kind, brushes in KINDS.items() if self in brushes)


KINDS = {
    "sculpt": (
        LandBrush.RAISE,
        LandBrush.LOWER,
        LandBrush.SMOOTH,
        LandBrush.FLATTEN,
        LandBrush.TERRACE,
    ),
    "paint": (LandBrush.PAINT, LandBrush.ERASE_PAINT),
    "trees": (LandBrush.PLANT, LandBrush.ERASE_TREES),
}


class LandStroke(NamedTuple):
    """One stroke, in meters in the terrain's space."""

    brush: LandBrush
    radius: float
    amount: float  # meters, a share, or the place of a painted layer in `splat.LAYERS`
    points: Floats  # (k, 3): x, y and the pen's pressure

    def thinned(self) -> "LandStroke":
        """The stroke without the points that are too close together to change it."""
        steps = lengths(np.diff(self.points * (1, 1, self.radius), axis=0))
        stations = np.r_[0, np.cumsum(steps)] // (FINEST * self.radius)
        is_kept = np.diff(stations, prepend=-1) > 0
        is_kept[-1] = True
        return self._replace(points=self.points[is_kept])

    def window(self, ground: Heightfield, margin: float = 0.0) -> Window:
        """The vertices in the box round all that the brush passes over."""
        xy, reach = self.points[:, :2], self.radius + margin
        return ground.window(xy.min(axis=0) - reach, xy.max(axis=0) + reach)

    def segments(self) -> Iterator["LandStroke"]:
        """The stroke as strokes of two points. A stroke of one point is its own segment."""
        for first in range(max(len(self.points) - 1, 1)):
            yield self._replace(points=self.points[first : first + 2])

    def measure(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """How far places are from a segment, and the pressure at its nearest point."""
        (x0, y0, first), (x1, y1, last) = self.points[[0, -1]].tolist()
        across, up, x, y = x1 - x0, y1 - y0, x - x0, y - y0
        if not (square := across * across + up * up):
            first = last = max(first, last)
        along = (x * (across / (square or 1)) + y * (up / (square or 1))).clip(0, 1)
        x, y = x - along * across, y - along * up
        return np.sqrt(x * x + y * y), first + along * (last - first)

    def covers(self, xy: Floats) -> Bools:
        """Which (n, 2) places lie under a brush that narrows with less pressure."""
        low, high = self.points[:, :2].min(axis=0), self.points[:, :2].max(axis=0)
        near = np.flatnonzero(((xy > low - self.radius) & (xy < high + self.radius)).all(axis=1))
        is_covered, (x, y) = np.zeros(len(xy), bool), xy[near].T
        for segment in self.segments() if len(near) else ():
            distances, pressures = segment.measure(x, y)
            is_covered[near[distances < pressures * self.radius]] = True
        return is_covered


class StrokeTable(NamedTuple):
    """Strokes in their order. Places and radii are shares of the terrain's size."""

    rows: Floats  # (n, 4): the brush, the radius, the amount and the number of points
    points: Floats  # (m, 3), end to end

    @property
    def total(self) -> int:
        return len(self.rows)

    def plus(self, stroke: LandStroke, size: float) -> "StrokeTable":
        row = stroke.brush, stroke.radius / size, stroke.amount, len(stroke.points)
        points = stroke.points / (size, size, 1)
        return StrokeTable(np.vstack([self.rows, row]), np.vstack([self.points, points]))

    @staticmethod
    def are_of(rows: Floats, *kinds: str) -> Bools:
        return np.isin(rows[:, 0], [brush for kind in kinds for brush in KINDS[kind]])

    def only(self, *kinds: str) -> "StrokeTable":
        """The strokes of some of `KINDS`."""
        is_kept, counts = self.are_of(self.rows, *kinds), self.rows[:, 3].astype(np.int64)
        return StrokeTable(self.rows[is_kept], self.points[is_kept.repeat(counts)])

    def first(self, count: int | None) -> "StrokeTable":
        rows = self.rows[:count]
        return StrokeTable(rows, self.points[: int(rows[:, 3].sum())])

    def strokes(self, size: float, first: int = 0) -> Iterator[LandStroke]:
        """The strokes from one on, on a terrain of some size."""
        start = int(self.rows[:first, 3].sum())
        for brush, radius, amount, count in self.rows[first:].tolist():
            points = self.points[start : (start := start + int(count))] * (size, size, 1)
            yield LandStroke(LandBrush(int(brush)), radius * size, amount, points)
