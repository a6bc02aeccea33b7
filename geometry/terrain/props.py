"""Copies of a small model, set on the ground."""

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Floats
from ..core.mesh import Model, Shelf


def placed(
    model: Model, positions: Floats, turns: ArrayLike, sizes: ArrayLike, paints: ArrayLike = 0
) -> Model:
    """One model of all the copies. Each has a paint for the faces that can be tinted."""
    turn, size, paint = (np.broadcast_to(each, len(positions)) for each in (turns, sizes, paints))
    stamped, copies, _ = Shelf([model]).stamp(np.zeros(len(positions), np.int64), paint[:, None])
    x, y, z = (stamped.points * size[copies, None]).T
    cos, sin = np.cos(turn)[copies], np.sin(turn)[copies]
    turned = np.column_stack([x * cos - y * sin, x * sin + y * cos, z])
    return stamped.at(turned + positions[copies])
