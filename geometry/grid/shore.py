"""The outline measured in edge lengths: where the land is, and where it meets the water."""

from copy import copy
from typing import Self

import numpy as np

from ..core.arrays import Floats, Ints, owners, ranges
from ..core.plane import Points, dot, to_points, unit
from ..core.polylines import box_of
from .neighbors import PointIndex
from .outline import Outline
from .scan import Scan, scan

# All lengths are in edge lengths.
MIN_GAP = 0.4  # narrower water counts as land
SAMPLE_PITCH = 0.2
REACH = 1.25  # how far a vertex looks for the shore
FACING_COST = 0.5  # squared distance that a vertex would rather go than turn a right angle
MIN_FACING = -0.3  # a shore that runs more against a vertex's own way is the opposite bank
CORNER_ARM = 0.6  # corners are measured between the points this far before and after them
MIN_CORNER_TURN = np.radians(28)
CORNER_SPACING = 0.7


class ScaledOutline:
    """The edges of an outline, centered and scaled so that a grid's edge has length one."""

    def __init__(self, outline: Outline, edge_length: float) -> None:
        self.origin = complex(*box_of(np.concatenate(outline.rings))[0])
        self.edge_length = edge_length
        rings = [(to_points(ring) - self.origin) / edge_length for ring in outline.all_rings]
        # A hole outweighs all the rings that could overlap under it.
        self._take(rings, [1] * len(outline.rings) + [len(outline.rings)] * len(outline.holes))

    def with_rings(self, rings: list[Points]) -> Self:
        """This outline with more land, which is in its own coordinates and covers any hole."""
        wider, weight = copy(self), sum(self._ring_weights) + 1
        wider._take(self.rings + rings, self._ring_weights + [weight] * len(rings))
        return wider

    def _take(self, rings: list[Points], weights: list[int]) -> None:
        self.rings, self._ring_weights = rings, weights
        self.starts = np.concatenate(rings)
        self.ends = np.concatenate([np.roll(ring, -1) for ring in rings])
        self.weights = np.repeat(weights, [len(ring) for ring in rings])
        across = self.spans(SAMPLE_PITCH, 1)
        self.area = float((across.right - across.left).sum()) * SAMPLE_PITCH

    def to_world(self, points: Points) -> Points:
        return points * self.edge_length + self.origin

    def spans(self, pitch: float, direction: complex, shift: complex = 0) -> "Spans":
        """The stretches of land on parallel lines, one of which passes through `shift`."""
        starts, ends = (self.starts - shift) / direction, (self.ends - shift) / direction
        return Spans(scan(starts, ends, pitch, self.weights), pitch)


class Spans:
    """Stretches of land along the lines y = row * pitch, joined across narrow water."""

    def __init__(self, lines: Scan, pitch: float) -> None:
        changes = np.flatnonzero(np.diff(lines.winding > 0, prepend=False))
        first, last = changes[::2], changes[1::2]  # the crossings that start and end each stretch
        if len(first):
            apart = lines.row[first[1:]] != lines.row[last[:-1]]
            apart |= lines.x[first[1:]] - lines.x[last[:-1]] >= MIN_GAP
            first, last = first[np.r_[True, apart]], last[np.r_[apart, True]]
        self.row = lines.row[first]
        self.left, self.right = lines.x[first], lines.x[last]
        self.edges = np.r_[lines.edge[first], lines.edge[last]]
        self.tips = np.r_[self.left, self.right] + 1j * pitch * np.tile(self.row, 2)

    def multiples(self, step: float) -> tuple[Ints, Ints]:
        """The (k, row) of every point on land whose x is k * step."""
        first = np.ceil(self.left / step).astype(np.int64)
        counts = np.ceil(self.right / step).astype(np.int64) - first
        return ranges(first, counts), self.row[owners(counts)]


class Shore:
    """Points along the edge of the land. Parts of a ring that other land covers have none."""

    def __init__(self, land: ScaledOutline) -> None:
        self.land = land
        across, up = land.spans(SAMPLE_PITCH, 1), land.spans(SAMPLE_PITCH, 1j)
        edges = np.r_[across.edges, up.edges]
        self.points = np.r_[across.tips, up.tips * 1j]
        self.tangents = unit((land.ends - land.starts)[edges])
        self._back = np.minimum(abs(self.points - land.starts[edges]), SAMPLE_PITCH)
        self._ahead = np.minimum(abs(self.points - land.ends[edges]), SAMPLE_PITCH)
        self._index = PointIndex(self.points, REACH)
        self.corners, self.corner_tangents = self._find_corners(land)

    def project(self, points: Points, tangents: Points) -> Points:
        """The nearest places on a shore that runs the same way. Points with none near stay put."""
        query, sample = self._index.pairs(points)
        facing = dot(tangents[query], self.tangents[sample])
        cost = abs(points[query] - self.points[sample]) ** 2 + FACING_COST * (1 - facing)
        best = cheapest(query, cost)
        best = best[facing[best] > MIN_FACING]
        query, sample = query[best], sample[best]
        along = dot(points[query] - self.points[sample], self.tangents[sample])
        along = np.clip(along, -self._back[sample], self._ahead[sample])
        places = points.copy()
        places[query] = self.points[sample] + along * self.tangents[sample]
        return places

    def _find_corners(self, land: ScaledOutline) -> tuple[Points, Points]:
        """The ring points that still look like corners at the scale of a grid edge."""
        arms = np.concatenate([_arms(ring) for ring in land.rings], axis=1)
        turn = np.abs(np.angle(arms[1] * arms[0].conj()))
        sharp = np.flatnonzero(turn > MIN_CORNER_TURN)
        sharp = sharp[np.argsort(-turn[sharp], kind="stable")]
        # One candidate to a small square, so that a finely sampled corner costs no more.
        squares = np.round(land.starts[sharp] / SAMPLE_PITCH)
        sharp = sharp[np.sort(np.unique(squares, return_index=True)[1])]
        sharp = sharp[self._index.has_within(land.starts[sharp], 2 * SAMPLE_PITCH)]
        corner, rival = PointIndex(land.starts[sharp], CORNER_SPACING).pairs(land.starts[sharp])
        sharp = np.delete(sharp, corner[rival < corner])
        return land.starts[sharp], unit(unit(arms[0, sharp]) + unit(arms[1, sharp]))


def cheapest(groups: Ints, cost: Floats) -> Ints:
    """The position of the lowest cost in each run of equal, ascending `groups`."""
    if len(groups) == 0:
        return groups
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    lowest = np.repeat(np.minimum.reduceat(cost, starts), np.diff(starts, append=len(groups)))
    ties = np.flatnonzero(cost == lowest)
    return ties[np.diff(groups[ties], prepend=-1) != 0]


def _arms(ring: Points) -> Points:
    """(2, n): the ring's way into and out of each of its points, over `CORNER_ARM` each."""
    closed = np.r_[ring, ring[0]]
    along = np.r_[0, np.cumsum(np.abs(np.diff(closed)))]
    places = (along[:-1] + np.array([[-CORNER_ARM], [CORNER_ARM]])) % along[-1]
    before, after = np.interp(places, along, closed)
    return np.array([ring - before, after - ring])
