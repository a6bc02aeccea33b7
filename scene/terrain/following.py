"""Moving a town's cells up and down with the slope that it follows."""

import warnings

import numpy as np

from ...geometry.cells.table import CellKind, Cells
from ...geometry.core.arrays import Ints
from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.core.jobs import at_once
from ...geometry.town.cells import MAX_LAYERS
from ...geometry.town.character import with_columns_shifted
from ...geometry.town.lane import Lane
from ...geometry.town.slope import column_shifts
from ..town.api import Town
from ..town.stored import read_foundation, read_own_cells

_FEW_STREETS = 0.05  # a share that may be cut off without a note


def require_room(town: Town, levels: Ints) -> None:
    """Refuse levels at which a town's streets or its cells would pass the top layer."""
    cells = read_own_cells(town.settings)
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
    stored, cells = town.settings.cell_table, read_own_cells(town.settings)
    shifts, was_generated = column_shifts(cells, rises), stored.is_generated

    def shifted(keys: Ints) -> Ints:
        return keys + shifts[keys // MAX_LAYERS]

    before, joined = town._order(), _joined_share(town)
    order = shifted(before[cells.has(before)])
    choices = with_columns_shifted(town.settings.choices.read(), shifts)
    town._open_lane(Cells(shifted(cells.keys), cells.colors, cells.kinds), Lane(), choices=choices)
    keys = town._order()
    stored.order = np.concatenate([order[np.isin(order, keys)], keys[~np.isin(keys, order)]])
    stored.is_generated = was_generated
    if _joined_share(town) < joined - _FEW_STREETS:
        message = (
            f'The cells of "{town.object.name}" moved with the ground, which parted some streets. '
            "Undo, or find them with Show Unreachable."
        )
        warnings.warn(message, StonewrightWarning, stacklevel=2)


def _joined_share(town: Town) -> float:
    """The share of a town's streets that is in their largest part."""
    with at_once():
        graph = town.walk_graph()
    parts = graph.parts[graph.kinds == CellKind.STREET]
    return np.bincount(parts).max() / len(parts) if len(parts) else 1
