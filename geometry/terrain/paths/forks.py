"""The plans of roads, with each open end that lies on another road joined to its center line."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..heightfield import Heightfield
from .path import DrawnPath, LaidRoad

_REACH = 0.75  # of the sum of two roads' widths: an end that is closer to a center line joins it


def planned(drawn: Sequence[DrawnPath], ground: Heightfield) -> list[LaidRoad]:
    """The roads at a height of zero. A later road gives way to an earlier one."""
    roads = [_level(path, ground) for path in drawn]
    low, high = np.stack([road.box for road in roads], axis=1)[:, :, None]
    widths = np.array([road.width for road in roads])[:, None, None]
    for index in reversed(range(len(drawn))):
        if not (road := roads[index]).closed:
            ends, reach = road.points[[0, -1], :2], widths + road.width
            is_near = ((ends > low - reach) & (ends < high + reach)).all(axis=2).any(axis=1)
            others = [roads[each] for each in np.flatnonzero(is_near) if each != index]
            line = _joined(_joined(road, others), others).points[:, :2]
            if not np.array_equal(line, road.points[:, :2]):
                roads[index] = _level(drawn[index]._replace(line=line), ground)
    return roads


def joining_reach(width: float, other_width: float) -> float:
    """The distance from a center line within which another road's end joins it."""
    return _REACH * (width + other_width)


def _level(path: DrawnPath, ground: Heightfield) -> LaidRoad:
    points = np.pad(path.plan(ground), ((0, 0), (0, 1)))
    bridged = np.zeros(len(points), bool)
    return LaidRoad(path.name, points, path.width, path.closed, bridged, path.surface)


def _joined(road: LaidRoad, others: Sequence[LaidRoad]) -> LaidRoad:
    """A road whose start is cut back or led on to the nearest other one. It is then reversed."""
    points, meetings = road.points, []
    for other in others:
        reach = joining_reach(road.width, other.width)
        if (gap := other.nearest(points[:1, :2], reach)[1][0]) < reach:
            meetings.append((gap, reach, other))
    if meetings:
        gap, reach, other = min(meetings, key=lambda each: each[0])
        count = min(int(2 * reach / road.spacing), len(points) // 3) + 1
        indices, gaps = other.nearest(points[:count, :2])
        if gap > other.spacing / 2:
            closest = int(gaps.argmin())
            points = np.vstack([other.points[indices[closest]], points[closest + 1 :]])
    return replace(road, points=points[::-1])
