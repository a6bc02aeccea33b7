"""What makes a house top-heavy: its walls draw in at the foot and lean out under the eaves.

Each corner of the occupancy grid is shifted sideways by the eight cells round it, and the space
between follows. No shift reaches a quarter of a cell, so nothing can fold.
"""

from functools import cached_property

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Bools, Floats, Ints
from ..core.wobble import jets_of, values_of
from . import lattice

# Outward shifts at full strength.
_EAVES = 0.15
_UNDERSIDE = -0.12
_BY_HEIGHT = np.array([-0.22, -0.13, -0.07, -0.03])  # of a wall, from the ground up
_UNDO_ROUNDS = 16


class WallOffsets:
    """The level `shifts`, shaped (2, x, y, z), of the corners of cells from `low` to `high`."""

    def __init__(self, cells: Cells, low: Ints, high: Ints, strength: float) -> None:
        self._low = low
        filled = np.zeros(high - low + 3, bool)
        near = cells.keys[lattice.within(cells.keys, 2 * low - 1, 2 * high + 3)]
        filled[tuple((lattice.cells_of(near) - low + 1).T)] = True
        below, above = filled[..., :-1], filled[..., 1:]
        heights = np.clip(np.arange(low[2], high[2] + 2), 0, len(_BY_HEIGHT) - 1)
        eaves = _outward(below) * _EAVES
        undersides = _outward(above) * np.where(heights, _UNDERSIDE, _BY_HEIGHT[0])
        walls = _outward(below & above) * _BY_HEIGHT[heights]
        shifts = np.where(_any_of_four(below), walls, undersides)
        shifts = np.where(_any_of_four(above), shifts, eaves)
        self.shifts = (shifts * np.sqrt(strength)).astype(np.float32)

    @classmethod
    def around(cls, cells: Cells, points: Floats, strength: float) -> "WallOffsets":
        low, high = (np.floor(end).astype(np.int64) for end in (points.min(0), points.max(0)))
        return cls(cells, low - 1, high + 1, strength)

    def shifts_in(self, low: Ints, high: Ints) -> Floats:
        """The part of `shifts` for a smaller box of cells."""
        return self.shifts[:, *map(slice, low - self._low, high - self._low + 2)]

    def jets(self, points: Floats) -> Floats:
        """The shifted (n, 3) points, as `Wobble.bend_jets` takes them."""
        jets = jets_of(points)
        whole = np.floor(jets[:, 0])
        x, y, z = jets[:, 0] - whole
        i, j, k = whole.astype(np.intp) - self._low[:, None]
        terms = self._terms
        index = (i * terms.shape[-2] + j) * terms.shape[-1] + k
        flat, by_x = terms.reshape(2, 2, 2, 2, -1).take(index, axis=-1, mode="clip")
        by_z = flat[:, 1] + x * by_x[:, 1]
        flat, by_x = flat[:, 0] + z * flat[:, 1], by_x[:, 0] + z * by_x[:, 1]
        by_y = flat[1] + x * by_x[1]
        jets[:2, 0] += flat[0] + x * by_x[0] + y * by_y
        jets[:2, 1] += by_x[0] + y * by_x[1]
        jets[:2, 2] += by_y
        jets[:2, 3] += by_z[0] + y * by_z[1]
        return jets

    def undo(self, points: Floats) -> Floats:
        guess = points
        for _ in range(_UNDO_ROUNDS):
            guess = guess + points - values_of(self.jets(guess))
        return guess

    @cached_property
    def _terms(self) -> Floats:
        """The (2, 2, 2, 2, x, y, z) trilinear terms, by power of x, y and z, axis and cell."""
        terms = self.shifts
        for axis in (-1, -2, -3):
            first = terms.take(np.arange(terms.shape[axis] - 1), axis=axis)
            terms = np.stack([first, np.diff(terms, axis=axis)])
        return terms


def _any_of_four(filled: Bools) -> Bools:
    rows = filled[:-1] | filled[1:]
    return rows[:, :-1] | rows[:, 1:]


def _outward(filled: Bools) -> Ints:
    """The (2, ...) direction from the filled cells round each corner to the empty ones."""
    counts = filled.astype(np.int8)
    along_x, along_y = counts[:-1] - counts[1:], counts[:, :-1] - counts[:, 1:]
    return np.sign([along_x[:, :-1] + along_x[:, 1:], along_y[:-1] + along_y[1:]])
