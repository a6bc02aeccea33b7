"""Where trees stand: in groves on gentle ground, clear of the road, the water and each other."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from ...core.hashing import hash01
from ...core.noise import perlin
from ...core.polylines import kd_tree, nearest_in
from ...core.steps import Steps, between, stepwise
from ..heightfield import Heightfield
from ..land import Land
from ..paths.path import VERGE, LaidRoad

MAX_TREES = 100_000

_TRIES = 10  # places that are considered for each tree
_SIZES = (0.6, 1.1)
_STEEPEST = 0.7  # rise over run
_GROVE = 45.0  # meters across a grove
_ROADSIDE = 30.0  # meters over which a forest near the road thins out, unless it needs more room
_OPEN_SHORE = 17.0  # meters of shore that are left open by the road, for the view
_ROOM_FOR_A_TREE = 30.0  # square meters
_CROWDING = (0.85, 0.6, 0.42)  # of the sum of two crowns' radii; closer only if room runs out
# How common a species is in the valleys, and at the tree line. Any other is middling at both.
_HABITATS = {
    "pine": (0.05, 1.3),
    "oak": (0.25, -0.5),
    "birch": (0.1, 0.0),
    "poplar": (-0.05, -1.2),
    "cherry": (0.16, -1.5),
    "maple": (0.08, -0.2),
}
_TRUNK = 0.08  # of a crown's radius


class TreeModel(NamedTuple):
    """One mesh that can be planted."""

    species: str
    radius: float  # of its crown


class ForestSite(NamedTuple):
    land: Land
    tree_line: float  # a height
    lowest: float = -np.inf  # the height below which a riverbed or a pit lowers no altitude
    scree: Heightfield | None = None  # whose heights are above zero where no wild tree grows

    def altitudes(self, xy: Floats) -> Floats:
        """The ground's height at some places: 0 at its lowest, and 1 at the tree line."""
        lowest = max(float(self.land.ground.heights.min()), self.lowest)
        return (self.land.ground.height_at(xy) - lowest) / max(self.tree_line - lowest, 1e-6)


class RoadLines(NamedTuple):
    """The roads along which a forest is spread, end to end."""

    points: Floats  # (n, 2)
    length: float

    @classmethod
    def of(cls, roads: Sequence[LaidRoad]) -> "RoadLines":
        points = np.concatenate([np.zeros((0, 2)), *(road.points[:, :2] for road in roads)])
        return cls(points, sum(road.length for road in roads))


class Forest(NamedTuple):
    positions: Floats  # (n, 3)
    turns: Floats  # (n,)
    sizes: Floats  # (n,)
    models: Ints  # (n,), indices into the list of models

    def take(self, rows: Bools | Ints) -> "Forest":
        return Forest._make(column[rows] for column in self)


NO_TREES = Forest(np.zeros((0, 3)), np.zeros(0), np.zeros(0), np.zeros(0, np.int64))


@stepwise
def plant(
    site: ForestSite,
    models: Sequence[TreeModel],
    count: int,
    *,
    along: RoadLines,
    near_road: bool,
    seed: int,
) -> Steps[Forest]:
    """`count` trees, or as many as there is room for."""
    (ground, waters, _, _), road, tries = site.land, along.points, np.arange(_TRIES * count + 2000)

    def draw(salt: str) -> Floats:
        return hash01(seed, salt, tries)

    xy = (np.column_stack([draw("x"), draw("y")]) * 2 - 1) * ground.half
    spread = np.inf
    if near_road and len(road):
        spread = max(_ROADSIDE, count * _ROOM_FOR_A_TREE / along.length)
        offsets = spread * np.sqrt(draw("x")) * np.exp(2j * np.pi * draw("y"))
        beside = road[(draw("along") * len(road)).astype(int)]
        xy = beside + np.column_stack([offsets.real, offsets.imag])

    slopes, altitudes = ground.slope_at(xy), site.altitudes(xy)
    yield 0.05
    trees = trees_at(xy, tries, site, models, seed)
    radii = _radii(trees, models)

    yield 0.2
    fit = (slopes < _STEEPEST) & (altitudes < 1)
    if site.scree:
        fit &= site.scree.height_at(xy) <= 0
    score = perlin(xy / _GROVE, seed=seed) + 0.75 * draw("merit") - 0.4 * slopes
    score -= (0.9 if near_road else 0.25) * altitudes
    if len(road):
        _, distances = nearest_in(kd_tree(road), xy)
        score -= 0.5 * distances / spread
        if waters.level is not None:
            around = xy[:, None] + _OPEN_SHORE * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
            is_on_shore = (ground.height_at(around) < waters.level).any(axis=1)
            score -= 2.0 * (is_on_shore & (distances < 1.3 * _OPEN_SHORE))

    fit[fit] = _has_room(xy[fit], radii[fit], site.land)
    best = np.flatnonzero(fit)[np.argsort(-score[fit], kind="stable")]
    best = best[(yield from between(0.4, 1, _spaced(xy[best], radii[best], count)))]
    return _grounded(trees.take(best), ground, models)


def trees_at(
    xy: Floats, keys: Ints, site: ForestSite, models: Sequence[TreeModel], seed: int
) -> Forest:
    """A tree for each place, at z = 0. Its model, its size and its turn go by its key."""
    chosen = _choose_models(xy, site.altitudes(xy), models, keys, seed)
    sizes = np.interp(hash01(seed, "size", keys), (0, 1), _SIZES)
    turns = hash01(seed, "turn", keys) * 2 * np.pi
    return Forest(np.pad(xy, ((0, 0), (0, 1))), turns, sizes, chosen)


def regrounded(
    trees: Forest, site: ForestSite, models: Sequence[TreeModel], steepest: float = _STEEPEST
) -> Forest:
    """Trees on a site's ground, without those that cannot stand there."""
    xy, ground = trees.positions[:, :2], site.land.ground
    fit = (ground.slope_at(xy) < steepest) & (ground.height_at(xy) < site.tree_line)
    fit &= _has_room(xy, _radii(trees, models), site.land)
    return _grounded(trees.take(fit), ground, models)


def _has_room(xy: Floats, radii: Floats, land: Land) -> Bools:
    """Which crowns are clear of water, roads and clearings."""
    ground, waters, roads, clearings = land
    fit = ground.holds(xy, 1.0) & (ground.height_at(xy) > waters.surface_at(xy) + 0.5)
    fit &= np.isinf(waters.river_at(xy, 2.5))
    for clearing in clearings:
        fit &= clearing.distances(xy) > radii
    for road in roads:
        clear = road.width * (0.5 + VERGE) + 0.8 * radii
        fit[fit] = road.nearest(xy[fit], clear.max(initial=0))[1] > clear[fit]
    return fit


def _grounded(trees: Forest, ground: Heightfield, models: Sequence[TreeModel]) -> Forest:
    xy = trees.positions[:, :2]
    feet = ground.height_at(xy) - ground.slope_at(xy) * _TRUNK * _radii(trees, models)
    return trees._replace(positions=np.column_stack([xy, feet]))


def _radii(trees: Forest, models: Sequence[TreeModel]) -> Floats:
    return np.array([model.radius for model in models])[trees.models] * trees.sizes


def _choose_models(
    xy: Floats, altitudes: Floats, models: Sequence[TreeModel], keys: Ints, seed: int
) -> Ints:
    """The model for each place. A species keeps to patches, at the heights that suit it."""
    members: dict[str, list[int]] = {}
    for index, model in enumerate(models):
        members.setdefault(model.species, []).append(index)
    fitness = [
        perlin(xy / (1.5 * _GROVE) + 0.3 * index, seed=seed + 1 + index)
        + 0.7 * hash01(seed, species, keys)
        + np.interp(altitudes, (0, 1), _HABITATS.get(species, (0.1, 0.1)))
        for index, species in enumerate(members)
    ]
    winners, variant = np.argmax(fitness, axis=0), hash01(seed, "variant", keys)
    chosen = np.zeros(len(xy), np.int64)
    for index, own in enumerate(members.values()):
        wins = winners == index
        chosen[wins] = np.array(own)[(variant[wins] * len(own)).astype(int)]
    return chosen


def _spaced(xy: Floats, radii: Floats, count: int) -> Steps[Ints]:
    """The first `count` places that do not crowd one that was taken before."""
    yield 0
    tree, places, reaches = kd_tree(xy), xy.tolist(), radii.tolist()
    widest = max(reaches, default=0.0)
    taken: list[int] = []
    for crowding in _CROWDING:
        taken, is_free = [], [True] * len(places)
        for index, (x, y) in enumerate(places):
            if len(taken) == count:
                break
            if is_free[index]:
                yield len(taken) / count
                taken.append(index)
                reach = crowding * (reaches[index] + widest)
                for _, other, gap in tree.find_range((x, y, 0), reach):
                    if gap < crowding * (reaches[index] + reaches[other]):
                        is_free[other] = False
        if len(taken) == count:
            break
    return np.array(taken, np.int64)
