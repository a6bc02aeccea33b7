"""Smooth surfaces that are shaded point by point from the palette."""

import numpy as np
from numpy.typing import ArrayLike

from ..core import palette
from ..core.arrays import Floats, Ints
from ..core.mesh import Mesh


def smooth_mesh(points: Floats, faces: Ints, paint: int, shades: ArrayLike) -> Mesh:
    """A mesh of (f, k) faces. Each of its (n, 3) points is `shades` steps lighter than `paint`."""
    used, corners = np.unique(faces.ravel(), return_inverse=True)
    uvs = np.tile(palette.uvs_of(paint), (len(corners), 1))
    rows = uvs[:, 1] * palette.SHADES + np.broadcast_to(shades, len(points))[faces.ravel()]
    uvs[:, 1] = np.clip(rows, 0.5, palette.SHADES - 0.5) / palette.SHADES
    count, size = faces.shape
    return Mesh.painted(points[used], corners, np.full(count, size), uvs, smooth=True)


def spindle_faces(rings: int, sides: int) -> Ints:
    """The triangles of a closed solid: counter-clockwise rings, then the two ends' points."""
    ids = np.arange(rings * sides).reshape(rings, sides)
    ids = np.vstack([np.full(sides, ids.size), ids, np.full(sides, ids.size + 1)])
    after = np.roll(ids, -1, axis=1)
    lower = np.stack([ids[:-1], after[:-1], after[1:]], axis=-1)[1:]
    upper = np.stack([ids[:-1], after[1:], ids[1:]], axis=-1)[:-1]
    return np.concatenate([lower, upper]).reshape(-1, 3)
