"""Fitting straight and spiral stairs into the room round one floor."""

from cmath import phase, rect
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import asin, radians, tau

from .columns import GridColumns
from .stairs import EXIT, PARAPET, SPIRAL_RADIUS, SUNK, StairForm, Stairs, seen_from, unit

_WIDTHS = (0.33, 0.46)  # the least and the most between parapets
_NARROWEST_WAY = 0.3  # past the foot of a flight
_SQUAREST = 0.72  # the cosine within which a flight must leave its wall
_SPIRAL_ENTRY = (radians(95), radians(200))  # from the way out, where there is headroom


class Stairwell:
    """The room round a floor under the sky, for stairs to a neighbor one layer higher.

    Neighbors are numbered anticlockwise from that one, which is 0; negative numbers go clockwise.
    Going down from it, those with low numbers are on the right.
    """

    def __init__(self, columns: GridColumns, vertex: int, upper: int, run: float) -> None:
        self._columns, self._vertex, self._run = columns, vertex, run
        self._here, places = columns.places[vertex], columns.places
        ring = columns.rings[vertex]
        self._slot, self._count = ring.index(upper), len(ring)
        self._ring = [*ring[self._slot :], *ring[: self._slot]]
        self._places = [places[each] for each in self._ring]
        self._layer = layer = columns.top(vertex)
        self._upper_layer = layer + 1
        self._is_floor = [columns.is_floor(each, layer) for each in self._ring]
        self._is_clear = [columns.is_clear(each, layer) for each in self._ring]
        self._head = self._between(0)

    def is_spare(self) -> bool:
        """Whether the floors round the cell stay joined when stairs block it."""
        return sum(self._is_floor[i] > self._is_floor[i - 1] for i in range(self._count)) == 1

    def flights(self) -> Iterator[Stairs]:
        return filter(None, map(self._straight, range(2, self._count - 1)))

    def spirals(self) -> Iterator[Stairs]:
        """Spirals of one turn. A navigation mesh would come apart on more."""
        return filter(None, map(self._spiral, (1, -1)))

    def _straight(self, foot: int) -> Stairs | None:
        if not self._is_clear[foot]:
            return None
        down = unit(self._places[foot] - self._head)
        sides, guarded = [], []
        for way, beside in ((1, range(1, foot)), (-1, range(foot + 1, self._count))):
            aside = [
                -way * seen_from(each, self._head, down).imag for each in self._obstacles(beside)
            ]
            is_walled = all(map(self._is_solid, beside))
            free = min(aside) if is_walled else min(min(aside) - 2 * PARAPET, _WIDTHS[1] / 2)
            if free < _WIDTHS[0] / 2:
                return None
            sides.append(-way * (max(aside) + 2 * SUNK if is_walled else free))
            guarded.append(not is_walled)
        square = (unit(self._wall_end(1) - self._wall_end(-1)) * 1j * down.conjugate()).real
        landing = max(sides[0], -_WIDTHS[1] / 2), min(sides[1], _WIDTHS[1] / 2)
        stairs = self._with_head(down, landing, 0, guarded)
        reach = seen_from(stairs.top, self._head, down).real + self._run
        if square < _SQUAREST or reach > abs(self._places[foot] - self._head) + 0.05:
            return None
        stairs = stairs._replace(
            foot=self._ring[foot],
            form=StairForm.STRAIGHT if any(guarded) else StairForm.BETWEEN_WALLS,
            fit=square,
            sides=(sides[0], sides[1]),
            guarded=(guarded[0], guarded[1]),
            taken=(self._vertex, self._ring[foot]),
        )
        return stairs if all(self._has_a_way_round(stairs, foot, way) for way in (1, -1)) else None

    def _has_a_way_round(self, stairs: Stairs, foot: int, way: int) -> bool:
        """Whether a floor on one side of a flight can still be reached from its foot."""
        columns, beside = self._columns, (foot - way) % self._count
        if not self._is_floor[beside]:
            return True
        ends = self._ring[foot], self._ring[beside]
        beyond = set(columns.rings[ends[0]]).intersection(columns.rings[ends[1]]) - {self._vertex}
        corner = stairs.aside(stairs.sides[way < 0] - way * PARAPET) + stairs.down * stairs.run
        walls = (
            [columns.wall_between(each, far) for each in ends]
            for far in beyond
            if not columns.is_floor(far, self._layer)
        )
        return all(_distance(corner, *wall) > _NARROWEST_WAY for wall in walls)

    def _spiral(self, turn: int) -> Stairs | None:
        closed = [i for i in range(self._count) if not self._is_clear[i]]
        nearest = min(
            _distance(self._here, self._nearest(i), self._nearest(j))
            for i in closed
            for j in closed
            if (i - j) % self._count <= 1
        )
        out = self._head - self._here
        entries = [
            i
            for i in range(self._count)
            if self._is_clear[i]
            and _SPIRAL_ENTRY[0]
            < -turn * phase((self._places[i] - self._here) / out) % tau
            < _SPIRAL_ENTRY[1]
        ]
        if nearest < SPIRAL_RADIUS - SUNK or not entries:
            return None
        half = SPIRAL_RADIUS / 2
        down = -unit(out) * rect(1, turn * asin(half / abs(out)))
        depth = seen_from(self._here, self._head, down).real
        stairs = self._with_head(down, (-half, half), depth, (True, True))
        return stairs._replace(foot=self._ring[entries[-turn // 2]], fit=nearest, turn=turn)

    def _with_head(
        self, down: complex, sides: tuple[float, float], least: float, is_open: Sequence[bool]
    ) -> Stairs:
        """Stairs with a landing across the wall, at least so deep, and fences on both sides.

        A side that is not open needs none if its wall goes on up.
        """
        meets = []
        for way, side in zip((1, -1), sides, strict=True):
            end = seen_from(self._wall_end(way), self._head, down)
            meets.append(end * (min(side / end.imag, 1) if side * end.imag > 0 else 1))
        depth = max(least, 0, *(each.real for each in meets))
        fences: list[tuple[complex, complex]] = []
        for way, side, meet in zip((1, -1), sides, meets, strict=True):
            corners = [self._head + each * down for each in (complex(depth, side), meet)]
            if self._upper_layer + 1 not in self._columns[self._ring[way]] or is_open[way < 0]:
                fences += pairwise([*corners, self._wall_end(way)][::-way])
        behind = depth - min(0, *(each.real for each in meets)) + SUNK
        return Stairs(
            self._vertex,
            self._layer,
            self._ring[0],
            self._upper_layer,
            foot=self._vertex,
            form=StairForm.SPIRAL,
            fit=0,
            top=self._head + depth * down,
            exit=self._head - EXIT * down,
            down=down,
            run=self._run,
            sides=sides,
            guarded=(False, False),
            landing=(behind, *sides),
            fences=tuple(fences),
            opened=tuple((self._vertex, (self._slot - k) % self._count) for k in (0, 1)),
            covered=tuple((self._vertex, slot) for slot in range(self._count)),
            taken=(self._vertex,),
        )

    def _is_solid(self, neighbor: int) -> bool:
        return self._upper_layer in self._columns[self._ring[neighbor]]

    def _wall_end(self, way: int) -> complex:
        """Where the edge of the upper floor leads from the head, on one side."""
        return self._between(way) if self._is_solid(way) else self._outer(0, way)

    def _obstacles(self, neighbors: Sequence[int]) -> Iterator[complex]:
        """The corners of walls and drops at some neighbors, and the middles of open floors."""
        for i in neighbors:
            if self._is_clear[i]:
                yield self._places[i]
                continue
            yield from (self._between(i), self._nearest(i))
            beside = ((i + step) % self._count for step in (1, -1))
            yield from (self._outer(i, j) for j in beside if self._is_clear[j])

    def _between(self, neighbor: int) -> complex:
        return (self._here + self._places[neighbor]) / 2

    def _nearest(self, neighbor: int) -> complex:
        is_upper = neighbor == 0  # whose top is a floor, and so has no gable
        return (
            self._head
            if is_upper
            else self._columns.wall_between(self._vertex, self._ring[neighbor])
        )

    def _outer(self, first: int, second: int) -> complex:
        return (self._places[first] + self._places[second]) / 2


def _distance(point: complex, start: complex, end: complex) -> float:
    share = min(max(((point - start) / (end - start)).real, 0), 1) if end != start else 0
    return abs(start + (end - start) * share - point)
