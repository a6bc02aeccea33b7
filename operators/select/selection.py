"""What is selected in a town: cells, and bare vertices, on which more can be generated."""

import numpy as np

from ...geometry.core.arrays import Ints
from ...geometry.town.cells import MAX_LAYERS
from ...scene.building.api import NO_KEYS
from ...scene.store.building import StoredSelection
from ...scene.town.api import Town
from ...shaders.overlay import redraw_viewports


def selected_keys(town: Town) -> Ints:
    """The sorted keys of the filled cells that are selected."""
    if not StoredSelection.is_on(town.object):
        return NO_KEYS
    keys = StoredSelection.of(town.object).cell_keys
    return keys[town.settings.cell_table.read().has(keys)]


def selected_bare(town: Town) -> Ints:
    """The sorted vertices that are selected and have no cell."""
    if not StoredSelection.is_on(town.object):
        return NO_KEYS
    bare = StoredSelection.of(town.object).bare
    if not len(bare):
        return bare
    return bare[np.isin(bare, bare_vertices(town))]


def selected_vertices(town: Town) -> Ints:
    """The sorted vertices of all that is selected."""
    return np.union1d(selected_keys(town) // MAX_LAYERS, selected_bare(town))


def bare_vertices(town: Town) -> Ints:
    """The sorted vertices that can have cells, and have none."""
    filled = town.settings.cell_table.read().keys // MAX_LAYERS
    return np.setdiff1d(np.flatnonzero(~town.grid.outer), filled)


def select_keys(town: Town, keys: Ints, bare: Ints = NO_KEYS) -> None:
    """Replace a town's selection. Nothing is rebuilt."""
    stored = StoredSelection.of(town.object)
    stored.cell_keys, stored.bare = np.unique(keys), bare
    redraw_viewports()
