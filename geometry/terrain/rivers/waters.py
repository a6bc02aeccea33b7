"""All the water on a terrain: the one level of its lakes or sea, and its rivers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats
from .river import LaidRiver


class Waters(NamedTuple):
    level: float | None
    rivers: Sequence[LaidRiver] = ()

    def surface_at(self, xy: Floats, margin: float = 0.0) -> Floats:
        """The water's height at (n, 2) places, where lower ground is wet. It is -inf for none."""
        return np.maximum(self.river_at(xy, margin), -np.inf if self.level is None else self.level)

    def river_at(self, xy: Floats, margin: float = 0.0) -> Floats:
        """The height of the highest river within `margin` of (n, 2) places. It is -inf for none."""
        heights = np.full(len(xy), -np.inf)
        for river in self.rivers:
            rows, is_near = river.reaches(xy, margin)
            np.maximum(heights, river.points[rows, 2], out=heights, where=is_near)
        return heights
