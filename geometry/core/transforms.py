"""Transforms of many copies at once: fitting them to bent points, and taking them apart."""

import numpy as np

from .arrays import Floats, Ints, lengths, normalized
from .triangles import totals

_STIFFNESS = 1e-9  # keeps the scale at 1 along an axis in which a model is flat


def fit_transforms(points: Floats, targets: Floats, copy_of_point: Ints) -> tuple[Floats, Floats]:
    """Each copy's (4, 4) scale, turn and move from its points to their targets, and its worst miss.

    The copies are numbered in order, and each has a point.
    """
    counts = np.bincount(copy_of_point)
    middles = [totals(copy_of_point, each) / counts[:, None] for each in (points, targets)]
    before, after = points - middles[0][copy_of_point], targets - middles[1][copy_of_point]
    products = (after[:, :, None] * before[:, None]).reshape(-1, 9)
    covariances = totals(copy_of_point, products).reshape(-1, 3, 3)
    left, _, right = np.linalg.svd(covariances)  # Kabsch's method
    left[:, :, 2] *= np.sign(np.linalg.det(left @ right))[:, None]
    turns = left @ right
    along, squares = (turns * covariances).sum(axis=1), totals(copy_of_point, before**2)
    linear = turns * ((along + _STIFFNESS) / (squares + _STIFFNESS))[:, None]

    matrices = np.tile(np.eye(4), (len(counts), 1, 1))
    matrices[:, :3, :3] = linear
    matrices[:, :3, 3] = middles[1] - np.einsum("nij,nj->ni", linear, middles[0])
    misses = lengths(np.einsum("nij,nj->ni", linear[copy_of_point], before) - after)
    return matrices, np.maximum.reduceat(misses, np.cumsum(counts) - counts)


def decomposed(matrices: Floats) -> tuple[Floats, Floats, Floats]:
    """The locations, (n, 3, 3) turns and scales of (n, 4, 4) transforms. Any shear is lost."""
    linear = matrices[:, :3, :3]
    signs = np.where(np.linalg.det(linear) < 0, -1, 1)[:, None]
    scales = lengths(linear.transpose(0, 2, 1)) * signs
    return matrices[:, :3, 3], linear / np.where(scales == 0, 1, scales)[:, None], scales


def quaternions_of(turns: Floats) -> Floats:
    """The (n, 4) unit x, y, z and w of (n, 3, 3) turns."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = turns.transpose(1, 2, 0)
    # Each row is the quaternion times four times one of its parts. The longest is the most exact.
    rows = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
            [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
            [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
            [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
        ]
    ).transpose(2, 0, 1)
    return normalized(rows[np.arange(len(rows)), lengths(rows).argmax(axis=1)])
