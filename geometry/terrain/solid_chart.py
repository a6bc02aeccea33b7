"""The image and the UVs by which Solid mode, which runs no nodes, shows the ground's layers.

Unpainted ground looks its color up by altitude and steepness. That cannot take it from sand to snow
without passing grass, so painted quads use a strip of the image that has only their two layers.
"""

from itertools import combinations

import numpy as np

from ..core.arrays import Floats, smoothstep
from . import splat

_SIZE = 96  # pixels along altitude, and along steepness
_STRIP, _GAP = 16, 32  # rows
_PAIRS = np.array(list(combinations(range(len(splat.LAYERS)), 2)))  # one for each strip
_BELOW = len(_PAIRS) * _STRIP + _GAP
_ROWS = _BELOW + _SIZE
_SWING = 0.05  # from a strip's middle. Farther, a distant quad would be blurred with other strips.
_CORNERS = ((0, 0), (0, 1), (1, 1), (1, 0))  # rows and columns, in the order of a quad's


def chart(*, is_painted: bool) -> Floats:
    """The (rows, columns, 5) shares of the layers at each pixel."""
    places = (np.arange(_SIZE) + 0.5) / _SIZE
    natural = splat.weights(np.stack(np.meshgrid(places, places), axis=-1))
    if not is_painted:
        return natural
    first, second = np.eye(len(splat.LAYERS))[_PAIRS.T][:, :, None]
    strips = first + (second - first) * smoothstep(places, 0.49, 0.51)[:, None]
    return np.concatenate([strips.repeat(_STRIP, 0), natural[:1].repeat(_GAP, 0), natural])


def painted_uvs(values: Floats, paint: Floats) -> Floats:
    """The (rows - 1, columns - 1, 4, 2) UVs of quads, for `splat.coordinates` and their paint."""
    uvs = quad_corners(values)
    uvs[..., 1] = (uvs[..., 1] * _SIZE + _BELOW) / _ROWS
    is_covered = paint @ np.ones(paint.shape[-1], np.float32) > 0.5
    quads = np.nonzero(quad_corners(is_covered).view(np.uint32)[..., 0])  # any of the four
    corners = tuple(quads[axis][:, None] + np.array(_CORNERS)[:, axis] for axis in (0, 1))
    own = paint[corners]  # (quads, 4, 5)
    shares = own + splat.weights(values[corners]) * (1 - own.sum(axis=-1, keepdims=True))
    strips = shares.max(axis=1)[:, _PAIRS].sum(axis=-1).argmax(axis=1)
    first, second = (shares[np.arange(len(strips)), :, layers] for layers in _PAIRS[strips].T)
    uvs[quads[0], quads[1], :, 0] = 0.5 + _SWING * (second - first)
    uvs[quads[0], quads[1], :, 1] = (strips[:, None] + 0.5) * _STRIP / _ROWS
    return uvs


def quad_corners(values: np.ndarray) -> np.ndarray:
    """The (rows, columns, ...) values of vertices, as (rows - 1, columns - 1, 4, ...) of quads."""
    rows, columns = len(values) - 1, values.shape[1] - 1
    corners = [values[up : up + rows, across : across + columns] for up, across in _CORNERS]
    return np.stack(corners, axis=2)
