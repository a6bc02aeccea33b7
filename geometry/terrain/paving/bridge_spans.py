"""Where a road's bridges run, and where their piers stand."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints, normalized
from ..land import Land
from ..paths.lines import runs_where, with_return
from ..paths.path import LaidRoad
from .edges import scale_of

# In a road's scale.
BAY = 2.3  # from one pier to the next
_SHORTEST_BAY, _LONGEST_BAY = 1.3, 5.5
_PIER = 0.1  # half a pier's thickness, as a share of a bay


class BridgeSpan(NamedTuple):
    """A bridge from end to end. Distances are along it."""

    road: LaidRoad
    rows: Ints  # the road's points on it
    scale: float
    piers: Floats  # the distance of each, with the two ends
    openings: Floats  # (bays, 2) where each arch springs

    @property
    def length(self) -> float:
        return float(self.piers[-1])

    @property
    def open_ends(self) -> list[int]:
        """Those of the first and the last pier at which the road ends too."""
        ends = ((0, 0), (len(self.piers) - 1, len(self.road.points) - 1))
        return [pier for pier, row in ends if not self.road.closed and row in self.rows[[0, -1]]]

    def stations(self, distances: Floats) -> tuple[Floats, Floats]:
        """The (n, 3) center line, and the direction to its left."""
        values = np.hstack([self.road.points[self.rows], self.road.lefts[self.rows]])
        known = np.linspace(0, self.length, len(self.rows))
        found = np.column_stack([np.interp(distances, known, column) for column in values.T])
        return found[:, :3], normalized(np.pad(found[:, 3:], ((0, 0), (0, 1))))


def spans_of(road: LaidRoad, land: Land) -> Iterator[BridgeSpan]:
    scale = float(scale_of(road.width, land.ground))
    for rows in runs_where(road.bridged, closed=road.closed):
        rows = with_return(rows, closed=road.closed and len(rows) == len(road.points))
        if len(rows) > 1:
            yield BridgeSpan(
                road, rows, scale, *(each * scale for each in _bays(road, rows, land, scale))
            )


def _bays(road: LaidRoad, rows: Ints, land: Land, scale: float) -> tuple[Floats, Floats]:
    """The piers and the openings. A river has one bay, or an odd number if it is too wide."""
    length = (len(rows) - 1) * road.spacing / scale
    banks = _banks(road, rows, land, scale).clip(0, length)
    # Land that is too short for an arch becomes the abutment of the river's.
    ends = np.concatenate([[0], banks, [length]])
    if len(banks):
        ends[1] = ends[1] if ends[1] >= _SHORTEST_BAY else 0
        ends[-2] = ends[-2] if length - ends[-2] >= _SHORTEST_BAY else length
    piers = [0.0]
    openings: list[tuple[float, float]] = []
    for index, (near, far) in enumerate(pairwise(ends)):
        if far > near:
            first, last = banks[index - 1 : index + 1] if index % 2 else (near, far)
            bays = max(1, round((last - first) / BAY))
            if index % 2:
                bays = 1 if last - first <= _LONGEST_BAY else (bays - 1) | 1
            marks = np.linspace(first, last, bays + 1)
            half = _PIER * min(marks[1] - first, 1.2 * BAY)
            piers += [*marks[1:-1], far]
            openings += zip(marks[:-1] + half, marks[1:] - half, strict=True)
    return np.array(piers), np.array(openings)


def _banks(road: LaidRoad, rows: Ints, land: Land, scale: float) -> Floats:
    """The distances of a pier before and one after each river, clear of it on both faces."""
    across = np.reshape([-0.62, 0, 0.62], (3, 1, 1)) * road.width * road.lefts[rows]
    water = land.waters.river_at((road.points[rows, :2] + across).reshape(-1, 2), 0.05 * scale)
    banks: list[float] = []
    for run in runs_where(np.isfinite(water.reshape(3, -1).max(axis=0)), closed=False):
        near, far = (run[[0, -1]] + (-0.5, 0.5)) * road.spacing / scale
        grown = max(1.2 * _PIER * BAY, (_SHORTEST_BAY - far + near) / 2)
        if banks and near - grown - banks[-1] < _SHORTEST_BAY:
            banks[-1] = far + grown
        else:
            banks += [near - grown, far + grown]
    return np.array(banks)
