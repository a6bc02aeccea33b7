"""Where a river leaves sand on its banks."""

import numpy as np

from ...core.arrays import Floats, smoothstep
from ...core.noise import perlin
from ..paths.lines import blurred
from .river import LaidRiver


def sand_bars(river: LaidRiver) -> Floats:
    """(n, 2) shares for the right and the left bank: 1 on a bar of sand, and 0 where there is none.

    A bar lies on the inside of a bend. On a straight reach, bars lie on either side in turn.
    """
    reach = river.width / river.step
    turning = (np.gradient(river.tangents, axis=0) * river.lefts).sum(axis=1) * reach
    leftward = 3 * blurred(turning, 0.6 * reach, closed=False).clip(-0.2, 0.2)
    leftward += 1.2 * perlin(river.points[:, :2] / river.width / 3.5 + 0.4, seed=6)
    return smoothstep(leftward[:, None] * (-1, 1), 0.05, 0.6)
