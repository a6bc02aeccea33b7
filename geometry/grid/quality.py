"""What every grid promises, and how far a triangle is from the ideal. Lengths are in edges."""

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.plane import Points, cross, distances_to_segments, dot
from .crossings import segments_meet
from .neighbors import PointIndex

MIN_ANGLE = np.radians(30)
MIN_JOIN_ANGLE = np.radians(25)  # where new land meets a grid that cannot move
MIN_EDGE, MAX_EDGE = 0.5, 1.8
MIN_NEIGHBORS, MAX_NEIGHBORS = 5, 8
MIN_OUTER_NEIGHBORS = 3  # with two it is the tip of an ear
CLEARANCE = 0.02  # between the banks of a strait
IDEAL_NEIGHBORS = 6
IDEAL_ANGLE = np.pi / 3
IDEAL_AREA = np.sqrt(3) / 4
# Grids stay this share inside the bounds, which then hold for coordinates rounded to 32 bits.
SAFETY_MARGIN = 0.01
NEXT, PREVIOUS = [1, 2, 0], [2, 0, 1]


def sides_of(points: Points, triangles: Ints) -> Points:
    """(3, m): side k of each triangle, from its corner k to the next."""
    corners = points[triangles.T]
    return corners[NEXT] - corners


def areas(sides: Points) -> Floats:
    """(m,): each triangle's area, which is negative if it is turned over."""
    return cross(sides[0], sides[1]) / 2


def smallest_angles(sides: Points) -> Floats:
    """(m,): each triangle's smallest angle, which is negative if it is turned over."""
    return np.arctan2(2 * areas(sides), (-dot(sides, sides[PREVIOUS])).max(axis=0))


def deformed(sides: Points, margin: float, min_angle: float = MIN_ANGLE) -> Bools:
    """The triangles that break a bound, or come within a share `margin` of it."""
    lengths = np.abs(sides)
    return (
        (smallest_angles(sides) < min_angle * (1 + margin))
        | (lengths.min(axis=0) < MIN_EDGE * (1 + margin))
        | (lengths.max(axis=0) > MAX_EDGE / (1 + margin))
    )


def bad_valences(fan_sizes: Ints, outer: Bools) -> Ints:
    """The vertices with too few or too many neighbors."""
    neighbors = fan_sizes + outer
    fewest = np.where(outer, MIN_OUTER_NEIGHBORS, MIN_NEIGHBORS)
    return np.flatnonzero((fan_sizes > 0) & ((neighbors < fewest) | (neighbors > MAX_NEIGHBORS)))


def boundary_edges(triangles: Ints, outer: Bools) -> tuple[Ints, Ints]:
    """The start and end of each edge that has one triangle, which is on its left."""
    start, end = triangles.ravel(), triangles[:, NEXT].ravel()
    both = outer[start] & outer[end]
    start, end = start[both].astype(np.int64), end[both].astype(np.int64)
    alone = ~np.isin(start * len(outer) + end, end * len(outer) + start)
    return start[alone], end[alone]


def inner_edges(triangles: Ints, size: int) -> Ints:
    """(4, k): each inner edge's start and end, then the vertices to its left and right."""
    start, end, across = (triangles[:, order].ravel() for order in ([0, 1, 2], NEXT, PREVIOUS))
    keys = np.minimum(start, end).astype(np.int64) * size + np.maximum(start, end)
    order = np.argsort(keys, kind="stable")
    twins = np.flatnonzero(np.diff(keys[order]) == 0)
    near, far = order[twins], order[twins + 1]
    return np.array([start[near], end[near], across[near], across[far]])


def faults(points: Points, triangles: Ints, outer: Bools, kept: int = 0) -> Ints:
    """The triangles that break a promise, or have a vertex that does.

    The first `kept` belong to a finished grid, and the others are joined to it.
    """
    at_fault = _overwound(points, triangles, outer)
    at_fault[bad_valences(np.bincount(triangles.ravel(), minlength=len(points)), outer)] = True
    at_fault[_colliding(points, *boundary_edges(triangles, outer))] = True
    triangles, min_angle = triangles[kept:], MIN_JOIN_ANGLE if kept else MIN_ANGLE
    poor = deformed(sides_of(points, triangles), SAFETY_MARGIN, min_angle)
    return triangles[poor | at_fault[triangles.T].any(axis=0)]


def _colliding(points: Points, start: Ints, end: Ints) -> Ints:
    """The starts of boundary edges that run into another, as the banks of a narrow strait can."""
    middles = (points[start] + points[end]) / 2
    i, j = PointIndex(middles, MAX_EDGE + CLEARANCE).pairs(middles)
    unconnected = (i != j) & (start[i] != end[j])
    i, j = i[unconnected], j[unconnected]
    a, b, c, d = points[start[i]], points[end[i]], points[start[j]], points[end[j]]
    collide = distances_to_segments(a, c, d, CLEARANCE) < CLEARANCE
    crossable = (end[i] != start[j]) & (i > j)
    collide[crossable] |= segments_meet(a[crossable], b[crossable], c[crossable], d[crossable])
    return start[i[collide]]


def _overwound(points: Points, triangles: Ints, outer: Bools) -> Bools:
    """The outer vertices whose triangles go more than once round them."""
    rim = triangles[outer[triangles.T].any(axis=0)]
    sides = sides_of(points, rim)
    angles = np.angle(-sides[PREVIOUS] * sides.conj())
    return outer & (np.bincount(rim.T.ravel(), angles.ravel(), len(points)) >= 2 * np.pi)
