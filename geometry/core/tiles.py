"""The squares that a level is cut into, on a lattice through the origin."""

from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints

FAR_SHARE = 0.1  # of a tile's triangles, that its far version may have


class Tile(NamedTuple):
    """A square, counted in its own sides along x and y."""

    x: int
    y: int


def rows_by_tile(points: Floats, size: float) -> dict[Tile, Ints]:
    """Which of (n, 2 or 3) points lie in each tile that has any."""
    squares = np.floor(points[:, :2] / size).astype(np.int64)
    order = np.lexsort(squares.T)
    changes = np.flatnonzero(np.diff(squares[order], axis=0).any(axis=1)) + 1
    groups = np.split(order, changes) if len(order) else []
    return {Tile(*squares[rows[0]].tolist()): rows for rows in groups}
