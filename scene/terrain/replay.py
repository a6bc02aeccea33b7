"""Applying a terrain's strokes in order, from the latest result that is still at hand."""

import zlib

import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.core.hashing import checksum_of
from ...geometry.core.steps import Steps
from ...geometry.terrain import brushes, splat
from ...geometry.terrain.heightfield import Heightfield
from ...geometry.terrain.strokes import StrokeTable
from ..store.cache import Cache
from ..store.terrain import TerrainSettings

_STAGE = 32  # strokes between the results that are kept for the stroke after an undo
# By a digest of the ground and of the strokes.
_latest: Cache[Floats] = Cache(4)
_stages: Cache[Floats] = Cache(3)


def sculpted(
    settings: TerrainSettings, source: Heightfield, count: int | None = None
) -> Steps[Heightfield]:
    """Some ground under a terrain's sculpting strokes, or under the first `count` of them."""
    if not (table := settings.strokes.read().only("sculpt").first(count)).total:
        return source
    checksum = zlib.crc32(np.ascontiguousarray(source.heights).data)
    return source.with_heights((yield from _replayed(table, source, source.heights, checksum)))


def own_paint(settings: TerrainSettings, ground: Heightfield) -> Steps[Floats | None]:
    """The paint that a terrain's strokes leave. None without any."""
    if not (table := settings.strokes.read().only("paint")).total:
        return None
    return (yield from _replayed(table, ground, splat.no_paint(ground), 0))


def _replayed(
    table: StrokeTable, ground: Heightfield, start: Floats, checksum: int
) -> Steps[Floats]:
    def key(count: int) -> tuple[object, ...]:
        return checksum, start.shape, ground.extent, count, checksum_of(table.first(count))

    total, done, values = table.total, 0, start
    stage = total - total % _STAGE
    for cache, count in (
        *((_latest, total - back) for back in (0, 1)),
        *((_stages, stage - back) for back in (0, _STAGE)),
    ):
        if count > 0 and (found := cache.peek(key(count))) is not None:
            done, values = count, found
            break
    values = values.copy()
    for count, stroke in enumerate(table.strokes(ground.size, done), done + 1):
        yield (count - 1 - done) / (total - done)
        brushes.apply(stroke, ground, values)
        if count in (stage, stage - _STAGE):
            _stages.put(key(count), values.copy())
    _latest.put(key(total), values)
    return values.copy()
