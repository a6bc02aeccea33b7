"""The corner cases of a prism, and the lie of the land inside each.

A prism stands on a grid triangle between two layers. Lines between the edge midpoints cut the
triangle into three corners and a center, which is solid wherever two corners are. Side i, and its
midpoint, lie opposite corner i.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats

LAYER_HEIGHT = 0.9  # in grid edges

# A corner's column: which of the prism's two layers are filled there.
AIR, BELOW, ABOVE, BOTH = range(4)
_COLUMN_NAMES = ("air", "roof", "overhang", "wall")
_WATER_NAMES = ("water", "quay", "overhang", "wall")

# Heights, in layers above the prism's lower layer.
KEEL = -0.5
SPRINGING = 0.12
EAVE = 0.42
QUAY = 0.5
CROWN = 0.66
RIDGE = 0.86

# An arch is a quarter ellipse over the barycentric weight of the corners that carry it.
_ARCH_ANGLES = np.linspace(np.pi / 2, 0, 6)
ARCH_WEIGHTS = np.round(0.5 * np.cos(_ARCH_ANGLES), 4)
_ARCH_HEIGHTS = SPRINGING + (CROWN - SPRINGING) * np.sin(_ARCH_ANGLES)

CORNERS = np.eye(3)
MIDPOINTS = (1 - CORNERS) / 2
CENTROID = np.full(3, 1 / 3)
SOFT_SHARE = 0.125  # of a wall's length, at each end, that bends into a softened corner


class Wall(NamedTuple):
    """An upright face on the line that cuts off `corner`, with the solid on its left."""

    corner: int
    convex: bool  # the corner is the solid side, so that the wall belongs to one cell
    solid: int  # the column behind the wall
    layers: int  # the layers in which the wall is open to the air

    @property
    def sides(self) -> tuple[int, int]:
        """The sides at whose midpoints the wall starts and ends."""
        first, second = (self.corner + 2) % 3, (self.corner + 1) % 3
        return (first, second) if self.convex else (second, first)

    @property
    def has_eave(self) -> bool:
        return self.solid == BELOW

    @property
    def rises_from_roof(self) -> bool:
        return self.solid == BOTH and self.layers == ABOVE

    @property
    def hangs(self) -> bool:
        return self.solid == ABOVE

    def at(self, share: float) -> Floats:
        """The barycentric point a share of the way along."""
        start, end = self.sides
        return (1 - share) * MIDPOINTS[start] + share * MIDPOINTS[end]


@dataclass(frozen=True)
class Case:
    """The states of a prism's six corners. At the water, the lower layer is layer 0."""

    columns: tuple[int, ...]
    water: bool

    @property
    def index(self) -> int:
        return self.columns[0] + 4 * self.columns[1] + 16 * self.columns[2] + 64 * self.water

    @property
    def name(self) -> str:
        """Such as "land-wall-roof-air" or "sea-quay-quay-water"."""
        names = _WATER_NAMES if self.water else _COLUMN_NAMES
        return "-".join(["sea" if self.water else "land", *(names[c] for c in self.columns)])

    @property
    def center(self) -> int:
        a, b, c = self.columns
        return (a & b) | (b & c) | (c & a)

    @property
    def has_surface(self) -> bool:
        """False in the open air and deep inside a building."""
        return set(self.columns) != {AIR} and (self.water or set(self.columns) != {BOTH})

    @property
    def floor(self) -> float:
        """The height at which the lower layer's walls end."""
        return QUAY if self.water else EAVE

    def canonical(self) -> tuple[Case, tuple[int, ...]]:
        """The case that stands for this one's class, and its corner for each corner here.

        A turn is preferred to a mirror image.
        """
        columns = tuple(sorted(self.columns, reverse=True))
        orders = sorted(permutations(range(3)), key=is_mirror)
        order = next(o for o in orders if tuple(columns[i] for i in o) == self.columns)
        return Case(columns, self.water), order

    def walls(self) -> Iterator[Wall]:
        for corner, column in enumerate(self.columns):
            if column & ~self.center:
                yield Wall(corner, True, column, column & ~self.center)
            if self.center & ~column:
                yield Wall(corner, False, self.center, self.center & ~column)

    def roof_height(self, point: Floats) -> float:
        """Ridge height over the lower cells and between them, falling to the eaves."""
        if self.water:
            return QUAY
        return EAVE + (RIDGE - EAVE) * (2 * self.weight_of(point, BELOW) - 1)

    def soffit_height(self, point: Floats) -> float:
        return float(np.interp(self.weight_of(point, BOTH), ARCH_WEIGHTS, _ARCH_HEIGHTS))

    def weight_of(self, point: Floats, layers: int) -> float:
        """A point's barycentric weight on the corners that are filled in all of `layers`."""
        return float(sum(point[i] for i in range(3) if self.columns[i] & layers == layers))

    def span(self, wall: Wall, share: float) -> tuple[float, float]:
        """The heights of a wall's foot and top."""
        point = wall.at(share)
        foot, top = KEEL if self.water else 0.0, 1.0
        if wall.layers == ABOVE:
            foot = self.soffit_height(point) if wall.hangs else self.roof_height(point)
        if wall.layers == BELOW:
            top = self.roof_height(point) if wall.has_eave else self.soffit_height(point)
        return foot, top

    def arch_shares(self, wall: Wall) -> list[float]:
        """Where along a wall the arch above or below it bends."""
        start, end = (self.weight_of(wall.at(share), BOTH) for share in (0, 1))
        if start == end or not (wall.hangs or (wall.solid == BOTH and wall.layers == BELOW)):
            return []
        return sorted((ARCH_WEIGHTS[1:-1] - start) / (end - start))


def is_mirror(order: tuple[int, ...]) -> bool:
    return (order[1] - order[0]) % 3 == 2


CASES = [
    Case((a, b, c), water) for water in (False, True) for c, b, a in product(range(4), repeat=3)
]
CLASSES = [case for case in CASES if case.canonical()[0] == case]
