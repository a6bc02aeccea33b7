"""A river's course, seen from above: its direction, its two ends, and the rivers that it meets."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...core.arrays import Floats, Ints, lengths
from ...core.polylines import kd_tree
from ..heightfield import Heightfield
from ..paths.lines import blurred, resampled, steps_of
from ..paths.path import DrawnPath
from .river import LaidRiver

_SPACING = 0.12  # river widths
_FEWEST_POINTS, _MOST_POINTS = 8, 20_000


def downstream(path: DrawnPath, source: Heightfield) -> DrawnPath:
    """A river whose line runs the way that it flows. `source` is the ground before sculpting."""
    is_backward = not path.from_spring and _drop(path, source) + path.head < 0
    return path._replace(line=path.line[::-1]) if is_backward else path


def with_drop(path: DrawnPath, source: Heightfield, drop: float) -> DrawnPath:
    """A river that flows as if its first point lay `drop` above its last, until `source` changes.

    A margin keeps a level one from turning round with the ground's resolution.
    """
    margin = 0.02 * float(np.ptp(source.heights)) + 0.01
    head = drop + (margin if drop >= 0 else -margin) - _drop(path, source)
    return path._replace(head=head, from_spring=False)


def laying_order(drawn: Sequence[DrawnPath]) -> list[int]:
    """The indices of some rivers: the widest first, but each after those that it has an end on."""
    lines = np.reshape([resampled(each.line, 512, closed=False) for each in drawn], (-1, 512, 2))
    halves = np.array([each.width / 2 for each in drawn])
    gaps = [lengths(lines - line[[0, -1], None, None]).min(axis=(0, 2)) for line in lines]
    ends_on = np.reshape(gaps, (len(drawn),) * 2) < halves + halves[:, None]
    waits_for, order = ends_on & ~ends_on.T, []
    waiting = dict.fromkeys(np.argsort(-halves, kind="stable").tolist())

    def add(index: int) -> None:
        del waiting[index]
        for other in list(waiting):
            if waits_for[index, other] and other in waiting:
                add(other)
        order.append(index)

    while waiting:
        add(next(iter(waiting)))
    return order


def course_of(
    path: DrawnPath, ground: Heightfield, width: float, others: Mapping[int, LaidRiver]
) -> tuple[Floats, int]:
    """A line up to the first river that it meets, and that one's index or -1."""
    plan = _spaced(_without_loops(_to_edges(path.plan(ground), ground, width), width), width)
    met, _ = rivers_at(plan, others, width / 2)
    if (met >= 0).all() and len(plan) > 3 / _SPACING:  # It would add no water.
        middle = len(plan) // 2
        return _spaced(plan[middle : middle + _FEWEST_POINTS], width), int(met[middle])
    # One that begins along another river begins where it leaves that.
    shared = int((met != met[0]).argmax()) * (met[0] >= 0)
    if (first := max(shared - round(3 / _SPACING), 0)) > 0:
        plan, met = plan[first:], met[first:]
    entries = np.flatnonzero((met[1:] >= 0) & (met[1:] != met[:-1])) + 1
    if not len(entries):
        return plan, -1
    outlet = int(met[entries[0]])
    return _spaced(_into(others[outlet], plan[: entries[0] + 1]), width), outlet


def rivers_at(xy: Floats, rivers: Mapping[int, LaidRiver], margin: float) -> tuple[Ints, Floats]:
    """The index of the river within `margin` of each place, or -1, and its water's height."""
    met, heights = np.full(len(xy), -1), np.zeros(len(xy))
    for index, river in reversed(list(rivers.items())):
        rows, is_near = river.reaches(xy, margin)
        met[is_near], heights[is_near] = index, river.points[rows[is_near], 2]
    return met, heights


def _drop(path: DrawnPath, ground: Heightfield) -> float:
    return -float(np.diff(ground.height_at(path.line[[0, -1]]))[0])


def _spaced(line: Floats, width: float) -> Floats:
    count = steps_of(line, closed=False).sum() / (_SPACING * width)
    line = resampled(line, int(np.clip(count, _FEWEST_POINTS, _MOST_POINTS)), closed=False)
    return resampled(blurred(line, 4, closed=False), len(line), closed=False)


def _to_edges(line: Floats, ground: Heightfield, width: float) -> Floats:
    """The line, carried on to the ground's edge from each end that is near it."""
    for _ in range(2):
        gaps, line = ground.half - np.abs(line[0]), line[::-1]
        if gaps.min() < max(width, 0.01 * ground.size):
            line = np.vstack([line, line[-1] + np.sign(line[-1]) * gaps * (gaps == gaps.min())])
    return line


def _without_loops(line: Floats, width: float) -> Floats:
    """The line with a short cut wherever it comes back to itself, as water would take."""
    line = _spaced(line, width)
    tree, kept, row = kd_tree(line), [], 0
    while row < len(line):
        kept.append(row)
        last = max(index for _, index, _ in tree.find_range((*line[row], 0), width))
        is_ring = max(row, len(line) - last) * _SPACING < 1  # of which nothing would be left
        row = last if (last - row) * _SPACING > 3 and not is_ring else row + 1
    return line[kept]


def _into(river: LaidRiver, line: Floats) -> Floats:
    """A line that ends at a river's bank, carried on to its middle a little downstream."""
    row = int(river.nearest(line[-1:])[0][0] + 0.4 * river.width / river.step)
    return np.vstack([line, river.points[min(row, len(river.points) - 1), :2]])
