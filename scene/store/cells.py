"""The stored cells of a town or a house."""

from dataclasses import replace

import numpy as np

from ...geometry.cells.table import Cells
from ...geometry.core.arrays import Ints
from .cache import Cache
from .schema import Schema, array, exact, hidden

_tables: Cache[Cells] = Cache(16)  # by their checksums


class StoredCells(Schema):
    """A column for each of `Cells`, and the keys in the order in which they were built."""

    cell_keys: Ints = array(np.int64)
    colors: Ints = array(np.int64)
    kinds: Ints = array(np.int64)
    checksum: str = exact(str)  # of the columns; an older release stored none
    order: Ints = array(np.int32, optional=True)
    is_generated: bool = hidden()  # by Generate Town, with no edit since
    request: str = exact(str)  # what Generate Town was last asked for, as JSON

    def read(self) -> Cells:
        def load() -> Cells:
            known = int(self.checksum) if self.checksum else None
            return Cells(self.cell_keys, self.colors, self.kinds, known)

        return _tables.get(self.checksum, load) if self.checksum else load()

    def write(self, cells: Cells) -> None:
        checksum = cells.checksum()
        if str(checksum) != self.checksum:
            _tables.pop(self.checksum)
            self.cell_keys, self.colors, self.kinds = cells.columns()
            self.checksum = str(checksum)
            _tables.put(self.checksum, replace(cells, known_checksum=checksum))
