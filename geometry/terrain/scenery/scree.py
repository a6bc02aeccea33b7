"""The layers that show erosion: gravel on the fans and up the gullies, and dark rock beside it."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Floats, smoothstep
from .. import splat
from ..erosion import Erosion
from ..heightfield import Heightfield, softened
from ..heightmaps.resampling import resampled
from ..splat import LayerPatch

_MOVED = (0.003, 0.007)  # of the size: between which an edit of the ground takes them away
_SHEER = (2.8, 7.0)  # the slopes between which gravel ceases to lie in a gully
_PLAIN = 0.5  # the amount of erosion from which they have their whole width


def bareness(erosion: Erosion, amount: float) -> Floats:
    """Values on the erosion's own grid that are above zero on its fans and in its gullies."""
    return np.maximum(erosion.gullies, 5 * erosion.fans) * min(amount / _PLAIN, 1) - 0.4


def erosion_patches(
    erosion: Erosion, amount: float, source: Heightfield, ground: Heightfield, zones: splat.Zones
) -> Iterator[LayerPatch]:
    """Patches on `ground`, wherever it is still like the eroded `source`, and under the snow."""
    stays = smoothstep(np.abs(ground.heights - source.heights) / ground.size, *_MOVED[::-1])
    altitudes = splat.altitudes(ground.heights, ground, zones).astype(np.float32)
    stays *= smoothstep(altitudes, splat.SNOW[1], splat.SNOW[0] - 0.06)
    stays *= smoothstep(altitudes, splat.WATERLINE, splat.GRASS[1])
    walls, floors, fans = (
        resampled(each, stays.shape) * min(amount / _PLAIN, 1)
        for each in (softened(erosion.gullies), erosion.gullies, erosion.fans)
    )
    walls = smoothstep(walls, 0.05, 0.4) * smoothstep(ground.slopes, 0.3, 0.7) * stays
    streaks = np.maximum(floors - 0.46, 0) * smoothstep(softened(ground.slopes, 2), *_SHEER[::-1])
    gravel = np.minimum(smoothstep(streaks, 0, 0.5) + smoothstep(fans, 0, 0.23), 1) * stays
    yield LayerPatch("rock", walls)
    yield LayerPatch("heath", splat.ADMIXTURE * walls * np.minimum(0.4 + floors, 1))
    yield LayerPatch("sand", gravel)
    yield LayerPatch("rock", splat.ADMIXTURE * gravel)
