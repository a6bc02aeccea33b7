"""Surface patterns, as the shader and the export both lay them. A style gives the values.

Lengths are in cells, and a shade multiplies the palette's color. A wall's pattern runs along its
bearing and up its height. A level face has neither, so its pattern follows x and y.
"""

from enum import IntEnum
from math import pi
from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints, lengths, smoothstep
from .palette import HUES, SHADES, WIDTH

# A block's tone varies by these shares of its variety: in each channel alone, and in all alike.
HUE_SPREAD, BRIGHTNESS_SPREAD = 0.9, 1.7
COURSE_OFFSET = 0.003  # so that no course begins exactly on a floor
HEADROOM = 1.14  # A pattern both lightens and darkens, but an image can only darken.
_PIXELS, _BLOCKS = 512, 8  # across an exported image, and up it


class Pattern(IntEnum):
    PLAIN = 0
    BRICKS = 1
    TILES = 2
    FLAGSTONES = 3


class Bearings(NamedTuple):
    """Walls are snapped to a few bearings, so that those nearly in line share their joints."""

    step: float  # radians
    bias: float  # in steps, added before rounding down
    level: float  # the normal's z above which a face is level


STRAIGHT = Bearings(pi / 3, 0.37, 0.995)
BENT = Bearings(pi / 2, 0.5, 0.97)  # the nearest axis, or courses would swim on a curved wall


class RunningBond(NamedTuple):
    """Courses of blocks, with a bed joint under each course and a head joint beside each block."""

    materials: tuple[int, ...]  # the palette's materials that show it
    length: float
    height: float
    shift: float  # of a course against the one below, in blocks
    variety: float  # of the blocks' tones
    # A joint has its full shade up to its width, and has faded out at its edge.
    bed_width: float
    bed_edge: float
    bed_shade: float
    head_width: float
    head_edge: float
    head_shade: float

    def shades(self, x: Floats, y: Floats, tones: Floats) -> Floats:
        """The shade at places given in blocks. `tones` has a row for each course."""
        shift = round(self.shift * _BLOCKS) / _BLOCKS  # No other shift repeats within the image.
        x = (x + np.floor(y) * shift) % _BLOCKS
        bed = _joint(y % 1 * self.height, self.bed_width, self.bed_edge, self.bed_shade)
        head = _joint(x % 1 * self.length, self.head_width, self.head_edge, self.head_shade)
        return (1 + self.variety * tones[y.astype(int), x.astype(int)]) * bed * head


class Flagstones(NamedTuple):
    """Voronoi cells on a square lattice."""

    paints: tuple[int, ...]  # the paints that show it, in place of their material's bond
    size: float
    irregularity: float  # 0 for squares, up to 1
    variety: float
    joint_width: float  # in stones, from a stone's border
    joint_edge: float
    joint_shade: float

    def shades(self, x: Floats, y: Floats, tones: Floats) -> Floats:
        """The shade at places given in stones. `tones` has one for each lattice square."""
        jitter = np.random.default_rng(0).uniform(-0.5, 0.5, (*tones.shape, 2)) * self.irregularity
        places = np.stack([x, y], axis=-1)[..., None, :]
        # (..., 9, 2): the lattice squares around each pixel, each of which has one stone.
        squares = np.floor(places).astype(int) + np.array(list(np.ndindex(3, 3))) - 1
        wrapped = tuple(np.moveaxis(squares % _BLOCKS, -1, 0))
        distances = lengths(squares + 0.5 + jitter[wrapped] - places)
        nearest = np.take_along_axis(tones[wrapped], distances.argmin(axis=-1, keepdims=True), -1)
        first, second = np.moveaxis(np.sort(distances)[..., :2], -1, 0)
        joint = _joint((second - first) / 2, self.joint_width, self.joint_edge, self.joint_shade)
        return (1 + self.variety * nearest[..., 0]) * joint


class Patterns(NamedTuple):
    bricks: RunningBond
    tiles: RunningBond
    flagstones: Flagstones

    def by_column(self) -> Ints:
        """The (WIDTH,) `Pattern` of each column of the palette."""
        patterns = np.zeros(WIDTH, np.int64)
        patterns.reshape(-1, HUES)[list(self.bricks.materials)] = Pattern.BRICKS
        patterns.reshape(-1, HUES)[list(self.tiles.materials)] = Pattern.TILES
        patterns[[paint // SHADES for paint in self.flagstones.paints]] = Pattern.FLAGSTONES
        return patterns

    def image(self, pattern: Pattern) -> Floats:
        """A seamless, square image of linear multipliers, up to 1."""
        along = (np.arange(_PIXELS) + 0.5) * _BLOCKS / _PIXELS
        x, y = np.meshgrid(along, along)
        spread = (HUE_SPREAD + BRIGHTNESS_SPREAD) / 2
        tones = np.random.default_rng(pattern).uniform(-spread, spread, (_BLOCKS, _BLOCKS))
        return np.minimum(getattr(self, pattern.name.lower()).shades(x, y, tones) / HEADROOM, 1)

    def uvs(self, shown: Ints, places: Floats, normals: Floats, bearings: Bearings) -> Floats:
        """(n, 2) UVs on the images, from each corner's `Pattern`, place in cells and normal."""
        x, y, z = normals.T
        bearing = np.floor(np.arctan2(y, x) / bearings.step + bearings.bias) * bearings.step
        across = places[:, 1] * np.cos(bearing) - places[:, 0] * np.sin(bearing)
        is_level = (np.abs(z) > bearings.level) | (shown == Pattern.FLAGSTONES)
        flat = np.where(is_level[:, None], places[:, :2], np.column_stack([across, places[:, 2]]))
        bonds = [(bond.length, bond.height) for bond in (self.bricks, self.tiles)]
        block_sizes = np.array([(1, 1), *bonds, (self.flagstones.size,) * 2])
        return (flat + (0, COURSE_OFFSET)) / (block_sizes[shown] * _BLOCKS)


def _joint(distances: Floats, width: float, edge: float, shade: float) -> Floats:
    return shade + (1 - shade) * smoothstep(distances, width, edge)
