"""Finding and changing a few rows of a long table, whose first column is sorted, distinct keys."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Bools, Ints


def rows_before(keys: Ints, wanted: Ints) -> Ints:
    """How many keys are less than each wanted one."""
    return keys.searchsorted(wanted.astype(keys.dtype, copy=False))  # or numpy converts all keys


def find(keys: Ints, wanted: Ints) -> tuple[Ints, Bools]:
    """The row of each wanted key, and whether it is there at all."""
    if not len(keys):
        return np.zeros(wanted.shape, np.int64), np.zeros(wanted.shape, bool)
    rows = np.minimum(rows_before(keys, wanted), len(keys) - 1)
    return rows, keys[rows] == wanted


def spliced(columns: Sequence[Ints], removed: Ints, added: Sequence[Ints]) -> list[Ints]:
    """The columns without the rows of some keys, and with sorted rows added or put in place."""
    keys, touched = columns[0], np.concatenate([removed, added[0]])
    if not len(touched):
        return list(columns)
    # Rows outside the span of the touched keys are copied only once.
    start, end = rows_before(keys, np.array([touched.min(), touched.max() + 1]))
    rows, found = find(keys[start:end], touched)
    kept = np.ones(end - start, bool)
    kept[rows[found]] = False
    places = rows_before(keys[start:end][kept], added[0])
    return [
        np.concatenate([old[:start], np.insert(old[start:end][kept], places, new), old[end:]])
        for old, new in zip(columns, added, strict=True)
    ]
