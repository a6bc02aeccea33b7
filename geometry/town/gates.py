"""Letting a road through a town: a corridor is cleared for it, with a gate at each end."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints, cross_2d, lengths
from ..core.polylines import kd_tree, nearest_in
from .cells import Cell
from .generator import GeneratorSettings
from .grid_cache import GridCache

ARCH_LAYER = 2  # the lowest that a rider passes under
_LONGEST_ARCH = 4  # cells
_VERGE = 0.1  # grid edges between the road and a wall, for trim and for walls that rules move
_STEP = 0.1  # grid edges between the points at which the road is looked at
_STRETCH_GAP = 4.0  # edges of road without a quay beside it, after which a town is entered anew
_GATES_APART = 4.0  # edges
_CELL_REACH = 6  # steps from a vertex to the end of its cell


class RoadPath(NamedTuple):
    """A closed road in a town's own meters."""

    points: Floats  # (n, 2)
    width: float
    heights: Floats | None = None  # (n,), in layers


class RoadCorridor:
    """The vertices whose cells would stand on a road."""

    def __init__(self, cache: GridCache, road: RoadPath) -> None:
        self._cache, grid = cache, cache.adjacency
        points, headings, self._along, self._heights = _steps_near(road, cache)
        self.vertices: set[int] = set()
        if not len(points):
            return
        tree = kd_tree(points)
        half = road.width / 2 / cache.grid.edge_length + _VERGE
        steps, distances = nearest_in(tree, grid.xy[:-1])
        self._steps, self._along = steps, self._along[steps]
        self._left = cross_2d(headings[steps], grid.xy[:-1] - points[steps]) > 0
        # A cell's walls stand at the midpoints of its edges.
        edges = grid.edges[:-1]
        edges = edges[distances[edges].min(axis=1) < half + 1]
        edges = (
            edges[nearest_in(tree, grid.xy[edges].mean(axis=1))[1] < half] if len(edges) else edges
        )
        self.vertices = {*edges.ravel().tolist(), *np.flatnonzero(distances < half).tolist()}

    def heights_at(self, vertices: Ints) -> tuple[Floats, Floats]:
        """The road's height beside each of some vertices, and its least along their cells."""
        steps = self._steps[vertices] + np.arange(-_CELL_REACH, _CELL_REACH + 1)[:, None]
        heights = self._heights.take(steps, mode="wrap")
        return heights[_CELL_REACH], heights.min(axis=0)

    def way_through(
        self, cells: Mapping[Cell, int], settings: GeneratorSettings
    ) -> tuple[set[Cell], dict[Cell, int]]:
        """The cells that are in the road's way, and the gates' cells with their colors."""
        blocked = {v for v, layer in cells if v in self.vertices and layer < ARCH_LAYER}
        gates: dict[Cell, int] = {}
        for left, *arch, right in self._gates(cells, blocked):
            for tower in (left, right):
                gates |= {
                    (tower, layer): settings.tower_color
                    for layer in range(settings.gate_storeys + 1)
                }
            gates |= {(vertex, ARCH_LAYER): settings.tower_color for vertex in arch}
        return {cell for cell in cells if cell[0] in blocked}, gates

    def _gates(self, cells: Mapping[Cell, int], blocked: set[int]) -> Iterator[list[int]]:
        """The first and the last good crossing of each stretch that has just been cleared."""
        if not blocked:
            return
        rings, outer = self._cache.rings, self._cache.grid.outer
        banks = {n for v in blocked for n in rings[v] if not outer[n]} - self.vertices
        crossings = filter(None, (self._crossing(v, banks) for v in sorted(banks) if self._left[v]))
        in_order = sorted(crossings, key=lambda way: self._along[way].mean())
        on_quays = [w for w in in_order if (w[0], 0) in cells and (w[-1], 0) in cells]
        ways = on_quays or in_order
        places = np.array([self._along[way].mean() for way in ways])
        breaks = np.flatnonzero(np.diff(places) > _STRETCH_GAP) + 1
        for stretch in np.split(np.arange(len(ways)), breaks) if ways else ():
            first, last = stretch[0], stretch[-1]
            if places[last] - places[first] < _GATES_APART:
                yield ways[stretch[len(stretch) // 2]]
            else:
                yield from (ways[first], ways[last])

    def _crossing(self, start: int, banks: set[int]) -> list[int] | None:
        """The squarest of the shortest ways from a left bank, over the road, to a right one."""
        rings, outer = self._cache.rings, self._cache.grid.outer
        ways = [[start]]
        for _ in range(_LONGEST_ARCH):
            ways = [
                [*way, step]
                for way in ways
                for step in rings[way[-1]]
                if step in self.vertices and not outer[step] and step not in way
            ]
            across = [
                [*way, end]
                for way in ways
                for end in rings[way[-1]]
                if end in banks and not self._left[end]
            ]
            if across:
                return min(across, key=lambda way: np.ptp(self._along[way]))
        return None


def _steps_near(path: RoadPath, cache: GridCache) -> tuple[Floats, Floats, Floats, Floats]:
    """Close points of a road near a grid: their places, headings, distances and heights."""
    road, xy = (
        np.vstack([path.points, path.points[:1]]) / cache.grid.edge_length,
        cache.adjacency.xy,
    )
    run = np.append(0, np.cumsum(lengths(np.diff(road, axis=0))))
    along = np.arange(0, run[-1], _STEP)
    points = np.column_stack([np.interp(along, run, axis) for axis in road.T])
    headings = np.roll(points, -1, axis=0) - points
    low, high = xy[:-1].min(axis=0) - _STRETCH_GAP, xy[:-1].max(axis=0) + _STRETCH_GAP
    near = ((points > low) & (points < high)).all(axis=1)
    # A road that starts in the town must not be cut in two there.
    start = along[np.argmin(near)]
    known = np.zeros(len(path.points)) if path.heights is None else path.heights
    heights = np.interp(along[near], run, np.append(known, known[0]))
    return points[near], headings[near], (along[near] - start) % run[-1], heights
