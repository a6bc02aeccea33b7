"""Heights from noise alone: flat valleys with hollows for lakes, between ridged mountains."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, smoothstep
from ..core.noise import PerlinGrid
from ..core.steps import Steps

MAX_DETAIL = 8
VALLEY_FLOOR = 0.1  # of the height. Only the hollows lie lower.

_LACUNARITY = 2.07  # not 2, or the lattices of all the octaves would line up
_OCTAVE_SHIFT = 17.31
_BEDS = 5.0  # ledges from the valley to the top
_REFERENCE = 97  # vertices along a side of the grid that sets the scale, whatever the resolution
_BAND = 24_000  # vertices at a time, which stay in the processor's cache


class Mountains(NamedTuple):
    seed: int
    ranges: float  # about how many massifs stand along a side
    detail: int
    contrast: float  # widens the valleys
    ledges: float
    rim: float  # raises the border, or sinks it if negative

    def levels(self, vertices: int) -> Steps[Floats]:
        """(vertices, vertices) heights in 0..1, of which the greatest is 1."""
        reference, noise = _MountainNoise(self, _REFERENCE), _MountainNoise(self, vertices)
        everything = slice(None)
        foot = float(reference.massifs(everything).mean()) + 0.75 * self.contrast - 0.55
        peaks = reference.peaks(everything, reference.uplift(everything) - foot)
        top = max(float(peaks.max()), 1e-6)
        levels = np.empty((vertices, vertices), np.float32)
        step = max(_BAND // vertices, 1)
        for first in range(0, vertices, step):
            rows = slice(first, first + step)
            levels[rows] = noise.levels(rows, foot, top)
            yield first / vertices
        levels /= max(float(levels.max()), 0.9)
        return levels


class _MountainNoise:
    """The noises that mountains are made of, on one grid, to be read some rows at a time."""

    def __init__(self, recipe: Mountains, vertices: int) -> None:
        places = np.linspace(-0.5, 0.5, vertices)

        def octave(index: int, layer: int) -> PerlinGrid:
            shift = _OCTAVE_SHIFT * (index + 1) + 0.37 * layer
            scaled = places * recipe.ranges * _LACUNARITY**index + shift
            return PerlinGrid(scaled, scaled + 0.43, (recipe.seed * 4 + layer) * MAX_DETAIL + index)

        self._recipe = recipe
        self._broad, self._rolling = (octave(0, 0), octave(1, 0)), octave(2, 2)
        self._ridges = [octave(index + 1, 1) for index in range(recipe.detail)]
        self._squareness = 4.0 if recipe.rim >= 0 else 2.5  # an island is rounder than its block
        self._outwardness = (np.abs(2 * places) ** self._squareness).astype(np.float32)

    def massifs(self, rows: slice) -> Floats:
        return self._broad[0][rows] + 0.4 * self._broad[1][rows]

    def uplift(self, rows: slice) -> Floats:
        rim, border = self._recipe.rim, smoothstep(self._reach(rows) ** 2, 0.35, 1.0)
        return self.massifs(rows) + rim * (0.7 if rim > 0 else 1.2) * (border - 0.35)

    def peaks(self, rows: slice, uplift: Floats) -> Floats:
        rise = np.maximum(uplift, 0)
        # Massifs level off, so that many peaks come near the top and not just one.
        mass = np.tanh(2.1 * rise * rise / (rise + 0.1))
        crags = np.full_like(mass, 0.2)
        for index, noise in enumerate(self._ridges):
            crags += 0.62 * 0.42**index * (0.28 - np.sqrt(noise[rows] ** 2 + 0.0015))
        return mass * (0.55 + mass * crags + 0.25 * rise)

    def levels(self, rows: slice, foot: float, top: float) -> Floats:
        uplift, rolling = self.uplift(rows) - foot, self._rolling[rows]
        peaks = self.peaks(rows, uplift) / top
        beds = np.sin(2 * np.pi * _BEDS * peaks + 4 * rolling)
        beds *= smoothstep(peaks, 0.0, 0.14) * smoothstep(peaks, 0.85, 0.5)
        peaks -= 1.2 * self._recipe.ledges / (2 * np.pi * _BEDS) * beds
        land = smoothstep(uplift, -0.5, -0.16)
        if self._recipe.rim < 0:
            reach = self._reach(rows)
            coast = smoothstep(reach - 0.3 * self.massifs(rows), 1.0, 0.7)
            land *= coast * smoothstep(reach, 1.0, 0.85)
        return land * (VALLEY_FLOOR + 0.012 * rolling + (1 - VALLEY_FLOOR) * peaks)

    def _reach(self, rows: slice) -> Floats:
        """The distance from the middle, which is 1 halfway along each edge."""
        return (self._outwardness + self._outwardness[rows, None]) ** (1 / self._squareness)
