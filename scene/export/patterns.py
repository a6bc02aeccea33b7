"""Bricks, tiles and flagstones as seamless gray images, and the UVs that lay them."""

from enum import IntEnum

import numpy as np

from ...geometry.core.arrays import Floats, Ints, lengths, smoothstep
from ...shaders.masonry import BEARING_STEP, BRICKS, FLAGSTONES, JOINT, TILES

PIXELS = 512
BLOCKS = 8  # across an image, and up it
HEADROOM = 1.14  # A pattern both lightens and darkens, but an image can only darken.


class Pattern(IntEnum):
    PLAIN = 0
    BRICKS = 1
    TILES = 2
    FLAGSTONES = 3


_BLOCK_SIZES = np.array([(1, 1), BRICKS[:2], TILES[:2], (FLAGSTONES, FLAGSTONES)])


def draw(pattern: Pattern) -> Floats:
    """(PIXELS, PIXELS) linear multipliers, up to 1."""
    along = (np.arange(PIXELS) + 0.5) * BLOCKS / PIXELS
    x, y = np.meshgrid(along, along)
    tones = np.random.default_rng(pattern).uniform(-1.3, 1.3, (BLOCKS, BLOCKS))
    if pattern is Pattern.FLAGSTONES:
        return np.minimum(_flagstones(x, y, tones) / HEADROOM, 1)
    length, height, variety = BRICKS if pattern is Pattern.BRICKS else TILES
    x = (x + np.floor(y) * 3 / BLOCKS) % BLOCKS
    bed_shade = 0.76 if pattern is Pattern.BRICKS else 0.56
    bed = bed_shade + (1 - bed_shade) * smoothstep(y % 1 * height, JOINT, JOINT * 1.6)
    joint = 0.84 + 0.16 * smoothstep(x % 1 * length, JOINT * 0.6, JOINT)
    tone = 1 + variety * tones[y.astype(int), x.astype(int)]
    return np.minimum(tone * bed * joint / HEADROOM, 1)


def lay(places: Floats, normals: Floats, patterns: Ints, *, is_bent: bool) -> Floats:
    """UVs by height and facing, as the masonry shader has it. `places` are in cells."""
    x, y, z = normals.T
    step, bias = (np.pi / 2, 0.5) if is_bent else (BEARING_STEP, 0.37)
    bearing = np.floor(np.arctan2(y, x) / step + bias) * step
    across = places[:, 1] * np.cos(bearing) - places[:, 0] * np.sin(bearing)
    is_level = (np.abs(z) > (0.97 if is_bent else 0.995)) | (patterns == Pattern.FLAGSTONES)
    flat = np.where(is_level[:, None], places[:, :2], np.column_stack([across, places[:, 2]]))
    return (flat + (0, 0.003)) / (_BLOCK_SIZES[patterns] * BLOCKS)


def _flagstones(x: Floats, y: Floats, tones: Floats) -> Floats:
    jitter = np.random.default_rng(0).uniform(0.2, 0.8, (BLOCKS, BLOCKS, 2))
    places = np.stack([x, y], axis=-1)[..., None, :]
    squares = np.floor(places).astype(int) + np.array(list(np.ndindex(3, 3))) - 1
    wrapped = tuple(np.moveaxis(squares % BLOCKS, -1, 0))
    distances = lengths(squares + jitter[wrapped] - places)
    nearest = np.take_along_axis(tones[wrapped], distances.argmin(axis=-1)[..., None], -1)[..., 0]
    first, second = np.moveaxis(np.sort(distances)[..., :2], -1, 0)
    return (1 + 0.1 * nearest) * (0.74 + 0.26 * smoothstep(second - first, 0.04, 0.11))
