"""A tree as one sturdy solid, which prints with no support."""

import numpy as np

from ..core.mesh import Mesh
from ..core.triangles import edge_keys, key_ends, sides_of

_SIDES = 8
_LEVELS = np.array([0.1, 0.25, 0.42, 0.6, 0.78, 0.92])  # of the rings, as shares of the height
_ROOTS = 0.25  # how deep the foot goes, as a share of the height; it must stay buried on a slope
_TRUNK = 0.4  # the least radius of the foot, as a share of the crown's
_THINNEST = 0.05  # radius, as a share of the height
_SAMPLES = np.linspace(0, 1, 9)[:, None, None]  # along each edge, since a trunk has few points


def sturdy_tree(tree: Mesh) -> Mesh:
    """A solid round the z axis that follows a tree's outline, and overhangs by 45° at most."""
    starts, ends = tree.points[key_ends(np.unique(edge_keys(*sides_of(tree.triangles)))).T]
    x, y, z = (starts + _SAMPLES * (ends - starts)).reshape(-1, 3).T.astype(float)
    height = max(z.max(), 0.1 * np.hypot(x, y).max(), 1e-6)
    levels = _LEVELS * height
    rings = np.abs(z[:, None] - levels).argmin(axis=1)
    sides = np.rint(np.arctan2(y, x) / (2 * np.pi) * _SIDES).astype(int) % _SIDES
    radii = np.full((len(levels), _SIDES), _THINNEST * height)
    np.maximum.at(radii, (rings, sides), 0.9 * np.hypot(x, y))
    radii = (2 * radii + np.roll(radii, 1, axis=1) + np.roll(radii, -1, axis=1)) / 4
    radii[0] = np.maximum(radii[0], _TRUNK * radii.mean(axis=1).max())
    for ring in range(1, len(levels)):
        if ring < radii.mean(axis=1).argmax():
            radii[ring] = np.maximum(radii[ring], radii[ring - 1])
        radii[ring] = np.minimum(radii[ring], radii[ring - 1] + levels[ring] - levels[ring - 1])
    radii, levels = np.vstack([radii[0], radii]), np.append(-_ROOTS * height, levels)
    around = radii * np.exp(2j * np.pi * np.arange(_SIDES) / _SIDES)
    points = np.dstack([around.real, around.imag, np.broadcast_to(levels[:, None], radii.shape)])
    points = np.vstack([points.reshape(-1, 3), (0, 0, levels[0]), (0, 0, height)])
    ids = np.arange(radii.size).reshape(radii.shape)
    ids = np.vstack([np.full(_SIDES, radii.size), ids, np.full(_SIDES, radii.size + 1)])
    a, b, c, d = ids[:-1], np.roll(ids[:-1], -1, 1), np.roll(ids[1:], -1, 1), ids[1:]
    triangles = np.vstack([np.dstack([a, b, c])[1:], np.dstack([a, c, d])[:-1]]).reshape(-1, 3)
    return Mesh.of_triangles(points, triangles)
