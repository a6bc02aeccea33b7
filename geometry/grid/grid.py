"""The finished grid, as scripts and towns see it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.errors import StonewrightError
from ..core.polylines import box_of
from ..maps.frames import UNMOVED, MapFrame, is_far
from .outline import Outline

# Farther from the origin, in edge lengths, single precision flattens a town's smallest faces.
MAX_OFFSET = 2000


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
    # The vertices that became inner when it last grew. With any, its outline is only its shore.
    new_land: tuple[int, ...] = ()

    @property
    def frame(self) -> MapFrame | None:
        """Where the grid lies on a map."""
        return self.outline.frame if self.outline else None

    def near_origin(self) -> tuple[Self, tuple[float, float]]:
        """The grid, centered if it is too far out for a mesh, and the offset that puts it back."""
        if not self._is_far(self.vertices):
            return self, (0.0, 0.0)
        x, y = box_of(self.vertices)[0].astype(np.float32).tolist()  # as an object can hold it
        frame = self.frame or UNMOVED
        outline = self.outline and replace(self.outline, frame=frame).moved(np.array([x, y]))
        return replace(self, vertices=self.vertices - (x, y), outline=outline), (x, y)

    def nearest(self, xy: Sequence[float]) -> int:
        """The index of the inner vertex nearest to a point in the grid's own coordinates.

        One far outside the grid is taken to be in those of its map, if it has one.
        """
        try:
            point = np.array(xy, dtype=float)
        except (TypeError, ValueError, OverflowError):
            point = np.zeros(0)
        if point.shape not in ((2,), (3,)) or not np.isfinite(point).all():
            raise StonewrightError(f"{xy!r:.60} is not a point. Give two finite numbers, (x, y).")
        point = point[None, :2]
        if self.frame and self._is_far(self.vertices - point):
            mapped = self.frame.from_map(point)
            point = point if self._is_far(self.vertices - mapped) else mapped
        distances = np.hypot(*(self.vertices - point).T)
        return int(np.argmin(np.where(self.outer, np.inf, distances)))

    def _is_far(self, points: Floats) -> bool:
        return is_far(points, MAX_OFFSET * self.edge_length)
