"""A river as it was laid: its water, its pools, and the shape of its bed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from mathutils.kdtree import KDTree

from ...core.arrays import Bools, Floats, Ints, smoothstep
from ...core.plane import to_points
from ...core.polylines import kd_tree, nearest_in
from ..heightfield import Heightfield
from ..paths.lines import steps_of, widened
from ..paths.path import CrossSection, LaidPath
from .falls import FALLING

# In river widths.
DEPTH, FREEBOARD = 0.14, 0.08
_BEACH = 0.22
# As rise over run.
_GORGE, _CLIFF, _EMBANKMENT = 2.6, 8.0, 1.0
CUTTING = 1.2
_OUTLOOK = 0.15  # of the ground's size: how far off a slope steepens a cutting
_WAYS = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(12) * np.pi / 6])
_PROBES = 32  # points, by which most far places are ruled out without a search


@dataclass(frozen=True, eq=False)
class LaidRiver(LaidPath):
    """Its points lie on the water's surface, from the source to the mouth."""

    widths: Floats  # (n,) of the water, which is narrow at a spring and wide under a fall
    banked: Bools  # (n,) whether it needs banks, which it does not in a pool or a lake
    outlet: int  # the index of the river that it flows into, or -1
    pools: Floats  # (m, 3): x and y of each vertex under a pool, and the row of a point in that
    quad: float  # the size of the ground's quads
    bars: Floats  # (n,) of sand: up to 1 for one on the left bank, and -1 on the right

    @property
    def fills(self) -> Bools:
        """Beside a fall, an embankment would bury the pool."""
        return self.banked & ~self.is_by_fall

    @cached_property
    def is_by_fall(self) -> Bools:
        return widened(self.slopes > FALLING, round(self.width / self.step), closed=False)

    @property
    def slopes(self) -> Floats:
        """The water's fall over its run, at each point."""
        return -np.gradient(self.points[:, 2], self.step)

    @cached_property
    def step(self) -> float:
        """The distance between its points, seen from above."""
        return float(steps_of(self.points[:, :2], closed=False).mean())

    @property
    def spacing(self) -> float:
        """Its falls do not count, so that a new one changes no earthworks elsewhere."""
        return self.step

    def reaches(self, xy: Floats, margin: float) -> tuple[Ints, Bools]:
        """The nearest point to each of (n, 2) places, and whether its water is within `margin`."""
        reach = self.widths.max() / 2 + margin
        rows, distances = np.zeros(len(xy), np.int64), np.full(len(xy), np.inf)
        if len(asked := self._maybe_within(xy, reach)):
            rows[asked], distances[asked] = self.nearest(xy[asked], reach)
        is_near = distances <= self.widths[rows] / 2 + margin
        if len(self.pools):
            pooled = np.where(is_near, -1, self.pool_at(xy, margin))
            return np.where(pooled >= 0, pooled, rows), is_near | (pooled >= 0)
        return rows, is_near

    def bars_at(self, xy: Floats, rows: Ints) -> Floats:
        """The share of a bar of sand at (n, 2) places, each beside one of its points."""
        sides = np.sign(((xy - self.points[rows, :2]) * self.lefts[rows]).sum(axis=1))
        return np.maximum(self.bars[rows] * sides, 0)

    def pool_at(self, xy: Floats, margin: float = 0.0) -> Ints:
        """The index of a point in the pool within `margin` of each of (n, 2) places, or -1."""
        rows, reach = np.full(len(xy), -1), 0.75 * self.quad + margin
        if len(self.pools):
            low, high = self._pools_box
            asked = np.flatnonzero(((xy > low - reach) & (xy < high + reach)).all(axis=1))
            vertices, distances = nearest_in(self._pools_tree, xy[asked])
            rows[asked] = np.where(distances <= reach, self.pools[vertices, 2], -1)
        return rows

    def _maybe_within(self, xy: Floats, reach: float) -> Ints:
        """The indices of some places, among which are all that lie within `reach` of a point."""
        low, high = self.box
        near = np.flatnonzero(((xy >= low - reach) & (xy <= high + reach)).all(axis=1))
        stride = len(self.points) // _PROBES + 1
        gaps = np.abs(to_points(xy[near])[:, None] - to_points(self.points[::stride, :2]))
        return near[gaps.min(axis=1) <= reach + 1.1 * stride * self.step]

    @cached_property
    def _pools_box(self) -> tuple[Floats, Floats]:
        return self.pools[:, :2].min(axis=0), self.pools[:, :2].max(axis=0)

    @cached_property
    def _pools_tree(self) -> KDTree:
        return kd_tree(self.pools)

    def section(self, ground: Heightfield, row: int = 0) -> CrossSection:
        half = self.widths[row] / 2
        beach = max(_BEACH * self.width, 0.8 * float(ground.cell.max()))
        offsets = np.append(np.linspace(0, half, 4), half + beach * np.array([0.5, 1]))
        heights = self.bed(offsets - half, half)
        runs = np.geomspace(self.width, max(_OUTLOOK * ground.size, self.width), 6)
        place, level = self.points[row, :2], self.points[row, 2]
        here, *around = ground.height_at(np.vstack([place, *(place + runs[:, None, None] * _WAYS)]))
        # A cutting is steeper than the land around it, or it would take away whole cliffs.
        steepest = max(float(((np.reshape(around, (6, -1)) - here) / runs[:, None]).max()), 0)
        cutting = min((_GORGE if self.is_by_fall[row] else CUTTING) + 1.5 * steepest, _CLIFF)
        # Only water that stands over the ground has an embankment, which would bury a cliff nearby.
        embankment = _EMBANKMENT if here < level else _CLIFF
        return CrossSection(tuple(offsets), tuple(heights), 0.6 * self.width, cutting, embankment)

    def bed(self, beyond: Floats, half: Floats | float) -> Floats:
        """The ground's height over the water, at distances beyond the water's edge.

        It is nearly straight across a quad at the edge, where a bend would show the ground's quads.
        """
        depth, top = DEPTH * self.width, FREEBOARD * self.width
        slope = np.minimum(2 * depth / half, 1.2 * top / self.quad)
        inward = -np.minimum(beyond, 0) / half
        bank = top * np.tanh(np.maximum(beyond, 0) * slope / top)
        return bank - slope * half * inward * (1 - inward) ** 2 - depth * smoothstep(inward, 0, 1)
