"""Ways to choose which items of an array go on into a new one, with new items added.

New items are numbered on from the old ones until `numbers` gives them their final place.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Ints, ranges

# With more gaps than this, an index is quicker than copying the runs between them.
MAX_RUNS = 2000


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
        return np.concatenate([values.take(self.kept, axis=0), extra.astype(values.dtype)])

    def numbers(self, items: Ints) -> Ints:
        return self._places.take(items)

    def renumber(self, references: Ints) -> None:
        references[...] = self.numbers(references)

    def moved(self) -> Ints:
        """The old items whose numbers may have changed."""
        return self.kept


class DroppedRows:
    """All but a few items, in their order."""

    def __init__(self, count: int, dropped: Ints) -> None:
        starts, ends = np.append(0, dropped + 1), np.append(dropped, count)
        starts, ends = starts[starts < ends], ends[starts < ends]
        self._kept = ranges(starts, ends - starts) if len(starts) > MAX_RUNS else None
        self._runs = list(map(slice, starts[:MAX_RUNS].tolist(), ends[:MAX_RUNS].tolist()))

    def take(self, values: NDArray[Any], extra: NDArray[Any]) -> NDArray[Any]:
        if self._kept is None:
            runs = [values[run] for run in self._runs]
        else:
            runs = [values.take(self._kept, axis=0)]
        return np.concatenate([*runs, extra.astype(values.dtype)])


class RefilledRows:
    """All but a few items. New items, and then the last ones, fill the gaps; the rest stay put."""

    def __init__(self, count: int, dropped: Ints, added: int) -> None:
        self._count = count - len(dropped) + added
        self._steady = min(count, self._count)
        self._slots = np.append(dropped[:added], np.arange(count, self._count))
        last = np.ones(count - self._steady, bool)
        last[dropped[dropped >= self._steady] - self._steady] = False
        self._movers = self._steady + np.flatnonzero(last)
        self._gaps = dropped[added : added + len(self._movers)]
        self._places = np.zeros(count + added - self._steady, int)
        self._places[self._movers - self._steady] = self._gaps
        self._places[count - self._steady :] = self._slots

    def take(self, values: NDArray[Any], extra: NDArray[Any]) -> NDArray[Any]:
        result = np.empty((self._count, *values.shape[1:]), values.dtype)
        result[: self._steady] = values[: self._steady]
        result[self._gaps] = values[self._movers]
        result[self._slots] = extra
        return result

    def numbers(self, items: Ints) -> Ints:
        items = items.copy()
        self.renumber(items)
        return items

    def renumber(self, references: Ints) -> None:
        flat = references.reshape(-1)
        stale = np.flatnonzero(flat >= self._steady)
        flat[stale] = self._places[flat[stale] - self._steady]

    def moved(self) -> Ints:
        return self._movers
