"""The cells of a town or a house, as a table with a row for each filled cell."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Bools, Ints
from ..core.hashing import scrambled
from .sorted_rows import find, spliced


class CellKind(IntEnum):
    """What a cell builds. Files store these numbers."""

    HOUSE = 0
    STREET = 1  # at the water, the quay
    GARDEN = 2
    ROCK = 3
    RAMPART = 4
    HALL = 5


NO_KIND = -1  # of an empty cell


@dataclass(frozen=True, eq=False)
class Cells:
    """Equally long columns. A cell is filled if it has a row, whatever the row holds."""

    keys: Ints  # sorted and distinct; a town and a house each have their own way to number cells
    colors: Ints  # indices into the palette's wall colors
    kinds: Ints
    known_checksum: int | None = None  # which an edit brings up to date from its own rows
    last_edit: tuple[int, Ints] | None = None  # the checksum before it, and the keys it touched

    @staticmethod
    def of(keys: ArrayLike = (), colors: ArrayLike = 0, kinds: ArrayLike = CellKind.HOUSE) -> Cells:
        """A table from keys in any order. A column may be one value. A key's first row counts."""
        listed = np.asarray(keys, np.int64)
        distinct, rows = np.unique(listed, return_index=True)
        colors, kinds = (np.full(len(listed), each, np.int64)[rows] for each in (colors, kinds))
        return Cells(distinct, colors, kinds)

    def __len__(self) -> int:
        return len(self.keys)

    def columns(self) -> tuple[Ints, Ints, Ints]:
        return self.keys, self.colors, self.kinds

    def checksum(self) -> int:
        """The sum of a hash of each row, in 64 bits."""
        if self.known_checksum is not None:
            return self.known_checksum
        hashes = np.ones(len(self), np.uint64)
        for column in self.columns():
            hashes = scrambled(hashes + column.astype(np.uint64))
        return int(hashes.sum())

    def has(self, keys: Ints) -> Bools:
        """Whether each of some cells is filled."""
        return find(self.keys, keys)[1]

    def at(self, keys: Ints) -> Cells:
        """The rows of filled cells, in the shape of `keys`."""
        return self.take(np.searchsorted(self.keys, keys))

    def kinds_at(self, keys: Ints) -> Ints:
        """The kind of each of some cells, or NO_KIND."""
        rows, filled = find(self.keys, keys)
        kinds = np.full(keys.shape, NO_KIND)
        kinds[filled] = self.kinds[rows[filled]]
        return kinds

    def take(self, rows: Ints | Bools) -> Cells:
        return Cells(self.keys[rows], self.colors[rows], self.kinds[rows])

    def edited(self, filled: Cells, emptied: Ints) -> Cells:
        """The table with some cells emptied, and another's rows added or put in place."""
        keys, colors, kinds = spliced(self.columns(), emptied, filled.columns())
        if self.known_checksum is None:
            return Cells(keys, colors, kinds)
        touched = np.union1d(filled.keys, emptied)
        change = filled.checksum() - self.at(touched[self.has(touched)]).checksum()
        checksum = (self.known_checksum + change) % 2**64
        return Cells(keys, colors, kinds, checksum, (self.known_checksum, touched))

    def keys_changed_since(self, before: Cells) -> Ints:
        """The keys whose rows may be unlike another table's. After one edit it costs nothing."""
        if self.last_edit and self.last_edit[0] == before.known_checksum:
            return self.last_edit[1]
        return np.union1d(self.unlike(before).keys, before.unlike(self).keys)

    def without(self, keys: Ints) -> Cells:
        return self.edited(Cells.of(), keys)

    def with_rows(self, other: Cells) -> Cells:
        return self.edited(other, other.keys[:0])

    def unlike(self, other: Cells) -> Cells:
        """The rows that another table lacks, or has with other values."""
        if not len(other):
            return self
        twins = other.take(np.minimum(np.searchsorted(other.keys, self.keys), len(other) - 1))
        pairs = zip(self.columns(), twins.columns(), strict=True)
        return self.take(np.logical_or.reduce([ours != theirs for ours, theirs in pairs]))
