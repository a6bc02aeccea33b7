"""The map from a house's straight grid to its bent space and back, for a few points at a time."""

from dataclasses import dataclass

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Floats
from ..core.wobble import Wobble, values_of
from ..kits.pieces import Triple
from . import lattice
from .wall_offsets import WallOffsets

_BLOCK = 16  # cells


@dataclass(frozen=True, eq=False)
class HouseWobble:
    cells: Cells
    wobble: Wobble
    cell_size: float

    def bend(self, rest: Floats) -> Floats:
        """Where (n, 3) points, given in cells, end up in meters."""
        # A block at a time, since the offsets fill the whole box round their points.
        blocks = np.unique(lattice.asset_keys(rest // _BLOCK), return_inverse=True)[1]
        order, bent = np.argsort(blocks), np.empty(rest.shape)
        for rows in np.split(order, np.cumsum(np.bincount(blocks)))[:-1]:
            offsets = WallOffsets.around(self.cells, rest[rows], self.wobble.strength)
            bent[rows] = values_of(self.wobble.bend_jets(offsets.jets(rest[rows])))
        return bent * self.cell_size

    def cell_at(self, point: Floats) -> Triple | None:
        """The cell at a point in meters; None below the ground and past the limits."""
        if np.abs(point).max() > 2 * lattice.MAX_SPREAD * self.cell_size:
            return None
        shifted = self.wobble.unbend(point[None] / self.cell_size)
        if not lattice.in_bounds(np.trunc(shifted - np.sign(shifted) * 0.5)).all():
            return None
        offsets = WallOffsets.around(self.cells, shifted, self.wobble.strength)
        cell = np.floor(offsets.undo(shifted)[0])
        x, y, z = map(int, cell)
        return (x, y, z) if lattice.in_bounds(cell) else None
