"""A kit's conditions as tables, to find what fits in many gaps at once."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Ints, owners, ranges, starts_of
from ..core.errors import StonewrightError
from . import lattice
from .lattice import State, steps, turned
from .layout import MAX_POSES, PieceLayout, Placed, codes_of
from .pieces import Tile

ROTATIONS = 4
_BATCH = 4096  # gaps, which bounds the memory of a large fill


class Option(NamedTuple):
    """One way to cover a gap. Keys are steps from the gap."""

    pose: int
    cell: int
    covers: tuple[int, ...]
    weight: float


class Ragged:
    """A list of integers for each pose."""

    def __init__(self, lists: Sequence[Sequence[int] | Ints]) -> None:
        self._sizes = np.array([len(items) for items in lists])
        self._starts, self._items = starts_of(self._sizes), np.concatenate(lists)
        self.first = self._items[self._starts]

    def of(self, poses: Ints) -> tuple[Ints, Ints]:
        """The lists of these poses end to end, and which of them each item belongs to."""
        sizes = self._sizes[poses]
        return self._items[ranges(self._starts[poses], sizes)], owners(sizes)


class Rulebook:
    def __init__(self, pieces: Sequence[Tile]) -> None:
        _check(pieces)
        self.pieces = tuple(pieces)
        self.names = tuple(piece.name for piece in pieces)
        poses = [(piece, turn) for piece in pieces for turn in range(ROTATIONS)]
        covers = [steps(turned(_own_first(piece), turn)) for piece, turn in poses]
        asked = [2 * steps(turned(list(piece.conditions()), turn)) for piece, turn in poses]
        wanted = [[int(state) for state in piece.conditions().values()] for piece, _ in poses]
        self.cover_lists = [tuple(keys.tolist()) for keys in covers]
        self.covers, self._asked, self._wanted = Ragged(covers), Ragged(asked), Ragged(wanted)
        self.weights = np.array([piece.weight for piece, _ in poses])
        self.hulls = np.sort([turned(piece.hull(), turn) for piece, turn in poses], axis=1)
        # From a cell to the anchor of any piece that asks about it.
        self.watchers = np.unique(
            np.concatenate([keys[0] - cells for keys, cells in zip(covers, asked, strict=True)])
        )
        by_parity: list[list[Option]] = [[] for _ in lattice.TOUCHING]
        for pose, keys in enumerate(covers):
            kinds = lattice.parities(lattice.cell_keys((0, 0, 0)) + keys)
            for key, parity in zip(keys.tolist(), kinds, strict=True):
                option = Option(pose, -key, tuple((keys - key).tolist()), float(self.weights[pose]))
                by_parity[parity].append(option)
        self._sieves = [_Sieve(options, asked, wanted) for options in by_parity]
        text = repr(
            (
                self.names,
                self.cover_lists,
                [keys.tolist() for keys in asked],
                wanted,
                (self.weights > 0).tolist(),
            )
        )
        self.fingerprint = f"{zlib.crc32(text.encode()):x}"

    def options(self, cells: Cells, gaps: Ints) -> dict[int, list[Option]]:
        """What the filled and empty cells allow in each gap."""
        found: dict[int, list[Option]] = {}
        kinds = lattice.parities(gaps)
        for parity, sieve in enumerate(self._sieves):
            alike = gaps[kinds == parity]
            for start in range(0, len(alike), _BATCH):
                batch = alike[start : start + _BATCH]
                found.update(zip(batch.tolist(), sieve.fitting(cells, batch), strict=True))
        return found

    def broken_at(self, cells: Cells, placed: Placed) -> Ints:
        """For each piece, a cell that is not as it asks, or -1 if it fits."""
        asked, owner = self._asked.of(placed.poses)
        keys = asked + placed.cells[owner]
        wrong = lattice.states(cells, keys) != self._wanted.of(placed.poses)[0]
        culprits = np.full(len(placed.poses), -1)
        culprits[owner[wrong]] = keys[wrong]
        return culprits

    def filled(self, placed: Placed) -> Ints:
        """The cells that the pieces need filled."""
        asked, owner = self._asked.of(placed.poses)
        return (asked + placed.cells[owner])[self._wanted.of(placed.poses)[0] == State.FILLED]

    def covered(self, placed: Placed) -> tuple[Ints, Ints]:
        """The asset cells that the pieces cover, and the piece of each."""
        covers, owner = self.covers.of(placed.poses)
        return covers + placed.cells[owner], owner

    def entries(self, placed: Placed) -> tuple[Ints, Ints]:
        """The asset cells and codes that put the pieces into a layout."""
        assets, owner = self.covered(placed)
        cells, poses, pinned = placed.take(owner)
        return assets, codes_of(poses, pinned, cells, assets)

    def anchors(self, placed: Placed) -> Ints:
        """The first asset cell that each piece covers, which no other piece shares."""
        return placed.cells + self.covers.first[placed.poses]

    def anchored(self, layout: PieceLayout, rows: Ints | slice = slice(None)) -> Placed:
        """The pieces whose anchors are among these rows."""
        placed = layout.placed(rows)
        return placed.take(self.anchors(placed) == layout.assets[rows])


class _Sieve:
    """The options for one kind of asset cell, and a matrix of what speaks against each."""

    def __init__(self, options: list[Option], asked: list[Ints], wanted: list[list[int]]) -> None:
        self._options = options
        cells = [asked[option.pose] + option.cell for option in options]
        self._steps = np.unique(np.concatenate([np.zeros(0, np.int64), *cells]))
        against = np.zeros((len(self._steps), len(State), len(options)), np.float32)
        for column, (option, keys) in enumerate(zip(options, cells, strict=True)):
            rows = np.searchsorted(self._steps, keys)
            against[rows, :, column] = 1 - np.eye(len(State))[wanted[option.pose]]
        self._against = against.reshape(len(self._steps) * len(State), len(options))

    def fitting(self, cells: Cells, gaps: Ints) -> list[list[Option]]:
        seen = np.eye(len(State), dtype=np.float32)[
            lattice.states(cells, gaps[:, None] + self._steps)
        ]
        fits = seen.reshape(len(gaps), -1) @ self._against == 0
        flat = [self._options[column] for column in np.nonzero(fits)[1].tolist()]
        ends = np.cumsum(fits.sum(axis=1)).tolist()
        return [flat[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def _own_first(piece: Tile) -> list[lattice.Triple]:
    return sorted(set(piece.covers), key=lambda cover: (max(map(abs, cover)), cover))


def _check(pieces: Sequence[Tile]) -> None:
    most = MAX_POSES // ROTATIONS
    if not 0 < len(pieces) <= most:
        raise StonewrightError(f"The kit has {len(pieces):,} pieces. Give it from 1 to {most:,}.")
    for piece in pieces:
        piece.check()
