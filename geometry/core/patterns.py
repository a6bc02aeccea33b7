"""Surface patterns, as the shader and the export both lay them. A style gives the values.

Lengths are in cells, and a shade multiplies the palette's color. A wall's pattern runs along its
bearing and up its height. A level face has neither, so its pattern follows x and y.
"""

from enum import IntEnum
from math import pi
from typing import NamedTuple

import numpy as np

from .arrays import Ints
from .palette import HUES, SHADES, WIDTH

# A block's tone varies by these shares of its variety: in each channel alone, and in all alike.
HUE_SPREAD, BRIGHTNESS_SPREAD = 0.9, 1.7
COURSE_OFFSET = 0.003  # so that no course begins exactly on a floor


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


class Flagstones(NamedTuple):
    """Voronoi cells on a square lattice."""

    paints: tuple[int, ...]  # the paints that show it, in place of their material's bond
    size: float
    irregularity: float  # 0 for squares, up to 1
    variety: float
    joint_width: float  # in stones, from a stone's border
    joint_edge: float
    joint_shade: float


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
