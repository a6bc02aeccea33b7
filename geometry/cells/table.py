"""The filled cells of a town and their colors."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Bools, Ints
from ..core.palette import WALL_COLORS

MAX_LAYERS = 256
EMPTY = -1
HEADROOM = 2  # empty layers that the rules may look at above the highest cell


def keys_of(vertices: Ints, layers: Ints) -> Ints:
    return np.asarray(vertices, np.int64) * MAX_LAYERS + layers


@dataclass(frozen=True, eq=False)
class Cells:
    keys: Ints  # sorted, from `keys_of`
    colors: Ints

    @property
    def vertices(self) -> Ints:
        return self.keys // MAX_LAYERS

    @property
    def layers(self) -> Ints:
        return self.keys % MAX_LAYERS

    def colors_at(self, keys: Ints) -> Ints:
        """The color of each cell, or EMPTY."""
        places, found = self._find(keys)
        return np.where(found, np.append(self.colors, EMPTY)[places], EMPTY)

    def edited(self, keys: Ints, colors: Ints) -> Cells:
        """With other colors at sorted, distinct keys. EMPTY removes a cell."""
        places, found = self._find(keys)
        all_colors = self.colors.copy()
        all_colors[places[found]] = colors[found]
        all_keys = np.insert(self.keys, places[~found], keys[~found])
        all_colors = np.insert(all_colors, places[~found], colors[~found])
        return Cells(all_keys[all_colors != EMPTY], all_colors[all_colors != EMPTY])

    def vertices_unlike(self, other: Cells) -> Ints:
        """The vertices at which a cell is in only one of the two, or has another color."""
        tagged = [cells.keys * WALL_COLORS + cells.colors for cells in (self, other)]
        merged = np.sort(np.concatenate([[-1], *tagged]), kind="stable")  # merges two sorted runs
        unlike = np.diff(merged, append=-1) != 0
        return merged[1:][unlike[:-1] & unlike[1:]] // (WALL_COLORS * MAX_LAYERS)

    def table(self, vertex_count: int) -> Ints:
        """(vertices, layers) of each color plus one, and 0 where there is no cell."""
        vertices, layers = np.divmod(self.keys, MAX_LAYERS)
        table = np.zeros((vertex_count, layers.max(initial=0) + 1 + HEADROOM), np.int8)
        table[vertices, layers] = self.colors + 1
        return table

    def _find(self, keys: Ints) -> tuple[Ints, Bools]:
        places = np.searchsorted(self.keys, keys)
        return places, np.append(self.keys, -1)[places] == keys
