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

_FINE = 3  # stations to each of a river's points, near a fall
# In river widths.
_BOW, _LOBES = 0.2, 0.34  # how far a fall juts out: in its middle, and here and there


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
        self._nearness = blurred(self._is_by_fall.astype(float), 1.5, closed=False)
        fine = self.at(levels, np.arange((len(levels) - 1) * _FINE + 1) / _FINE)
        self._rounding = fine - blurred(fine, 1.2 * _FINE, closed=False)

    def stations(self) -> Floats:
        """Enough stations for a mesh."""
        fine = np.arange(len(self._rounding))
        return fine[(fine % _FINE == 0) | self._is_by_fall[fine // _FINE]] / _FINE

    def at(self, values: Floats, stations: Floats) -> Floats:
        """Values at the river's points, (n,) or (n, k), at stations of any shape."""
        rows = np.clip(stations, 0, len(values) - 2).astype(int)
        shares = np.clip(stations - rows, 0, 1).reshape(rows.shape + (1,) * (values.ndim - 1))
        return values[rows] + shares * (values[rows + 1] - values[rows])

    def points(self, stations: Floats, aside: Floats) -> Floats:
        """The (..., 3) points of the surface at distances to the right of stations."""
        river, width = self.river, self.river.width
        middles = self.at(river.points, stations)
        xy = middles[..., :2] - aside[..., None] * self.at(river.lefts, stations)
        z = np.broadcast_to(middles[..., 2], xy.shape[:-1])
        nearness = self.at(self._nearness, stations)
        places = np.concatenate([xy * 2.1, z[..., None]], axis=-1) / width
        lobes, chutes = (perlin(places, seed=seed) if self.falls else 0 * z for seed in (1, 2))
        inward = np.clip(1 - (2 * aside / self.at(river.widths, stations)) ** 2, 0, 1)
        # A fall juts out only downstream, where the bed is lower.
        jut = (_BOW * inward + _LOBES * np.sqrt(inward) * (lobes + 0.3).clip(0)) * width
        xy = xy + (jut * nearness)[..., None] * self.at(river.tangents, stations)
        # Its lip is rounder in some places, which makes it uneven.
        rounding = self.at(self._rounding, stations * _FINE).clip(0) * nearness
        z = z - rounding * (0.35 + 1.3 * smoothstep(chutes, -0.3, 0.3))
        return np.concatenate([xy, z[..., None]], axis=-1)

    def _fall(self, lip: int, foot: int) -> Fall:
        top, bottom = self.river.points[[lip, foot]] / self.river.width
        return Fall(lip, foot, top[2] - bottom[2], int(np.floor(top * 2) @ (7919, 104729, 1)))
