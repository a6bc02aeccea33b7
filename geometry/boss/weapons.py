"""The built-in weapons, and the shapes that they take out of a boss."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..carve import shapes
from ..carve.brush import Brush
from ..core.arrays import Floats, lengths, normalized


class Weapon(NamedTuple):
    size: float  # by default, in sides of a cube as large as the whole boss
    angle: float = 0.0  # of a blade; zero for a brush
    length: float = 0.0  # of a blade, in depths

    @property
    def is_blade(self) -> bool:
        return self.angle > 0


WEAPONS = {
    "sword": Weapon(0.25, angle=0.24, length=4.0),
    "axe": Weapon(0.22, angle=0.85, length=2.0),
    "hammer": Weapon(0.58),
    "pick": Weapon(0.62),
}
OWN_WEAPON = Weapon(0.4)
HAMMER_POINTS = 18


@lru_cache(maxsize=shapes.VARIANTS)
def hammer(variant: int) -> Brush:
    """A brush coarser than the Chisel's, so that hundreds of blows leave a light mesh."""
    jitter = np.random.default_rng(variant).normal(0, 0.08, (HAMMER_POINTS, 3))
    points = shapes.fibonacci_sphere(HAMMER_POINTS) + jitter
    return shapes.hull(normalized(points) * (1, 0.95, 0.6))


def blade(weapon: Weapon, direction: Floats, edge: Floats, depth: float) -> Brush:
    """A blade that lands at the origin. It reaches as far back as it goes in."""
    length = weapon.length * depth
    return shapes.wedge(depth * direction, direction, edge, 2 * depth, weapon.angle, length)


def level_edge(direction: Floats) -> Floats:
    """A level line across a direction."""
    edge = np.array([direction[1], -direction[0], 0.0])
    return edge / lengths(edge) if lengths(edge) > 1e-3 else np.array([1.0, 0.0, 0.0])
