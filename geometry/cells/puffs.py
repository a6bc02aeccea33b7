"""Where the puffs of a removed cell fly, and how large they are on the way."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, normalized
from ..core.hashing import hash01

PER_CELL = 14

# In cells.
_START, _TRAVEL, _RISE = 0.25, (0.35, 0.8), 0.35
_RADII = (0.13, 0.3)
_EARLIEST_END = 0.6  # of the whole burst's time


class Burst(NamedTuple):
    starts: Floats  # (n, 3)
    ends: Floats
    radii: Floats
    lives: Floats  # each puff's share of the burst's time

    def at(self, age: float) -> tuple[Floats, Floats, Floats]:
        """The centers, radii and own ages of the puffs that are left at an age from 0 to 1."""
        ages = age / self.lives
        left, slowed = ages < 1, 1 - (1 - np.minimum(ages, 1)) ** 3
        centers = self.starts + (self.ends - self.starts) * slowed[:, None]
        return centers[left], (self.radii * (0.65 + 0.35 * slowed))[left], ages[left]


def burst(centers: Floats, cell_size: float, seed: int) -> Burst:
    """Puffs that fly out of the cells at (n, 3) centers."""
    draws = hash01(seed, "puffs", np.arange(len(centers) * PER_CELL * 4).reshape(4, -1))
    # Round a spiral, since chance alone leaves one side bare.
    place = np.arange(draws.shape[1]) % PER_CELL
    angles, heights = place * np.pi * (3 - np.sqrt(5)) + draws[0], place / PER_CELL * 2 - 0.9
    ways = normalized(np.column_stack([np.cos(angles), np.sin(angles), heights])) * cell_size
    starts = np.repeat(centers, PER_CELL, axis=0) + ways * _START
    ends = starts + ways * np.interp(draws[1], (0, 1), _TRAVEL)[:, None] + (0, 0, _RISE * cell_size)
    radii = np.interp(draws[2], (0, 1), _RADII) * cell_size
    return Burst(starts, ends, radii, np.interp(draws[3], (0, 1), (_EARLIEST_END, 1)))
