"""How a town numbers its cells. A cell is a vertex of the grid and a layer."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ..cells.table import CellKind, Cells
from ..core.arrays import Bools, Ints, owners, ranges

Cell: TypeAlias = tuple[int, int]

MAX_LAYERS = 256
HEADROOM = 2  # empty layers that the rules may look at above the highest cell

BUILT_KINDS = (CellKind.HOUSE, CellKind.RAMPART, CellKind.HALL)  # the others are ground
ROOFED_KINDS = (CellKind.HOUSE, CellKind.HALL)
FLOOR_KINDS = (CellKind.STREET, CellKind.GARDEN, CellKind.RAMPART)  # whose tops are walked on


def keys_of(vertices: ArrayLike, layers: ArrayLike) -> Ints:
    return np.asarray(vertices, np.int64) * MAX_LAYERS + np.asarray(layers, np.int64)


def cells_of(keys: Ints) -> Ints:
    """The (n, 2) vertices and layers that keys stand for."""
    return np.column_stack(np.divmod(keys, MAX_LAYERS))


def new_cells(keys: Ints, colors: ArrayLike, levels: ArrayLike = 0) -> Cells:
    """Rows for cells that are a street up to the ground's level, and a house above it."""
    is_street = keys % MAX_LAYERS <= np.asarray(levels)
    return Cells.of(keys, colors, np.where(is_street, CellKind.STREET, CellKind.HOUSE))


def rows_at(cells: Cells, vertices: Ints) -> tuple[Ints, Ints]:
    """The first row of each vertex's cells, and their number."""
    bottoms = keys_of(vertices, 0)
    first = cells.keys.searchsorted(bottoms)
    return first, cells.keys.searchsorted(bottoms + MAX_LAYERS) - first


def table_of(colors: Mapping[Cell, int]) -> Cells:
    """New rows for cells that are given with their colors."""
    places = np.array(list(colors), np.int64).reshape(-1, 2)
    return new_cells(keys_of(*places.T), list(colors.values()))


class CellArrays(NamedTuple):
    """The cells at some vertices as (vertices, layers) arrays, with empty layers on top."""

    filled: Bools
    colors: Ints  # -1 where there is no cell
    kinds: Ints  # likewise

    @staticmethod
    def of(cells: Cells, vertices: Ints) -> "CellArrays":
        first, sizes = rows_at(cells, vertices)
        rows = cells.take(ranges(first, sizes))
        layers = rows.keys % MAX_LAYERS
        shape = len(vertices), layers.max(initial=0) + 1 + HEADROOM
        filled, (colors, kinds) = np.zeros(shape, bool), np.full((2, *shape), -1, np.int8)
        places = owners(sizes) * shape[1] + layers
        for table, values in ((filled, True), (colors, rows.colors), (kinds, rows.kinds)):
            table.ravel()[places] = values
        return CellArrays(filled, colors, kinds)
