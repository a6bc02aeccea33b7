"""The three forms of stairs, and how each is fitted into the room round one cell.

Points in plan are complex numbers, in grid edges. Stairs are fitted to walls that no rule has
moved, so they depend on no style's rules and on no seed.
"""

from cmath import phase, rect
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import pairwise
from math import asin, radians, tan, tau
from typing import NamedTuple

from .columns import Columns
from .measures import Measures

PITCH = tan(radians(37))
PARAPET = 0.045  # its thickness
SPIRAL_RADIUS = 0.39

_WIDTHS = (0.33, 0.46)  # the least and the most between parapets
_WIDTH_ALONG_A_WALL, _LANDING, _LANE = 0.34, 0.4, 0.33
_MOST_CROOKED = 0.16  # a wall that stairs run along
_SQUAREST = 0.8  # the cosine within which a flight must leave its wall
_TOWER_SHARE = 0.3  # of an edge, from a floor to the wall of a round tower
_SUNK = 0.03  # into a wall, so that no gap shows
_SPIRAL_ENTRY = (radians(95), radians(200))  # from the way out, where there is headroom


class StairForm(IntEnum):
    """From the least wanted to the most."""

    SPIRAL = 0
    STRAIGHT = 1  # away from the wall, through the middle of its cell
    ALONG_A_WALL = 2
    BETWEEN_WALLS = 3  # straight, and as wide as its lane


class Stairs(NamedTuple):
    vertex: int  # with `layer`, the floor that they stand on
    layer: int
    upper: int  # with `upper_layer`, the floor that they lead to
    upper_layer: int
    foot: int  # the vertex from which they are entered
    form: StairForm
    fit: float  # how well they suit their place, up to 1
    top: complex  # the middle of the top step's edge
    down: complex  # the direction in which a flight descends from there
    run: float
    sides: tuple[float, float]  # of the steps, to the left of `down`; the first is the lower
    guarded: tuple[bool, bool]  # whether each side needs a parapet
    landing: tuple[float, float, float]  # its depth behind `top`, and its two sides
    fences: tuple[tuple[complex, complex], ...]  # on the upper floor, which is on their left
    opened: tuple[int, ...]  # the slots of the triangles whose parapets the fences replace
    covered: tuple[int, ...]  # the slots of the triangles whose walls they hide
    taken: tuple[int, ...]  # the vertices on whose floors they lie
    turn: int = 0  # of a spiral: 1 if it climbs anticlockwise, else -1
    need: int = 0  # Of stairs that are in each other's way, the more needed are built.

    @property
    def rank(self) -> tuple[float, ...]:
        return self.need, self.form, self.fit, self.top.real, self.top.imag

    @property
    def blocks(self) -> bool:
        """Whether they leave no way across their own cell."""
        return self.form != StairForm.ALONG_A_WALL

    @property
    def hub(self) -> complex:
        return self.aside(-self.turn * SPIRAL_RADIUS / 2)

    def aside(self, left: float) -> complex:
        """A point on the line of the top step's edge."""
        return self.top + 1j * left * self.down


class Stairwell:
    """The room round a floor under the sky, for stairs to a neighbor's top.

    Neighbors are numbered anticlockwise from that one, which is 0; negative numbers go clockwise.
    Going down from it, those with low numbers are on the right.
    """

    def __init__(
        self,
        columns: Columns,
        places: Sequence[complex],
        measures: Measures,
        vertex: int,
        upper: int,
    ) -> None:
        self._columns, self._vertex, self._here = columns, vertex, places[vertex]
        ring = columns.rings[vertex]
        self._slot, self._count = ring.index(upper), len(ring)
        self._ring = [*ring[self._slot :], *ring[: self._slot]]
        self._places = [places[each] for each in self._ring]
        layer, self._upper_layer = self._layer, _ = columns.top(vertex), columns.top(upper)
        self._is_floor = [columns.is_floor(each, layer) for each in self._ring]
        self._is_clear = [
            is_floor and columns.top(each) == layer
            for each, is_floor in zip(self._ring, self._is_floor, strict=True)
        ]
        tops = measures.tops(layer, self._upper_layer)
        self._run = (tops[1] - tops[0]) * measures.layer_height / PITCH
        self._head = self._between(0)

    def best(self) -> Stairs | None:
        """The best stairs that fit."""
        # A cell can be given up only if the floors round it stay joined without it.
        spare = sum(self._is_floor[i] > self._is_floor[i - 1] for i in range(self._count)) == 1
        found: list[Stairs | None] = []
        if self._upper_layer == self._layer + 1:
            found += [self._along_the_wall(way) for way in (1, -1)]
            found += [self._straight(foot) for foot in range(2, self._count - 1) if spare]
        if spare and not any(found):
            found += [self._spiral(turn) for turn in (1, -1)]
        return max(filter(None, found), key=lambda each: each.rank, default=None)

    def _straight(self, foot: int) -> Stairs | None:
        if not self._is_clear[foot]:
            return None
        down = _unit(self._places[foot] - self._head)
        sides, guarded = [], []
        for way, beside in ((1, range(1, foot)), (-1, range(foot + 1, self._count))):
            aside = [-way * _seen(each, self._head, down).imag for each in self._obstacles(beside)]
            is_walled = all(map(self._is_solid, beside))
            free = min(aside) if is_walled else min(min(aside) - 2 * PARAPET, _WIDTHS[1] / 2)
            if free < _WIDTHS[0] / 2:
                return None
            sides.append(-way * (max(aside) + _SUNK if is_walled else free))
            guarded.append(not is_walled)
        square = (_unit(self._wall_end(1) - self._wall_end(-1)) * 1j * down.conjugate()).real
        landing = max(sides[0], -_WIDTHS[1] / 2), min(sides[1], _WIDTHS[1] / 2)
        stairs = self._with_head(down, landing, 0)
        reach = _seen(stairs.top, self._head, down).real + self._run
        if square < _SQUAREST or reach > abs(self._places[foot] - self._head) + 0.05:
            return None
        return stairs._replace(
            foot=self._ring[foot],
            form=StairForm.STRAIGHT if any(guarded) else StairForm.BETWEEN_WALLS,
            fit=square,
            sides=(sides[0], sides[1]),
            guarded=(guarded[0], guarded[1]),
            taken=(self._vertex, self._ring[foot]),
        )

    def _along_the_wall(self, way: int) -> Stairs | None:
        """A flight that comes down past the neighbor `way`, from a landing on the other side."""
        back, foot, ring = -way, 2 * way, self._ring
        is_backed = self._columns.top(ring[way]) >= self._layer
        if not (self._count > 4 and self._is_clear[back] and self._is_clear[foot] and is_backed):
            return None
        if self._columns.is_tower(ring[way]):
            return None
        wall = [self._outer(0, back), self._head, self._between(way), self._outer(way, foot)]
        down = _unit(wall[-1] - wall[0])
        out = [way * _seen(point, wall[0], down).imag for point in wall]
        inner, outer = min(out) - _SUNK, max(out) + _WIDTH_ALONG_A_WALL
        across = [i * way for i in range(3, self._count - 1)]
        lane = min(way * _seen(p, wall[0], down).imag for p in self._obstacles(across))
        start = max(_seen(self._head, wall[0], down).real, _LANDING)
        beyond = start + self._run - _seen(self._places[foot], wall[0], down).real
        crooked = max(out) - min(out)
        if crooked > _MOST_CROOKED or lane - outer - PARAPET < _LANE or beyond > 0.05:
            return None
        top, aside = wall[0] + start * down, 1j * way * down
        corner = top - _LANDING * down
        fence = [top + outer * aside, corner + outer * aside, corner, wall[0]]
        low, high = sorted((way * inner, way * outer))
        return Stairs(
            *self._floors(),
            foot=ring[foot],
            form=StairForm.ALONG_A_WALL,
            fit=1 - crooked,
            top=top,
            down=down,
            run=self._run,
            sides=(low, high),
            guarded=(way < 0, way > 0) if self._is_solid(way) else (True, True),
            landing=(_LANDING, low, high),
            fences=tuple(pairwise(fence[::way])),
            opened=(self._triangle(0, back),),
            covered=tuple(self._triangle(i * way, (i - 1) * way) for i in range(3)),
            taken=(self._vertex, ring[foot], ring[back]),
        )

    def _spiral(self, turn: int) -> Stairs | None:
        closed = [i for i in range(self._count) if not self._is_clear[i]]
        nearest = min(
            _distance(self._here, self._between(i), self._between(j))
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
        if nearest < SPIRAL_RADIUS - _SUNK or not entries:
            return None
        half = SPIRAL_RADIUS / 2
        down = -_unit(out) * rect(1, turn * asin(half / abs(out)))
        stairs = self._with_head(down, (-half, half), _seen(self._here, self._head, down).real)
        return stairs._replace(foot=self._ring[entries[-turn // 2]], fit=nearest, turn=turn)

    def _with_head(self, down: complex, sides: tuple[float, float], least: float) -> Stairs:
        """Stairs with a landing across the wall, at least so deep, and fences on both sides."""
        meets = []
        for way, side in zip((1, -1), sides, strict=True):
            end = _seen(self._wall_end(way), self._head, down)
            meets.append(end * (min(side / end.imag, 1) if side * end.imag > 0 else 1))
        depth = max(least, 0, *(each.real for each in meets))
        fences: list[tuple[complex, complex]] = []
        for way, side, meet in zip((1, -1), sides, meets, strict=True):
            corners = [self._head + each * down for each in (complex(depth, side), meet)]
            if self._upper_layer + 1 not in self._columns[self._ring[way]] or least:
                fences += pairwise([*corners, self._wall_end(way)][::-way])
        behind = depth - min(0, *(each.real for each in meets)) + _SUNK
        return Stairs(
            *self._floors(),
            foot=self._vertex,
            form=StairForm.SPIRAL,
            fit=0,
            top=self._head + depth * down,
            down=down,
            run=self._run,
            sides=sides,
            guarded=(False, False),
            landing=(behind, *sides),
            fences=tuple(fences),
            opened=(self._triangle(0, 1), self._triangle(0, -1)),
            covered=tuple(range(self._count)),
            taken=(self._vertex,),
        )

    def _floors(self) -> tuple[int, int, int, int]:
        return self._vertex, self._layer, self._ring[0], self._upper_layer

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
            yield self._between(i)
            beside = ((i + step) % self._count for step in (1, -1))
            yield from (self._outer(i, j) for j in beside if self._is_clear[j])

    def _between(self, neighbor: int) -> complex:
        """Where a wall crosses the edge to a neighbor."""
        share = _TOWER_SHARE if self._columns.is_tower(self._ring[neighbor]) else 0.5
        return self._here + (self._places[neighbor] - self._here) * share

    def _outer(self, first: int, second: int) -> complex:
        return (self._places[first] + self._places[second]) / 2

    def _triangle(self, first: int, second: int) -> int:
        """The slot of the triangle between two neighbors."""
        return (self._slot + min(first, second)) % self._count


def _unit(vector: complex) -> complex:
    return vector / abs(vector)


def _seen(point: complex, origin: complex, heading: complex) -> complex:
    """How far a point is ahead of an origin, and to the left."""
    return (point - origin) * heading.conjugate()


def _distance(point: complex, start: complex, end: complex) -> float:
    share = min(max(((point - start) / (end - start)).real, 0), 1) if end != start else 0
    return abs(start + (end - start) * share - point)
