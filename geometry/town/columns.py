"""A town's cells, read one vertex at a time by the searches that follow them."""

from bisect import bisect_left

from ..cells.table import CellKind, Cells
from .cells import FLOOR_KINDS, MAX_LAYERS, ROOFED_KINDS
from .grid_cache import GridCache

NO_TOP = -1
_TOWER_SHARE, _GABLE_SHARE = 0.3, 0.4  # of an edge, to a round tower and to the corner of a gable


class Columns(dict[int, dict[int, int]]):
    """For a vertex, the kind of the cell in each filled layer. It is looked up when read."""

    def __init__(self, cells: Cells) -> None:
        self._keys, self._kinds = cells.keys.data, cells.kinds.data

    def __missing__(self, vertex: int) -> dict[int, int]:
        keys, bottom = self._keys, vertex * MAX_LAYERS
        first = bisect_left(keys, bottom)
        last = bisect_left(keys, bottom + MAX_LAYERS, first, min(first + MAX_LAYERS, len(keys)))
        column = self[vertex] = {keys[row] - bottom: self._kinds[row] for row in range(first, last)}
        if column.get(0) in ROOFED_KINDS:
            column[0] = CellKind.STREET
        return column

    def top(self, vertex: int) -> int:
        """The highest filled layer, or NO_TOP."""
        return next(reversed(self[vertex]), NO_TOP)

    def is_floor(self, vertex: int, layer: int) -> bool:
        """Whether a cell's top is open and is walked on. Terraces are not known here."""
        column = self[vertex]
        return column.get(layer) in FLOOR_KINDS and layer + 1 not in column

    def is_clear(self, vertex: int, layer: int) -> bool:
        """Whether a cell is a floor under the sky."""
        column = self[vertex]
        return column.get(layer) in FLOOR_KINDS and next(reversed(column)) == layer


class GridColumns(Columns):
    """Columns that know their neighbors and their places."""

    def __init__(self, cells: Cells, cache: GridCache) -> None:
        super().__init__(cells)
        self.rings, self.places = cache.rings, cache.places

    def view(self) -> "GridColumns":
        """The same columns, of which it holds only those that are read through it."""
        return _ColumnView(self)

    def wall_between(self, floor: int, beside: int) -> complex:
        """The nearest that a wall or a parapet may come to a floor, on the edge to a neighbor."""
        is_gabled = self[beside].get(self.top(floor) + 1) in ROOFED_KINDS
        share = _TOWER_SHARE if self.is_tower(beside) else _GABLE_SHARE if is_gabled else 0.5
        return self.places[floor] + (self.places[beside] - self.places[floor]) * share

    def is_tower(self, vertex: int) -> bool:
        """Whether a column ends in a rampart that has no neighbor."""
        top = self.top(vertex)
        is_rampart = self[vertex].get(top) == CellKind.RAMPART
        return is_rampart and not any(top in self[each] for each in self.rings[vertex])

    def floors_near(self, vertex: int, layer: int, edges: int) -> set[int]:
        """The vertices that a few steps on one floor lead to."""
        reached = front = {vertex}
        for _ in range(edges):
            beside = {each for member in front for each in self.rings[member]} - reached
            front = {each for each in beside if self.is_floor(each, layer)}
            reached = reached | front
        return reached


class _ColumnView(GridColumns):
    def __init__(self, source: GridColumns) -> None:
        self._source, self.rings, self.places = source, source.rings, source.places

    def __missing__(self, vertex: int) -> dict[int, int]:
        column = self[vertex] = self._source[vertex]
        return column
