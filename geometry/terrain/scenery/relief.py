"""The relief of cliffs: ledges of rock along the beds, and the boulders that fell from them."""

import numpy as np

from ...core.arrays import (
    Floats,
)
from ...core.hashing import hash01
from ...core.mesh import Mesh
from ...core.steps import Steps
from .. import splat
from ..heightfield import Heightfield
from ..land import Land
from .rock_places import RockPlaces
from .rock_room import has_room
from .rocks import BLOCK, BOULDER, LEDGE, STONE, TURF, faces_of, turf_on

MOST_ROCKS = {LEDGE: 8_000, BLOCK: 8_000, BOULDER: 8_000, STONE: 24_000}  # More are thinned evenly.

# Lengths are in meters, on a terrain up to `_LARGEST`. On a larger one, the rocks grow with it.
_LARGEST = 800.0
_SUMMITS = 0.62  # of the height, above which every block has a cushion, to hold the snow
_BURIED = 0.2  # the depth under the ground at which a face is left out


def relief(
    land: Land, zones: splat.Zones, paint: Floats | None, trunks: Floats, height: float
) -> Steps[Mesh]:
    """All the rocks, with UVs for the ground's material. `trunks` are the (n, 3) feet of trees.

    None stands where `paint` lays another layer than rock. `height` is the terrain's setting,
    which unlike the ground's own stays through an edit.
    """
    unit = max(1.0, land.ground.size / _LARGEST, 2 * height / _LARGEST)
    cliffs = RockPlaces(land.ground, float(np.tan(zones.cliff_angle)), unit)
    parts: list[Mesh] = []
    for shape, rocks in cliffs.rocks(_SUMMITS * height):
        yield len(parts) / (len(MOST_ROCKS) + 1)
        if len(rocks.keys) > MOST_ROCKS[shape]:
            rocks = rocks.take(np.argsort(hash01(0, "rank", rocks.keys))[: MOST_ROCKS[shape]])
        rings = _grounded(rocks.rings(shape), land.ground)
        is_kept = has_room(rings, rocks.outwards, land, trunks)
        is_kept &= land.ground.holds(rocks.places[:, :2], 2 * unit)
        if paint is not None:
            row, column, u, v = land.ground.locate(rocks.places[:, :2])
            shares = paint[row + (v > 0.5), column + (u > 0.5)]
            is_kept &= shares.sum(axis=1) - shares[:, splat.LAYERS.index("rock")] < 0.5
        if zones.water is not None:
            is_kept &= rings[..., 2].max(axis=(1, 2)) > zones.water
        parts.append(_mesh(rings[is_kept], np.array(shape.rings)[:, 3:], land.ground, zones))
        if shape is LEDGE:
            turf = turf_on(rings[is_kept], rocks.keys[is_kept], unit)
            turf[..., :2] = np.clip(turf[..., :2], -land.ground.half, land.ground.half)
            parts.append(_mesh(turf, np.array(TURF), land.ground, zones))
    return Mesh.join(parts)


def _grounded(rings: Floats, ground: Heightfield) -> Floats:
    """Rocks with their feet in the ground, and nothing past the terrain's sides or its base."""
    xy = np.clip(rings[..., :2], -0.9995 * ground.half, 0.9995 * ground.half)
    heights = rings[..., 2].copy()
    heights[:, 0] = np.minimum(heights[:, 0], ground.height_at(xy[:, 0]) - 2 * _BURIED)
    base = min(float(ground.heights.min()) - 2 * _BURIED, 0)
    return np.concatenate([xy, np.maximum(heights, base)[..., None]], axis=-1)


def _mesh(rings: Floats, steepness: Floats, ground: Heightfield, zones: splat.Zones) -> Mesh:
    points, (quads, tops) = rings.reshape(-1, 3), faces_of(rings)
    steepness = np.broadcast_to(steepness, rings.shape[:3])
    altitudes = splat.altitudes(points[:, 2], ground, zones)
    uvs = np.column_stack([altitudes, steepness.ravel()]).astype(np.float32)
    corners = np.concatenate([quads.ravel(), tops.ravel()])
    sizes = np.repeat([4, tops.shape[1]], [len(quads), len(tops)])
    middles = points[quads].mean(axis=1)
    is_out = (points[:, 2] > ground.height_at(points[:, :2]) - _BURIED)[quads].any(axis=1)
    is_out |= middles[:, 2] > ground.height_at(middles[:, :2]) - _BURIED
    mesh = Mesh.painted(points, corners, sizes, uvs[corners])
    return mesh.only(np.concatenate([is_out, np.ones(len(tops), bool)]))
