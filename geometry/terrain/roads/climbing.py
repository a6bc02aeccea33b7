"""The height that a road has on a way over a grid, and the cost of its cuttings and embankments."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints
from ..paths.path import BANK

_GRADE = 0.6  # added to the cost of a length of road that climbs all it may
_EARTHWORKS = 2.0  # and to that of one that is a road's width off the ground
_SLIGHT = 0.3  # road widths off the ground, which need no detour
# Against the length of road that would climb as much: for leaving the ground, and for missing it.
_LEAVING, _MISSING, _CROWDING = 6.0, 25.0, 25.0


class Climbing(NamedTuple):
    """A road follows the ground as fast as its grade lets it. The first moves build new road."""

    places: np.ndarray  # (nodes,) as complex numbers
    ground: Floats  # (nodes,)
    halfway: Floats  # (nodes, new moves) the ground in the middle of each
    runs: Floats  # (new moves,)
    grade: float
    width: float
    bed: float  # the width of the level ground that a road needs

    def moved(self, heights: Floats, nodes: Ints, targets: Ints) -> tuple[Floats, Floats]:
        """The (k, moves) heights after each move from (k,) nodes, and what each adds in cost."""
        count, ahead = len(self.runs), self.ground.take(targets, mode="clip")
        start, most = heights[:, None], self.grade * self.runs
        rises = np.clip(ahead[:, :count] - start, -most, most)
        before = np.abs(start - self.ground[nodes, None])
        middle = np.abs(start + rises / 2 - self.halfway[nodes])
        after = np.abs(start + rises - ahead[:, :count])
        earthworks = _EARTHWORKS * (middle**2 + after**2) / (2 * self.width**2)
        leaving = np.maximum(middle, after) - np.maximum(before, _SLIGHT * self.width)
        costs = np.empty_like(ahead)
        costs[:, :count] = self.runs * (_GRADE * (rises / most) ** 2 + earthworks)
        costs[:, :count] += _LEAVING / self.grade * np.maximum(leaving, 0)
        # The ground under a road that is there has that road's height.
        costs[:, count:] = self.miss_cost(before)
        ahead[:, :count] = start + rises
        return ahead, costs

    def crowding_cost(self, nodes: Ints, heights: Floats) -> Floats:
        """The cost of passing too close above or below itself, for (n, k) ways, the last first."""
        offsets = self.places[nodes[1:]] - self.places[nodes[0]]
        steps = np.diff(offsets, axis=0)
        runs = np.maximum(np.abs(steps), 1e-3)
        shares = np.clip(-(offsets[:-1] * steps.conj()).real / runs**2, 0, 1)
        gaps = np.abs(offsets[:-1] + shares * steps)
        drops = np.abs(heights[1:-1] + shares * np.diff(heights[1:], axis=0) - heights[0])
        apart = np.abs(offsets[0]) + runs.cumsum(axis=0) - (1 - shares) * runs
        excess = (drops - BANK * np.maximum(gaps - self.bed, 0)) * (apart > 2 * gaps + self.bed)
        return _CROWDING / self.grade * np.maximum(excess.max(axis=0), 0)

    def miss_cost(self, misses: Floats) -> Floats:
        """The cost of arriving too high or too low by so much."""
        return _MISSING / self.grade * np.maximum(np.abs(misses) - _SLIGHT * self.width, 0)
