"""A site's random draws. A column that was moved or copied makes those of its origin."""

from copy import copy

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.hashing import hash01
from ..grid.adjacency import Adjacency
from .cells import keys_of
from .options import TownOptions

_SLOTS = 8  # the room that a draw's key has in each layer


class Draws:
    """Its tables have a row for each vertex of a site, with the values at that vertex's origin."""

    def __init__(self, grid: Adjacency, options: TownOptions) -> None:
        seed, origins = options.seed, options.choices.origins
        self._seed, self._keys, self.degree = seed, keys_of(grid.ids, 0), grid.degree
        self.rises, self._seeds, self.roofs = np.zeros((3, len(grid.ids)), np.int64)
        listed = enumerate(grid.ids.tolist()) if origins else ()
        moved = [(row, origins[vertex]) for row, vertex in listed if vertex in origins]
        self._has_origins = bool(moved)
        # The codes of `Origin.openings`, by vertex, layer and slot.
        self.openings = {
            (row, layer + origin.layers, slot): code
            for row, origin in moved
            if origin.stamp == options.stamp(origin.seed)
            for layer, slot, code in origin.openings
        }
        self.slots: Ints = np.broadcast_to(np.arange(grid.ring.shape[1]), grid.ring.shape)
        if moved:
            self.slots, self.degree = self.slots.copy(), self.degree.copy()
        for row, origin in moved:
            self._keys[row], self.degree[row] = keys_of(origin.vertex, 0), origin.degree
            self.rises[row], self._seeds[row] = origin.layers, origin.seed
            self.roofs[row] = origin.roof.form if origin.roof else 0
            self.slots[row, : grid.degree[row]] = np.resize(origin.slots, grid.degree[row])

    def with_seed(self, seed: int) -> "Draws":
        other = copy(self)
        other._seed = seed
        return other

    def hash01(
        self, salt: str, vertices: Ints, layers: Ints | None = None, slots: Ints | None = None
    ) -> Floats:
        keys = self._keys[vertices]
        if layers is not None:
            layers = layers - self.rises[vertices] if self._has_origins else layers
            keys = keys + (layers if slots is None else layers * _SLOTS)
        if slots is not None:
            keys = keys + (self.slots[vertices, slots] if self._has_origins else slots)
        draws = hash01(self._seed, salt, keys)
        if self._has_origins and self._seeds.any():
            seeds = np.broadcast_to(self._seeds[vertices], keys.shape)
            for seed in np.unique(seeds[seeds != 0]).tolist():
                draws[seeds == seed] = hash01(self._seed + seed, salt, keys[seeds == seed])
        return draws
