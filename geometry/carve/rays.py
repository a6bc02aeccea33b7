"""Tells inside from outside by counting the faces that a ray leaves and enters."""

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.triangles import NEXT, PREVIOUS, all_three, dot, gather
from .boxes import boxes_around, boxes_of, overlapping_pairs


def line_hits(points: Floats, corners: Floats, axis: int = 2) -> tuple[Ints, Ints, Ints, Floats]:
    """Where lines through the points, along an axis, pass through triangles.

    For each hit: the point, the triangle, +1 if the line leaves there or -1 if it enters, and the
    distance ahead of the point. Neighbors compute a shared side alike, so no line slips between.
    """
    flat = [(axis + 1) % 3, (axis + 2) % 3]
    point, triangle = overlapping_pairs(boxes_around(points[:, flat]), boxes_of(corners)[:, flat])
    relative = gather(corners, triangle) - points[point, None]
    x, y = relative[..., flat[0]], relative[..., flat[1]]
    weights = x[:, NEXT] * y[:, PREVIOUS] - x[:, PREVIOUS] * y[:, NEXT]
    hit = np.flatnonzero(all_three(weights > 0) | all_three(weights < 0))
    weights = weights[hit]
    distances = dot(weights, relative[hit, :, axis]) / weights.sum(axis=1)
    return point[hit], triangle[hit], np.where(weights[:, 0] > 0, 1, -1), distances


def windings(points: Floats, corners: Floats) -> Ints:
    """How many times a closed surface wraps each point: 1 inside and 0 outside."""
    point, _, leaving, distances = line_hits(points, corners)
    return np.bincount(point, leaving * (distances > 0), len(points)).astype(int)
