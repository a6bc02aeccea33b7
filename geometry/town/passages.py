"""Passages: street cells that run through a wall, and so are shown as empty."""

import numpy as np

from ..cells.table import NO_KIND, CellKind, Cells
from ..core.arrays import Bools, Ints, ranges
from ..grid.adjacency import Adjacency
from .cells import BUILT_KINDS, FLOOR_KINDS, MAX_LAYERS, keys_of, rows_at


def find_passages(grid: Adjacency, cells: Cells, vertices: Ints) -> Ints:
    """The keys of the passages at some vertices.

    A passage is a street cell on a floor, with a building over it and on two sides of it. Its
    other neighbors are open floor, or more of the same.
    """
    here = cells.take(ranges(*rows_at(cells, vertices)))
    keys = here.keys[(here.kinds == CellKind.STREET) & (here.keys % MAX_LAYERS > 0)]
    keys = keys[np.isin(cells.kinds_at(keys + 1), BUILT_KINDS)]
    keys = keys[_is_floor(cells, keys - 1)]
    vertex, layer = np.divmod(keys, MAX_LAYERS)
    # The ring is repeated up to the table's width, and by one more to close it.
    slots = np.arange(grid.ring.shape[1] + 1)
    ring = grid.ring[vertex[:, None], slots % grid.degree[vertex, None]]
    ring = keys_of(ring, layer[:, None])
    beside, over = cells.kinds_at(ring), cells.kinds_at(ring + 1)
    is_wall, is_empty = np.isin(beside, BUILT_KINDS), beside == NO_KIND
    is_alike = (beside == CellKind.STREET) & np.isin(over, BUILT_KINDS)
    is_way = _is_floor(cells, ring - 1) & (is_empty | is_alike)
    walls = (is_wall[:, 1:] & ~is_wall[:, :-1] & (slots[1:] <= grid.degree[vertex, None])).sum(1)
    return keys[(is_wall | is_way).all(axis=1) & is_empty.any(axis=1) & (walls >= 2)]


def _is_floor(cells: Cells, keys: Ints) -> Bools:
    """Whether cells could be walked on. In layer 0, any building is only its quay."""
    kinds = cells.kinds_at(keys)
    return np.isin(kinds, FLOOR_KINDS) | np.isin(kinds, BUILT_KINDS) & (keys % MAX_LAYERS == 0)
