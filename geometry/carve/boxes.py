"""Axis-aligned boxes, and the pairs of them that overlap.

A set of boxes is one (2, dimensions, n) array: the low corners, then the high ones.
"""

from collections.abc import Iterator

import numpy as np

from ..core.arrays import Bools, Floats, Ints

# Up to this many pairs, comparing every box with every other beats dividing them further.
ALL_AGAINST_ALL = 1 << 18
BYTE_STEPS = 254


def boxes_of(corners: Floats) -> Floats:
    """The boxes of (n, 3, dimensions) triangles."""
    a, b, c = np.ascontiguousarray(corners.transpose(1, 2, 0))
    return np.array([np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)])


def boxes_around(points: Floats, margin: float = 0.0) -> Floats:
    """A box around each of (n, dimensions) points."""
    return np.ascontiguousarray([points.T - margin, points.T + margin])


def bounds(boxes: Floats) -> Floats:
    """The (2, dimensions) box around them all."""
    return np.array([boxes[0].min(axis=1), boxes[1].max(axis=1)])


def touching(boxes: Floats, box: Floats) -> Bools:
    """Which of the boxes overlap one (2, dimensions) box."""
    return ((boxes[0] <= box[1, :, None]) & (boxes[1] >= box[0, :, None])).all(axis=0)


def overlapping_pairs(first: Floats, second: Floats) -> tuple[Ints, Ints]:
    """Indices of every overlapping pair, and of a few pairs that only come close."""
    found = list(_pairs(first, second, np.arange(first.shape[2]), np.arange(second.shape[2])))
    if not found:
        return np.empty(0, int), np.empty(0, int)
    return np.concatenate([i for i, _ in found]), np.concatenate([j for _, j in found])


def _pairs(first: Floats, second: Floats, i: Ints, j: Ints) -> Iterator[tuple[Ints, Ints]]:
    if len(i) == 0 or len(j) == 0:
        return
    if len(i) < len(j):
        yield from (pair[::-1] for pair in _pairs(second, first, j, i))
        return
    box = bounds(first)
    near = np.flatnonzero(touching(second, box))
    second, j = second.take(near, axis=2), j[near]
    if len(i) * len(j) > ALL_AGAINST_ALL:
        middles = first[0] + first[1]
        order = np.argpartition(middles[np.ptp(middles, axis=1).argmax()], len(i) // 2)
        for half in np.array_split(order, 2):
            yield from _pairs(first.take(half, axis=2), second, i[half], j)
    elif len(j):
        rows, columns = _compare_as_bytes(first, second, box)
        yield i[columns], j[rows]


def _compare_as_bytes(first: Floats, second: Floats, box: Floats) -> tuple[Ints, Ints]:
    other = bounds(second)
    low, high = np.maximum(box[0], other[0])[:, None], np.minimum(box[1], other[1])[:, None]
    scale = BYTE_STEPS / np.maximum(high - low, 1e-200)
    a, b = (
        ((boxes - low) * scale + 1).clip(0, BYTE_STEPS + 1).astype(np.uint8)
        for boxes in (first, second)
    )
    overlap = np.ones((b.shape[2], a.shape[2]), bool)
    for axis in range(len(low)):
        overlap &= a[0, axis] <= b[1, axis, :, None]
        overlap &= a[1, axis] >= b[0, axis, :, None]
    return np.divmod(np.flatnonzero(overlap), a.shape[2])
