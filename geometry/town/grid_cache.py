"""What is worked out once for a grid, whatever is built on it."""

from functools import cached_property

import numpy as np

from ..core.arrays import Ints, ranges, starts_of
from ..grid import Grid
from ..grid.adjacency import Adjacency
from .picking import PickingShells

CHUNK_WIDTH = 6.0  # grid edges: wider slows a small town, narrower gives a large one many objects


class GridCache:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.adjacency = Adjacency.of(grid)
        self.plots = Plots(self.adjacency)

    @cached_property
    def rings(self) -> list[list[int]]:
        """Each vertex's neighbors, counter-clockwise."""
        return [[n for n in ring if n >= 0] for ring in self.adjacency.ring.tolist()]

    @cached_property
    def shells(self) -> PickingShells:
        return PickingShells(self.grid, self.adjacency)


class Plots:
    """The grid's vertices in small squares. A chunk is some layers of one plot."""

    def __init__(self, topology: Adjacency) -> None:
        squares = np.floor(topology.xy[:-1] / CHUNK_WIDTH).astype(np.int64)
        x, y = (squares - squares.min(axis=0)).T
        # Numbered block by block, so that a run of plots is a compact piece of land.
        block = (y // 8) * (x.max() // 8 + 1) + x // 8
        _, self.of_vertex = np.unique(block * 64 + (y % 8) * 8 + x % 8, return_inverse=True)
        self._sizes = np.bincount(self.of_vertex)
        self._starts = starts_of(self._sizes)
        self._vertices = np.argsort(self.of_vertex, kind="stable")

    def vertices(self, plots: Ints) -> Ints:
        return self._vertices[ranges(self._starts[plots], self._sizes[plots])]
