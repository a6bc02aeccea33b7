"""From what someone drew to the lines that a road or a river could follow."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints, lengths
from ...core.errors import StonewrightError
from ...core.plane import to_points
from ...core.polylines import Polyline, kd_tree, runs_of, size_of
from .lines import catmull_rom, steps_of

MAX_POINTS = 100_000
MAX_ROUTES = 32
# Ends meet across a gap of this share of the drawing's size: for a loop, and for any line.
_SMALL_GAP, _SLIGHT_GAP = 0.07, 0.01
# An open line outranks a loop that is less than this share of its length, such as a dot.
_MINOR_LOOP = 0.25
_SAME_POINT = 1e-4  # of a line's size
_NEAREST_ENDS = 6


class Route(NamedTuple):
    points: Floats  # (n, 2)
    drawn: Floats  # the points that it was made from
    was_open: bool


class RouteKind(NamedTuple):
    """What routes are wanted for."""

    noun: str = "road"
    closed: bool | None = True  # None: as drawn

    def closes(self, was_open: bool) -> bool:
        return not was_open if self.closed is None else self.closed


LOOP = RouteKind()


class _DrawnLine(NamedTuple):
    points: Floats
    closed: bool
    curved: bool

    @property
    def length(self) -> float:
        return float(steps_of(self.points, closed=self.closed).sum())


def route_through(points: Any, kind: RouteKind = LOOP) -> Route:
    """The smooth line through a sequence of (x, y). A z is ignored."""
    try:
        corners = np.array([tuple(point) for point in islice(points, MAX_POINTS + 1)], float)
    except (TypeError, ValueError):
        corners = np.zeros(0)
    if corners.ndim != 2 or corners.shape[1] not in (2, 3) or not (np.abs(corners) < 1e15).all():
        raise StonewrightError(
            f"The {kind.noun} is {points!r:.60}. Give an SVG's path, GeoJSON, a curve object, or a "
            "sequence of finite (x, y)."
        )
    if len(corners) > MAX_POINTS:
        raise StonewrightError(f"The {kind.noun} has more than {MAX_POINTS:,} points. Give fewer.")
    return routes_among([Polyline(corners[:, :2], bool(kind.closed))], [False], kind)[0]


def routes_among(
    lines: Sequence[Polyline], curved: Sequence[bool], kind: RouteKind = LOOP
) -> list[Route]:
    """The lines in a drawing, the longest first. Those that are only corners are smoothed."""
    given = [_DrawnLine(*line, bent) for line, bent in zip(lines, curved, strict=True)]
    found, pieces = ([line for line in given if line.closed == each] for each in (True, False))
    found += _joined(pieces, _SMALL_GAP if kind.closed else _SLIGHT_GAP)
    minor = _MINOR_LOOP if kind.closed else 1
    found.sort(key=lambda line: -line.length * (1 if line.closed else minor))
    routes = []
    for line in found[:MAX_ROUTES]:
        closed = kind.closes(not line.closed)
        points = _thinned(line.points, closed)
        if len(points) >= 3 and not _is_straight(points) if closed else len(points) >= 2:
            smooth = points if line.curved else catmull_rom(points, closed=closed)
            routes.append(Route(smooth, points, not line.closed))
    if routes:
        return routes
    if kind.closed or (kind.closed is None and any(line.closed and line.length for line in found)):
        raise StonewrightError(
            f"The {kind.noun} makes no loop. Give it at least three points, not all in one line."
        )
    raise StonewrightError(f"The {kind.noun} has only one point. Give it at least two that differ.")


def _thinned(line: Floats, closed: bool) -> Floats:
    """A line without each point that is next to the one kept after it. A dense run keeps some."""
    least = _SAME_POINT * size_of(line)
    places = to_points(line).tolist()
    kept, after = np.zeros(len(line), bool), places[0] if closed else np.inf
    for index in reversed(range(len(line))):
        if abs(places[index] - after) > least:
            kept[index], after = True, places[index]
    return line[kept]


def _joined(pieces: list[_DrawnLine], widest: float) -> Iterator[_DrawnLine]:
    """Open lines chained across small gaps."""
    for ends, closed in runs_of(_partners(pieces, widest)) if pieces else ():
        parts = [pieces[end // 2].points[:: -1 if end % 2 else 1] for end in ends]
        yield _DrawnLine(
            np.concatenate(parts), closed, any(pieces[end // 2].curved for end in ends)
        )


def _partners(pieces: list[_DrawnLine], widest: float) -> Ints:
    """The end that each end meets, or -1. The narrowest gaps are closed first."""
    everything = np.concatenate([piece.points for piece in pieces])
    ends = np.concatenate([piece.points[[0, -1]] for piece in pieces])
    size = size_of(everything)
    ends = (ends - everything.min(axis=0)) / size
    tree = kd_tree(ends)
    gaps = sorted(
        (gap, end, other)
        for end, (x, y) in enumerate(ends.tolist())
        for _, other, gap in tree.find_n((x, y, 0), _NEAREST_ENDS)
        if end < other and gap <= widest
    )
    partners = np.full(len(ends), -1)
    for gap, end, other in gaps:
        is_stub = other == end ^ 1 and 4 * gap * size > pieces[end // 2].length
        if partners[end] < 0 and partners[other] < 0 and not is_stub:
            partners[end], partners[other] = other, end
    return partners


def _is_straight(points: Floats) -> bool:
    offsets = points - points[0]
    x, y = offsets[lengths(offsets).argmax()]
    return bool(np.abs(offsets @ (y, -x)).max() < 1e-3 * (x * x + y * y))
