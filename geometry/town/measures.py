"""A style's heights, and the roofs, walls and arches that they give a corner case."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints
from .cases import ABOVE, BELOW, BOTH, Case, Wall

# An arch is a quarter ellipse over the barycentric weight of the corners that carry it.
_ARCH_ANGLES = np.linspace(np.pi / 2, 0, 6)
ARCH_WEIGHTS = np.round(0.5 * np.cos(_ARCH_ANGLES), 4)


@dataclass(frozen=True)
class Measures:
    """The height of a layer in grid edges, and heights in layers above the middle of a cell.

    The shell closes if keel < 0 < springing < eave, quay < crown < 1, and eave <= ridge < 1.
    """

    layer_height: float
    keel: float  # the foot of a quay, under the water
    springing: float  # where an arch leaves its wall
    eave: float  # the top of a wall, and of a flat roof
    quay: float  # the top of a cell at the water
    crown: float  # the top of an arch, and the underside of an overhang
    ridge: float

    def flat_top(self, layers: Ints | int) -> Floats:
        """The height, in layers above the water, of flat tops of cells in these layers."""
        return np.where(layers == 0, self.quay, layers + self.eave)

    def tops(self, lower: int, upper: int) -> list[float]:
        """The same for one layer, a higher one, and all between."""
        return [layer + self.eave if layer else self.quay for layer in range(lower, upper + 1)]

    def of(self, case: Case) -> "MeasuredCase":
        return MeasuredCase(case.columns, case.water, self)


@dataclass(frozen=True)
class MeasuredCase(Case):
    """A corner case with heights, which is all that is needed to draw its module and its trim."""

    measures: Measures

    @property
    def floor(self) -> float:
        """The height at which the lower layer's walls end."""
        return self.measures.quay if self.water else self.measures.eave

    def roof_height(self, point: Floats) -> float:
        """The roof's height: the ridge over and between the lower cells, falling to the eaves."""
        if self.water:
            return self.floor
        rise = self.measures.ridge - self.floor
        return self.floor + rise * (2 * self.weight_of(point, BELOW) - 1)

    def soffit_height(self, point: Floats) -> float:
        springing, crown = self.measures.springing, self.measures.crown
        heights = springing + (crown - springing) * np.sin(_ARCH_ANGLES)
        return float(np.interp(self.weight_of(point, BOTH), ARCH_WEIGHTS, heights))

    def span(self, wall: Wall, share: float) -> tuple[float, float]:
        """The heights of a wall's foot and top, a share of the way along it."""
        point = wall.at(share)
        foot, top = self.measures.keel if self.water else 0.0, 1.0
        if wall.layers == ABOVE:
            foot = self.soffit_height(point) if wall.hangs else self.roof_height(point)
        if wall.layers == BELOW:
            top = self.roof_height(point) if wall.has_eave else self.soffit_height(point)
        return foot, top

    def arch_shares(self, wall: Wall) -> list[float]:
        """The shares of the way along a wall at which the arch above or below it bends."""
        start, end = (self.weight_of(wall.at(share), BOTH) for share in (0, 1))
        if start == end or not (wall.hangs or (wall.solid == BOTH and wall.layers == BELOW)):
            return []
        return sorted((ARCH_WEIGHTS[1:-1] - start) / (end - start))
