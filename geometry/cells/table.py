"""The cells of a town or a house, as a table with a row for each filled cell."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Bools, Ints
from ..core.hashing import checksum_of


class CellKind(IntEnum):
    """What a cell builds. Files store these numbers."""

    HOUSE = 0
    STREET = 1  # at the water, the quay


@dataclass(frozen=True, eq=False)
class Cells:
    """Equally long columns. A cell is filled if it has a row, whatever the row holds."""

    keys: Ints  # sorted and distinct; a town and a house each have their own way to number cells
    colors: Ints  # indices into the palette's wall colors
    kinds: Ints

    @staticmethod
    def of(keys: ArrayLike = (), colors: ArrayLike = 0, kinds: ArrayLike = CellKind.HOUSE) -> Cells:
        """A table from keys in any order. A column may be one value. A key's first row counts."""
        listed = np.asarray(keys, np.int64)
        distinct, rows = np.unique(listed, return_index=True)
        columns = (np.full(len(listed), column, np.int64)[rows] for column in (colors, kinds))
        return Cells(distinct, *columns)

    def __len__(self) -> int:
        return len(self.keys)

    def columns(self) -> Iterator[Ints]:
        return (getattr(self, column.name) for column in fields(self))

    def checksum(self) -> int:
        return checksum_of(self.columns())

    def has(self, keys: Ints) -> Bools:
        """Whether each of some cells is filled."""
        return self._find(keys)[1]

    def at(self, keys: Ints) -> Cells:
        """The rows of filled cells, in the shape of `keys`."""
        return self.take(np.searchsorted(self.keys, keys))

    def take(self, rows: Ints | Bools) -> Cells:
        return Cells(*(column[rows] for column in self.columns()))

    def without(self, keys: Ints) -> Cells:
        """The table with some cells emptied."""
        rows, found = self._find(keys)
        if not found.any():
            return self
        return Cells(*(np.delete(column, rows[found]) for column in self.columns()))

    def with_rows(self, other: Cells) -> Cells:
        """The table with another's rows added, or put in place of those with the same keys."""
        kept = self.without(other.keys)
        rows = np.searchsorted(kept.keys, other.keys)
        pairs = zip(kept.columns(), other.columns(), strict=True)
        return Cells(*(np.insert(ours, rows, theirs) for ours, theirs in pairs))

    def unlike(self, other: Cells) -> Cells:
        """The rows that another table lacks, or has with other values."""
        if not len(other):
            return self
        twins = other.take(np.minimum(np.searchsorted(other.keys, self.keys), len(other) - 1))
        pairs = zip(self.columns(), twins.columns(), strict=True)
        return self.take(np.logical_or.reduce([ours != theirs for ours, theirs in pairs]))

    def _find(self, keys: Ints) -> tuple[Ints, Bools]:
        rows = np.searchsorted(self.keys, keys)
        if not len(self):
            return rows, np.zeros(np.shape(keys), bool)
        return rows, self.keys.take(rows, mode="clip") == keys
