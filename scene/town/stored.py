"""From what a town stores to what the engine works with."""

from collections.abc import Sequence

import numpy as np

from ...geometry.cells.table import Cells
from ...geometry.core.arrays import Bools
from ...geometry.styles.harbor import HARBOR
from ...geometry.town.corridors import Corridors
from ...geometry.town.foundation import Foundation
from ...geometry.town.grid_cache import GridCache
from ...geometry.town.options import TownOptions
from ...geometry.town.paths import PathRole, TownPath
from ...geometry.town.slope import NO_SLOPE, Slope
from ...geometry.town.style import Style
from ...geometry.town.wobble import TownWobble, WobbleBase
from ..store.cache import Cache
from ..store.root import RootSettings

_grids: Cache[GridCache] = Cache(16)
_bases: Cache[WobbleBase] = Cache(4)


def style_of(settings: RootSettings) -> Style:
    """The style that a town is built in."""
    return HARBOR


def read_foundation(settings: RootSettings) -> Foundation:
    stored = settings.foundation
    ground = stored.ground.tobytes(), stored.footing
    if not stored.follows:
        return Foundation(*ground)
    unit = settings.town_grid.edge_length
    roads = tuple(
        ((path.points[:, :2] / unit).astype(np.float32).tobytes(), path.width / unit)
        for path in stored.read_paths()
        if path.role == PathRole.THROUGH
    )
    slope = stored.heights.tobytes(), stored.levels.tobytes()
    return Foundation(*ground, *slope, roads, tuple(stored.paved.tolist()))


def read_own_cells(settings: RootSettings) -> Cells:
    """The cells that a town would have without its lane."""
    return settings.lane.read().close(settings.cell_table.read())


def read_options(settings: RootSettings) -> TownOptions:
    return TownOptions(
        seed=settings.seed,
        skipped_rules=frozenset(settings.skipped_rules),
        grass_density=settings.grass_density,
        flower_share=settings.flower_share,
        foundation=read_foundation(settings),
        choices=settings.choices.read(),
        bridges=settings.lane.read_bridges(),
        avenues=tuple(settings.lane.avenues.tolist()),
    )


def read_town_wobble(settings: RootSettings) -> TownWobble:
    wobble, measures, base = settings.read_wobble(), style_of(settings).measures, None
    if wobble.strength and settings.foundation.follows:
        tops = measures.flat_top(settings.foundation.levels) * measures.layer_height
        key = settings.town_grid.digest, wobble, tops.tobytes()
        base = _bases.get(key, lambda: WobbleBase(read_grid_cache(settings), tops, wobble))
    return TownWobble(wobble, settings.town_grid.edge_length, measures, base)


def read_grid_cache(settings: RootSettings) -> GridCache:
    stored = settings.town_grid
    return _grids.get(stored.digest, lambda: GridCache(stored.read()))


def write_foundation(
    settings: RootSettings, wet: Bools, footing: float, paths: Sequence[TownPath] = ()
) -> None:
    stored, corridors = settings.foundation, Corridors(read_grid_cache(settings), paths)
    stored.ground, stored.footing = corridors.ground(wet), footing
    stored.write_paths(corridors.paths)


def write_slope(settings: RootSettings, slope: Slope | None) -> None:
    """Store the slope that a town follows, or that it follows none."""
    stored = settings.foundation
    stored.heights, stored.levels, stored.paved = slope or NO_SLOPE


def read_corridors(settings: RootSettings) -> Corridors:
    return Corridors(read_grid_cache(settings), settings.foundation.read_paths())
