"""The finished grid, as scripts and towns see it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.errors import StonewrightError
from .outline import Outline


@dataclass(frozen=True, eq=False)
class Grid:
    """A flat mesh of nearly equilateral triangles."""

    vertices: Floats  # (n, 2)
    triangles: Ints  # (m, 3), counter-clockwise
    outer: Bools  # (n,), exactly the boundary; never built on
    edge_length: float
    notes: tuple[str, ...] = ()  # what the user should be told, such as parts that were dropped
    # What it was made from: with the edge length, these make it again.
    outline: Outline | None = None
    irregularity: float = 0.5
    seed: int = 0

    def nearest(self, xy: Sequence[float]) -> int:
        """The index of the inner vertex nearest to a point in the grid's own coordinates."""
        try:
            point = np.array(xy, dtype=float)
        except (TypeError, ValueError, OverflowError):
            point = np.zeros(0)
        if point.shape not in ((2,), (3,)) or not np.isfinite(point).all():
            raise StonewrightError(f"{xy!r:.60} is not a point. Give two finite numbers, (x, y).")
        distances = np.hypot(*(self.vertices - point[:2]).T)
        return int(np.argmin(np.where(self.outer, np.inf, distances)))
