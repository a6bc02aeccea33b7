"""Ways to choose which items of an array go on into a new one, with new items added.

New items are numbered on from the old ones until `numbers` gives them their final place.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Ints, ranges
from .growable import resized

# Copying a run between two gaps costs as much as picking out this many rows.
ROWS_A_RUN = 200


class KeptRows:
    """A few items, in ascending order."""

    def __init__(self, count: int, kept: Ints, added: int = 0) -> None:
        self._count, self.kept, self._added = count, kept, added

    @classmethod
    def used(cls, count: int, references: Iterable[Ints], added: int) -> "KeptRows":
        """The items that some references name."""
        is_used = np.zeros(count + added, bool)
        for each in references:
            is_used[each] = True
        return cls(count, is_used[:count].nonzero()[0], added)

    @cached_property
    def _places(self) -> Ints:
        places = np.empty(self._count + self._added, np.int32)
        places[self.kept] = np.arange(len(self.kept))
        places[self._count :] = len(self.kept) + np.arange(self._added)
        return places

    def take(self, values: NDArray[Any], extra: NDArray[Any]) -> NDArray[Any]:
        return _taken(values, self.kept, extra)

    def numbers(self, items: Ints) -> Ints:
        return self._places.take(items)

    def renumber(self, references: Ints) -> None:
        """Give the references that old rows hold their final numbers."""
        references[...] = self.numbers(references)

    def moved(self) -> Ints:
        """The old items whose numbers may have changed."""
        return self.kept


class DroppedRows:
    """All but a few items, in their order."""

    def __init__(self, count: int, dropped: Ints) -> None:
        starts, ends = np.concatenate([[0], dropped + 1]), np.concatenate([dropped, [count]])
        filled = (starts < ends).nonzero()[0]
        starts, ends = starts[filled], ends[filled]
        if len(starts) * ROWS_A_RUN > count:
            self._kept: Ints | None = ranges(starts, ends - starts)
        else:
            self._kept, self._runs = None, list(map(slice, starts.tolist(), ends.tolist()))

    def take(self, values: NDArray[Any], extra: NDArray[Any]) -> NDArray[Any]:
        if self._kept is None:
            runs = list(map(values.__getitem__, self._runs))
            return np.concatenate([*runs, extra.astype(values.dtype)])
        return _taken(values, self._kept, extra)


class RefilledRows:
    """All but a few items. New items, and then the last ones, fill the gaps; the rest stay put."""

    def __init__(self, count: int, dropped: Ints, added: int) -> None:
        self._count = count - len(dropped) + added
        self._steady = min(count, self._count)
        self._slots = np.concatenate([dropped[:added], np.arange(count, self._count)])
        last = np.ones(count - self._steady, bool)
        last[dropped[dropped >= self._steady] - self._steady] = False
        self._movers = self._steady + last.nonzero()[0]
        self._gaps = dropped[added : added + len(self._movers)]
        self._places = np.zeros(count + added - self._steady + 1, int)
        self._places[self._movers - self._steady] = self._gaps
        self._places[count - self._steady : -1] = self._slots

    def take(self, values: NDArray[Any], extra: NDArray[Any]) -> NDArray[Any]:
        """The new rows, in the memory of the old ones if that has the room."""
        result = resized(values, self._count)
        if len(self._movers):
            result[self._gaps] = values.take(self._movers, axis=0)
        result[self._slots] = extra
        return result

    def numbers(self, items: Ints) -> Ints:
        return np.where(
            items < self._steady, items, self._places.take(items - self._steady, mode="clip")
        )

    def renumber(self, references: Ints) -> None:
        if len(self._movers):
            flat = references.reshape(-1)
            stale = (flat >= self._steady).nonzero()[0]
            flat[stale] = self.numbers(flat[stale])

    def moved(self) -> Ints:
        return self._movers


def _taken(values: NDArray[Any], rows: Ints, extra: NDArray[Any]) -> NDArray[Any]:
    result = np.empty((len(rows) + len(extra), *values.shape[1:]), values.dtype)
    values.take(rows, axis=0, out=result[: len(rows)], mode="clip")  # "raise" would use a buffer.
    result[len(rows) :] = extra
    return result
