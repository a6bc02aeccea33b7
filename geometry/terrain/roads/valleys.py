"""A loop through the valleys: the cheapest way once round the middle of the ground."""

import numpy as np

from ...core.arrays import Floats, Ints, lengths
from ...core.noise import perlin
from ..heightfield import Heightfield
from ..paths.lines import blurred, catmull_rom, resampled

_SPOKES, _RINGS = 96, 56
_REACH = (0.2, 0.9)  # of the way from the middle to the edge
_SWERVE = 6  # rings that the way may cross between two spokes
# Costs of a step, against 1 for its length.
_HEIGHT, _CLIMB, _WATER, _NOISE, _SHORT_CUT = 22.0, 9.0, 5.0, 5.0, 3.0


def valley_loop(ground: Heightfield, water: float | None, seed: int) -> Floats:
    """(n, 2) points of a smooth loop that keeps low, and seldom crosses water."""
    angles = np.arange(_SPOKES) * 2 * np.pi / _SPOKES
    outward = np.column_stack([np.cos(angles), np.sin(angles)])
    outward /= (outward**4).sum(axis=1, keepdims=True) ** 0.25  # into the corners
    reaches = np.linspace(*_REACH, _RINGS)
    places = outward[:, None] * reaches[:, None] * ground.half
    natural = ground.height_at(places)
    heights = np.maximum(natural, -np.inf if water is None else water)
    rates = (
        1
        + _HEIGHT * (heights - heights.min()) / max(np.ptp(heights), 0.05 * ground.size)
        + _WATER * (heights > natural)
        + _NOISE * np.abs(perlin(places / ground.size * 7, seed=seed))  # cheap along winding lines
        + _SHORT_CUT * (1 - reaches) ** 2
    )

    # costs[s, r, k] is for the step to ring r of spoke s, from ring sources[r, k] of spoke s - 1.
    sources = np.clip(np.arange(_RINGS)[:, None] + np.arange(-_SWERVE, _SWERVE + 1), 0, _RINGS - 1)
    runs = lengths(places[:, :, None] - np.roll(places, 1, axis=0)[:, sources])
    rises = np.abs(heights[:, :, None] - np.roll(heights, 1, axis=0)[:, sources])
    costs = (runs * rates[:, :, None] + _CLIMB * rises) / reaches[:, None]
    rings = _cheapest_round(costs, sources)
    rough = resampled(places[np.arange(_SPOKES), rings], 4 * _SPOKES)
    return catmull_rom(blurred(rough, 3.5))


def _cheapest_round(costs: Floats, sources: Ints) -> list[int]:
    """The ring at each spoke, found for all the rings that the way could start on at once."""
    totals = np.where(np.eye(_RINGS), 0.0, np.inf)
    choices = []
    for step_costs in costs:
        options = totals[:, sources] + step_costs
        choices.append(options.argmin(axis=2))
        totals = options.min(axis=2)
    start = ring = int(totals.diagonal().argmin())
    rings = []
    for choice in reversed(choices):
        rings.append(ring)
        ring = sources[ring, choice[start, ring]]
    return rings[::-1]
