"""A grid's vertices in small squares. A chunk is some layers of one plot."""

import numpy as np

from ..core.arrays import Floats, Ints, ranges, starts_of
from ..grid.adjacency import Adjacency

CHUNK_WIDTH = 6.0  # grid edges: wider slows a small town, narrower gives a large one many objects


class Plots:
    RADIUS = CHUNK_WIDTH / np.sqrt(2)  # from the center to a corner

    def __init__(self, topology: Adjacency) -> None:
        squares = np.floor(topology.xy[:-1] / CHUNK_WIDTH).astype(np.int64)
        x, y = (squares - squares.min(axis=0)).T
        # Numbered block by block, so that a run of plots is a compact piece of land.
        block = (y // 8) * (x.max() // 8 + 1) + x // 8
        _, self.of_vertex = np.unique(block * 64 + (y % 8) * 8 + x % 8, return_inverse=True)
        self._sizes = np.bincount(self.of_vertex)
        self._starts = starts_of(self._sizes)
        self._vertices = np.argsort(self.of_vertex, kind="stable")
        corners = squares[self._vertices[self._starts]]
        self.centers: Floats = (corners + 0.5) * CHUNK_WIDTH
        # A plot's index changes when the grid grows. Its number depends only on where it is.
        across, up = (2 * np.abs(corners) - (corners < 0)).T
        self.numbers: Ints = (across + up) * (across + up + 1) // 2 + up
        self._by_number = np.argsort(self.numbers)

    def numbered(self, number: int) -> int:
        """The index of the plot that has a number."""
        return int(self._by_number[self.numbers.searchsorted(number, sorter=self._by_number)])

    def vertices(self, plots: Ints) -> Ints:
        return self._vertices[ranges(self._starts[plots], self._sizes[plots])]
