"""Bricks, tiles and flagstones as seamless gray images, and the UVs that lay them."""

import numpy as np

from ...geometry.core.arrays import Floats, Ints, lengths, smoothstep
from ...geometry.core.patterns import (
    BRIGHTNESS_SPREAD,
    COURSE_OFFSET,
    HUE_SPREAD,
    Bearings,
    Flagstones,
    Pattern,
    Patterns,
    RunningBond,
)

PIXELS = 512
BLOCKS = 8  # across an image, and up it
HEADROOM = 1.14  # A pattern both lightens and darkens, but an image can only darken.


def draw(patterns: Patterns, pattern: Pattern) -> Floats:
    """(PIXELS, PIXELS) linear multipliers, up to 1."""
    along = (np.arange(PIXELS) + 0.5) * BLOCKS / PIXELS
    x, y = np.meshgrid(along, along)  # in blocks
    spread = (HUE_SPREAD + BRIGHTNESS_SPREAD) / 2
    tones = np.random.default_rng(pattern).uniform(-spread, spread, (BLOCKS, BLOCKS))
    if pattern is Pattern.FLAGSTONES:
        shades = _flagstones(patterns.flagstones, x, y, tones)
    else:
        bond = patterns.bricks if pattern is Pattern.BRICKS else patterns.tiles
        shades = _running_bond(bond, x, y, tones)
    return np.minimum(shades / HEADROOM, 1)


def uvs(
    patterns: Patterns, shown: Ints, places: Floats, normals: Floats, bearings: Bearings
) -> Floats:
    """(n, 2) UVs for corners, from each one's `Pattern`, place in cells and face normal."""
    x, y, z = normals.T
    bearing = np.floor(np.arctan2(y, x) / bearings.step + bearings.bias) * bearings.step
    across = places[:, 1] * np.cos(bearing) - places[:, 0] * np.sin(bearing)
    is_level = (np.abs(z) > bearings.level) | (shown == Pattern.FLAGSTONES)
    flat = np.where(is_level[:, None], places[:, :2], np.column_stack([across, places[:, 2]]))
    bonds = [(bond.length, bond.height) for bond in (patterns.bricks, patterns.tiles)]
    block_sizes = np.array([(1, 1), *bonds, (patterns.flagstones.size,) * 2])
    return (flat + (0, COURSE_OFFSET)) / (block_sizes[shown] * BLOCKS)


def _running_bond(bond: RunningBond, x: Floats, y: Floats, tones: Floats) -> Floats:
    shift = round(bond.shift * BLOCKS) / BLOCKS  # No other shift repeats within the image.
    x = (x + np.floor(y) * shift) % BLOCKS
    bed = _joint(y % 1 * bond.height, bond.bed_width, bond.bed_edge, bond.bed_shade)
    head = _joint(x % 1 * bond.length, bond.head_width, bond.head_edge, bond.head_shade)
    return (1 + bond.variety * tones[y.astype(int), x.astype(int)]) * bed * head


def _flagstones(stones: Flagstones, x: Floats, y: Floats, tones: Floats) -> Floats:
    jitter = np.random.default_rng(0).uniform(-0.5, 0.5, (BLOCKS, BLOCKS, 2)) * stones.irregularity
    places = np.stack([x, y], axis=-1)[..., None, :]
    # (PIXELS, PIXELS, 9, 2): the lattice squares around each pixel, each of which has one stone.
    squares = np.floor(places).astype(int) + np.array(list(np.ndindex(3, 3))) - 1
    wrapped = tuple(np.moveaxis(squares % BLOCKS, -1, 0))
    distances = lengths(squares + 0.5 + jitter[wrapped] - places)
    nearest = np.take_along_axis(tones[wrapped], distances.argmin(axis=-1)[..., None], -1)[..., 0]
    first, second = np.moveaxis(np.sort(distances)[..., :2], -1, 0)
    joint = _joint((second - first) / 2, stones.joint_width, stones.joint_edge, stones.joint_shade)
    return (1 + stones.variety * nearest) * joint


def _joint(distances: Floats, width: float, edge: float, shade: float) -> Floats:
    return shade + (1 - shade) * smoothstep(distances, width, edge)
