"""Where edges meet: for a tool that draws an outline, and for rings that arrive whole."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.plane import Points, cross, dot, from_pairs, ring_area
from .scan import scan

# A floating-point cross product has the right sign if it exceeds this share of its two terms.
SIGN_ERROR = 1e-15
# A ring is searched for twisted area along this many lines, or fewer if it zigzags a great deal.
TANGLE_ROWS = 1024
MAX_TANGLE_CROSSINGS = 1_000_000
# The search for a twist's crossing follows only this many pairs of boxes, the nearest to it.
MAX_TANGLE_PAIRS = 200_000


def would_cross(
    polyline: Sequence[Any], point: Sequence[float], rings: Iterable[Sequence[Any]] = ()
) -> bool:
    """Whether an edge from the open polyline's end to `point` would meet it or a closed ring.

    The test is exact: passing through a vertex counts, and so does running along an edge. A `point`
    equal to the polyline's first closes it, which is allowed from three points on.
    """
    line, end = from_pairs(polyline), from_pairs([point])
    start = line[-1:] if len(line) else end
    closes = len(line) >= 3 and line[0] == end[0]
    stays = len(line) > 0 and start[0] == end[0]
    turns_back = len(line) >= 2 and _folds_back(line[-2:-1], start, end)
    if stays or turns_back or (closes and _folds_back(start, end, line[1:2])):
        return True
    apart = line[int(closes) : -1]  # the edges that share no end with the new one
    edges = [(apart[:-1], apart[1:])]
    edges += [(ring, np.roll(ring, -1)) for ring in map(from_pairs, rings)]
    return any(segments_meet(start, end, *pair).any() for pair in edges)


def segments_meet(a: Points, b: Points, c: Points, d: Points) -> Bools:
    """Whether, exactly, each segment a-b has a point in common with its segment c-d."""
    a, b, c, d = np.broadcast_arrays(a, b, c, d)
    meet = _boxes_overlap(_boxes(a, b), _boxes(c, d))
    a, b, c, d = a[meet], b[meet], c[meet], d[meet]
    meet[meet] = (_side(a, b, c) * _side(a, b, d) <= 0) & (_side(c, d, a) * _side(c, d, b) <= 0)
    return meet


def _meeting_edges(starts: Points, ends: Points, near: complex) -> tuple[Ints, Ints]:
    """The pairs i < j of edges that meet, of which neither is the other's successor.

    It descends a tree of boxes round runs of a ring's edges. A crowded search is narrowed to the
    surroundings of `near`.
    """
    levels = [_boxes(starts, ends)]
    while len(levels[-1]) > 1:
        levels.append(np.minimum.reduceat(levels[-1], np.arange(0, len(levels[-1]), 2)))
    i = j = np.zeros(1, dtype=np.int64)
    for boxes in reversed(levels[:-1]):
        i, j = np.add.outer(2 * i, [0, 0, 1, 1]).ravel(), np.add.outer(2 * j, [0, 1, 0, 1]).ravel()
        keep = (i <= j) & (j < len(boxes))
        i, j = i[keep], j[keep]
        keep = _boxes_overlap(boxes[i], boxes[j])
        i, j = i[keep], j[keep]
        if len(i) > MAX_TANGLE_PAIRS:
            away = (boxes - [near.real, near.imag, -near.real, -near.imag]).max(axis=1)
            nearest = np.argsort(np.maximum(away[i], away[j]))[:MAX_TANGLE_PAIRS]
            i, j = i[nearest], j[nearest]
    keep = (j > i + 1) | ((j == i + 1) & (ends[i] != starts[j]))
    i, j = i[keep], j[keep]
    keep = segments_meet(starts[i], ends[i], starts[j], ends[j])
    return i[keep], j[keep]


class Tangle(NamedTuple):
    """The part of a ring that is wound backwards, or twice, because the ring crosses itself."""

    area: float
    place: complex  # the crossing


def find_tangle(ring: Points, min_area: float) -> Tangle | None:
    """The tangle of a ring that runs mainly counter-clockwise. Touching itself makes none."""
    starts = ring - ring[0]
    ends = np.roll(starts, -1)
    climb = float(np.abs((ends - starts).imag).sum())
    pitch = max(float(np.ptp(starts.imag)) / TANGLE_ROWS, climb / MAX_TANGLE_CROSSINGS)
    lines = scan(starts, ends, pitch)
    widths = np.diff(lines.x) * ((lines.winding < 0) | (lines.winding > 1))[:-1]
    area = float(widths.sum()) * pitch
    if area <= min_area:
        return None
    widest = int(np.argmax(widths))
    inside = complex(lines.x[widest], lines.row[widest] * pitch)
    return Tangle(area, complex(ring[0]) + _main_crossing(starts, ends, inside))


def _main_crossing(starts: Points, ends: Points, near: complex) -> complex:
    """The crossing that divides a ring into the two largest loops."""
    i, j = _meeting_edges(starts, ends, near)
    step = ends - starts
    turn = cross(step[i], step[j])
    keep = (turn != 0) & (j - i < len(starts) - 1)
    i, j, turn = i[keep], j[keep], turn[keep]
    if len(i) == 0:
        return near
    places = starts[i] + step[i] * cross(starts[j] - starts[i], step[j]) / turn
    swept = np.cumsum(cross(starts, ends))
    loop = (swept[j - 1] - swept[i] + cross(places, ends[i]) + cross(starts[j], places)) / 2
    return complex(places[np.argmax(np.minimum(abs(loop), abs(ring_area(starts) - loop)))])


def _folds_back(before: Points, corner: Points, after: Points) -> bool:
    is_in_line = _side(before, corner, after)[0] == 0
    return bool(is_in_line and dot(before - corner, after - corner)[0] > 0)


def _side(a: Points, b: Points, c: Points) -> Floats:
    """The side of the line a-b that c is on: 1 for left, -1 for right, and 0 for exactly on it."""
    left, right = (b - a).real * (c - a).imag, (b - a).imag * (c - a).real
    side = np.sign(left - right)
    unsure = np.abs(left - right) < SIGN_ERROR * (np.abs(left) + np.abs(right))
    for k in np.flatnonzero(unsure & (c != b)):
        ax, bx, cx = (Fraction(p[k].real) for p in (a, b, c))
        ay, by, cy = (Fraction(p[k].imag) for p in (a, b, c))
        exact = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        side[k] = (exact > 0) - (exact < 0)
    return side


def _boxes(a: Points, b: Points) -> Floats:
    """(n, 4) of low x, low y, minus high x, minus high y: the minimum of boxes encloses them."""
    first, second = (np.column_stack([p.real, p.imag, -p.real, -p.imag]) for p in (a, b))
    return np.minimum(first, second)


def _boxes_overlap(first: Floats, second: Floats) -> Bools:
    common = np.maximum(first, second)
    return (common[:, 0] <= -common[:, 2]) & (common[:, 1] <= -common[:, 3])
