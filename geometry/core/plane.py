"""Points of the plane as complex numbers, so that turning one is a multiplication."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Ints

Points: TypeAlias = NDArray[np.complexfloating[Any, Any]]


def to_points(xy: Floats) -> Points:
    """(n, 2) coordinates as (n,) points."""
    return xy[:, 0] + 1j * xy[:, 1]


def from_pairs(pairs: Iterable[Sequence[float]]) -> Points:
    """A few (x, y) as (n,) points."""
    return np.array([complex(pair[0], pair[1]) for pair in pairs], dtype=complex)


def to_xy(points: Points) -> Floats:
    """(n,) points as (n, 2) coordinates."""
    return np.column_stack([points.real, points.imag])


def cross(a: Points, b: Points) -> Floats:
    """The cross product, which is positive where b is to the left of a."""
    return a.real * b.imag - a.imag * b.real


def dot(a: Points, b: Points) -> Floats:
    return a.real * b.real + a.imag * b.imag


def unit(vectors: Points) -> Points:
    """Vectors scaled to length one. Zero vectors stay zero."""
    return vectors * (1 / np.maximum(np.abs(vectors), 1e-300))


def sum_by(index: Ints, vectors: Points, size: int) -> Points:
    """For each number below `size`, the sum of the vectors with that index."""
    return np.bincount(index, vectors.real, size) + 1j * np.bincount(index, vectors.imag, size)


def ring_area(ring: Points) -> float:
    """The area of a closed ring: positive if it runs counter-clockwise."""
    local = ring - ring[0]
    return float(cross(local[:-1], local[1:]).sum()) / 2


def ring_length(ring: Points) -> float:
    return float(np.abs(np.roll(ring, 1) - ring).sum())


def winds_round(ring: Points, point: complex) -> bool:
    """Whether a closed ring goes round a point, in either direction."""
    rays = ring - point
    return bool(abs(np.angle(np.roll(rays, -1) * rays.conj()).sum()) > np.pi)


def distances_to_segments(
    points: Points, starts: Points, ends: Points, shortest: float = 0
) -> Floats:
    """The distance from each point to its segment, which counts as at least `shortest` long."""
    steps = ends - starts
    along = (dot(points - starts, steps) / np.maximum(abs(steps), shortest) ** 2).clip(0, 1)
    return abs(starts + along * steps - points)


def extent(points: Points) -> float:
    """The longer side of the bounding box."""
    return float(max(np.ptp(points.real), np.ptp(points.imag)))


def describe(point: complex) -> str:
    """A point as a message shows it."""
    return "({:.10g}, {:.10g})".format(*(round(part, 3) + 0.0 for part in (point.real, point.imag)))
