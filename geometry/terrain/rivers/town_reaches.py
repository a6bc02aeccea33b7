"""A river's reach in a town: low enough for quays, and wide enough to wash their walls."""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Floats, smoothstep
from ..clearings import LAND_OVER_WATER, NARROWEST_RIVER, Clearing
from ..heightfield import Heightfield

# In the town's cells.
_UNDER_THE_GROUND = 0.3  # in a town on a slope, whose streets may lie just over the ground
_WIDENING = 1.3  # since a wall may stand farther out than the channel's edge
_TAPER = 4.0  # outside the town, over which the river widens


def town_reaches(
    plan: Floats, width: float, ground: Heightfield, clearings: Sequence[Clearing]
) -> tuple[Floats, Floats]:
    """The greatest height and the least width of a river's water at each of its points."""
    highest, narrowest = np.full(len(plan), np.inf), np.zeros(len(plan))
    for town in (each for each in clearings if each.cell_size):
        cell = town.cell_size
        near = np.flatnonzero(town.holds(plan, _TAPER * cell))
        distances = town.distances(plan[near]) / cell
        wanted = max(width, NARROWEST_RIVER * cell) + _WIDENING * cell
        narrowest[near] = np.maximum(narrowest[near], wanted * smoothstep(distances, _TAPER, 0))
        inside = near[distances < 1]
        if town.floors:
            levels = ground.height_at(plan[inside]) - _UNDER_THE_GROUND * cell
        else:
            levels = np.full(len(inside), town.level - LAND_OVER_WATER * cell)
        highest[inside] = np.minimum(highest[inside], levels)
    return highest, narrowest
