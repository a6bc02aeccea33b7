"""From what a town stores to what the engine works with."""

import numpy as np

from ...geometry.cells.table import Cells
from ...geometry.core.arrays import Bools
from ...geometry.styles.harbor import HARBOR
from ...geometry.town.foundation import DRY, ROAD, WATER, Foundation
from ...geometry.town.gates import RoadCorridor, RoadPath
from ...geometry.town.grid_cache import GridCache
from ...geometry.town.options import TownOptions
from ...geometry.town.road_street import RoadStreet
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
    road = (stored.road_points / unit).astype(np.float32).tobytes(), stored.road_width / unit
    slope = stored.heights.tobytes(), stored.levels.tobytes()
    return Foundation(*ground, *slope, *road, tuple(stored.paved.tolist()))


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
    settings: RootSettings, wet: Bools, footing: float, road: RoadPath | None
) -> None:
    stored, ground = settings.foundation, np.where(wet, WATER, DRY)
    crossed = list(RoadCorridor(read_grid_cache(settings), road).vertices) if road else []
    ground[crossed] = ROAD
    stored.ground, stored.footing = ground, footing
    stored.road_points, stored.road_width = road[:2] if road and crossed else (np.zeros((0, 2)), 0)


def write_slope(settings: RootSettings, slope: Slope | None) -> None:
    """Store the slope that a town follows, or that it follows none."""
    stored = settings.foundation
    stored.heights, stored.levels, stored.paved = slope or NO_SLOPE


def read_corridor(settings: RootSettings) -> RoadCorridor | None:
    """The corridor of a terrain's road that crosses the grid, if there is one."""
    stored, cache = settings.foundation, read_grid_cache(settings)
    if not stored.road_width:
        return None
    road = RoadPath(stored.road_points, stored.road_width)
    if stored.follows:
        return RoadStreet(cache, road, read_foundation(settings))
    return RoadCorridor(cache, road)
