"""Where a rider's eye is, and where it looks, at any distance round a road."""

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Floats, lengths
from ..terrain.paths.lines import blurred, steps_of

SPEEDS = (0.1, 300.0)  # meters per second
EYE_HEIGHT, EYE_HEIGHTS = 1.7, (0.01, 1000.0)
DOG_PACE = 1.5  # how much faster the dog runs
BOB = 0.2  # how high the dog's eye rises, in eye heights
LOOK_AHEAD = 10.0  # meters
MOST_BOUNDS = 2.5  # of the dog, in a second

_SHORTEST_BOUND = 3.5  # in eye heights
_LIFT = np.radians(5)  # a little more sky than road
_MAX_PASSES = 30


class RidePath:
    """The line of the eye above an (n, 3) loop of evenly spaced points."""

    def __init__(self, floor: Floats, eye_height: float) -> None:
        self.eye_height = eye_height
        self._eyes = floor + np.array([0, 0, eye_height])
        steps = steps_of(self._eyes)
        self.length = float(steps.sum())
        self._distances = np.cumsum(steps) - steps
        self._ahead = min(LOOK_AHEAD, self.length / 16)
        self._smoothed = blurred(self._eyes, 0.4 * self._ahead / steps.mean())

    def eyes(self, distances: ArrayLike) -> Floats:
        return self._along(self._eyes, distances)

    def rotations(self, distances: ArrayLike) -> Floats:
        """(n, 3) Euler angles of a camera that looks ahead. They never jump by a full turn."""
        way = self._gazes(np.asarray(distances, float))
        pitch = np.arctan2(way[:, 2], lengths(way[:, :2])) + _LIFT
        yaw = np.unwrap(np.arctan2(-way[:, 0], way[:, 1]))
        return np.column_stack([np.pi / 2 + pitch, np.zeros(len(yaw)), yaw])

    def bobs(self, bounds: ArrayLike) -> Floats:
        """How far the dog's eye is raised after some bounds."""
        return BOB * self.eye_height * np.sin(np.pi * np.asarray(bounds)) ** 2

    def bound_length(self, speed: float) -> float:
        """A bound's length: enough that bobbing adds little to the speed, and never flickers."""
        return max(_SHORTEST_BOUND * self.eye_height, speed / MOST_BOUNDS)

    def lap(self, step: float) -> Floats:
        """Distances from 0 to `length` whose points are about `step` apart, corners included."""
        distances = travelled = np.array([0, self.length])
        for attempt in range(_MAX_PASSES):
            if attempt < _MAX_PASSES // 2:
                count = max(round(travelled[-1] / step), 3)
            distances = np.interp(np.linspace(0, travelled[-1], count + 1), travelled, distances)
            chords = lengths(np.diff(self.eyes(distances), axis=0))
            travelled = np.append(0, np.cumsum(chords))
            if np.ptp(chords) < 0.002 * step:
                break
        return distances

    def _gazes(self, distances: Floats) -> Floats:
        ahead = self._along(self._smoothed, distances + self._ahead)
        return ahead - self._along(self._smoothed, distances)

    def _along(self, line: Floats, distances: ArrayLike) -> Floats:
        places, known = np.asarray(distances, float), self._distances
        return np.column_stack([np.interp(places, known, c, period=self.length) for c in line.T])
