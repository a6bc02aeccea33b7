"""Axis-aligned boxes, and the pairs of them that overlap.

A set of boxes is one (2, dimensions, n) array: the low corners, then the high ones.
"""

from collections.abc import Iterator

import numpy as np

from ..core.arrays import Bools, Floats, Ints

# Up to FEW_PAIRS, every box is compared with every other. Past MANY_PAIRS, they are divided.
FEW_PAIRS, MANY_PAIRS = 3000, 1 << 20
BINS = 64
_EVERY_BIN = np.arange(BINS, dtype=np.uint8)[:, None]


def boxes_of(corners: Floats) -> Floats:
    """The boxes of (n, 3, dimensions) triangles."""
    a, b, c = np.ascontiguousarray(corners.transpose(1, 2, 0))
    return np.array([np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)])


def boxes_of_triangles(points: Floats, triangles: Ints) -> Floats:
    """The boxes of (n, 3) triangles on (m, dimensions) points."""
    corners = points.T.copy().take(triangles.T, axis=1)
    return np.array([corners.min(axis=1), corners.max(axis=1)])


def box_of(points: Floats) -> Floats:
    """The (2, dimensions) box around (n, dimensions) points."""
    columns = points.T.copy()
    return np.array([columns.min(axis=1), columns.max(axis=1)])


def boxes_around(points: Floats, margin: float = 0.0) -> Floats:
    """A box around each of (n, dimensions) points."""
    return np.ascontiguousarray([points.T - margin, points.T + margin])


def bounds(boxes: Floats) -> Floats:
    """The (2, dimensions) box around them all."""
    return np.array([boxes[0].min(axis=1), boxes[1].max(axis=1)])


def touching(boxes: Floats, box: Floats) -> Bools:
    """Which of the boxes overlap one (2, dimensions) box."""
    return _overlap(boxes, box[..., None])


def overlapping_pairs(first: Floats, second: Floats) -> tuple[Ints, Ints]:
    """Indices of every overlapping pair."""
    i, j = np.arange(first.shape[2]), np.arange(second.shape[2])
    if len(i) * len(j) <= FEW_PAIRS:
        rows, columns = _overlap(first[..., None], second[:, :, None]).nonzero()
        return rows, columns
    found = [(i[:0], j[:0]), *_pairs(first, second, i, j)]
    return np.concatenate([i for i, _ in found]), np.concatenate([j for _, j in found])


def _overlap(a: Floats, b: Floats) -> Bools:
    return ((a[0] <= b[1]) & (a[1] >= b[0])).all(axis=0)


def _pairs(first: Floats, second: Floats, i: Ints, j: Ints) -> Iterator[tuple[Ints, Ints]]:
    if len(i) < len(j):
        yield from (pair[::-1] for pair in _pairs(second, first, j, i))
    elif len(j):
        box = bounds(second)
        near = touching(first, box).nonzero()[0]
        first, i = first.take(near, axis=2), i[near]
        if len(i) * len(j) > MANY_PAIRS:
            yield from _halved(first, second, i, j)
        elif len(i):
            rows, columns = _sharing_bins(first, second, box)
            kept = _overlap(first.take(rows, axis=2), second.take(columns, axis=2))
            yield i[rows[kept]], j[columns[kept]]


def _halved(first: Floats, second: Floats, i: Ints, j: Ints) -> Iterator[tuple[Ints, Ints]]:
    middles = first[0] + first[1]
    order = np.argpartition(middles[np.ptp(middles, axis=1).argmax()], len(i) // 2)
    for half in (order[: len(i) // 2], order[len(i) // 2 :]):
        if len(half):
            own = first.take(half, axis=2)
            near = touching(second, bounds(own)).nonzero()[0]
            yield from _pairs(own, second.take(near, axis=2), i[half], j[near])


def _sharing_bins(first: Floats, second: Floats, box: Floats) -> tuple[Ints, Ints]:
    """The pairs that share a bin on every axis.

    Each bin has a row of bits: the second boxes that begin by its end, or end after its start.
    """
    other, count = bounds(first), first.shape[2]
    low, high = np.maximum(box[0], other[0])[:, None], np.minimum(box[1], other[1])[:, None]
    bins = (np.concatenate([first, second], axis=2) - low) * (BINS / np.maximum(high - low, 1e-30))
    bins = np.minimum(np.maximum(bins, 0, out=bins), BINS - 1, out=bins).astype(np.uint8)
    begins, ends = bins[:, :, None, count:]
    bits = np.packbits([ends >= _EVERY_BIN, begins <= _EVERY_BIN], axis=3)
    rows = (
        bins[..., :count].reshape(-1, count) + np.arange(0, bins[..., 0].size * BINS, BINS)[:, None]
    )
    shared = np.bitwise_and.reduce(bits.reshape(-1, bits.shape[3]).take(rows, axis=0)).ravel()
    filled = (shared != 0).nonzero()[0]
    found = np.unpackbits(shared[filled]).view(bool).nonzero()[0]
    return np.divmod(8 * filled[found >> 3] + (found & 7), 8 * bits.shape[3])
