"""Which cells of a town are joined, and which carry others."""

import numpy as np

from ...cells.sorted_rows import find
from ...cells.table import Cells
from ...core.arrays import Bools, Ints
from ...core.palette import WALL_COLORS
from ...core.triangles import components
from ...grid.adjacency import Adjacency
from ..cells import BUILT_KINDS, MAX_LAYERS, keys_of


def is_built(kinds: Ints) -> Bools:
    """Whether cells of some kinds are part of a building. Ground and empty cells are not."""
    return np.isin(kinds, BUILT_KINDS)


def keys_beside(grid: Adjacency, keys: Ints) -> Ints:
    """The (n, slots) keys of the cells round each cell in its layer. A spare slot's is negative."""
    return keys_of(grid.ring[keys // MAX_LAYERS], keys[:, None] % MAX_LAYERS)


def label_joined(grid: Adjacency, keys: Ints, classes: Ints) -> Ints:
    """For each of some sorted keys, the first row that is joined to it by cells of its class."""
    above = np.where(keys % MAX_LAYERS < MAX_LAYERS - 1, keys + 1, -1)
    rows, filled = find(keys, np.column_stack([keys_beside(grid, keys), above]))
    is_joined = filled & (classes[rows] == classes[:, None])
    return components(len(keys), is_joined.nonzero()[0], rows[is_joined])


def label_buildings(grid: Adjacency, cells: Cells) -> Ints:
    """For each row, the first row that is joined to it by cells of its color and kind."""
    return label_joined(grid, cells.keys, cells.kinds * WALL_COLORS + cells.colors)


def joined_with(grid: Adjacency, cells: Cells, key: Ints) -> Ints:
    """The keys of the cells that are joined to one of them, whatever their colors and kinds."""
    labels = label_joined(grid, cells.keys, np.zeros(len(cells), np.int64))
    return cells.keys[labels == labels[cells.keys.searchsorted(key)]]


def removable(cells: Cells, keys: Ints) -> Ints:
    """Some sorted keys, without those of the ground that carries a cell which is to stay."""
    ground = keys[~is_built(cells.kinds_at(keys)) & (keys % MAX_LAYERS < MAX_LAYERS - 1)]
    carrying = ground[cells.has(ground + 1) & ~np.isin(ground + 1, keys)]
    while len(carrying):
        keys = np.setdiff1d(keys, carrying)
        carrying = np.intersect1d(carrying - 1, ground)
    return keys
