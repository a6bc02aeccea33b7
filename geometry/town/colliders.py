"""Simple solids that stand in for props in a game's collision.

A navigation mesh is laid on any floor with headroom, even one inside a solid. So a tall collider
is stacked from low ones.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from ..core.palette import STONE
from ..core.sketch import Sketch, Span

GUARD_HEIGHT = 0.3  # of a parapet or a railing, in grid edges: too high to step over
GAP = 0.001  # between solids that meet, so that each stays closed when a game welds points


def stacked_box(sketch: Sketch, x: Span, y: Span, z: Span, count: int) -> None:
    for low, high in pairwise(np.linspace(*z, count + 1).tolist()):
        sketch.box(x, y, (low + GAP, high), STONE)


def post(radius: float) -> Callable[[Sketch], None]:
    """The collider of something that stands free, with a tip too steep to stand on."""

    def draw(sketch: Sketch) -> None:
        sketch.lathe([(radius, 0), (radius, GUARD_HEIGHT)], STONE)
        sketch.lathe([(radius, GUARD_HEIGHT + GAP), (0.005, GUARD_HEIGHT + 1.2 * radius)], STONE)

    return draw
