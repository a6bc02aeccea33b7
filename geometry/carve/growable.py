"""An array that is cheap to append to."""

from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

SPARE_SHARE = 0.25


class GrowableArray:
    """An array with spare rows at its end. `values` is the array so far."""

    def __init__(self, values: NDArray[Any]) -> None:
        self._store = self.values = values  # It is copied when it first grows.

    def extend(self, rows: NDArray[Any]) -> None:
        old = len(self.values)
        if (new := old + len(rows)) > len(self._store):
            shape = (int(new * (1 + SPARE_SHARE)), *self.values.shape[1:])
            self._store = np.empty(shape, self.values.dtype)
            self._store[:old] = self.values
        self._store[old:new] = rows
        self.values = self._store[:new]


def resized(values: NDArray[Any], count: int) -> NDArray[Any]:
    """`count` rows that begin with the given ones. They go on into any array that those begin."""
    store, size = values if values.base is None else values.base, count * prod(values.shape[1:])
    if isinstance(store, np.ndarray) and store.dtype == values.dtype and size <= store.size:
        is_flat = store.flags.c_contiguous and values.flags.c_contiguous
        if is_flat and np.may_share_memory(store.reshape(-1)[:1], values):
            return store.reshape(-1)[:size].reshape(count, *values.shape[1:])
    result = np.empty((count, *values.shape[1:]), values.dtype)
    result[: len(values)] = values[:count]
    return result
