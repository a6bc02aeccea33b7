"""The relief of cliffs: ledges of rock along the beds, and the boulders that fell from them.

Each rock is hashed from its place on a fixed lattice, and depends only on the ground around it.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from mathutils.kdtree import KDTree

from ..core.arrays import (
    Bools,
    Floats,
    Ints,
    lengths,
    normalized,
    owners,
    ranges,
    smoothstep,
    to_the_right,
)
from ..core.hashing import hash01
from ..core.mesh import Mesh
from ..core.noise import perlin
from ..core.polylines import kd_tree, nearest_in
from ..core.steps import Steps
from . import splat, strata
from .heightfield import Heightfield
from .land import Land
from .paths import VERGE
from .rocks import BLOCK, BOULDER, STONE, Rocks, faces_of

MAX_ROCKS = 6_000  # of each of the three shapes

# Lengths are in meters, on a terrain up to `_LARGEST`. On a larger one, the rocks grow with it.
_LARGEST = 800.0
_LINES, _SAMPLES = 3.0, 1.5  # between the lines along which beds are sought, and along each
_MOST_BEDS = 8  # between two samples
_THINNEST = 2.0  # of the beds that make ledges
_TRUNK = 0.6  # the room that is left round the middle of a tree
_SMALL = 3.0  # across a rock whose room is not worth a closer look
# The steepness that the shader is told: of a side, of a bare top, and of a grassy top's rings.
_BARE, _SNOWY, _TURF = 0.99, 0.62, (0.53, 0.38, 0.2)


def relief(land: Land, zones: splat.Zones, trunks: Floats, height: float) -> Steps[Mesh]:
    """All the rocks, with UVs for the ground's material. `trunks` are the (n, 3) feet of trees.

    `height` is the terrain's setting, which unlike the ground's own stays through an edit.
    """
    unit = max(1.0, land.ground.size / _LARGEST, 2 * height / _LARGEST)
    cliffs = _Cliffs(land.ground, float(np.tan(zones.cliff_angle)), unit)
    parts: list[Mesh] = []
    gaps = partial(_gaps, land, kd_tree(trunks) if len(trunks) else None)
    for shape, find in ((BLOCK, cliffs.blocks), (BOULDER, cliffs.boulders), (STONE, cliffs.stones)):
        yield len(parts) / 3
        rocks = find()
        if len(rocks.keys) > MAX_ROCKS:
            rocks = rocks.take(np.argsort(hash01(0, "rank", rocks.keys))[:MAX_ROCKS])
        rings = rocks.rings(shape)
        is_kept = _is_clear(rings, rocks.outwards, gaps)
        is_kept &= land.ground.holds(rings[..., :2]).all(axis=(1, 2))
        if zones.water is not None:
            is_kept &= rings[..., 2].max(axis=(1, 2)) > zones.water
        parts.append(_mesh(rings[is_kept], rocks.is_grassy[is_kept], land.ground, zones))
    return Mesh.join(parts)


class _Cliffs:
    """Finds the places of rocks. `steep` is a cliff's least slope, and `unit` scales the rocks."""

    def __init__(self, ground: Heightfield, steep: float, unit: float) -> None:
        self._ground, self._steep, self._unit = ground, steep, unit

    def blocks(self) -> Rocks:
        """Blocks whose tops lie where the top of a bed comes out of a cliff."""
        unit, crossings = self._unit, [self._crossings(axis) for axis in (0, 1)]
        keys, xy, beds = (np.concatenate(each) for each in zip(*crossings, strict=True))
        outwards, slopes = self._fall(xy, 2.0)
        xy = xy + to_the_right(outwards) * (hash01(0, "shift", keys)[:, None] - 0.5) * 2.5 * unit
        places = np.column_stack([xy, self._ground.height_at(xy)])
        # Ribs of tall blocks run up a cliff, with lower ledges and bare rock between them.
        ribs = perlin(places / unit / (15, 15, 45), seed=5)
        size, jut, lift, luck, grass, turn = (hash01(each, "block", keys) for each in range(6))
        tallness = smoothstep(size + 1.2 * ribs, 0.45, 1.1)
        height = np.take(strata.THICKNESSES, beds, mode="wrap") * (0.9 + 0.2 * jut) + 7 * tallness
        jut = (0.75 * height / np.maximum(slopes, 1.2) + 0.9) * (0.8 + 0.45 * jut)
        depth = 0.55 * jut + 1.4
        places[:, :2] += outwards * ((jut - depth) * unit)[:, None]
        places[:, 2] += (lift - 0.5) * (0.6 + 3 * tallness) * unit
        sizes = np.column_stack([3.0 + 3.5 * grass * (1 - 0.6 * tallness), depth, height]) * unit
        facing = normalized(outwards + to_the_right(outwards) * (turn[:, None] - 0.5) * 0.5)
        rocks = Rocks(keys, places, facing, sizes, grass + 0.4 * tallness > 0.4)
        # A block needs a cliff under it, or it would stand on the grass like a wall.
        below = self._fall(xy + outwards * (0.5 * jut * unit)[:, None], 1.5)[1]
        return rocks.take((below > self._steep) & (luck + 0.5 * ribs > 0.42))

    def boulders(self) -> Rocks:
        return self._fallen("boulder", spacing=3.6, reach=11.0, radii=(0.7, 2.4))

    def stones(self) -> Rocks:
        return self._fallen("stone", spacing=1.5, reach=6.0, radii=(0.25, 0.75))

    def _crossings(self, axis: int) -> tuple[Ints, Floats, Ints]:
        """The keys, points and beds at which lines along an axis cross the top of a bed."""
        steps = np.array([_SAMPLES, _LINES])[:: 1 - 2 * axis]
        cells, xy = self._lattice(steps)
        if axis:
            cells, xy = cells.swapaxes(0, 1), xy.swapaxes(0, 1)
        levels = self._ground.height_at(xy) / self._unit + strata.fold_at(xy / self._unit)
        is_steep = np.abs(np.diff(levels, axis=1)) > 0.5 * self._steep * _SAMPLES
        line, sample = np.nonzero(is_steep)
        first, second = (np.floor(strata.beds_at(levels[line, sample + end])) for end in (0, 1))
        counts = np.minimum(np.abs(second - first), _MOST_BEDS).astype(np.int64)
        beds = ranges(np.minimum(first, second).astype(np.int64), counts)
        line, sample = line[owners(counts)], sample[owners(counts)]
        repeats, kinds = np.divmod(beds, len(strata.TOPS))
        start, end = levels[line, sample], levels[line, sample + 1]
        shares = (repeats * strata.PERIOD + strata.TOPS[kinds] - start) / (end - start)
        xy, cells = xy[line, sample], cells[line, sample]
        xy[:, axis] += shares * _SAMPLES * self._unit
        # Beds take turns on the lines, so their joints do not line up.
        kept = (cells[:, 1 - axis] + beds) % 2 == 0
        kept &= np.take(strata.THICKNESSES, kinds) > _THINNEST
        kept &= np.abs(self._fall(xy, 2.0)[0][:, axis]) > 0.66  # The other lines cross the rest.
        return (_keys(cells) * 2 + axis + (beds << 26))[kept], xy[kept], beds[kept]

    def _fallen(self, salt: str, spacing: float, reach: float, radii: tuple[float, float]) -> Rocks:
        """Rocks that rolled from a cliff, and came to gentler ground within reach."""
        cells, xy = self._lattice(np.full(2, spacing))
        is_cliff, unit = self._ground.slope_at(xy) > 1.1 * self._steep, self._unit
        keys, xy = _keys(cells[is_cliff]), xy[is_cliff]
        x, y, far, size, turn, luck = (hash01(each, salt, keys) for each in range(6))
        xy = xy + (np.column_stack([x, y]) - 0.5) * spacing * unit
        xy += self._fall(xy, 2.0)[0] * ((1.5 + reach * far) * unit)[:, None]
        slopes = self._ground.slope_at(xy)
        is_heap = perlin(xy / unit / 14, seed=6) > 0.5 * luck - 0.3
        has_fallen = is_heap & (slopes < self._steep)
        radius = (radii[0] + (radii[1] - radii[0]) * size**3) * unit
        places = np.column_stack([xy, self._ground.height_at(xy) - 0.25 * slopes * radius])
        ways = np.column_stack([np.cos(turn * 2 * np.pi), np.sin(turn * 2 * np.pi)])
        sizes = radius[:, None] * (1.2, 0.9, 1.1)
        return Rocks(keys, places, ways, sizes, np.zeros(len(keys), bool)).take(has_fallen)

    def _lattice(self, steps: Floats) -> tuple[Ints, Floats]:
        """The (rows, columns, 2) whole numbers and places of a lattice on the ground."""
        counts = (self._ground.half / (steps * self._unit)).astype(np.int64)
        cells = np.stack(np.meshgrid(*(np.arange(-n, n + 1, dtype=np.int64) for n in counts)), -1)
        return cells, cells * steps * self._unit

    def _fall(self, xy: Floats, reach: float) -> tuple[Floats, Floats]:
        """The way down at (n, 2) points, and the slope, over so many meters to each side."""
        offsets, height_at = np.eye(2) * reach * self._unit, self._ground.height_at
        drops = height_at(xy[:, None] - offsets) - height_at(xy[:, None] + offsets)
        return normalized(drops), lengths(drops) / (2 * reach * self._unit)


def _keys(cells: Ints) -> Ints:
    return (cells[:, 0] + 2048) * 4096 + cells[:, 1] + 2048


def _gaps(land: Land, trunks: KDTree | None, xy: Floats, reach: float) -> Floats:
    """The room round (n, 2) places, up to the nearest path, clearing or trunk within reach."""
    gaps = np.full(len(xy), np.inf) if trunks is None else nearest_in(trunks, xy)[1] - _TRUNK
    for path in (*land.roads, *land.waters.rivers):
        side = path.width * (0.5 + VERGE) + path.spacing / 2
        gaps = np.minimum(gaps, path.nearest(xy, reach + side)[1] - side)
    for clearing in land.clearings:
        gaps = np.minimum(gaps, clearing.distances(xy))
    return gaps


def _is_clear(rings: Floats, outwards: Floats, gaps: Callable[[Floats, float], Floats]) -> Bools:
    """Whether each rock's box, seen from above, is in nothing's way."""
    axes = np.stack([to_the_right(outwards), outwards], axis=1)
    own = rings[..., :2] @ axes.swapaxes(1, 2)[:, None]
    low, sides = own.min(axis=(1, 2)), np.ptp(own, axis=(1, 2))

    def is_covered(rows: Ints, count: int) -> Bools:
        """Whether `count` by `count` free discs cover each box."""
        shares = (np.argwhere(np.ones((count, count))) + 0.5) / count
        middles = (low[rows, None] + sides[rows, None] * shares) @ axes[rows]
        radii = lengths(sides[rows]) / (2 * count)
        room = gaps(middles.reshape(-1, 2), radii.max(initial=0)).reshape(-1, count * count)
        return room.min(axis=1) > radii

    is_clear = is_covered(np.arange(len(rings)), 1)
    doubtful = np.flatnonzero(~is_clear & (sides.max(axis=1) > _SMALL))
    is_clear[doubtful] = is_covered(doubtful, 5)
    return is_clear


def _mesh(rings: Floats, is_grassy: Bools, ground: Heightfield, zones: splat.Zones) -> Mesh:
    points, (quads, tops) = rings.reshape(-1, 3), faces_of(rings)
    steepness = np.full(rings.shape[:3], _BARE)
    steepness[:, -1] = _SNOWY
    if is_grassy.any():
        steepness[is_grassy, -len(_TURF) :] = np.array(_TURF)[:, None]
    altitudes = splat.altitudes(points[:, 2], ground, zones)
    uvs = np.column_stack([altitudes, steepness.ravel()]).astype(np.float32)
    corners = np.concatenate([quads.ravel(), tops.ravel()])
    sizes = np.repeat([4, tops.shape[1]], [len(quads), len(tops)])
    middles = points[quads].mean(axis=1)
    is_out = (points[:, 2] > ground.height_at(points[:, :2]) - 0.2)[quads].any(axis=1)
    is_out |= middles[:, 2] > ground.height_at(middles[:, :2]) - 0.2
    mesh = Mesh.painted(points, corners, sizes, uvs[corners])
    return mesh.only(np.concatenate([is_out, np.ones(len(tops), bool)]))
