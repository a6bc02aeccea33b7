"""A search for the points near other points, many at a time."""

import numpy as np

from ..core.arrays import Bools, Ints, owners, ranges
from ..core.plane import Points

ROW_STRIDE = 2**31


class PointIndex:
    """Points sorted into squares as wide as the search's `reach`."""

    def __init__(self, points: Points, reach: float) -> None:
        self.points, self.reach = points, reach
        squares = self._squares(points)
        self._order = np.argsort(squares, kind="stable")
        self._sorted = squares[self._order]

    def pairs(self, queries: Points) -> tuple[Ints, Ints]:
        """The indices of every query and point within reach of each other, by ascending query."""
        rows = np.add.outer(self._squares(queries), [-ROW_STRIDE, 0, ROW_STRIDE]).ravel()
        first = np.searchsorted(self._sorted, rows - 1)
        counts = np.searchsorted(self._sorted, rows + 2) - first
        query, point = owners(counts) // 3, self._order[ranges(first, counts)]
        near = np.abs(queries[query] - self.points[point]) <= self.reach
        return query[near], point[near]

    def has_within(self, queries: Points, distance: float) -> Bools:
        """Which queries have a point within a distance no greater than the reach."""
        query, point = self.pairs(queries)
        near = np.abs(queries[query] - self.points[point]) <= distance
        return np.bincount(query[near], minlength=len(queries)) > 0

    def _squares(self, points: Points) -> Ints:
        row, column = np.floor(points.imag / self.reach), np.floor(points.real / self.reach)
        return row.astype(np.int64) * ROW_STRIDE + column.astype(np.int64)
