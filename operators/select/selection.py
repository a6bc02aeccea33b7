"""The cells of a town that are selected."""

import numpy as np

from ...geometry.core.arrays import Ints
from ...scene.store.building import StoredSelection
from ...scene.town.api import Town
from ...shaders.overlay import redraw_viewports


def selected_keys(town: Town) -> Ints:
    """The sorted keys of the filled cells that are selected."""
    if not StoredSelection.is_on(town.object):
        return np.zeros(0, np.int64)
    keys = StoredSelection.of(town.object).cell_keys
    return keys[town.settings.cell_table.read().has(keys)]


def select_keys(town: Town, keys: Ints) -> None:
    """Replace a town's selection. Nothing is rebuilt."""
    StoredSelection.of(town.object).cell_keys = np.unique(keys)
    redraw_viewports()
