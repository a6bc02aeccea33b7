"""Moving a town's cells up and down with the slope that it follows."""

import numpy as np

from ...geometry.cells.table import Cells
from ...geometry.core.arrays import Ints
from ...geometry.core.errors import StonewrightError
from ...geometry.town.cells import MAX_LAYERS
from ...geometry.town.lane import Lane
from ...geometry.town.slope import column_shifts
from ..town.api import Town
from ..town.stored import read_foundation


def require_room(town: Town, levels: Ints) -> None:
    """Refuse levels at which a town's streets or its cells would pass the top layer."""
    cells = _own_cells(town)
    vertices, layers = np.divmod(cells.keys, MAX_LAYERS)
    shifted = layers + column_shifts(cells, levels - read_levels(town))[vertices]
    if (needed := max(levels.max(), shifted.max(initial=0)) + 1) > MAX_LAYERS:
        raise StonewrightError(
            f'The slope under "{town.object.name}" is too steep: the town would need {needed:,} '
            f"layers, and has {MAX_LAYERS}. Lower the terrain, move the town, or turn off "
            "Follow Slope (follow=False)."
        )


def read_levels(town: Town) -> Ints:
    """The stored level of each vertex, which is 0 in a town that follows no slope."""
    return read_foundation(town.settings).levels_at(np.arange(len(town.grid.vertices)))


def move_cells(town: Town, rises: Ints) -> None:
    """Move each column up or down with its ground, and open the lane anew."""
    stored, cells = town.settings.cell_table, _own_cells(town)
    shifts, was_generated = column_shifts(cells, rises), stored.is_generated

    def shifted(keys: Ints) -> Ints:
        return keys + shifts[keys // MAX_LAYERS]

    before = town._order()
    order = shifted(before[cells.has(before)])
    town._open_lane(Cells(shifted(cells.keys), cells.colors, cells.kinds), Lane())
    keys = town._order()
    stored.order = np.concatenate([order[np.isin(order, keys)], keys[~np.isin(keys, order)]])
    stored.is_generated = was_generated


def _own_cells(town: Town) -> Cells:
    """The cells that a town would have without its lane."""
    return town.settings.lane.read().close(town.settings.cell_table.read())
