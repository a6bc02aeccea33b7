"""Small signs of life beside the road: grass, flowers, bushes, boulders, lamps and fences."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Bools, Floats, Ints, normalized
from ...core.hashing import hash01
from ...core.instancing import place_copies, placements_at
from ...core.mesh import UNTINTED, Mesh
from ...core.noise import perlin
from ...core.palette import BLOSSOM, FRAME, STONE, WALL, WOOD, hue_of
from ...core.sketch import Sketch
from ..land import Land
from ..paths.lines import widened
from ..paths.path import LaidRoad
from .cobbles import CURB
from .edges import RoadEdges, scale_of

# Lengths are in the road's scale, and offsets are from its edge.
GUARD = 0.3  # the height of a parapet's or a fence's collider: too high to step over
_LONGEST = 800  # a longer road's plants are spread more thinly
_LAMP_SPACING, _POST_SPACING, _FENCE_OFFSET = 11.0, 0.55, 0.18
# Where the ground this far out is this much lower, a fence stands. A footpath's own embankment is
# too gentle for one.
_DROP_OFFSET, _DROPS = 1.7, {"COBBLES": 0.3, "DIRT": 0.7, "FOOTPATH": 1.1}
_PETALS = np.array([FRAME, BLOSSOM, *hue_of(WALL, [2, 0, 6, 2])])


class _Scatter(NamedTuple):
    density: float  # for each unit of length
    reach: tuple[float, float]
    size: tuple[float, float]
    patchiness: float  # the noise level under which none grows


_SCATTERS = {
    "grass": _Scatter(14, (0.1, 1.7), (0.9, 1.8), -0.25),
    "flower": _Scatter(16, (0.16, 1.7), (0.9, 1.5), 0.1),
    "hedge": _Scatter(0.8, (0.7, 3.5), (1.3, 2.4), 0.1),
    "boulder": _Scatter(0.8, (0.6, 4.0), (0.05, 0.26), 0.15),
}


class Roadside:
    """What stands by one road. It keeps off all the roads that `edges` run round."""

    def __init__(self, road: LaidRoad, land: Land, edges: RoadEdges) -> None:
        self._road, self._land, self._ground, self._edges = road, land, land.ground, edges
        self._scale = float(scale_of(road.width, land.ground))
        self._lefts = road.lefts * self._scale
        self._length = len(road.points) * road.spacing / self._scale

    def models(self, prop: Callable[[str], Mesh]) -> Iterator[Mesh]:
        """All that stands by the road. `prop` gives the grass, flower, hedge and lamp by name."""
        flower = prop("flower")
        flower = flower.with_values(tints=np.where(flower.paints() == BLOSSOM, 0, UNTINTED))
        own = {"flower": flower, "boulder": boulder()}
        for layer, name in enumerate(_SCATTERS):
            yield self._scattered(own.get(name) or prop(name), name, layer)
        yield self._lamps(prop("lamp"))
        for side in (1, -1):
            yield from self._fence(side)

    def colliders(self) -> Iterator[Mesh]:
        """Plain solids for the boulders and lamps, and walls for the fences."""
        stone, post = Sketch(), Sketch()
        stone.lathe([(1.2, -0.5), (0.75, 0.9)], STONE, sides=5)
        post.lathe([(0.025, -0.1), (0.025, 0.5)], STONE, sides=4)
        yield self._scattered(stone.model(), "boulder", list(_SCATTERS).index("boulder"))
        yield self._lamps(post.model())
        section = np.array([(0.02, -0.1), (0, GUARD), (-0.02, -0.1)])
        for side in (1, -1):
            yield self._rail(*self._fence_line(side), section)

    def _scattered(self, model: Mesh, name: str, layer: int) -> Mesh:
        road, scatter = self._road, _SCATTERS[name]
        tries = np.arange(int(scatter.density * min(self._length, _LONGEST)))
        along, out, side, size, turn, nudge = (hash01(draw, name, tries) for draw in range(6))
        stations = (along * len(road.points)).astype(int)
        offsets = np.interp(out * out, (0, 1), scatter.reach) * np.sign(side - 0.5)
        xy = self._beside(stations, offsets)
        forwards = self._lefts[stations, ::-1] * (1, -1)
        xy += (nudge - 0.5)[:, None] * forwards * road.spacing / self._scale
        patches = perlin(xy / self._scale / 2.5, seed=layer)
        grows = (patches > scatter.patchiness) & self._is_free(xy, 0.85 * scatter.reach[0])
        grows &= self._ground.slope_at(xy) < 0.6
        xy, sizes = xy[grows], np.interp(size[grows] ** 2, (0, 1), scatter.size) * self._scale
        drifts = ((perlin(xy / self._scale / 5, seed=9) + 1) * 9).astype(int)
        paints = _PETALS[drifts % len(_PETALS)]
        placements = placements_at(self._on_ground(xy), turn[grows] * 2 * np.pi, sizes)
        return place_copies(model, placements, paints)

    def _lamps(self, lamp: Mesh) -> Mesh:
        stations = self._stations(_LAMP_SPACING)
        xy = self._beside(stations, np.where(np.arange(len(stations)) % 2, 0.26, -0.26))
        is_lit = ~self._road.bridged[stations] & (self._road.surface == "COBBLES")
        xy = xy[self._is_free(xy, CURB) & is_lit]
        return place_copies(lamp, placements_at(self._on_ground(xy), 0.0, 1.25 * self._scale))

    def _fence(self, side: int) -> Iterator[Mesh]:
        stations, feet, railed = self._fence_line(side)
        post, has_post = Sketch(), railed | np.roll(railed, 1)
        post.lathe([(0.026, -0.05), (0.024, 0.25), (0.008, 0.27)], WOOD, sides=4)
        yield place_copies(post.model(), placements_at(feet[has_post], 0.0, self._scale))
        section = np.array([(1, -1.6), (1, 1.6), (-1, 1.6), (-1, -1.6), (1, -1.6)]) * 0.009
        for height in (0.2,) if self._road.surface == "FOOTPATH" else (0.1, 0.2):
            yield self._rail(stations, feet, railed, section + (0, height))

    def _fence_line(self, side: int) -> tuple[Ints, Floats, Bools]:
        """The stations and feet of a side's posts, and whether a rail runs to the next."""
        road, stations = self._road, self._stations(_POST_SPACING)
        below = self._ground.height_at(self._beside(stations, side * _DROP_OFFSET))
        xy = self._beside(stations, side * _FENCE_OFFSET)
        is_by_drop = road.points[stations, 2] - below > _DROPS[road.surface] * self._scale
        stands = widened(is_by_drop, 3, closed=road.closed)
        stands &= self._is_free(xy, CURB) & ~road.bridged[stations]
        railed = stands & np.append(stands[1:], stands[0] and road.closed)
        for share in (0.25, 0.5, 0.75):  # a narrow path may pass between two posts
            between = xy + share * (np.roll(xy, -1, axis=0) - xy)
            railed[railed] = self._edges.clearance(between[railed]) > 0
        return stations, self._on_ground(xy), railed

    def _rail(self, stations: Ints, feet: Floats, railed: Bools, section: Floats) -> Mesh:
        rows = np.repeat(feet[:, None], len(section), axis=1)
        rows[..., :2] += self._lefts[stations, None] * section[:, :1]
        rows[..., 2] += section[:, 1] * self._scale
        return Mesh.sheet(np.concatenate([rows, rows[:1]]), WOOD + 2, keep=railed[:, None])

    def _stations(self, spacing: float) -> Ints:
        """The indices of the road's points that are `spacing` apart."""
        count = int(np.clip(self._length / spacing, 1, len(self._road.points)))
        return np.linspace(0, len(self._road.points), count, endpoint=False).astype(int)

    def _beside(self, stations: Ints, offsets: ArrayLike) -> Floats:
        offsets = offsets + np.copysign(self._road.width / self._scale / 2, offsets)
        sideways = self._lefts[stations] * np.reshape(offsets, (-1, 1))
        return self._road.points[stations, :2] + sideways

    def _on_ground(self, xy: Floats) -> Floats:
        return np.column_stack([xy, self._ground.height_at(xy)])

    def _is_free(self, xy: Floats, clearance: float) -> Bools:
        ground, scale = self._ground, self._scale
        is_free = ground.holds(xy, 0.3 * scale) & (self._edges.clearance(xy) > clearance * scale)
        is_free &= (
            ground.height_at(xy) > self._land.waters.surface_at(xy, 0.3 * scale) + 0.15 * scale
        )
        for clearing in self._land.clearings:
            is_free &= clearing.distances(xy) > 0
        return is_free


def boulder() -> Mesh:
    sketch, profile = Sketch(), [(0.9, -0.5), (1.1, 0.25), (0.8, 0.8), (0.35, 1.0)]
    sketch.lathe(profile, [STONE, STONE + 1, STONE + 2], sides=6)
    lump = sketch.model()
    dents = hash01(0, "boulder", np.arange(lump.points.size)).reshape(-1, 3) - 0.5
    return lump.at(lump.points * (1.25, 0.9, 1) + normalized(dents) * 0.16)
