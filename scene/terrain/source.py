"""The ground as its source gives it: noise or a heightmap, eroded if the settings ask."""

import numpy as np

from ...geometry.core.hashing import checksum_of
from ...geometry.core.steps import Steps, between
from ...geometry.terrain import erosion
from ...geometry.terrain.heightfield import Heightfield, flat_heightfield
from ...geometry.terrain.heightmaps.levels import Heightmap
from ...geometry.terrain.heightmaps.resampling import resampled
from ...geometry.terrain.mountains import Mountains
from ..store.cache import Cache
from ..store.terrain import TerrainSettings
from .heightmaps import heightmap_for

_erosions: Cache[erosion.Erosion] = Cache(8)  # by the coarse ground that was eroded


def source_ground(settings: TerrainSettings) -> Steps[Heightfield]:
    heightmap, share = (yield from heightmap_for(settings)), 0.5 if settings.erosion else 1
    ground = yield from between(0, share, _sampled(settings, heightmap, settings.resolution))
    if not settings.erosion:
        return ground
    rises = (yield from between(share, 1, source_erosion(settings))).rises
    return erosion.eroded(ground, rises, settings.erosion, settings.water_level)


def source_erosion(settings: TerrainSettings) -> Steps[erosion.Erosion]:
    heightmap = yield from between(0, 0, heightmap_for(settings))
    coarse = yield from between(0, 0, _sampled(settings, heightmap, erosion.RESOLUTION))
    key = checksum_of([coarse.heights]), coarse.extent
    return (yield from _erosions.get_in_steps(key, erosion.erosion_of(coarse)))


def _sampled(
    settings: TerrainSettings, heightmap: Heightmap | None, resolution: int
) -> Steps[Heightfield]:
    if heightmap:
        levels = heightmap.levels[::-1]
        proportions = heightmap.reading.proportions(exact=settings.true_size)
    else:
        recipe = Mountains(*(getattr(settings, name) for name in Mountains._fields))
        levels, proportions = (yield from recipe.levels(resolution + 1)), (1, 1)
    yield 1
    ground = flat_heightfield(proportions, settings.size, resolution)
    if levels.shape != ground.heights.shape:
        levels = resampled(levels, ground.heights.shape)
    return ground.with_heights(levels * np.float32(settings.height))
