"""Adding land to a town's grid."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

import bpy
import numpy as np

from ...geometry.core.arrays import Ints
from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.core.jobs import as_steps, at_once
from ...geometry.core.polylines import kd_tree, nearest_in
from ...geometry.core.steps import Steps, between
from ...geometry.grid import Grid, Outline
from ...geometry.grid.extension import extend_grid
from ...geometry.town.foundation import DRY, ROAD, Foundation
from ..building.api import Cell
from ..outlines.reading import Source, in_frame, read_outline
from ..store.map_frames import read_map_frame
from ..store.root import RootSettings
from ..store.updates import Signal
from .stored import read_foundation

if TYPE_CHECKING:
    from .api import Town

_READ_SHARE, _GRID_SHARE = 0.1, 0.5  # of the work, done after each
_FOUNDATION = ("ground", "footing", "path_points", "path_rows", "heights", "levels", "paved")


class Extension(NamedTuple):
    """A town that has its new grid, and the grid that it had."""

    town: Town
    before: Grid


extended: Signal[Extension] = Signal()  # A terrain answers by storing the ground under the town.


def grow(town: Town, source: Source) -> Steps[list[Cell]]:
    """Add an outline's land to a town, and give the ground cells of the new land."""
    town._require_editable()
    outline = yield from between(0, _READ_SHARE, read_outline.steps(source))
    if isinstance(source, bpy.types.ID):
        outline = from_world(town, outline)
    else:
        outline = in_frame(outline, read_map_frame(town.object))
    before = town.grid
    grid = yield from between(_READ_SHARE, _GRID_SHARE, extend_grid.steps(before, outline))
    with _restored_on_failure(town):
        _write_grid(town.settings, before, grid)
        assumed = read_foundation(town.settings)
        yield from between(_GRID_SHARE, 1, as_steps(lambda: extended.send(Extension(town, before))))
        _keep_old_ground(town.settings, assumed, np.flatnonzero(~before.outer))
        with at_once():
            town._redraw()
    # A change of its terrain would lay the town out again, and now in another way.
    town.settings.cell_table.request = ""
    for note in grid.notes:
        warnings.warn(note, StonewrightWarning, stacklevel=2)
    return new_land(town)


def new_land(town: Town) -> list[Cell]:
    """The ground cell at each vertex that the last `grow` made a place to build on."""
    vertices = town.grid.new_land
    levels = read_foundation(town.settings).levels_at(np.array(vertices, np.int64))
    return list(zip(vertices, levels.tolist(), strict=True))


def from_world(town: Town, outline: Outline) -> Outline:
    """An outline in world space, seen from above, in a town's own coordinates."""
    matrix = town.matrix
    if abs(np.linalg.det(matrix[:2, :2])) <= 1e-6 * np.abs(matrix[:3, :3]).max() ** 2:
        raise StonewrightError(
            f'"{town.object.name}" has no extent from above. Reset its scale and tilt.'
        )
    to_plan = np.linalg.inv(matrix[:2, :2]).T
    return outline.mapped(lambda ring: (ring - matrix[:2, 3]) @ to_plan)


def _write_grid(settings: RootSettings, before: Grid, grid: Grid) -> None:
    """Store a grown grid. Until a terrain says more, new ground is like the old shore beside it."""
    settings.town_grid.write(grid)
    stored = settings.foundation
    if stored.is_empty:
        return
    shore, count = np.flatnonzero(before.outer), len(before.vertices)
    nearest, _ = nearest_in(kd_tree(before.vertices[shore]), grid.vertices[count:])
    like = np.r_[np.arange(count), shore[nearest]]
    ground = stored.ground[like]
    ground[count:][ground[count:] >= ROAD] = DRY
    stored.ground = ground
    if stored.follows:
        stored.heights, stored.levels = stored.heights[like], stored.levels[like]


def _keep_old_ground(settings: RootSettings, old: Foundation, kept: Ints) -> None:
    """Put back the ground at some vertices, which differs if the town has been moved."""
    stored = settings.foundation
    if not old.ground:
        return
    ground, heights, levels = stored.ground, stored.heights, stored.levels
    ground[kept] = old.ground_at(kept)
    stored.ground, stored.footing = ground, max(stored.footing, old.footing)
    if old.levels:
        heights[kept], levels[kept] = old.heights_at(kept), old.levels_at(kept)
        stored.heights, stored.levels = heights, levels
        stored.paved = np.union1d(np.setdiff1d(stored.paved, kept), np.array(old.paved, np.int64))
    if not settings.lane.is_empty:  # It runs on over the new land, or else its gates would move.
        settings.lane.vertices = tuple(np.flatnonzero(ground >= ROAD).tolist())


@contextmanager
def _restored_on_failure(town: Town) -> Iterator[None]:
    settings = town.settings
    grid, lane = settings.town_grid.read(), settings.lane.vertices
    foundation = {name: getattr(settings.foundation, name) for name in _FOUNDATION}
    try:
        yield
    except BaseException:
        settings.town_grid.write(grid)
        settings.lane.vertices = lane
        for name, value in foundation.items():
            setattr(settings.foundation, name, value)
        raise
