"""The relief of cliffs: ledges along the beds, buttresses, and the rocks that fell from them."""

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from ...core.hashing import hash01
from ...core.mesh import Mesh
from ...core.steps import Steps
from .. import splat
from ..heightfield import Heightfield
from ..land import Land
from .ledges import Ledges, ledges_of
from .rock_cover import RockCover
from .rock_places import Cliffs, rocks_on
from .rock_room import has_room
from .rocks import BOULDER, BUTTRESS, CRAG, ROCK, ROCK_OR_SNOW, STONE, TURF, faces_of

# More are thinned evenly.
MOST_ROCKS = {BUTTRESS: 4_000, CRAG: 4_000, BOULDER: 8_000, STONE: 24_000}

# Lengths are in meters, on a terrain up to `_LARGEST`. On a larger one, the rocks grow with it.
_LARGEST = 800.0
_BURIED = 0.2  # the depth under the ground at which a face is left out


def relief(
    land: Land, zones: splat.Zones, paint: Floats | None, trunks: Floats, height: float
) -> Steps[Mesh]:
    """All the rocks, with UVs for the ground's material. `trunks` are the (n, 3) feet of trees.

    `height` is the terrain's setting, which unlike the ground's own stays through an edit.
    """
    ground, cover = land.ground, RockCover(land.ground, zones, paint)
    unit = max(1.0, ground.size / _LARGEST, 2 * height / _LARGEST)
    cliffs = Cliffs(ground, float(np.tan(zones.cliff_angle)), unit)

    def fits(rings: Floats, outwards: Floats) -> Bools:
        is_dry = rings[..., 2].max(axis=(1, 2)) > (-np.inf if zones.water is None else zones.water)
        return is_dry & has_room(rings, outwards, land, trunks)

    ledges = ledges_of(cliffs)
    yield 0.1
    is_kept = ground.holds(ledges.places[:, :2], unit) & cover.bears_ledges(ledges.places)
    ledges = ledges.only(is_kept)
    is_blocked = ~fits(ledges.points()[ledges.spans], ledges.outwards[ledges.spans[:, 0]])
    is_kept[ledges.spans[is_blocked]] = False
    parts = _ledge_meshes(ledges.only(is_kept), ground, cover)
    for shape, rocks in rocks_on(cliffs, cover):
        yield len(parts) / (len(MOST_ROCKS) + 2)
        if len(rocks.keys) > MOST_ROCKS[shape]:
            rocks = rocks.take(np.argsort(hash01(0, "rank", rocks.keys))[: MOST_ROCKS[shape]])
        rings = _grounded(rocks.rings(shape), ground)
        is_kept = fits(rings, rocks.outwards) & ground.holds(rocks.places[:, :2], 2 * unit)
        rings = rings[is_kept]
        uvs = cover.uvs(rings, np.array(shape.rings)[:, 3:])
        parts.append(_mesh(rings, uvs, ground, *faces_of(rings)))
    return Mesh.join(parts)


def _ledge_meshes(ledges: Ledges, ground: Heightfield, cover: RockCover) -> list[Mesh]:
    """The ledges' faces, and their tops, whose own points keep the hem of the turf sharp."""
    points = _grounded(ledges.points()[:, :, None], ground)[:, :, 0]
    backs = points[:, -1]
    backs[:, 2] = np.minimum(backs[:, 2], ground.height_at(backs[:, :2]) - _BURIED)
    bare = np.array([ROCK, ROCK_OR_SNOW, ROCK_OR_SNOW])
    meshes = []
    for part, steepness in (
        (points[:, :3], np.array(ROCK)),
        (points[:, 2:], np.where(ledges.is_turfed[:, None], TURF, bare)),
    ):
        left, right = np.arange(part.size // 3).reshape(-1, 3)[ledges.spans.T]
        quads = np.stack([left[:, :-1], right[:, :-1], right[:, 1:], left[:, 1:]], axis=-1)
        meshes.append(_mesh(part, cover.uvs(part, steepness), ground, quads.reshape(-1, 4)))
    faces, tops = meshes
    return [faces, tops.with_values(smooth=np.ones_like(tops.smooth))]


def _grounded(rings: Floats, ground: Heightfield) -> Floats:
    """Rocks with their feet in the ground, and nothing past the terrain's sides or its base."""
    xy = np.clip(rings[..., :2], -0.9995 * ground.half, 0.9995 * ground.half)
    heights = rings[..., 2].copy()
    heights[:, 0] = np.minimum(heights[:, 0], ground.height_at(xy[:, 0]) - 2 * _BURIED)
    base = min(float(ground.heights.min()) - 2 * _BURIED, 0)
    return np.concatenate([xy, np.maximum(heights, base)[..., None]], axis=-1)


def _mesh(points: Floats, uvs: Floats, ground: Heightfield, *faces: Ints) -> Mesh:
    """A mesh of some tables of faces, without those that are buried."""
    points = points.reshape(-1, 3)

    def is_out(places: Floats) -> Bools:
        return places[:, 2] > ground.height_at(places[:, :2]) - _BURIED

    shows = is_out(points)
    kept = [each[shows[each].any(axis=1) | is_out(points[each].mean(axis=1))] for each in faces]
    corners = np.concatenate([each.ravel() for each in kept])
    sizes = np.concatenate([np.full(len(each), each.shape[1]) for each in kept])
    mesh = Mesh.painted(points, corners, sizes, uvs.reshape(-1, 2)[corners])
    return mesh.only(np.ones(len(sizes), bool))
