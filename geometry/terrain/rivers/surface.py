"""The shape of a river's surface, which is level from bank to bank but for its falls.

A *station* is a place along a river: the index of one of its points, or a number between two.
"""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, smoothstep
from ...core.noise import perlin
from ..paths.lines import blurred, runs_where, widened
from .falls import FALLING
from .river import LaidRiver

FINE = 3  # stations to each of a river's points, near a fall
# In river widths.
_BOW, _LOBES = 0.16, 0.34  # how far a fall juts out: in its middle, and here and there


class Fall(NamedTuple):
    lip: int  # the river's point
    foot: int
    drop: float  # in river widths
    key: int  # from its place, so that an edit elsewhere does not change its looks


class RiverSurface:
    def __init__(self, river: LaidRiver) -> None:
        self.river, levels = river, river.points[:, 2]
        is_falling = np.diff(levels, append=levels[-1]) < -FALLING * river.step
        self.falls = [
            self._fall(run[0], run[-1] + 1) for run in runs_where(is_falling, closed=False)
        ]
        self._is_by_fall = widened(is_falling, 3, closed=False)
        self._jutting = blurred(self._is_by_fall.astype(float), 1.5, closed=False)
        fine = self.at(levels, np.arange((len(levels) - 1) * FINE + 1) / FINE)
        self._rounding = fine - blurred(fine, 1.1 * FINE, closed=False)

    def stations(self) -> Floats:
        """Enough stations for a mesh."""
        fine = np.arange(len(self._rounding))
        return fine[(fine % FINE == 0) | self._is_by_fall[fine // FINE]] / FINE

    def at(self, values: Floats, stations: Floats) -> Floats:
        """Values at the river's points, (n,) or (n, k), at stations of any shape."""
        if values.ndim > 1:
            return np.stack([self.at(each, stations) for each in values.T], axis=-1)
        return np.interp(stations, np.arange(len(values)), values)

    def points(self, stations: Floats, aside: Floats) -> Floats:
        """The (..., 3) points of the surface at distances to the right of stations."""
        river, width = self.river, self.river.width
        middles = self.at(river.points, stations)
        xy = middles[..., :2] - aside[..., None] * self.at(river.lefts, stations)
        z = np.broadcast_to(middles[..., 2], xy.shape[:-1])
        if not self.falls:
            return np.concatenate([xy, z[..., None]], axis=-1)
        places = np.concatenate([xy * 2.1, z[..., None] * 1.3], axis=-1) / width
        lobes, chutes = (perlin(places, seed=seed) for seed in (1, 2))
        inward = np.clip(1 - (2 * aside / self.at(river.widths, stations)) ** 2, 0, 1)
        # Only downstream, where the bed is lower.
        jut = (_BOW * inward + _LOBES * np.sqrt(inward) * (lobes + 0.3).clip(0)) * width
        xy = xy + (jut * self.at(self._jutting, stations))[..., None] * self.at(
            river.tangents, stations
        )
        rounding = self.at(self._rounding, stations * FINE).clip(0) * self.at(
            self._jutting, stations
        )
        z = z - rounding * (0.45 + 0.75 * smoothstep(chutes, -0.3, 0.3))
        return np.concatenate([xy, z[..., None]], axis=-1)

    def _fall(self, lip: int, foot: int) -> Fall:
        top, bottom = self.river.points[[lip, foot]] / self.river.width
        return Fall(lip, foot, top[2] - bottom[2], int(np.floor(top * 2) @ (7919, 104729, 1)))
