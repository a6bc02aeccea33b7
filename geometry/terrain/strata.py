"""The beds of the ground's rock, which its shader, its exported image and its relief all follow.

A point's level is its height plus the fold of the beds there. The beds repeat with the level.
"""

import numpy as np

from ..core.arrays import Floats

THICKNESSES = (4.6, 1.0, 3.4, 2.6, 5.2, 0.8, 3.6, 2.8)  # in meters, from the lowest bed up
TONES = (0.68, 0.25, 0.82, 0.6, 0.72, 1.0, 0.42, 0.52)  # from slate to ochre
TOPS = np.cumsum(THICKNESSES)
PERIOD = float(TOPS[-1])
# Sine waves over the plan: radians for each meter of x and of y, and the height in meters.
FOLDS = ((0.011, -0.006, 5.0), (0.043, 0.057, 0.9))


def fold_at(xy: Floats) -> Floats:
    """What is added to the heights at (..., 2) points to give their levels."""
    waves = np.array(FOLDS)
    return np.sin(xy @ waves[:, :2].T) @ waves[:, 2]


def beds_at(levels: Floats) -> Floats:
    """The number of the bed at each level, plus the share of that bed which lies below."""
    repeats, within = np.divmod(levels, PERIOD)
    return repeats * len(TOPS) + np.interp(within, [0, *TOPS], range(len(TOPS) + 1))
