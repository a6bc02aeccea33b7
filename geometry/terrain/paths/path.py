"""A path over the ground, which is a road or a river: as it was drawn, and as it was laid."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from mathutils.kdtree import KDTree

from ...core.arrays import Bools, Floats, Ints
from ...core.polylines import kd_tree, nearest_in, thinned
from ..heightfield import Heightfield
from .lines import blurred, evened, lefts_of, resampled, steps_of, tangents_of, with_return

MAX_ROADS, MAX_RIVERS = 200, 100
SURFACES = ("COBBLES", "DIRT", "FOOTPATH")
VERGE = 0.2  # level ground on either side of a road, in its widths
BANK = 1.4  # rise over run of a cutting's side
BED = 0.02  # road widths by which the ground lies under the road's center line

_MOST_POINTS = 20_000
_MOST_STRAY = 0.004  # of the ground's size: how far a corner is rounded, or a path pushed inward
_EMBANKMENT = 0.42 * BANK
_SOFTNESS, _GENTLE = 0.6, 1.0  # road widths
_FOOTPATH_CLIMB = 2.0  # times a road's grade


def grade_of(surface: str, grade: float) -> float:
    """The steepest that a surface climbs, where roads keep to a grade."""
    return max(grade, min(_FOOTPATH_CLIMB * grade, 0.5)) if surface == "FOOTPATH" else grade


def level_reach(width: float, ground: Heightfield) -> float:
    """How far from a road's center line the ground is level: past the verge, to the next vertex."""
    return width * (0.5 + VERGE) + 0.6 * float(ground.cell.max())


class DrawnPath(NamedTuple):
    name: str
    line: Floats  # (n, 2), smooth
    controls: Floats  # (k, 2) that the line was drawn through; none if it came as a curve
    closed: bool
    width: float
    surface: str = SURFACES[0]
    serial: int = 0  # is given only once on a terrain, and outlasts a change of name
    from_spring: bool = False  # whether it is a river that finds its own way from its first point
    # Added to the unsculpted ground's drop from a river's first point to its last. The sign of the
    # sum is its direction, which so outlasts sculpting and follows a new seed.
    head: float = 0.0

    def scaled(self, factor: float) -> "DrawnPath":
        """The path with its points scaled, and the same width."""
        return self._replace(line=self.line * factor, controls=self.controls * factor)

    def control_points(self) -> Floats:
        """The `controls`, or else a few points through which a spline follows the line."""
        if len(self.controls):
            return self.controls
        line = with_return(resampled(self.line, 1024, closed=self.closed), closed=self.closed)
        ends = np.linspace(0, len(line) - 1, 5 if self.closed else 2).astype(int)
        return line[thinned(line / (self.width / 2), ends)[: -1 if self.closed else None]]

    def plan(self, ground: Heightfield) -> Floats:
        """The line in even steps, with its corners rounded and its edges on the ground."""
        stray, width, closed = _MOST_STRAY * ground.size, self.width, self.closed
        inside = ground.half - np.minimum(min(width * (0.5 + VERGE), 1.5 * stray), ground.half / 2)
        line = np.clip(self.line, -inside, inside)
        length = max(float(steps_of(line, closed=closed).sum()), 1e-9)
        fewest = 64 if closed else 8
        count = int(np.clip(length / min(width / 4, stray / 2), fewest, _MOST_POINTS))
        rounding = min(0.6 * width, stray, length / 100) * count / length
        line = blurred(resampled(line, count, closed=closed), rounding, closed=closed)
        return evened(line, count, closed=closed)


class CrossSection(NamedTuple):
    """The shape of the ground across a path, on either side of its center line."""

    offsets: tuple[float, ...]  # from 0 outward. Within the last, the ground has these heights.
    heights: tuple[float, ...]  # over the center line
    softness: float  # the width over which a bank rounds off, at its foot and at its top
    cutting: float = BANK  # the rise over run of a bank that goes up from the path
    embankment: float = _EMBANKMENT  # and of one that goes down
    gentle: float = np.inf  # the width beyond which an embankment is steep


@dataclass(frozen=True, eq=False)
class LaidPath:
    name: str
    points: Floats  # (n, 3), evenly spaced
    width: float
    closed: bool

    @cached_property
    def length(self) -> float:
        return float(steps_of(self.points, closed=self.closed).sum())

    @property
    def spacing(self) -> float:
        return self.length / (len(self.points) - (not self.closed))

    @cached_property
    def tangents(self) -> Floats:
        return tangents_of(self.points, closed=self.closed)

    @cached_property
    def lefts(self) -> Floats:
        return lefts_of(self.points, closed=self.closed)

    @cached_property
    def box(self) -> Floats:
        """The lowest and the highest (x, y)."""
        return np.array([self.points[:, :2].min(axis=0), self.points[:, :2].max(axis=0)])

    @property
    def fills(self) -> Bools:
        """The points at which low ground is raised to the path. At the others it is only cut."""
        return np.ones(len(self.points), bool)

    def at(self, heights: Floats) -> Self:
        return replace(self, points=np.column_stack([self.points[:, :2], heights]))

    def section(self, ground: Heightfield, row: int = 0) -> CrossSection:
        raise NotImplementedError

    def nearest(self, xy: Floats, reach: float = np.inf) -> tuple[Ints, Floats]:
        """The index of the point nearest to each of (n, 2) places, and its distance from above.

        A place that is farther than `reach` may get an infinite distance, which is quicker.
        """
        low, high = self.box
        is_near = ((xy >= low - reach) & (xy <= high + reach)).all(axis=1)
        indices, distances = np.zeros(len(xy), np.int64), np.full(len(xy), np.inf)
        if is_near.any():
            indices[is_near], distances[is_near] = nearest_in(self._tree, xy[is_near])
        return indices, distances

    @cached_property
    def _tree(self) -> KDTree:
        return kd_tree(self.points)


@dataclass(frozen=True, eq=False)
class LaidRoad(LaidPath):
    bridged: Bools  # (n,)
    surface: str

    @property
    def fills(self) -> Bools:
        return ~self.bridged

    def section(self, ground: Heightfield, row: int = 0) -> CrossSection:
        # An open road may climb a mountain, which a gentle embankment would bury.
        gentle = np.inf if self.closed else _GENTLE * self.width
        offsets, heights = (0, level_reach(self.width, ground)), (-BED * self.width,) * 2
        return CrossSection(offsets, heights, _SOFTNESS * self.width, gentle=gentle)
