"""Which way each hall faces, and which of its ends have gables. A whole hall decides that."""

from collections import defaultdict
from collections.abc import Iterator

from ...cells.table import CellKind, Cells
from ...core.arrays import Ints, ranges
from ...grid.adjacency import Adjacency
from ...town.cells import MAX_LAYERS, rows_at
from ...town.columns import Columns

LARGEST_HALL = 80  # columns
# Bits in the label of the empty cell that a portal, or a gable of two cells, faces.
PORTAL, GABLE = 4, 8

_ALONG_THE_HALL = 100  # what a gable scores by facing that way, in cells of open street
_SIDEWAYS = -15  # the score below which a wall is no end
_UNDER_A_GABLE = 9  # what a portal scores there


def label_fronts(grid: Adjacency, cells: Cells, vertices: Ints) -> dict[int, int]:
    """PORTAL and GABLE for the keys in front of every hall that stands on one of the vertices."""
    labels: dict[int, int] = defaultdict(int)
    if not (cells.kinds == CellKind.HALL.value).any():
        return labels
    here = cells.take(ranges(*rows_at(cells, vertices)))
    seeds = set((here.keys[here.kinds == CellKind.HALL] // MAX_LAYERS).tolist())
    search = _Search(grid, cells)
    while seeds:
        hall = search.hall_at(seeds.pop())
        seeds -= hall
        if len(hall) <= LARGEST_HALL:
            for vertex, layer, label in search.fronts(sorted(hall)):
                labels[vertex * MAX_LAYERS + layer] |= label
    return labels


class _Search:
    def __init__(self, grid: Adjacency, cells: Cells) -> None:
        self._grid, self._columns = grid, Columns(cells)

    def hall_at(self, vertex: int) -> set[int]:
        """The joined columns with hall cells, or more than LARGEST_HALL of them."""
        hall: set[int] = set()
        beside = {vertex}
        while beside and len(hall) <= LARGEST_HALL:
            found = {each for each in beside if CellKind.HALL in self._columns[each].values()}
            hall |= found
            beside = {each for member in found for each in self._ring(member)} - hall
        return hall

    def fronts(self, hall: list[int]) -> Iterator[tuple[int, int, int]]:
        roofs = defaultdict(list)
        for vertex in hall:
            if self._is_hall(vertex, top := self._columns.top(vertex)):
                roofs[top].append(vertex)
        gables = [(end, top, GABLE) for top, roof in roofs.items() for end in self._ends(roof, top)]
        yield from gables
        beside = sorted({each for vertex in hall for each in self._ring(vertex)})
        ends = {vertex for vertex, *_ in gables}
        scores = [(score, each) for each in beside if (score := self._portal(each, hall, ends))]
        if scores:
            front = max(scores)[1]
            yield front, self._columns.top(front) + 1, PORTAL

    def _ends(self, roof: list[int], layer: int) -> Iterator[int]:
        """The vertices beyond the two ends of a roof that is at least two cells wide."""
        middle = sum(map(self._place, roof)) / len(roof)
        squares = [(self._place(each) - middle) ** 2 for each in roof]
        # Its phase is twice that of the roof's long axis, and its length is 0 for a round roof.
        stretch = sum(squares) / (sum(map(abs, squares)) or 1)
        ends = []
        for vertex in roof:
            ring = self._ring(vertex)
            for slot, front in enumerate(ring):
                partner, behind = ring[slot - 1], ring[slot - 2]
                if partner not in roof or behind not in roof or self._columns.top(front) >= layer:
                    continue
                if sum(each in roof for each in self._ring(front)) == 2:  # It is in no notch.
                    out = (self._place(partner) - self._place(vertex)) * 1j
                    out /= abs(out)
                    score = _ALONG_THE_HALL * (out * out * stretch.conjugate()).real
                    ends.append((score + self._openness(front), front, out.real, out.imag))
        ends = [each for each in ends if each[0] > _SIDEWAYS]
        if ends:
            _, first, x, y = max(ends)
            yield first
            if opposite := [each for each in ends if each[2] * x + each[3] * y < -0.3]:
                yield max(opposite)[1]

    def _portal(self, front: int, hall: list[int], ends: set[int]) -> float:
        """How well a portal would face a vertex, or 0 if none can."""
        layer = self._columns.top(front) + 1
        walls = [each for each in self._ring(front) if each in hall and self._is_hall(each, layer)]
        if not walls or self._columns[front].get(layer - 1) != CellKind.STREET:
            return 0
        score = self._openness(front) + _UNDER_A_GABLE * (front in ends) + 3 * (len(walls) == 2)
        behind = [each for each in self._ring(walls[0]) if self._is_hall(each, layer)]
        if len(walls) == len(behind) == 1 and len({*map(self._columns.top, walls + behind)}) == 1:
            here = self._place(walls[0])
            turn = (self._place(front) - here) / (here - self._place(behind[0]))
            score += 2 * _UNDER_A_GABLE * (turn.real > 0.8 * abs(turn))
        # Stairs may stand beside higher ground.
        by_a_step = any(self._columns.is_floor(each, layer) for each in self._ring(front))
        return score / (1 + 2 * by_a_step) / max(len(walls) - 1, 1)

    def _openness(self, vertex: int) -> int:
        """How many streets within two edges are level with a vertex's top."""
        top = self._columns.top(vertex)
        near = {b for a in self._ring(vertex) for b in self._ring(a)}
        level = (each for each in near if self._columns.top(each) == top)
        return sum(self._columns[each].get(top) == CellKind.STREET for each in level)

    def _is_hall(self, vertex: int, layer: int) -> bool:
        return self._columns[vertex].get(layer) == CellKind.HALL

    def _ring(self, vertex: int) -> list[int]:
        return self._grid.ring[vertex, : self._grid.degree[vertex]].tolist()

    def _place(self, vertex: int) -> complex:
        return complex(*self._grid.xy[vertex])
