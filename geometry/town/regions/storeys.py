"""Which cells Raise and Lower act on."""

import numpy as np

from ...cells.sorted_rows import find
from ...cells.table import Cells
from ...core.arrays import Ints
from ...grid.adjacency import Adjacency
from ..cells import MAX_LAYERS, ROOFED_KINDS
from .joins import is_built, label_buildings


def top_storeys(cells: Cells, keys: Ints) -> Cells:
    """Of some filled cells, those of buildings that have nothing on top of them."""
    rows = cells.at(keys)
    is_open = (keys % MAX_LAYERS == MAX_LAYERS - 1) | ~cells.has(keys + 1)
    return rows.take(is_built(rows.kinds) & is_open)


def spare_storeys(grid: Adjacency, cells: Cells, tops: Cells) -> Ints:
    """The keys of the top storeys that can go. A roof sinks as a whole, and never to the ground."""
    rows, is_carried = find(cells.keys, tops.keys - 1)
    under = cells.kinds[rows]
    # In the water, a house is only a quay.
    is_carried &= is_built(under) & (tops.keys % MAX_LAYERS > np.isin(under, ROOFED_KINDS))
    roofs = label_buildings(grid, tops)
    return tops.keys[~np.isin(roofs, roofs[~is_carried])]
