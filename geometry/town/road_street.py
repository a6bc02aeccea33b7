"""Roads through a town on a slope: streets where they are level, and bare road on their ramps."""

import numpy as np

from ..cells.table import CellKind, Cells
from ..core.arrays import Ints
from .cells import MAX_LAYERS, keys_of
from .foundation import Foundation

_LOWEST_ARCH = 1.2  # layers from the road up to the middle of a cell that a rider passes under


def streets_through(cells: Cells, on_road: set[int], foundation: Foundation) -> tuple[Ints, Cells]:
    """The keys of the cells that are in the roads' way, and the streets that they add."""
    paved = np.array(foundation.paved, np.int64)
    vertices, layers = np.divmod(cells.keys, MAX_LAYERS)
    storeys = layers - foundation.levels_at(vertices)
    is_street = (storeys == 0) & (cells.kinds == CellKind.STREET)
    is_paving = np.isin(vertices, paved) & (is_street | (storeys < 0))
    is_over = np.isin(vertices, list(on_road)) & ~is_paving
    is_low = layers < foundation.heights_at(vertices) + _LOWEST_ARCH
    cleared = vertices[is_over & is_low]
    is_blocked = is_over & np.isin(vertices, cleared)

    streets = Cells.of(keys_of(paved, foundation.levels_at(paved)), 0, CellKind.STREET)
    return cells.keys[is_blocked], streets.without(cells.keys[is_paving])
