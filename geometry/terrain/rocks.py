"""The shapes of single rocks: blocks that jut from a cliff, and boulders."""

from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints, to_the_right
from ..core.hashing import hash01


class RockShape(NamedTuple):
    """Rings of points, from the foot up. Lengths are shares of a rock's own."""

    sides: int
    squareness: float  # 1 is round, and less is nearer to a box
    widths: tuple[float, ...]  # of each ring
    heights: tuple[float, ...]  # of each ring
    setbacks: tuple[float, ...]  # of each ring, into the slope
    roughness: float  # how far each point strays
    tilt: float  # the greatest slope of the top


BLOCK = RockShape(
    sides=7,
    squareness=0.75,
    widths=(0.6, 1.06, 0.92, 0.84, 0.5),
    heights=(-1.8, -0.95, -0.14, -0.03, 0.1),
    setbacks=(0.8, 0, 0.05, 0.08, 0.4),
    roughness=0.06,
    tilt=0.14,
)
BOULDER = RockShape(6, 0.9, (0.7, 1, 0.85, 0.45), (-0.6, 0.15, 0.7, 1), (0,) * 4, 0.13, 0.3)
STONE = RockShape(5, 1.0, (1.1, 0.6), (-0.4, 0.8), (0, 0), 0.2, 0.4)


class Rocks(NamedTuple):
    """A table of rocks of one shape."""

    keys: Ints  # (n,), from which each one's faults are hashed
    places: Floats  # (n, 3), the middle of the ring whose height is zero
    outwards: Floats  # (n, 2), down the slope
    sizes: Floats  # (n, 3): half the length along the slope, half the depth, and the height
    is_grassy: Bools  # (n,)

    def take(self, rows: Ints | Bools) -> "Rocks":
        columns: list[Any] = [column[rows] for column in self]
        return Rocks(*columns)

    def rings(self, shape: RockShape) -> Floats:
        """The (n, rings, sides, 3) points, counter-clockwise from above."""

        def stray(salt: str, *counts: int) -> Floats:
            offsets = np.arange(np.prod(counts)).reshape(counts)
            return hash01(0, salt, np.add.outer(self.keys * 64, offsets)) * 2 - 1

        widths, heights, setbacks = (np.array(each)[:, None] for each in shape[2:5])
        sides, count = shape.sides, len(widths)
        turns = np.arange(sides) + 0.3 * stray("corner", 1, sides) + stray("turn", 1, 1)
        circle = np.exp(2j * np.pi / sides * turns)
        along, out = (
            np.sign(v) * np.abs(v) ** shape.squareness for v in (circle.real, circle.imag)
        )
        reach = widths * (1 + 0.14 * stray("rib", 1, sides))
        reach = reach + shape.roughness * stray("reach", count, sides)
        length, depth, height = self.sizes.T[..., None, None]
        along, out = along * reach * length, (out * reach - setbacks) * depth
        below_top = heights[-1] - heights  # The top stays flat, and no two rings cross.
        up = (heights + 2.5 * shape.roughness * stray("up", count, sides) * below_top) * height
        up += shape.tilt * (stray("roll", 1, 1) * along + stray("pitch", 1, 1) * out)
        outwards = self.outwards[:, None, None]
        xy = along[..., None] * to_the_right(outwards) + out[..., None] * outwards
        return self.places[:, None, None] + np.concatenate([xy, up[..., None]], axis=-1)


def faces_of(rings: Floats) -> tuple[Ints, Ints]:
    """The (f, 4) points of the sides and the (n, sides) points of the tops, of `Rocks.rings`."""
    ids = np.arange(rings.size // 3).reshape(rings.shape[:3])
    after = np.roll(ids, -1, axis=2)
    quads = np.stack([ids[:, :-1], after[:, :-1], after[:, 1:], ids[:, 1:]], axis=-1)
    return quads.reshape(-1, 4), ids[:, -1]
