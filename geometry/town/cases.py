"""The corner cases of a prism, and the walls inside each.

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

# A corner's column: which of the prism's two layers are filled there.
AIR, BELOW, ABOVE, BOTH = range(4)
_COLUMN_NAMES = ("air", "roof", "overhang", "wall")
_WATER_NAMES = ("water", "quay", "overhang", "wall")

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
        """The name that a kit shows, such as "land-wall-roof-air" or "sea-quay-quay-water"."""
        names = _WATER_NAMES if self.water else _COLUMN_NAMES
        return "-".join(["sea" if self.water else "land", *(names[c] for c in self.columns)])

    @property
    def center(self) -> int:
        a, b, c = self.columns
        return (a & b) | (b & c) | (c & a)

    @property
    def has_surface(self) -> bool:
        """Whether anything shows, which it does not in the open air or deep inside a building."""
        return set(self.columns) != {AIR} and (self.water or set(self.columns) != {BOTH})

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

    def weight_of(self, point: Floats, layers: int) -> float:
        """A point's barycentric weight on the corners that are filled in all of `layers`."""
        return float(sum(point[i] for i in range(3) if self.columns[i] & layers == layers))


def is_mirror(order: tuple[int, ...]) -> bool:
    return (order[1] - order[0]) % 3 == 2


CASES = [
    Case((a, b, c), water) for water in (False, True) for c, b, a in product(range(4), repeat=3)
]
CLASSES = [case for case in CASES if case.canonical()[0] == case]
