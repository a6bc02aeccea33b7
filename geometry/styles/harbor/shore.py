"""The beach and foam at the foot of a quay."""

import numpy as np

from ...core.palette import FOAM, SAND
from ...core.sketch import Sketch
from ...town import mapping
from ...town.cases import BELOW
from ...town.measures import MeasuredCase
from ...town.sweeps import rings_along
from ...town.water import FOAM_RIM


def draw_shore(sketch: Sketch, case: MeasuredCase) -> None:
    """A beach that slopes from the quay's foot to a line of foam."""
    for wall in (wall for wall in case.walls() if case.water and wall.layers & BELOW):
        shares = np.array([0, 0.25, 0.75, 1])
        profile = [(-0.05, 0.05), (0, 0.03), (0, 0.016), (0.025, 0.014), (0.045, FOAM_RIM)]
        rings = rings_along(case, wall, shares.tolist(), [0] * 4, profile, layer=0, soft=False)
        reach = np.array([0, 0.7, 1, 1, 1])
        for side, nearness in zip(wall.sides, (1 - shares, shares), strict=True):
            rings[..., mapping.SHORE + side] += np.outer(nearness, reach)
            bend = np.maximum(2 * nearness - 1, 0) ** 2
            rings[..., mapping.SHORE_BEND + side] += np.outer(bend, reach)
        sketch.loft(rings, [SAND, SAND - 1, FOAM, FOAM], closed=False)
