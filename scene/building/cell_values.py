"""A building's cells as the mappings that scripts read."""

from collections.abc import Callable, ItemsView, Iterator, KeysView, Mapping, ValuesView
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from ...geometry.cells.table import Cells
from ...geometry.core.arrays import Ints


class CellValues(Mapping[Any, Any]):
    """A table that reads like `{cell: value}`. Only going through it all builds that dictionary."""

    def __init__(
        self,
        table: Cells,
        values_of: Callable[[Cells], list[Any]],
        cells_of: Callable[[Ints], Ints],
        key_of: Callable[[Any], Any],
    ) -> None:
        self._table, self._values_of = table, values_of
        self._cells_of, self._key_of = cells_of, key_of

    def __len__(self) -> int:
        return len(self._table)

    def __getitem__(self, cell: Any) -> Any:
        if "_dictionary" in vars(self):
            return self._dictionary[cell]
        with suppress(TypeError, ValueError, OverflowError):
            keys = np.array([self._key_of(cell)], np.int64)
            # A cell out of bounds may have the key of another.
            if self._table.has(keys)[0] and tuple(self._cells_of(keys)[0].tolist()) == cell:
                return self._values_of(self._table.at(keys))[0]
        raise KeyError(cell)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._dictionary)

    def __reversed__(self) -> Iterator[Any]:
        return reversed(self._dictionary)

    def __or__(self, other: Any) -> Any:
        return self._dictionary | other

    def __ror__(self, other: Any) -> Any:
        return other | self._dictionary

    def __repr__(self) -> str:
        return repr(self._dictionary)

    def keys(self) -> KeysView[Any]:
        return self._dictionary.keys()

    def values(self) -> ValuesView[Any]:
        return self._dictionary.values()

    def items(self) -> ItemsView[Any, Any]:
        return self._dictionary.items()

    def copy(self) -> dict[Any, Any]:
        return self._dictionary.copy()

    @cached_property
    def _dictionary(self) -> dict[Any, Any]:
        cells = zip(*self._cells_of(self._table.keys).T.tolist(), strict=True)
        return dict(zip(cells, self._values_of(self._table), strict=True))
