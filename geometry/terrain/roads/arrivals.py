"""Open roads that end at a street of a town, which its clearing has among its `road_ends`."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...core.arrays import Bools, Floats, Ints, lengths
from ..clearings import Clearing
from ..paths.lines import resampled, steps_of
from ..paths.path import DrawnPath, LaidRoad

UNDER_STREET = 0.015  # road widths by which a road lies under a street's top, to hide its curbs

# In the town's cells.
_MARGIN = 1.0  # round its outline, within which a road's end is in the town
_REACH = 2.4  # from a road's line to the street that it is led to
_STEP = 0.2


def close_points(road: DrawnPath, cell_size: float) -> Floats:
    count = steps_of(road.line, closed=road.closed).sum() / (_STEP * cell_size)
    return resampled(road.line, int(np.clip(count, 8, 20_000)), closed=road.closed)


def ends_in(plan: Floats, closed: bool, width: float, town: Clearing) -> Iterator[Ints]:
    """For each end of a line that is in a town, the rows from there to where it leaves."""
    margin = max(_MARGIN * town.cell_size, width / 2)
    if closed or not town.holds(plan[[0, -1]], margin).any():
        return
    is_inside, rows = town.holds(plan, margin), np.arange(len(plan))
    for way in (rows, rows[::-1]):
        if count := int(is_inside[way].argmin()):
            yield way[:count]


def arrivals_at(
    plan: Floats, closed: bool, width: float, town: Clearing
) -> Iterator[tuple[Ints, Floats]]:
    """Those of `ends_in` that end at a street, each with the place on that street."""
    streets = np.array(town.road_ends)
    for rows in ends_in(plan, closed, width, town) if len(streets) else ():
        gaps = lengths(plan[rows, None] - streets[:, :2]).min(axis=0)
        if gaps.min() < _REACH * town.cell_size:
            yield rows, streets[gaps.argmin()]


def approach_in(road: LaidRoad, town: Clearing) -> Bools:
    """Which of a road's points are in a town only to end at a street."""
    is_approach = np.zeros(len(road.points), bool)
    for rows, _ in arrivals_at(road.points[:, :2], road.closed, road.width, town):
        is_approach[rows] = True
    return is_approach


def led_to_streets(road: DrawnPath, towns: Sequence[Clearing]) -> DrawnPath:
    """A road whose ends are cut back or led on to the streets at which it arrives."""
    for town in (each for each in towns if each.road_ends):
        line = close_points(road, town.cell_size)
        first, last, before, after = 0, len(line), [], []
        for rows, street in arrivals_at(line, road.closed, road.width, town):
            gaps = lengths(line[rows] - street[:2])
            # It leaves its line early enough to turn gently.
            cut = int(gaps.argmin() + 1 + 2 * gaps.min() / (_STEP * town.cell_size))
            cut = min(cut, max(int(gaps.argmin()) + 1, len(line) // 3))
            if rows[0] == 0:
                first, before = cut, [street[:2]]
            else:
                last, after = len(line) - cut, [street[:2]]
        if (before or after) and first < last:
            road = road._replace(line=np.vstack([*before, line[first:last], *after]))
    return road
