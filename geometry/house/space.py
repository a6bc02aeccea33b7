"""From a house's straight grid to its own bent space, and back, for a few points at a time."""

from dataclasses import dataclass

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Floats
from ..core.wobble import Wobble, values_of
from . import lattice
from .flare import Flare
from .lattice import Triple

_BLOCK = 16  # cells


@dataclass(frozen=True, eq=False)
class Space:
    cells: Cells
    wobble: Wobble
    cell_size: float

    def bend(self, rest: Floats) -> Floats:
        """Where (n, 3) points, given in cells, end up in meters."""
        # A block at a time, since a flare is as large as the box round its points.
        blocks = np.unique(lattice.asset_keys(rest // _BLOCK), return_inverse=True)[1]
        order, bent = np.argsort(blocks), np.empty(rest.shape)
        for rows in np.split(order, np.cumsum(np.bincount(blocks)))[:-1]:
            flare = Flare.around(self.cells, rest[rows], self.wobble.strength)
            bent[rows] = values_of(self.wobble.bend_jets(flare.jets(rest[rows])))
        return bent * self.cell_size

    def cell_at(self, point: Floats) -> Triple | None:
        """None below the ground and past the limits."""
        if np.abs(point).max() > 2 * lattice.MAX_SPREAD * self.cell_size:
            return None
        flared = self.wobble.unbend(point[None] / self.cell_size)
        if not lattice.in_bounds(np.trunc(flared - np.sign(flared) * 0.5)).all():
            return None
        cell = np.floor(Flare.around(self.cells, flared, self.wobble.strength).undo(flared)[0])
        x, y, z = map(int, cell)
        return (x, y, z) if lattice.in_bounds(cell) else None
