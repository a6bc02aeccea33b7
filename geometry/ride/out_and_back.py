"""The ride along an open road: out to its end, round, and back to where it began."""

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Floats, lengths, normalized, smoothstep
from ..terrain.paths.lines import blurred, lefts_of
from .path import LOOK_AHEAD, RidePath

TURN_SECONDS = 4.0  # in which the rider slows down, turns round and gathers speed again
_SWERVE = 0.4  # road widths; the eye swings out by two thirds of it


def seconds_out_and_back(length: float, speed: float) -> float:
    """The time of a lap on an open road. In a turn, half as much road is covered."""
    return 2 * (max(length / speed - TURN_SECONDS / 2, 0) + TURN_SECONDS)


class OutAndBack(RidePath):
    """The line of the eye above an open (n, 3) line of evenly spaced points, there and back.

    Its distances are those that full `speed` would cover, so they go on evenly through a turn.
    """

    def __init__(self, floor: Floats, eye_height: float, *, width: float, speed: float) -> None:
        self.eye_height, self._swerve = eye_height, _SWERVE * width
        self._eyes = floor + np.array([0, 0, eye_height])
        self._distances = np.append(0, np.cumsum(lengths(np.diff(self._eyes, axis=0))))
        road = float(self._distances[-1])
        self._turn = TURN_SECONDS * speed
        self._braking = min(self._turn / 4, road / 2)  # the length of road at each end
        self._straight = road - 2 * self._braking
        self.length = speed * seconds_out_and_back(road, speed)
        self._ahead = min(LOOK_AHEAD, road / 8)
        self._smoothed = blurred(self._eyes, 0.4 * self._ahead * len(floor) / road, closed=False)
        self._lefts = np.pad(lefts_of(self._smoothed, closed=False), ((0, 0), (0, 1)))

    def eyes(self, distances: ArrayLike) -> Floats:
        places, ways, turned = self._places(distances)
        aside = -ways * self._swerve * np.sin(2 * np.pi * turned) * np.sin(np.pi * turned) ** 2
        return self._along(self._eyes, places) + aside[:, None] * self._along(self._lefts, places)

    def lap(self, step: float) -> Floats:
        return np.linspace(0, self.length, max(round(self.length / step), 3) + 1)

    def _gazes(self, distances: Floats) -> Floats:
        places, ways, turned = self._places(distances)
        before, after = self._looking(places, ways), self._looking(places, -ways)
        share = smoothstep(turned, 0, 1)
        first, last = (np.arctan2(each[:, 1], each[:, 0]) for each in (before, after))
        yaw = first + share * ((last - first) % (2 * np.pi))
        rise = before[:, 2] + share * (after[:, 2] - before[:, 2])
        return np.column_stack([np.cos(yaw), np.sin(yaw), rise / np.sqrt(1 - rise**2)])

    def _looking(self, places: Floats, ways: Floats) -> Floats:
        """The directions in which the road leads on. Near its end, that of its last stretch."""
        ahead = np.clip(places + ways * self._ahead, 0, self._distances[-1])
        far, near = (self._along(self._smoothed, at) for at in (ahead, ahead - ways * self._ahead))
        return normalized(far - near)

    def _places(self, distances: ArrayLike) -> tuple[Floats, Floats, Floats]:
        """The distances along the road, 1 going out or -1 coming back, and the share of a turn."""
        legs, ridden = np.divmod(np.asarray(distances, float), self.length / 2)
        turned = np.maximum(ridden - self._straight, 0) / self._turn
        left = np.abs(1 - 2 * turned)  # of the slowing down, or done of the speeding up
        braking = self._braking * (left - np.sin(np.pi * left) / np.pi)
        to_end = np.maximum(self._straight - ridden, 0) + braking
        is_back = legs % 2 == 1
        return np.where(is_back, to_end, self._distances[-1] - to_end), 1.0 - 2 * is_back, turned

    def _along(self, line: Floats, distances: ArrayLike) -> Floats:
        places = np.asarray(distances, float)
        return np.column_stack([np.interp(places, self._distances, each) for each in line.T])
