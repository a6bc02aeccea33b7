"""The two grids of a house, which share one kind of key.

The asset grid is twice as fine as the occupancy grid. An asset cell with three odd coordinates is
the center of an occupancy cell, and its key stands for that cell. With two it is a face, with one
an edge, and with none a corner. Keys are linear, so a step is a number to add.
"""

from enum import IntEnum
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from ..cells.sorted_rows import rows_before
from ..cells.table import Cells
from ..core.arrays import Bools, Ints, ranges

MAX_SPREAD = 500  # cells from the origin, along x and y
MAX_HEIGHT = 200

# With these, a key fits the 31 bits that Blender stores, with a margin on every side.
_SHIFTS = np.array([20, 9, 0], np.int64)
_MASKS = np.array([2047, 2047, 511])
_ZERO = np.array([1024, 1024, 16])
_STRIDES = 1 << _SHIFTS
_AXES = np.column_stack([_SHIFTS, _MASKS, _ZERO]).tolist()
_ZERO_KEY = int(_ZERO @ _STRIDES)

_RING = np.array([(0.5, -0.5, -0.5), (0.5, 0.5, -0.5), (0.5, 0.5, 0.5), (0.5, -0.5, 0.5)])
# A cell round the origin: its (6, 4, 3) sides, and its (12, 2, 3) edges.
CELL_SIDES = np.array([np.roll(_RING, axis, axis=1) * way for axis in range(3) for way in (1, -1)])
CELL_EDGES = np.array(
    [np.roll([end, end * (-1, 1, 1)], axis, axis=1) for axis in range(3) for end in _RING]
)
_TURNS = [np.linalg.matrix_power([(0, 1, 0), (-1, 0, 0), (0, 0, 1)], turn) for turn in range(4)]


class Occupancy(IntEnum):
    EMPTY = 0
    FILLED = 1
    GROUND = 2


def steps(offsets: ArrayLike) -> Ints:
    """What (..., 3) offsets in the asset grid add to a key."""
    return np.asarray(offsets, np.int64) @ _STRIDES


def asset_keys(assets: ArrayLike) -> Ints:
    return steps(assets) + _ZERO_KEY


def assets_of(keys: ArrayLike) -> Ints:
    return (np.asarray(keys)[..., None] >> _SHIFTS & _MASKS) - _ZERO


def cell_keys(cells: ArrayLike) -> Ints:
    return asset_keys(2 * np.asarray(cells, np.int64) + 1)


def cells_of(keys: ArrayLike) -> Ints:
    return assets_of(keys) >> 1


def cell_of(key: int) -> tuple[int, ...]:
    """`cells_of` for one key, without numpy's cost for a call."""
    return tuple((key >> shift & mask) - zero >> 1 for shift, mask, zero in _AXES)


def layers_of(keys: Ints) -> Ints:
    return (keys & _MASKS[2]) - _ZERO[2] >> 1


def footprint(keys: Ints) -> Ints:
    """The (2, 2) lowest and highest (x, y) of the cells with these sorted keys."""
    ys = keys & _STRIDES[0] - 1
    return np.column_stack([cells_of(keys[[0, -1]])[:, 0], cells_of([ys.min(), ys.max()])[:, 1]])


def in_bounds(cells: Ints) -> Bools:
    inside = (np.abs(cells[..., :2]) <= MAX_SPREAD).all(axis=-1)
    return inside & (cells[..., 2] >= 0) & (cells[..., 2] < MAX_HEIGHT)


def parities(keys: Ints) -> Ints:
    """A number from 0 to 7 for each key: which coordinates are odd, with x as the highest bit."""
    return (keys >> _SHIFTS[0] & 1) * 4 + (keys >> _SHIFTS[1] & 1) * 2 + (keys & 1)


_BITS = np.array(list(product((0, 1), repeat=3)))
AROUND = steps(list(product((-1, 0, 1), repeat=3)))  # from a cell to its 27 asset cells
# (8 parities, 8): steps to the cells that an asset cell touches. A face lists its two 4 times.
TOUCHING = steps((1 - _BITS[:, None]) * (2 * _BITS - 1))


def within(keys: Ints, low: Ints, high: Ints) -> Ints:
    """The places of the sorted keys in a box of asset cells, both corners included."""
    low, high = np.maximum(low, -_ZERO), np.minimum(high, _MASKS - _ZERO)
    xs, ys = (np.arange(low[axis], high[axis] + 1) * _STRIDES[axis] for axis in (0, 1))
    columns = (xs[:, None] + ys).ravel() + _ZERO_KEY
    starts = rows_before(keys, columns + low[2])
    return ranges(starts, rows_before(keys, columns + high[2] + 1) - starts)


def occupancy(cells: Cells, keys: Ints) -> Ints:
    is_ground = keys & _MASKS[2] < _ZERO[2]
    return np.where(is_ground, Occupancy.GROUND.value, cells.has(keys))


def need_pieces(cells: Cells, assets: Ints) -> Bools:
    """Whether asset cells lie on the surface: between a filled cell and an empty one."""
    around = occupancy(cells, assets[:, None] + TOUCHING[parities(assets)])
    has_filled = (around == Occupancy.FILLED.value).any(axis=1)
    return has_filled & (around == Occupancy.EMPTY.value).any(axis=1)


def turned(vectors: ArrayLike, rotation: int) -> np.ndarray:
    """The (n, 3) vectors after quarter turns anticlockwise about z."""
    return np.asarray(vectors).reshape(-1, 3) @ _TURNS[rotation]
