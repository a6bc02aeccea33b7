"""The stored strokes of a terrain."""

from ...geometry.core.arrays import Floats
from ...geometry.terrain.strokes import StrokeTable
from .schema import Schema, array


class StoredStrokes(Schema):
    """The arrays of a `StrokeTable`."""

    rows: Floats = array(float, 4, optional=True)
    points: Floats = array(float, 3, optional=True)

    def read(self) -> StrokeTable:
        return StrokeTable(self.rows, self.points)

    def write(self, table: StrokeTable) -> None:
        self.rows, self.points = table

    def count(self, *kinds: str) -> int:
        return int(StrokeTable.are_of(self.rows, *kinds).sum())
