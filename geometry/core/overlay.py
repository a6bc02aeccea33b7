"""Polygon overlay: the faces into which polygons cut the plane, and the border of any of them."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .arrays import Bools, Floats, Ints, owners, ranges, starts_of
from .errors import StonewrightError
from .plane import Points, cross, ring_area, ring_length, to_points, to_xy
from .polylines import box_of
from .slabs import edges_below
from .snapping import MAX_PIXEL, snapped
from .steps import Steps, between, stepwise
from .triangles import components

# The limit on faces, each counted once for every polygon that covers it.
MAX_COVERS = 20_000_000
# A ring that is narrower than this many pixels was made by rounding.
SLIVER = 2.0


class FilledRings(NamedTuple):
    """A polygon. Its rings may run either way, and cross themselves and each other."""

    rings: Sequence[Floats]  # (n, 2) each, finite
    even_odd: bool = False  # the fill rule; otherwise it is nonzero


@stepwise
def union(polygons: Sequence[FilledRings]) -> Steps[list[Floats]]:
    """The rings round all that any polygon covers, as `PolygonOverlay.rings` gives them."""
    overlay = yield from PolygonOverlay().cut(polygons)
    return overlay.rings([bool(cover) for cover in overlay.covers])


class PolygonOverlay:
    """Polygons laid over each other. Points move by less than 1e-7 of the size of the whole.

    `covers` has for each face the ascending indices of the polygons that cover it, and `areas` its
    area. Face 0 is the outside. `neighbors` is the (n, 2) faces that share an edge.
    """

    def cut(self, polygons: Sequence[FilledRings]) -> Steps[Self]:
        starts, ends, polygon = self._in_pixels(polygons)
        self._vertices, self._tails, windings = yield from _arrangement(starts, ends, polygon)
        yield 0.6
        # Half-edges 2k and 2k + 1 run along edge k, in turn rightwards and back.
        tails, heads = self._vertices[self._tails], self._vertices[_twins(self._tails)]
        self._by_angle = np.lexsort((np.angle(heads - tails), self._tails))
        self._faces = self._faces_on_the_left()
        self.areas = np.bincount(self._faces, cross(tails, heads), 1) * (self._pixel**2 / 2)
        self.areas[0] = 0
        sides = self._faces.reshape(-1, 2)
        _, edges = np.unique(to_points(sides.astype(float)), return_index=True)
        self.neighbors = sides[edges]
        yield 0.7
        changes = windings.of(edges)
        self.covers = yield from between(
            0.8, 1, _covers(len(self.areas), self.neighbors, changes, polygons)
        )
        return self

    def rings(self, chosen: Sequence[bool] | Bools) -> list[Floats]:
        """The border of the chosen faces: shores counter-clockwise, and lakes clockwise.

        No ring crosses another or meets itself. Two may touch at a point.
        """
        is_inside = np.asarray(chosen, dtype=bool)[self._faces]
        is_border = is_inside != _twins(is_inside)
        following = _following(self._by_angle[is_border[self._by_angle]], self._tails)
        rings = []
        for loop in _simple_loops(np.flatnonzero(is_border & is_inside), following, self._tails):
            ring = self._vertices[loop]
            if 2 * abs(ring_area(ring)) > SLIVER * ring_length(ring):
                turns = cross(ring - np.roll(ring, 1), np.roll(ring, -1) - ring)
                rings.append(to_xy(ring[turns != 0] * self._pixel + self._origin))
        return rings

    def _in_pixels(self, polygons: Sequence[FilledRings]) -> tuple[Points, Points, Ints]:
        """The start, end and polygon of every edge. It also chooses the pixels."""
        listed = [(k, ring) for k, each in enumerate(polygons) for ring in each.rings if len(ring)]
        listed = listed or [(0, np.zeros((1, 2)))]
        points = np.concatenate([ring for _, ring in listed], dtype=float)
        center, size = box_of(points)
        # A power of two leaves round coordinates as they are.
        self._pixel = 2.0 ** np.ceil(np.log2(max(size.max(), 1e-100) / (2 * MAX_PIXEL)))
        self._origin = np.round(complex(*center) / self._pixel) * self._pixel
        starts = np.round((to_points(points) - self._origin) / self._pixel)
        sizes = np.array([len(ring) for _, ring in listed])
        after = np.arange(1, len(starts) + 1)
        after[np.cumsum(sizes) - 1] = starts_of(sizes)
        return starts, starts[after], np.repeat([k for k, _ in listed], sizes)

    def _faces_on_the_left(self) -> Ints:
        """The face of each half-edge."""
        count, tails, order = len(self._tails), self._tails, self._by_angle
        # Left of a vertex from which all edges run right lies the face over the edge below it.
        last = order[np.diff(tails[order], append=-1) != 0]
        last = last[~np.isin(tails[last], tails[1::2])]
        points = self._vertices[tails]
        below = edges_below(points[last], points[::2], points[1::2])
        a = np.r_[np.arange(count), last]
        b = np.r_[_following(order, tails), np.where(below < 0, -1, 2 * below)]
        labels = components(count + 1, a + 1, b + 1)  # the first is the outside
        return np.unique(np.where(labels == labels[0], -1, labels), return_inverse=True)[1][1:]


class _Windings(NamedTuple):
    """By how much polygons wind more on the left of edges than on the right, by ascending edge."""

    edge: Ints
    polygon: Ints
    amount: Ints

    def of(self, edges: Ints) -> list[list[tuple[int, int]]]:
        """The (polygon, amount) pairs of some edges."""
        first, stop = (np.searchsorted(self.edge, edges, side) for side in ("left", "right"))
        rows = ranges(first, stop - first)
        pairs = list(zip(self.polygon[rows].tolist(), self.amount[rows].tolist(), strict=True))
        stops = np.cumsum(stop - first).tolist()
        return [pairs[start:end] for start, end in zip([0, *stops], stops, strict=False)]


def _arrangement(
    starts: Points, ends: Points, polygon: Ints
) -> Steps[tuple[Points, Ints, _Windings]]:
    """Vertices, the vertex that each half-edge leaves, and windings, once no edges cross."""
    vertices, tails, windings = _merged(starts, ends, polygon, np.ones(len(starts), dtype=int))
    if not len(tails):
        return vertices, tails, windings
    starts, ends, source = yield from between(
        0, 0.5, snapped(vertices[tails[::2]], vertices[tails[1::2]])
    )
    counts = np.bincount(source)
    pieces = ranges(starts_of(counts)[windings.edge], counts[windings.edge])
    rows = owners(counts[windings.edge])
    return _merged(starts[pieces], ends[pieces], windings.polygon[rows], windings.amount[rows])


def _merged(
    starts: Points, ends: Points, polygon: Ints, amount: Ints
) -> tuple[Points, Ints, _Windings]:
    """The same for edges as they are: equal ones become one, and those that cancel are dropped."""
    vertices, index = np.unique(np.r_[starts, ends], return_inverse=True)
    tail, head = index.astype(np.int64).reshape(2, -1)
    keys = np.minimum(tail, head) * len(vertices) + np.maximum(tail, head)
    order = np.lexsort((polygon, keys))
    keys, polygon, amount = keys[order], polygon[order], (amount * np.sign(head - tail))[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=-1) | np.diff(polygon, prepend=-1))
    amount = np.add.reduceat(amount, firsts)
    firsts, amount = firsts[amount != 0], amount[amount != 0]
    keys, edge = np.unique(keys[firsts], return_inverse=True)
    tails = np.column_stack(np.divmod(keys, len(vertices))).ravel()
    return vertices, tails, _Windings(edge, polygon[firsts], amount)


def _twins(values: NDArray[Any]) -> NDArray[Any]:
    """For each half-edge, the value of the one that runs against it."""
    return values.reshape(-1, 2)[:, ::-1].ravel()


def _following(by_angle: Ints, tails: Ints) -> Ints:
    """The half-edge that turns most to the left after each, among some sorted round their tails."""
    firsts = np.flatnonzero(np.diff(tails[by_angle], prepend=-1))
    before = np.arange(len(by_angle)) - 1
    before[firsts] = np.flatnonzero(np.diff(tails[by_angle], append=-1))
    following = np.full(len(tails), -1)
    following[by_angle ^ 1] = by_angle[before]
    return following


def _covers(
    count: int,
    neighbors: Ints,
    changes: list[list[tuple[int, int]]],
    polygons: Sequence[FilledRings],
) -> Steps[list[tuple[int, ...]]]:
    """The polygons over each face, found by walking in from the outside."""
    exits: list[list[tuple[int, int, list[tuple[int, int]]]]] = [[] for _ in range(count)]
    for (left, right), change in zip(neighbors.tolist(), changes, strict=True):
        exits[right].append((left, 1, change))
        exits[left].append((right, -1, change))
    is_even_odd = [polygon.even_odd for polygon in polygons]
    covers: dict[int, tuple[int, ...]] = {0: ()}
    pending: deque[tuple[int, dict[int, int]]] = deque([(0, {})])
    total = 0
    while pending:
        if len(covers) % 1000 == 1:
            yield len(covers) / count
        face, here = pending.popleft()
        for neighbor, sign, change in exits[face]:
            if neighbor in covers:
                continue
            there = here.copy()
            for polygon, amount in change:
                winding = there.pop(polygon, 0) + sign * amount
                if winding % 2 if is_even_odd[polygon] else winding:
                    there[polygon] = winding
            covers[neighbor] = tuple(sorted(there))
            pending.append((neighbor, there))
            if (total := total + len(there)) > MAX_COVERS:
                raise StonewrightError(
                    "Thousands of shapes lie on top of each other. Delete or join some."
                )
    return [covers[face] for face in range(count)]


def _simple_loops(half_edges: Ints, following: Ints, tails: Ints) -> Iterator[list[int]]:
    """The vertices of the loops that half-edges make, divided where one passes a vertex twice."""
    onward, vertex_of = following.tolist(), tails.tolist()
    for half_edge in half_edges.tolist():
        path: dict[int, None] = {}
        while half_edge >= 0:
            if (vertex := vertex_of[half_edge]) in path:
                loop = [path.popitem()[0]]
                while loop[-1] != vertex:
                    loop.append(path.popitem()[0])
                yield loop[::-1]
            path[vertex] = None
            onward[half_edge], half_edge = -1, onward[half_edge]
