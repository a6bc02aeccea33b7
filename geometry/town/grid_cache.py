"""What is worked out once for a grid, whatever is built on it."""

from collections.abc import Callable, Hashable
from functools import cached_property, lru_cache
from typing import Any

from ..grid import Grid
from ..grid.adjacency import Adjacency
from .picking import PickingShells
from .plots import Plots


class GridCache:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.adjacency = Adjacency.of(grid)
        self.plots = Plots(self.adjacency)
        # A table for each setting of `StairSearch`, which checks an entry before it uses it.
        self.found_stairs: Callable[[Hashable], dict[Any, Any]] = lru_cache(4)(lambda _: {})

    @cached_property
    def rings(self) -> list[list[int]]:
        """Each vertex's neighbors, counter-clockwise."""
        return [[n for n in ring if n >= 0] for ring in self.adjacency.ring.tolist()]

    @cached_property
    def places(self) -> list[complex]:
        """Each vertex's place in grid edges, as x + yj."""
        return (self.adjacency.xy[:-1] @ (1, 1j)).tolist()

    @cached_property
    def shells(self) -> PickingShells:
        return PickingShells(self.grid, self.adjacency, self.plots)
