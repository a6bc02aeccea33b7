"""Finds the nearest of a set of points."""

import numpy as np
from mathutils.kdtree import KDTree

from ..core.arrays import Floats, Ints
from ..core.triangles import dot

# Up to this many points, comparing with all of them is quicker than asking a tree from Python.
ALL_AGAINST_ALL = 200
ROWS_AT_ONCE = 2000


class PointTree:
    """Some (n, 3) points near the origin, to be searched many times."""

    def __init__(self, points: Floats) -> None:
        self._points, self._tree = points, KDTree(len(points))
        for index, point in enumerate(points.tolist()):
            self._tree.insert(point, index)
        self._tree.balance()

    def nearest(self, places: Floats) -> Ints:
        """The index of the point that is nearest to each place."""
        if len(self._points) > ALL_AGAINST_ALL:
            return np.array([self._tree.find(place)[1] for place in places.tolist()], int)
        squares, axes = dot(self._points, self._points), -2 * self._points.T
        blocks = np.array_split(places, len(places) // ROWS_AT_ONCE + 1)
        return np.concatenate([(block @ axes + squares).argmin(axis=1) for block in blocks])

    def gaps(self) -> Floats:
        """The distance from each point to the nearest other one."""
        return np.array([self._tree.find_n(point, 2)[1][2] for point in self._points.tolist()])
