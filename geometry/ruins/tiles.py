"""A ruin is made one square tile at a time, so that no step costs more in a large building."""

import numpy as np

from ..core.arrays import Floats, Ints

TILE = 8.0  # cells


def tiles_of(places: Floats) -> Ints:
    """The (n, 2) tiles of (n, 2 or 3) places. The middle of tile (0, 0) is the origin."""
    return np.floor(places[:, :2] / TILE + 0.5).astype(np.int64)


def by_tile(places: Floats) -> list[Ints]:
    """The indices of the (n, 2 or 3) places in each tile that has any."""
    tiles = tiles_of(places)
    order = np.lexsort(tiles.T)
    borders = np.flatnonzero(np.diff(tiles[order], axis=0).any(axis=1)) + 1
    return np.split(order, borders) if len(order) else []
