"""Where a river leaves sand on its banks."""

import numpy as np

from ...core.arrays import Bools, Floats, smoothstep
from ...core.noise import perlin
from ..paths.lines import blurred, lefts_of, tangents_of, widened


def sand_bars(plan: Floats, width: float, step: float, is_bare: Bools) -> Floats:
    """A river's `bars`, which keep away from the points that are `is_bare`.

    A bar lies on the inside of a bend. On a straight reach, bars lie on either side in turn.
    """
    reach, tangents = width / step, tangents_of(plan, closed=False)
    turning = (np.gradient(tangents, axis=0) * lefts_of(plan, closed=False)).sum(axis=1) * reach
    leftward = 2.5 * blurred(turning, 0.6 * reach, closed=False).clip(-0.2, 0.2)
    leftward += 1.5 * perlin(plan / width / 3.5 + 0.4, seed=6)
    is_clear = ~widened(is_bare, round(0.8 * reach), closed=False)
    leftward *= smoothstep(blurred(1.0 * is_clear, 0.5 * reach, closed=False), 0.5, 1)
    return np.sign(leftward) * smoothstep(np.abs(leftward), 0, 0.65)
