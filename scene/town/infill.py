"""Generating a part of a town."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...geometry.core.arrays import Ints
from ...geometry.core.errors import StonewrightError
from ...geometry.core.jobs import as_steps
from ...geometry.core.steps import Steps, between
from ...geometry.town.cells import MAX_LAYERS, rows_at
from ...geometry.town.choices import NO_CHOICES
from ...geometry.town.layouts.area import with_approach
from ...geometry.town.layouts.infill import fill_in
from ...geometry.town.layouts.towns import Request
from ..building.api import Cell
from ..common.progress import Progress
from .stored import read_grid_cache

if TYPE_CHECKING:
    from .api import Town

_LAYOUT_SHARE = 0.5  # of the work


def generate_part(
    town: Town, request: Request, keys: Ints, progress: Progress | None
) -> Steps[None]:
    """Lay out the columns of some cells anew. The gates of a terrain's road stay."""
    if not len(keys):
        raise StonewrightError("No cells are given to fill. Give some, or leave out `only`.")
    town._require_editable()
    before, gates = town.settings.cell_table.read(), town.settings.lane.read().gates
    vertices = np.setdiff1d(keys // MAX_LAYERS, gates.keys // MAX_LAYERS)
    builder = town._display().with_choices(NO_CHOICES).builder(before)
    steps = fill_in(builder.cache, builder.kit, builder.options, request, before, vertices)
    after = yield from between(0, _LAYOUT_SHARE, steps)
    filled, emptied = after.unlike(before), before.without(after.keys).keys
    choices, changed = town.settings.choices.read(), np.r_[filled.keys, emptied] // MAX_LAYERS
    copies = choices.origins.keys() - changed.tolist()  # A new house is a copy of none.
    choices = replace(
        choices, origins={v: each for v, each in choices.origins.items() if v in copies}
    )
    building = as_steps(lambda: town._edit_by_hand(filled, emptied, progress, choices=choices))
    yield from between(_LAYOUT_SHARE, 1, building)


def has_bare_new_land(town: Town) -> bool:
    """Whether the town has grown, and nothing is built yet on the land that was last added."""
    vertices = np.array(read_grid_cache(town.settings).grid.new_land, np.int64)
    return bool(len(vertices)) and not rows_at(town.settings.cell_table.read(), vertices)[1].any()


def new_land_to_fill(town: Town) -> list[Cell]:
    """A cell at each vertex of the last new land, and of an empty way from there to a street."""
    cache, cells = read_grid_cache(town.settings), town.settings.cell_table.read()
    vertices = with_approach(cache, cells, set(cache.grid.new_land), wide=town.follows_terrain)
    return [(vertex, 0) for vertex in sorted(vertices)]
