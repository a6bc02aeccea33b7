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
# The layers' shares in each color: their own, and then gravel, which snow makes pale.
_COLORS = np.vstack([np.eye(len(splat.LAYERS)), (0.28, 0, 0, 0.3, 0.42)])
_SAND, _ROCK = splat.LAYERS.index("sand"), splat.LAYERS.index("rock")
_PAIRS = np.array(list(combinations(range(len(_COLORS)), 2)))  # one for each strip
_BELOW = len(_PAIRS) * _STRIP + _GAP
_ROWS = _BELOW + _SIZE
_SWING = 0.05  # from a strip's middle. Farther, a distant quad would be blurred with other strips.
_CORNERS = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])  # rows and columns, in the order of a quad's
_ENDS = [(0.25, 0), *((0.75, strip) for strip in range(5))]  # where a strip has only one color
# As u + vj, for each kind of vertex.
_PLAIN = np.array(
    [0, *(u + 1j * (strip + 0.5) * _STRIP / _ROWS for u, strip in _ENDS)], np.complex64
)


def chart(*, is_painted: bool) -> Floats:
    """The (rows, columns, 5) shares of the layers at each pixel."""
    places = (np.arange(_SIZE) + 0.5) / _SIZE
    natural = splat.weights(np.stack(np.meshgrid(places, places), axis=-1))
    if not is_painted:
        return natural
    first, second = _COLORS[_PAIRS.T][:, :, None]
    strips = first + (second - first) * smoothstep(places, 0.49, 0.51)[:, None]
    return np.concatenate([strips.repeat(_STRIP, 0), natural[:1].repeat(_GAP, 0), natural])


def painted_uvs(values: Floats, paint: Floats) -> Floats:
    """The (rows - 1, columns - 1, 4, 2) UVs of quads, for `splat.coordinates` and their paint."""
    places = values.copy()
    places[..., 1] = (places[..., 1] * _SIZE + _BELOW) / _ROWS
    # Each vertex's kind: 0 if it is mostly bare, 1 to 6 if mostly one color, and else 7.
    paint = _with_gravel(paint)
    flat, count = paint.reshape(-1, paint.shape[-1]), len(_COLORS)
    kinds = ((flat > 0.5) @ np.arange(1, count + 1, dtype=np.float32)).astype(np.uint8)
    kinds[(kinds == 0) & (flat @ np.ones(count, np.float32) > 0.5)] = count + 1
    kinds = kinds.reshape(paint.shape[:2])
    # Where a whole quad is of one layer, any place on the chart that has this layer will do.
    pairs = places.view(np.complex64)[..., 0]  # which are quicker to move
    pairs = np.where(kinds, _PLAIN.take(kinds, mode="clip"), pairs)
    uvs = quad_corners(pairs).view(np.float32).reshape(len(kinds) - 1, -1, 4, 2)
    first, *others = (kinds[span] for span in _spans(kinds))
    is_mixed = np.any([first > count, *(each != first for each in others)], axis=0)
    rows, columns = np.nonzero(is_mixed)
    corners = rows[:, None] + _CORNERS[:, 0], columns[:, None] + _CORNERS[:, 1]
    uvs[rows, columns] = _on_strips(values[corners], paint[corners])
    return uvs


def quad_corners(values: np.ndarray) -> np.ndarray:
    """The (rows, columns, ...) values of vertices, as (rows - 1, columns - 1, 4, ...) of quads."""
    return np.stack([values[span] for span in _spans(values)], axis=2)


def _with_gravel(paint: Floats) -> Floats:
    """The shares of `_COLORS` in some paint."""
    shares = np.zeros((*paint.shape[:-1], len(_COLORS)), np.float32)
    shares[..., :-1] = paint
    sand = paint[..., _SAND] * (paint[..., _ROCK] > splat.GRAVEL[0])
    rock = np.minimum(paint[..., _ROCK], sand * splat.ADMIXTURE)
    shares[..., _SAND] -= sand
    shares[..., _ROCK] -= rock
    shares[..., -1] = sand + rock
    return shares


def _spans(values: np.ndarray) -> list[tuple[slice, slice]]:
    """The vertices that are the first corners of quads, those that are the second, and so on."""
    rows, columns = len(values) - 1, values.shape[1] - 1
    return [np.s_[up : up + rows, across : across + columns] for up, across in _CORNERS.tolist()]


def _on_strips(values: Floats, paint: Floats) -> Floats:
    """The (n, 4, 2) UVs of quads, each on the strip of its two strongest layers."""
    shares = paint.copy()
    shares[..., :-1] += splat.weights(values) * (1 - paint.sum(axis=-1, keepdims=True))
    strips = shares.max(axis=1)[:, _PAIRS].sum(axis=-1).argmax(axis=1)
    first, second = (shares[np.arange(len(strips)), :, layers] for layers in _PAIRS[strips].T)
    heights = (strips[:, None] + 0.5) * _STRIP / _ROWS
    return np.stack(np.broadcast_arrays(0.5 + _SWING * (second - first), heights), axis=-1)
