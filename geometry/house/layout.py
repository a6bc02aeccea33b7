"""The asset grid: which piece covers each asset cell."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..cells.sorted_rows import find, spliced
from ..core.arrays import Bools, Ints
from .lattice import assets_of, steps

# A code holds the pose, the pin, and the step from the piece's cell to this asset cell.
_STEP_SHIFTS, _STEP_MASK, _STEP_ZERO = np.array([10, 5, 0]), 31, 16
_PIN_SHIFT, _POSE_SHIFT = 15, 16
PIN = 1 << _PIN_SHIFT
MAX_POSES = 1 << (31 - _POSE_SHIFT)
# What each step adds to a key.
_KEY_STEPS = steps((np.arange(PIN)[:, None] >> _STEP_SHIFTS & _STEP_MASK) - _STEP_ZERO)


class Placed(NamedTuple):
    """Pieces in a house. A pose is four times a piece's number in its kit, plus its rotation."""

    cells: Ints
    poses: Ints
    pinned: Bools

    @staticmethod
    def of(places: Iterable[tuple[int, int]] = ()) -> Placed:
        """Unpinned pieces, from pairs of a cell's key and a pose."""
        cells, poses = np.array(list(places), np.int64).reshape(-1, 2).T
        return Placed(cells, poses, np.zeros(len(cells), bool))

    def rows_of(self, others: Placed) -> tuple[Ints, Bools]:
        """The row of each of some other pieces, and whether it is among these at all."""
        ours, theirs = (each.cells * MAX_POSES + each.poses for each in (self, others))
        order = np.argsort(ours)
        rows, found = find(ours[order], theirs)
        return order[rows] if len(order) else rows, found

    def take(self, rows: Ints | Bools | slice) -> Placed:
        return Placed(self.cells[rows], self.poses[rows], self.pinned[rows])


def codes_of(poses: Ints, pinned: Bools, cells: Ints, assets: Ints) -> Ints:
    step = assets_of(assets) - assets_of(cells) + _STEP_ZERO
    return poses << _POSE_SHIFT | pinned * PIN | step @ (1 << _STEP_SHIFTS)


@dataclass(frozen=True, eq=False)
class PieceLayout:
    """A table with one row for each covered asset cell, so that none can have two pieces."""

    # In the 32 bits that Blender stores, since every edit copies them.
    assets: Ints = field(default_factory=lambda: np.zeros(0, np.int32))  # sorted keys
    codes: Ints = field(default_factory=lambda: np.zeros(0, np.int32))

    def placed(self, rows: Ints | slice = slice(None)) -> Placed:
        """The piece in each of these rows."""
        codes = self.codes[rows].astype(np.int64)
        cells = self.assets[rows] - _KEY_STEPS[codes & PIN - 1]
        return Placed(cells, codes >> _POSE_SHIFT, codes & PIN != 0)

    def piece_at(self, asset: int) -> tuple[int, int, bool] | None:
        """The cell, pose and pin of the piece that covers one asset cell."""
        row = self.assets.searchsorted(self.assets.dtype.type(asset))
        if row == len(self.assets) or self.assets.item(row) != asset:
            return None
        code = self.codes.item(row)
        return asset - _KEY_STEPS.item(code % PIN), code >> _POSE_SHIFT, bool(code & PIN)

    def rows_of(self, assets: Ints) -> Ints:
        """The rows of those of the asset cells that are covered."""
        places, found = find(self.assets, assets)
        return places[found]

    @cached_property
    def pinned_rows(self) -> Ints:
        return np.flatnonzero(self.codes & PIN != 0)

    def unshared(self, other: PieceLayout) -> Placed:
        """The piece in each row that only one of two layouts has."""
        ours, theirs = (each.assets.astype(np.int64) << 32 | each.codes for each in (self, other))
        rows = np.setxor1d(ours, theirs, assume_unique=True)
        return PieceLayout(rows >> 32, rows & 2**32 - 1).placed()

    def with_pins(self, rows: Ints | slice, pinned: bool) -> PieceLayout:
        codes = self.codes.copy()
        codes[rows] = codes[rows] & ~PIN | PIN * pinned
        return PieceLayout(self.assets, codes)

    def edited(self, removed: Ints, assets: Ints, codes: Ints) -> PieceLayout:
        order = np.argsort(assets)
        return PieceLayout(
            *spliced((self.assets, self.codes), removed, (assets[order], codes[order]))
        )
