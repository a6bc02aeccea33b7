"""Closed lines: smoothing them, spacing their points evenly, and finding points near them."""

import numpy as np

from ..core.arrays import Floats, lengths, normalized
from ..core.polylines import kd_tree

_SPLINE_POINTS = 4000  # to aim for in a whole loop
_EVEN_ENOUGH = 0.01
_MOST_ROUNDINGS, _MOST_NUDGES = 30, 3000


def steps_of(loop: Floats) -> Floats:
    """The distance from each point to the next."""
    return lengths(np.roll(loop, -1, axis=0) - loop)


def tangents_of(loop: Floats) -> Floats:
    """The (n, 2) heading at each point."""
    return normalized((np.roll(loop, -1, axis=0) - np.roll(loop, 1, axis=0))[:, :2])


def lefts_of(loop: Floats) -> Floats:
    """The (n, 2) direction to the left at each point."""
    return tangents_of(loop)[:, ::-1] * (-1, 1)


def catmull_rom(corners: Floats) -> Floats:
    """The closed centripetal spline through (n, 2) points, no two neighbors of which are one."""
    before, start, end, after = (np.roll(corners, -shift, axis=0) for shift in (-1, 0, 1, 2))
    span = np.sqrt(steps_of(corners))[:, None]

    def velocity(a: Floats, b: Floats, c: Floats, first: Floats, second: Floats) -> Floats:
        return span * ((b - a) / first - (c - a) / (first + second) + (c - b) / second)

    leaving = velocity(before, start, end, np.roll(span, 1, axis=0), span)
    arriving = velocity(start, end, after, span, np.roll(span, -1, axis=0))
    t = np.linspace(0, 1, max(_SPLINE_POINTS // len(corners), 2), endpoint=False)
    hermite = [(1 + 2 * t) * (1 - t) ** 2, t * (1 - t) ** 2, t * t * (3 - 2 * t), t * t * (t - 1)]
    return np.einsum("kt,knd->ntd", hermite, [start, leaving, end, arriving]).reshape(-1, 2)


def resampled(loop: Floats, count: int) -> Floats:
    """Points at equal distances along a loop."""
    distances = np.append(0, np.cumsum(steps_of(loop)))
    wanted = np.linspace(0, distances[-1], count, endpoint=False)
    return np.column_stack([np.interp(wanted, distances, np.append(c, c[0])) for c in loop.T])


def evened(loop: Floats, count: int) -> Floats:
    """Points at equal distances from each other, which cuts a little off any sharp corner."""
    for _ in range(_MOST_ROUNDINGS):
        loop = resampled(loop, count)
        steps = steps_of(loop)
        uneven = np.abs(steps / steps.mean() - 1) > _EVEN_ENOUGH
        if not uneven.any():
            break
        ends = uneven | np.roll(uneven, 1)
        loop[ends] = blurred(loop, 0.7)[ends]
    return _relaxed(loop)


def _relaxed(loop: Floats) -> Floats:
    """Even out what no rounding can: the short step where a line turns straight back."""
    for _ in range(_MOST_NUDGES):
        steps = steps_of(loop)
        excess = steps - steps.mean()
        if np.abs(excess).max() <= 2 * _EVEN_ENOUGH * steps.mean():
            break
        pulls = 0.45 * excess[:, None] * normalized((np.roll(loop, -1, axis=0) - loop)[:, :2])
        loop[:, :2] += pulls - np.roll(pulls, 1, axis=0)
    return loop


def blurred(values: Floats, reach: float) -> Floats:
    """A Gaussian blur round a loop, `reach` points wide."""
    waves = 2 * np.pi * np.fft.rfftfreq(len(values))
    damping = np.exp(reach * reach * (np.cos(waves) - 1))
    return np.fft.irfft(np.fft.rfft(values.T) * damping, len(values)).T


def distances_to(points: Floats, xy: Floats) -> Floats:
    """The distance from each of `xy` to the nearest of `points`, seen from above."""
    find = kd_tree(points).find
    return np.array([find((x, y, 0))[2] for x, y in xy.tolist()], float)
