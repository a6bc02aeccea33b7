"""Many rays at once: what they hit first, and how often they leave and enter a surface."""

import numpy as np

from ..core.arrays import Floats, Ints, normalized
from ..core.triangles import NEXT, PREVIOUS, all_three, cross, dot, gather, normals_of
from .boxes import boxes_around, boxes_of, overlapping_pairs


def line_hits(points: Floats, corners: Floats, axis: int = 2) -> tuple[Ints, Ints, Ints, Floats]:
    """Where lines through the points, along an axis, pass through triangles.

    For each hit: the point, the triangle, +1 if the line leaves there or -1 if it enters, and the
    distance ahead of the point. Neighbors compute a shared side alike, so no line slips between.
    """
    flat = [(axis + 1) % 3, (axis + 2) % 3]
    point: Ints = np.zeros(len(corners), int)
    triangle: Ints = np.arange(len(corners))
    if len(points) != 1:
        boxes = boxes_around(points[:, flat]), boxes_of(corners)[:, flat]
        point, triangle = overlapping_pairs(*boxes)
    # (3, pairs) each: the triangle's corners, seen along the line from the point.
    x, y = (corners[..., k].T.take(triangle, axis=1) - points[:, k].take(point) for k in flat)
    weights = np.array([x[a] * y[b] - x[b] * y[a] for a, b in zip(NEXT, PREVIOUS, strict=True)]).T
    hit = np.flatnonzero(all_three(weights > 0) | all_three(weights < 0))
    point, triangle, weights = point[hit], triangle[hit], weights[hit]
    ahead = gather(corners[..., axis], triangle) - points[point, axis, None]
    distances = dot(weights, ahead) / weights.sum(axis=1)
    return point, triangle, np.where(weights[:, 0] > 0, 1, -1), distances


def windings(points: Floats, corners: Floats) -> Ints:
    """How many times a closed surface wraps each point: 1 inside and 0 outside."""
    point, _, leaving, distances = line_hits(points, corners)
    return np.bincount(point, leaving * (distances > 0), len(points)).astype(int)


def first_hits(starts: Floats, ends: Floats, corners: Floats) -> tuple[Floats, Floats]:
    """Where (n, 3) segments first meet a triangle, and its unit normal. NaN for a miss."""
    boxes = boxes_of(np.stack([starts, ends, ends], axis=1))
    ray, triangle = overlapping_pairs(boxes, boxes_of(corners))
    relative, steps = gather(corners, triangle) - starts[ray, None], gather(ends - starts, ray)
    sides = np.einsum("nkd,nd->nk", cross(relative, relative[:, NEXT]), steps)
    through = np.flatnonzero(all_three(sides > 0) | all_three(sides < 0))
    ray, relative, steps = ray[through], relative[through], steps[through]
    normals = normals_of(relative)
    shares = dot(relative[:, 0], normals) / sides[through].sum(axis=1)
    within = np.flatnonzero((shares >= 0) & (shares <= 1))
    nearest_first = within[np.argsort(shares[within], kind="stable")]
    hit, firsts = np.unique(ray[nearest_first], return_index=True)
    first, found = nearest_first[firsts], np.full((2, len(starts), 3), np.nan)
    found[:, hit] = starts[hit] + steps[first] * shares[first, None], normalized(normals[first])
    return found[0], found[1]
