"""What the ground's layers mean for rocks: where they may stand, and what lies on their tops."""

import numpy as np

from ...core.arrays import Bools, Floats
from .. import splat
from ..heightfield import Heightfield
from .rocks import ROCK, TURF

_SAND, _ROCK, _SNOW = (splat.LAYERS.index(name) for name in ("sand", "rock", "snow"))
_ALTITUDES = np.array([0.12, 0.28, 0.62, 0.3, 0.99])  # at which each layer is the only one
_LOWEST_CAP = 0.6  # as a snow line. Lower cliffs keep their rocks, even in a land of snow.
_TRACE = 0.21  # of paint, which keeps ledges off a gully's walls


class RockCover:
    def __init__(self, ground: Heightfield, zones: splat.Zones, paint: Floats | None) -> None:
        self._ground, self._zones, self._paint = ground, zones, paint

    def bears_ledges(self, places: Floats) -> Bools:
        """Whether (..., 3) places are off the snow caps, and have no paint but rock and snow."""
        return ~self._is_on_cap(places) & (self._soil(places) < _TRACE)

    def bears_boulders(self, places: Floats) -> Bools:
        return ~self._is_on_cap(places) & ((self._soil(places) < 0.5) | self.is_gravel(places))

    def is_gravel(self, places: Floats) -> Bools:
        paint = self._paint_at(places)
        return (paint[..., _SAND] > 0.3) & (paint[..., _ROCK] > splat.GRAVEL[1])

    def uvs(self, points: Floats, steepness: Floats) -> Floats:
        """The (..., 2) UVs of rocks' points. Those that are not `ROCK` take the layer there."""
        altitudes = splat.altitudes(points[..., 2], self._ground, self._zones)
        paint = self._paint_at(points)
        is_painted, layers = paint.sum(axis=-1) > 0.5, paint.argmax(axis=-1)
        altitudes = np.where(is_painted, _ALTITUDES[layers], altitudes)
        is_top = steepness < ROCK
        steepness = np.where(is_top & (altitudes > splat.SNOW[1]), TURF, steepness)
        steepness = np.where(
            is_painted & ((layers == _ROCK) | self.is_gravel(points)), ROCK, steepness
        )
        return np.stack([altitudes, steepness], axis=-1).astype(np.float32)

    def _is_on_cap(self, places: Floats) -> Bools:
        zones = self._zones._replace(snow_line=max(self._zones.snow_line, _LOWEST_CAP))
        return splat.altitudes(places[..., 2], self._ground, zones) > splat.SNOW[1]

    def _soil(self, places: Floats) -> Floats:
        return np.delete(self._paint_at(places), (_ROCK, _SNOW), axis=-1).sum(axis=-1)

    def _paint_at(self, places: Floats) -> Floats:
        if self._paint is None:
            return np.zeros((*places.shape[:-1], len(splat.LAYERS)), np.float32)
        row, column, u, v = self._ground.locate(places[..., :2])
        return self._paint[row + (v > 0.5), column + (u > 0.5)]
