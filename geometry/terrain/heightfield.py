"""The ground: heights on a regular grid that is centered on the origin."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Bools, Floats, Ints

_RAY_STEP = 0.5  # cells


@dataclass(frozen=True, eq=False)
class Heightfield:
    heights: Floats  # (rows, columns); row 0 is at -Y and column 0 at -X
    extent: tuple[float, float]

    @property
    def size(self) -> float:
        return max(self.extent)

    @property
    def half(self) -> Floats:
        return np.array(self.extent) / 2

    @property
    def cell(self) -> Floats:
        """A quad's width and depth."""
        return np.array(self.extent) / (np.array(self.heights.shape[::-1]) - 1)

    @property
    def span(self) -> tuple[float, float]:
        """The lowest and the highest height."""
        return float(self.heights.min()), float(self.heights.max())

    @cached_property
    def xs(self) -> Floats:
        return np.linspace(-self.half[0], self.half[0], self.heights.shape[1])

    @cached_property
    def ys(self) -> Floats:
        return np.linspace(-self.half[1], self.half[1], self.heights.shape[0])

    @cached_property
    def lowest(self) -> float:
        return float(self.heights.min())

    @cached_property
    def slopes(self) -> Floats:
        """Rise over run at each vertex."""
        along_y, along_x = np.gradient(self.heights, *self.cell[::-1].tolist())
        return np.sqrt(along_x * along_x + along_y * along_y)

    def with_heights(self, heights: Floats) -> Heightfield:
        return replace(self, heights=heights.astype(np.float32, copy=False))

    def holds(self, xy: Floats, margin: float = 0.0) -> Bools:
        """Whether (..., 2) points lie on the ground, at least `margin` from its edge."""
        return np.all(np.abs(xy) <= self.half - margin, axis=-1)

    def locate(self, xy: Floats) -> tuple[Ints, Ints, Floats, Floats]:
        """The row and column of each point's quad, and how far across and up it the point is."""
        last = np.array(self.heights.shape[::-1]) - 1
        place = np.clip((xy + self.half) / self.cell, 0, last)
        quad = np.minimum(place.astype(np.int64), last - 1)
        within = place - quad
        return quad[..., 1], quad[..., 0], within[..., 0], within[..., 1]

    def height_at(self, xy: Floats) -> Floats:
        """The height of the mesh's triangles at (..., 2) points. Outside, it is the edge's."""
        row, column, u, v = self.locate(xy)
        a, b, c, d = (
            self.heights[row + up, column + across].astype(float)
            for across, up in ((0, 0), (1, 0), (1, 1), (0, 1))
        )
        usual = np.where(u >= v, a + u * (b - a) + v * (c - b), a + u * (c - d) + v * (d - a))
        upper = c + (1 - u) * (d - c) + (1 - v) * (b - c)
        other = np.where(u + v <= 1, a + u * (b - a) + v * (d - a), upper)
        # Blender splits a quad the other way if its halves would meet at an acute angle.
        width, depth = self.cell
        is_folded = (b - a) * (c - d) / width**2 + (c - b) * (d - a) / depth**2 < -1
        return np.where(is_folded, other, usual)

    def slope_at(self, xy: Floats) -> Floats:
        """Rise over run at the vertex nearest to each point."""
        row, column, u, v = self.locate(xy)
        return self.slopes[row + (v > 0.5), column + (u > 0.5)]

    def window(self, low: Floats, high: Floats) -> tuple[slice, slice]:
        """The rows and columns of the vertices in a box."""
        left, right = np.searchsorted(self.xs, (low[0], high[0]))
        bottom, top = np.searchsorted(self.ys, (low[1], high[1]))
        return slice(bottom, top), slice(left, right)

    def raycast(self, origin: Floats, direction: Floats) -> float | None:
        """The distance, in `direction`s, at which a ray first enters the ground. None on a miss."""
        margin = self.cell.min()
        lowest, highest = self.heights.min() - margin, self.heights.max() + margin
        box = np.array([[*-self.half, lowest], [*self.half, highest]])
        walls = np.sort((box - origin) / np.where(direction == 0, 1e-30, direction), axis=0)
        near, far = max(walls[0].max(), 0.0), walls[1].min()
        if near >= far:
            return None
        steps = int((far - near) * np.hypot(*direction[:2]) / margin / _RAY_STEP) + 2
        for count in (steps, 32, 32, 32):
            distances = np.linspace(near, far, count)
            points = origin + distances[:, None] * direction
            is_under = points[:, 2] <= self.height_at(points[:, :2])
            entries = np.flatnonzero(is_under[1:] & ~is_under[:-1])
            if not len(entries):
                return None
            near, far = distances[entries[0] : entries[0] + 2]
        return float(near + far) / 2


def flat_heightfield(proportions: tuple[float, ...], size: float, resolution: int) -> Heightfield:
    """Level ground whose depth and width have these proportions."""
    shares = np.array(proportions[:2]) / max(proportions[:2])
    rows, columns = np.maximum(np.round(shares * resolution).astype(int), 1) + 1
    extent = float(size * shares[1]), float(size * shares[0])
    return Heightfield(np.zeros((rows, columns), np.float32), extent)


def softened(values: Floats, passes: int = 1) -> Floats:
    """The values of a grid, each blended with its neighbors' so many times."""
    for _ in range(passes):
        padded = np.pad(values, 1, mode="edge")
        rows = padded[:-2] + 2 * padded[1:-1] + padded[2:]
        values = (rows[:, :-2] + 2 * rows[:, 1:-1] + rows[:, 2:]) / 16
    return values
