"""How a town numbers its cells. A cell is a vertex of the grid and a layer."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ..cells.table import CellKind, Cells
from ..core.arrays import Bools, Ints

Cell: TypeAlias = tuple[int, int]

MAX_LAYERS = 256
HEADROOM = 2  # empty layers that the rules may look at above the highest cell


def keys_of(vertices: ArrayLike, layers: ArrayLike) -> Ints:
    return np.asarray(vertices, np.int64) * MAX_LAYERS + np.asarray(layers, np.int64)


def cells_of(keys: Ints) -> Ints:
    """The (n, 2) vertices and layers that keys stand for."""
    return np.column_stack(np.divmod(keys, MAX_LAYERS))


def top_layer(cells: Cells) -> int:
    return int((cells.keys % MAX_LAYERS).max(initial=0))


def new_cells(keys: Ints, colors: ArrayLike) -> Cells:
    """Rows for cells that are a street in layer 0 and a house above it."""
    return Cells.of(keys, colors, np.where(keys % MAX_LAYERS, CellKind.HOUSE, CellKind.STREET))


def table_of(colors: Mapping[Cell, int]) -> Cells:
    """New rows for cells that are given with their colors."""
    places = np.array(list(colors), np.int64).reshape(-1, 2)
    return new_cells(keys_of(*places.T), list(colors.values()))


class CellArrays(NamedTuple):
    """The columns of a table as (vertices, layers) arrays, with empty layers on top."""

    filled: Bools
    colors: Ints  # -1 where there is no cell
    kinds: Ints  # likewise

    @staticmethod
    def of(cells: Cells, vertex_count: int) -> "CellArrays":
        vertices, layers = np.divmod(cells.keys, MAX_LAYERS)
        shape = vertex_count, layers.max(initial=0) + 1 + HEADROOM
        filled, (colors, kinds) = np.zeros(shape, bool), np.full((2, *shape), -1, np.int8)
        places = vertices * shape[1] + layers
        filled.flat[places], colors.flat[places], kinds.flat[places] = (
            True,
            cells.colors,
            cells.kinds,
        )
        return CellArrays(filled, colors, kinds)

    def vertices_unlike(self, other: "CellArrays") -> Ints:
        """The vertices at which a cell is in only one of two tables, or has other values."""
        height = min(self.filled.shape[1], other.filled.shape[1])
        differs = np.zeros((len(self.filled), height), bool)
        for ours, theirs in zip(self, other, strict=True):
            differs |= ours[:, :height] != theirs[:, :height]
        rest = (np.nonzero(each.filled[:, height:])[0] for each in (self, other))
        return np.concatenate([np.flatnonzero(differs) // height, *rest])

    def part(self, vertices: Ints) -> "CellArrays":
        """The rows of some vertices, with no more layers than they need."""
        used = np.flatnonzero(self.filled[vertices].any(axis=0))
        height = used.max(initial=0) + 1 + HEADROOM
        return CellArrays._make(column[vertices, :height] for column in self)
