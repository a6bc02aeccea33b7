"""A terrain's road or river as a town sees it, and the vertices that it runs over."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints, cross_2d, lengths
from ..core.polylines import kd_tree, nearest_in
from ..terrain.clearings import NARROWEST_RIVER
from .grid_cache import GridCache

# In grid edges.
_VERGE = 0.1  # between a road and a wall, for trim and for walls that rules move
_STEP = 0.1  # between the points at which a path is looked at
_SMOOTHING = 0.4  # on either side of a river's edge
_NEAR = 4.0
_CELL_REACH = 6  # steps from a vertex to the end of its cell


class PathRole(IntEnum):
    THROUGH = 0  # a road that passes through
    APPROACH = 1  # the part of a road that ends at a street, from that street outward
    RIVER = 2


class TownPath(NamedTuple):
    points: Floats  # (n, 3): places in the town's own meters, and heights in layers
    width: float
    closed: bool = False
    role: PathRole = PathRole.THROUGH


class Corridor:
    """The vertices whose cells would stand on a road, or in a river."""

    def __init__(self, cache: GridCache, path: TownPath) -> None:
        self._cache, self.path, grid = cache, path, cache.adjacency
        points, headings, along, self._heights = steps_near(path, cache)
        self.vertices: set[int] = set()
        if not len(points):
            return
        tree, half = kd_tree(points), path.width / 2 / cache.grid.edge_length
        self._steps, self.distances = nearest_in(tree, grid.xy[:-1])
        # For each vertex of the grid, like the distances.
        self.along = along[self._steps]
        self.is_left = cross_2d(headings[self._steps], grid.xy[:-1] - points[self._steps]) > 0
        if path.role == PathRole.RIVER:
            self.vertices = self._channel(max(half, NARROWEST_RIVER / 2))
            return
        # A cell's walls stand at the midpoints of its edges.
        edges, half = grid.edges[:-1], half + _VERGE
        edges = edges[self.distances[edges].min(axis=1) < half + 1]
        edges = edges[nearest_in(tree, grid.xy[edges].mean(axis=1))[1] < half]
        self.vertices = {*edges.ravel().tolist(), *np.flatnonzero(self.distances < half).tolist()}

    @property
    def banks(self) -> set[int]:
        """The inner vertices beside it."""
        rings, outer = self._cache.rings, self._cache.grid.outer
        return {n for v in self.vertices for n in rings[v] if not outer[n]} - self.vertices

    def heights_at(self, vertices: Ints) -> Floats:
        """The (steps, n) heights of the path along the cells of some vertices."""
        steps = self._steps[vertices] + np.arange(-_CELL_REACH, _CELL_REACH + 1)[:, None]
        return self._heights.take(steps, mode="wrap" if self.path.closed else "clip")

    def crossings(self, banks: set[int], longest: int) -> list[list[int]]:
        """Ways from a left bank to a right one, over at most so many cells, in the path's order."""
        ways = (self._crossing(v, banks, longest) for v in sorted(banks) if self.is_left[v])
        return sorted(filter(None, ways), key=lambda way: self.along[way].mean())

    def _channel(self, half: float) -> set[int]:
        """A river's vertices. Those near its edge go by their neighbors, for smooth walls."""
        rings, channel = self._cache.rings, set(np.flatnonzero(self.distances < half).tolist())
        unsure = np.flatnonzero(np.abs(self.distances - half) < _SMOOTHING).tolist()
        for vertex in 2 * [each for each in unsure if not self._cache.grid.outer[each]]:
            surplus = 2 * len(channel.intersection(rings[vertex])) - len(rings[vertex])
            if surplus > 0:
                channel.add(vertex)
            elif surplus < 0:
                channel.discard(vertex)
        return channel

    def _crossing(self, start: int, banks: set[int], longest: int) -> list[int] | None:
        """The squarest of the shortest ways from a left bank."""
        rings, outer = self._cache.rings, self._cache.grid.outer

        def skew(way: list[int]) -> float:
            return float(np.ptp(self.along[way]))

        ways, reached = [[start]], {start}
        for _ in range(longest):
            ways = [
                [*way, step]
                for way in ways
                for step in rings[way[-1]]
                if step in self.vertices and not outer[step] and step not in reached
            ]
            across = [
                [*way, end]
                for way in ways
                for end in rings[way[-1]]
                if end in banks and not self.is_left[end]
            ]
            if across:
                return min(across, key=skew)
            reached.update(way[-1] for way in ways)
        return None


def steps_near(path: TownPath, cache: GridCache) -> tuple[Floats, Floats, Floats, Floats]:
    """Close points of a path near a grid: their places, headings, distances and heights."""
    line = np.vstack([path.points, path.points[:1]]) if path.closed else path.points
    plan, xy = line[:, :2] / cache.grid.edge_length, cache.adjacency.xy[:-1]
    run = np.append(0, np.cumsum(lengths(np.diff(plan, axis=0))))
    along = np.arange(0, run[-1], _STEP)
    points, ahead = (
        np.column_stack([np.interp(each, run, axis) for axis in plan.T])
        for each in (along, along + _STEP)
    )
    reach = _NEAR + path.width / 2 / cache.grid.edge_length
    near = ((points > xy.min(axis=0) - reach) & (points < xy.max(axis=0) + reach)).all(axis=1)
    heights = np.interp(along[near], run, line[:, 2])
    if path.closed:  # A loop that starts in the town must not be cut in two there.
        along = (along - along[np.argmin(near)]) % run[-1]
    return points[near], (ahead - points)[near], along[near], heights
