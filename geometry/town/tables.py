"""Reading tables that have a row for each vertex, edge or triangle, and a column for each layer.

`true_places` and `at` give what `np.nonzero` and `table[rows, layers]` do, several times quicker.
"""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Ints


def true_places(table: Bools) -> tuple[Ints, Ints]:
    """The row and the layer of each entry that is True, row by row."""
    (flat,) = table.ravel().nonzero()
    rows = flat // table.shape[1]
    return rows, flat - rows * table.shape[1]


def at(table: np.ndarray, rows: Ints, layers: Ints) -> np.ndarray:
    """The entries at some rows and layers, which broadcast. An entry may be a vector."""
    return table.reshape(-1, *table.shape[2:]).take(rows * table.shape[1] + layers, axis=0)


def above(table: Bools, layers: int = 1) -> Bools:
    """The value some layers higher; below, if `layers` is negative. False past the ends."""
    shifted = np.zeros(table.shape, bool)
    if layers > 0:
        shifted[:, :-layers] = table[:, layers:]
    else:
        shifted[:, -layers:] = table[:, :layers]
    return shifted


class Runs(NamedTuple):
    """Each entry that is True, with the lowest and the highest layer of its unbroken run."""

    row: Ints
    layer: Ints
    foot: Ints
    top: Ints


def runs_of(table: Bools) -> Runs:
    """The runs of a table whose top layer is empty."""
    row, layer = true_places(table)
    flat = row * table.shape[1] + layer
    is_foot, is_top = ~table.take(flat - 1), ~table.take(flat + 1)
    run = is_foot.cumsum() - 1
    return Runs(row, layer, layer[is_foot][run], layer[is_top][run])
