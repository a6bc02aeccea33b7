"""How much the heights of roads may differ: along each, and wherever they come close."""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Floats, Ints, lengths, owners, ranges, smoothstep
from ...core.polylines import kd_tree
from ..heightfield import Heightfield
from ..paths.lines import steps_of
from ..paths.path import BANK, LaidRoad, grade_of

_MOST_RELAXATIONS = 1000
_CROSSFALL = 0.1  # of the grade, where a road meets itself or passes another
_ALONGSIDE = (0.95, 0.995)  # cosines between which two roads come to run one way


def by_road(values: np.ndarray, roads: Sequence[LaidRoad]) -> list[np.ndarray]:
    """Each road's part of values for the points of all of them, end to end."""
    return np.split(values, np.cumsum([len(road.points) for road in roads])[:-1])


def at_heights(roads: Sequence[LaidRoad], heights: Floats) -> list[LaidRoad]:
    """The roads with new heights, which are given end to end."""
    return [road.at(part) for road, part in zip(roads, by_road(heights, roads), strict=True)]


class GradeLimits:
    """The limits for the points of some roads, end to end. The roads' own heights play no part."""

    def __init__(self, roads: Sequence[LaidRoad], ground: Heightfield, grade: float) -> None:
        self._roads, counts = roads, np.array([len(road.points) for road in roads])
        spacings = np.array([steps_of(r.points[:, :2], closed=r.closed).mean() for r in roads])
        reaches = np.array([road.section(ground).offsets[-1] for road in roads])
        grades = np.array([grade_of(road.surface, grade) for road in roads])
        self._climbs = grades * spacings

        plan = np.concatenate([road.points[:, :2] for road in roads])
        tangents = np.concatenate([road.tangents for road in roads])
        self._owners, is_loop = owners(counts), np.array([road.closed for road in roads])
        here, there = _close_pairs(roads, 4 * reaches, reaches / spacings / 2)
        # Of another road, the point that is straight across counts too.
        own, other = self._owners[here], self._owners[there]
        ahead = ((plan[here] - plan[there]) * tangents[there]).sum(axis=1)
        across = np.clip(there + np.rint(ahead / spacings[other]).astype(int), 0, len(plan) - 1)
        is_new = (own != other) & (self._owners[across] == other)
        is_new &= np.abs(ahead) < reaches[other] / 2
        here, there = np.append(here, here[is_new]), np.append(there, across[is_new])

        own, other, offsets = self._owners[here], self._owners[there], plan[there] - plan[here]
        gaps, apart = lengths(offsets), np.abs(here - there)
        apart = np.where(is_loop[own], np.minimum(apart, counts[own] - apart), apart)
        is_kept = (own != other) | (apart * spacings[own] > 2 * gaps + 2 * reaches[own])
        # Two roads that cross are level, and two that run side by side climb together.
        along = np.abs((offsets * tangents[here]).sum(axis=1))
        cosines = np.abs((tangents[here] * tangents[there]).sum(axis=1))
        beside = np.maximum(gaps - (reaches[own] + reaches[other]), 0)
        runs = along * smoothstep(cosines, *_ALONGSIDE) + _CROSSFALL * beside
        steps = grades[own] * np.where(own == other, _CROSSFALL * gaps, runs) + BANK * beside
        self.has_junctions = bool(((own != other) & (beside == 0)).any())
        here, there, steps = here[is_kept], there[is_kept], steps[is_kept]
        for _ in range(2):
            there, here, steps = self._needed(here, there, steps)
        order = np.argsort(np.append(there, here), kind="stable")
        self._here, self._there = np.append(here, there)[order], np.append(there, here)[order]
        self._steps = np.tile(steps, 2)[order]
        self._firsts = self._there.searchsorted(np.arange(len(plan) + 1))

    def _needed(self, here: Ints, there: Ints, steps: Floats) -> tuple[Ints, Ints, Floats]:
        """The pairs, less those that follow from a point's tightest with another road."""
        other = self._owners[there]
        groups = here.astype(np.int64) * len(self._roads) + other
        order = np.argsort(groups, kind="stable")
        here, there, steps, other = here[order], there[order], steps[order], other[order]
        is_first = np.diff(groups[order], prepend=-1) > 0
        firsts, group = np.flatnonzero(is_first), is_first.cumsum() - 1
        least = np.minimum.reduceat(steps, firsts)[group]
        tightest = np.maximum.reduceat(np.where(steps == least, there, 0), firsts)[group]
        is_kept = steps <= least + self._climbs[other] * np.abs(there - tightest)
        is_kept |= other == self._owners[here]
        return here[is_kept], there[is_kept], steps[is_kept]

    def within(self, heights: Floats, known: Floats) -> Floats:
        """Heights that are brought within reach of the known ones. The others are NaN."""
        return np.clip(heights, *self.bounds(known))

    def bounds(self, known: Floats) -> tuple[Floats, Floats]:
        """The least and the greatest heights that are within reach of the known ones."""
        low, high = (np.nan_to_num(known, nan=each) for each in (-np.inf, np.inf))
        return -self.under(-low), self.under(high)

    def reachable(self, heights: Floats, ends: Floats) -> Floats:
        """The `ends` of roads, each moved to a height that leaves the earlier roads as they are.

        Other points are NaN. Of two ends that are too far apart in height, the upper gives way.
        """
        heights, ends = heights.copy(), ends.copy()
        rows_by_road = by_road(np.arange(len(ends)), self._roads)
        for rows, climb in zip(rows_by_road, self._climbs, strict=True):
            pairs = np.arange(self._firsts[rows[0]], self._firsts[rows[-1] + 1])
            pairs = pairs[self._here[pairs] < rows[0]]
            tips = rows[~np.isnan(ends[rows])]
            for tip in tips[np.argsort(ends[tips])]:
                others = heights[self._here[pairs]]
                slack = self._steps[pairs] + climb * np.abs(self._there[pairs] - tip)
                low = (others - slack).max(initial=-np.inf)
                high = (others + slack).min(initial=np.inf)
                ends[tip] = min(max(ends[tip], low), high)
                slack = climb * np.abs(rows - tip)
                ends[rows] = np.minimum(ends[rows], ends[tip] + slack)
                heights[rows] = np.clip(heights[rows], ends[tip] - slack, ends[tip] + slack)
        return np.where(np.isnan(ends), np.nan, self.under(np.nan_to_num(ends, nan=np.inf)))

    def under(self, heights: Floats) -> Floats:
        """The highest heights that keep the limits and are nowhere above those given."""
        heights = np.array(heights, float)
        parts, lowered = by_road(heights, self._roads), list(range(len(self._roads)))
        checked = np.full(len(heights), np.inf)
        for _ in range(_MOST_RELAXATIONS):
            for index in lowered:
                part, laps = parts[index], 2 if self._roads[index].closed else 1
                ramp = np.arange(laps * len(part)) * self._climbs[index]
                for way in (part, part[::-1]):
                    way[:] = (np.minimum.accumulate(np.tile(way, laps) - ramp) + ramp)[-len(way) :]
            rows = np.flatnonzero(heights < checked - 1e-9)
            checked[rows] = heights[rows]
            pairs = ranges(self._firsts[rows], self._firsts[rows + 1] - self._firsts[rows])
            here, allowed = self._here[pairs], heights[self._there[pairs]] + self._steps[pairs]
            if not (is_over := heights[here] > allowed + 1e-3).any():
                break
            np.minimum.at(heights, here[is_over], allowed[is_over])
            lowered = np.flatnonzero(np.bincount(self._owners[here[is_over]])).tolist()
        return heights


def _close_pairs(roads: Sequence[LaidRoad], reaches: Floats, strides: Floats) -> tuple[Ints, Ints]:
    """Pairs of points within a road's reach. The second is one of every stride.

    On an open road the first is too, but for where the surfaces of two roads may touch.
    """
    plan = np.concatenate([road.points[:, :2] for road in roads])
    rows = by_road(np.arange(len(plan)), roads)
    some = np.concatenate([own[:: max(1, int(n))] for own, n in zip(rows, strides, strict=True)])
    tree, sizes, others = kd_tree(plan[some]), [], []
    widest = max(road.width for road in roads)
    for road, reach, stride in zip(roads, reaches.tolist(), strides, strict=True):
        touching = min((road.width + widest) / 2 + stride * road.spacing, reach)
        stride = 1 if road.closed else max(1, int(stride))
        for row, (x, y) in enumerate(road.points[:, :2].tolist()):
            near = tree.find_range((x, y, 0), touching if row % stride else reach)
            sizes.append(len(near))
            others += [each[1] for each in near]
    return owners(np.array(sizes)), some[np.array(others, int)]
