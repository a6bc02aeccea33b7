"""A kit's conditions as tables, to find what fits in many gaps at once."""

import zlib
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Ints, owners, ranges, starts_of
from ..core.errors import StonewrightError
from ..kits.pieces import Triple
from . import lattice
from .lattice import Occupancy, steps, turned
from .layout import MAX_POSES, PieceLayout, Placed, codes_of
from .pieces import PieceType

ROTATIONS = 4
_KEY_BITS = 32
_KEPT_FITTINGS = 4096
_BATCH_WORDS = 2**19  # which bounds the memory of a large fill


class Option(NamedTuple):
    """One way to cover a gap. Keys are steps from the gap."""

    pose: int
    cell: int
    covers: tuple[int, ...]
    weight: float
    footprint: int  # with the gap's key added, equal for options that cover the same asset cells


class Fitting(NamedTuple):
    """The options for a gap."""

    options: list[Option]
    # For each footprint of several asset cells: itself, its covers and its number of options.
    larger: list[tuple[int, tuple[int, ...], int]]


class RaggedArray:
    """A list of integers for each pose."""

    def __init__(self, lists: Sequence[Sequence[int] | Ints]) -> None:
        self._sizes = np.array([len(items) for items in lists])
        self._starts, self._items = starts_of(self._sizes), np.concatenate(lists)
        self.first = self._items[self._starts]

    def of(self, poses: Ints) -> tuple[Ints, Ints]:
        """The lists of these poses end to end, and which of them each item belongs to."""
        sizes = self._sizes[poses]
        return self._items[ranges(self._starts[poses], sizes)], owners(sizes)


class PieceRules:
    """Tables with a row for each pose. Keys in them are steps from the piece's cell."""

    def __init__(self, pieces: Sequence[PieceType]) -> None:
        if not 0 < (count := len(pieces)) <= (most := MAX_POSES // ROTATIONS):
            raise StonewrightError(f"The kit has {count:,} pieces. Give it from 1 to {most:,}.")
        for piece in pieces:
            piece.check()
        self.pieces = tuple(pieces)
        self.names = tuple(piece.name for piece in pieces)
        poses = [(piece, turn) for piece in pieces for turn in range(ROTATIONS)]
        covers = [steps(turned(_own_first(piece), turn)) for piece, turn in poses]
        tested = [2 * steps(turned(list(piece.conditions()), turn)) for piece, turn in poses]
        wanted = [[int(state) for state in piece.conditions().values()] for piece, _ in poses]
        self.cover_lists = [tuple(keys.tolist()) for keys in covers]
        self._covers = RaggedArray(covers)
        self._tested, self._wanted = RaggedArray(tested), RaggedArray(wanted)
        self.weights = np.array([piece.weight for piece, _ in poses])
        self.hulls = np.sort([turned(piece.hull(), turn) for piece, turn in poses], axis=1)
        self.hull_lists = self.hulls.transpose(0, 2, 1).tolist()
        # From a cell to the anchor of any piece that tests it.
        to_anchors = [keys[0] - cells for keys, cells in zip(covers, tested, strict=True)]
        self.dependents = np.unique(np.concatenate(to_anchors))
        by_parity: list[list[Option]] = [[] for _ in lattice.TOUCHING]
        shapes: dict[bytes, int] = {}
        for pose, keys in enumerate(covers):
            kinds = lattice.parities(lattice.cell_keys((0, 0, 0)) + keys)
            first, weight = int(keys.min()), float(self.weights[pose])
            shape = shapes.setdefault(np.sort(keys - first).tobytes(), len(shapes)) << _KEY_BITS
            for key, parity in zip(keys.tolist(), kinds, strict=True):
                covered = tuple((keys - key).tolist())
                by_parity[parity].append(Option(pose, -key, covered, weight, shape + first - key))
        self._filter = _OptionFilter(by_parity, tested, wanted)
        lists, is_drawn = [keys.tolist() for keys in tested], (self.weights > 0).tolist()
        text = repr((self.names, self.cover_lists, lists, wanted, is_drawn))
        self.fingerprint = f"{zlib.crc32(text.encode()):x}"

    def options(self, cells: Cells, gaps: Ints) -> dict[int, Fitting]:
        """What the filled and empty cells allow in each gap."""
        found: dict[int, Fitting] = {}
        for start in range(0, len(gaps), self._filter.batch_size):
            batch = gaps[start : start + self._filter.batch_size]
            found.update(zip(batch.tolist(), self._filter.fitting(cells, batch), strict=True))
        return found

    def conflicts(self, cells: Cells, placed: Placed) -> Ints:
        """A cell for each piece that is not as the piece needs it, or -1 if it fits."""
        tested, owner = self._tested.of(placed.poses)
        keys = tested + placed.cells[owner]
        wrong = lattice.occupancy(cells, keys) != self._wanted.of(placed.poses)[0]
        conflicts = np.full(len(placed.poses), -1)
        conflicts[owner[wrong]] = keys[wrong]
        return conflicts

    def filled(self, placed: Placed) -> Ints:
        """The cells that the pieces need filled."""
        tested, owner = self._tested.of(placed.poses)
        return (tested + placed.cells[owner])[self._wanted.of(placed.poses)[0] == Occupancy.FILLED]

    def covered(self, placed: Placed) -> tuple[Ints, Ints]:
        """The asset cells that the pieces cover, and the piece of each."""
        covers, owner = self._covers.of(placed.poses)
        return covers + placed.cells[owner], owner

    def entries(self, placed: Placed) -> tuple[Ints, Ints]:
        """The asset cells and codes that put the pieces into a layout."""
        assets, owner = self.covered(placed)
        cells, poses, pinned = placed.take(owner)
        return assets, codes_of(poses, pinned, cells, assets)

    def anchors(self, placed: Placed) -> Ints:
        """The first asset cell that each piece covers, which no other piece shares."""
        return placed.cells + self._covers.first[placed.poses]

    def anchored(self, layout: PieceLayout, rows: Ints | slice = slice(None)) -> Placed:
        """The pieces whose anchors are among these rows."""
        placed = layout.placed(rows)
        return placed.take(self.anchors(placed) == layout.assets[rows])


class _OptionFilter:
    """The options for each parity of asset cell, and the occupancies that rule each out."""

    def __init__(
        self, options: list[list[Option]], tested: list[Ints], wanted: list[list[int]]
    ) -> None:
        self._options = options
        self._listed = lru_cache(_KEPT_FITTINGS)(self._list)  # since most gaps are like many others
        tests = [
            (parity, column, key + option.cell, state)
            for parity, listed in enumerate(options)
            for column, option in enumerate(listed)
            for key, state in zip(tested[option.pose].tolist(), wanted[option.pose], strict=True)
        ]
        parities, columns, keys, states = np.array(tests).T
        lists = [np.unique(keys[parities == parity], return_inverse=True) for parity in range(8)]
        # (tests, parities): steps from a gap to the cells that are tested. Short lists are padded.
        self._steps = np.zeros((max(len(cells) for cells, _ in lists), len(options)), np.int64)
        width = -(-max(map(len, options)) // 64) * 64
        allowed = np.zeros((*self._steps.shape, len(Occupancy), width), bool)
        for parity, (cells, rows) in enumerate(lists):
            self._steps[: len(cells), parity] = cells
            allowed[:, parity, :, : len(options[parity])] = True
            ours = parities == parity
            allowed[rows, parity, :, columns[ours]] = np.eye(len(Occupancy))[states[ours]]
        # (tests * parities * occupancies, words): a bit for each option that is allowed.
        self._allowed = np.packbits(allowed.reshape(-1, width), axis=1).view(np.uint64)
        self._rows = np.arange(self._steps.size).reshape(self._steps.shape) * len(Occupancy)
        self.batch_size = max(1, _BATCH_WORDS * 64 // (len(self._steps) * width))

    def fitting(self, cells: Cells, gaps: Ints) -> list[Fitting]:
        parities = lattice.parities(gaps)
        around = lattice.occupancy(cells, gaps + self._steps[:, parities])
        words = np.bitwise_and.reduce(self._allowed.take(self._rows[:, parities] + around, axis=0))
        return list(map(self._listed, parities.tolist(), map(np.ndarray.tobytes, words)))

    def _list(self, parity: int, bits: bytes) -> Fitting:
        columns = np.flatnonzero(np.unpackbits(np.frombuffer(bits, np.uint8)))
        options = [self._options[parity][column] for column in columns.tolist()]
        covers = {each.footprint: each.covers for each in options if len(each.covers) > 1}
        counts = Counter(each.footprint for each in options)
        return Fitting(options, [(key, steps, counts[key]) for key, steps in covers.items()])


def _own_first(piece: PieceType) -> list[Triple]:
    return sorted(set(piece.marks.covers), key=lambda cover: (max(map(abs, cover)), cover))
