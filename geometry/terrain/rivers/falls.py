"""The height of a river's water along its course: gentle reaches, and falls between them."""

import numpy as np

from ...core.arrays import Bools, Floats
from ...core.hashing import hash01

# As rise over run.
_GENTLE, _STEEPEST = 0.03, 3.0
FALLING = 0.45  # water that is steeper than this is a fall
_CLIFF = 0.85  # a fall goes on for as long as the ground is this steep
# In river widths.
_LOWEST_FALL, _HIGHEST_FALL = 0.16, 0.5
_POOL = 1.2  # the shortest reach under a fall


def water_levels(highest: Floats, is_full: Bools, spacing: float, width: float) -> Floats:
    """Levels that never rise, for evenly spaced points from a source to a mouth.

    None is above its value in `highest`, which must never rise either. Those that are
    `is_full` have that value.
    """
    limits, pool = highest[::-1].tolist(), _POOL * width / spacing
    # By the height of its foot, so that an edit downstream does not change every fall.
    draws = hash01(0, "fall", np.floor(highest[::-1] / width * 2).astype(np.int64))
    heights = (width * np.interp(draws, (0, 1), (_LOWEST_FALL, _HIGHEST_FALL))).tolist()
    levels, calm, is_falling = limits[:1], 0, False
    fulls = is_full[-2::-1].tolist()
    for below, limit, height, full in zip(limits, limits[1:], heights, fulls, strict=False):
        if is_falling:
            is_falling = limit - levels[-1] > _CLIFF * spacing
        else:
            is_cliff = limit - below > _CLIFF * spacing
            is_falling = calm >= pool / (1 + is_cliff) and limit - levels[-1] > height
        calm = 0 if is_falling else calm + 1
        rise = np.inf if full else spacing * (_STEEPEST if is_falling else _GENTLE)
        levels.append(min(limit, levels[-1] + rise))
    return np.array(levels[::-1])


def white_water(levels: Floats, spacing: float, width: float) -> Floats:
    """The share of foam at each point: 1 on a fall, and fading over the pool under it."""
    drops = -np.diff(levels, prepend=levels[0]) / spacing
    fading, shares = np.exp(-spacing / (0.6 * width)), [0.0]
    for is_falling in (drops[1:] > FALLING).tolist():
        shares.append(1.0 if is_falling else shares[-1] * fading)
    return np.array(shares)
