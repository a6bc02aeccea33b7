"""The shapes of single rocks: buttresses that stand against a cliff, and boulders."""

from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, Ints, to_the_right
from ...core.hashing import hash01

# The steepness that the ground's shader is told of a ring, which chooses its layer.
ROCK, ROCK_OR_SNOW, TURF = 0.99, 0.62, 0.2


class RockShape(NamedTuple):
    """Lengths are shares of a rock's own."""

    # From the foot up, each ring's width, height, setback into the slope, and steepness.
    rings: tuple[tuple[float, float, float, float], ...]
    sides: int = 7
    squareness: float = 0.75  # 1 is round, and less is nearer to a box
    roughness: float = 0.06  # how far each point strays
    tilt: float = 0.14  # the greatest slope of the top


_FACE = ((1.1, -1.5, 0.05, ROCK), (1.08, -0.75, -0.03, ROCK))
BUTTRESS = RockShape((*_FACE, (0.9, -0.06, 0.06, ROCK), (0.78, 0, 0.12, ROCK_OR_SNOW)), 6, 0.7)
CRAG = RockShape(
    (*_FACE, (0.8, -0.2, 0.14, ROCK), (0.45, 0, 0.4, ROCK_OR_SNOW)), 5, 0.85, 0.08, 0.4
)
_LUMP = ((0.8, -0.5, 0, ROCK), (1, 0.2, 0, ROCK), (0.82, 0.75, 0, ROCK))
BOULDER = RockShape((*_LUMP, (0.45, 1, 0, ROCK_OR_SNOW)), 6, 0.9, 0.1, 0.3)
STONE = RockShape(((1.2, -0.4, 0, ROCK), (0.6, 0.65, 0, ROCK)), 5, 1.0, 0.2, 0.4)


class Rocks(NamedTuple):
    """A table of rocks."""

    keys: Ints  # (n,), from which each one's faults are hashed
    places: Floats  # (n, 3), the middle of the ring whose height is zero
    outwards: Floats  # (n, 2), down the slope
    sizes: Floats  # (n, 3): half the length along the slope, half the depth, and the height

    def take(self, rows: Ints | Bools) -> "Rocks":
        columns: list[Any] = [column[rows] for column in self]
        return Rocks(*columns)

    def rings(self, shape: RockShape) -> Floats:
        """The (n, rings, sides, 3) points, counter-clockwise from above."""

        def stray(salt: str, *counts: int) -> Floats:
            offsets = np.arange(np.prod(counts)).reshape(counts)
            return hash01(0, salt, np.add.outer(self.keys * 64, offsets)) * 2 - 1

        widths, heights, setbacks = np.array(shape.rings).T[:3, :, None]
        sides, own = shape.sides, np.minimum(range(len(widths)), 2)  # The top rings stray as one.
        turns = np.arange(sides) + 0.3 * stray("corner", 1, sides) + stray("turn", 1, 1)
        circle = np.exp(2j * np.pi / sides * turns)
        along, out = (
            np.sign(v) * np.abs(v) ** shape.squareness for v in (circle.real, circle.imag)
        )
        reach = widths * (1 + 0.14 * stray("rib", 1, sides))
        reach = reach + shape.roughness * stray("reach", 3, sides)[:, own]
        length, depth, height = self.sizes.T[..., None, None]
        along, out = along * reach * length, (out * reach - setbacks) * depth
        below_top = heights[-1] - heights  # The top stays flat, and no two rings cross.
        up = (heights + 2.5 * shape.roughness * stray("up", 3, sides)[:, own] * below_top) * height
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
