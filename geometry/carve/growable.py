"""An array that is cheap to append to."""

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
