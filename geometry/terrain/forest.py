"""Where trees stand: in groves on gentle ground, clear of the road, the water and each other."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.hashing import hash01
from ..core.noise import perlin
from ..core.polylines import kd_tree, nearest_in
from ..core.steps import Steps, between, stepwise
from .land import Land
from .paths import VERGE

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


class Forest(NamedTuple):
    positions: Floats  # (n, 3)
    turns: Floats  # (n,)
    sizes: Floats  # (n,)
    models: Ints  # (n,), indices into the list of models


@stepwise
def plant(
    site: ForestSite, models: Sequence[TreeModel], count: int, *, near_road: bool, seed: int
) -> Steps[Forest]:
    """`count` trees, or as many as there is room for."""
    (ground, waters, roads, clearings), tries = site.land, np.arange(_TRIES * count + 2000)

    def draw(salt: str) -> Floats:
        return hash01(seed, salt, tries)

    xy = (np.column_stack([draw("x"), draw("y")]) * 2 - 1) * ground.half
    spread = np.inf
    if near_road and roads:
        road = np.concatenate([each.points for each in roads])
        spread = max(_ROADSIDE, count * _ROOM_FOR_A_TREE / sum(each.length for each in roads))
        offsets = spread * np.sqrt(draw("x")) * np.exp(2j * np.pi * draw("y"))
        beside = road[(draw("along") * len(road)).astype(int), :2]
        xy = beside + np.column_stack([offsets.real, offsets.imag])

    heights, slopes = ground.height_at(xy), ground.slope_at(xy)
    lowest = float(ground.heights.min())
    altitudes = (heights - lowest) / max(site.tree_line - lowest, 1e-6)
    yield 0.05
    chosen = _choose_models(xy, altitudes, models, draw("variant"), seed)
    sizes = np.interp(draw("size"), (0, 1), _SIZES)
    radii = np.array([model.radius for model in models])[chosen] * sizes

    yield 0.2
    fit = ground.holds(xy, 1.0) & (slopes < _STEEPEST) & (altitudes < 1)
    fit &= (heights > waters.surface_at(xy) + 0.5) & np.isinf(waters.river_at(xy, 1.0))
    for clearing in clearings:
        fit &= clearing.distances(xy) > radii
    score = perlin(xy / _GROVE, seed=seed) + 0.75 * draw("merit") - 0.4 * slopes
    score -= (0.9 if near_road else 0.25) * altitudes
    if roads:
        _, distances = nearest_in(kd_tree(np.concatenate([r.points for r in roads])), xy)
        for each in roads:
            clear = each.width * (0.5 + VERGE) + 0.8 * radii
            is_near = distances <= clear
            fit[is_near] &= each.nearest(xy[is_near], clear.max())[1] > clear[is_near]
        score -= 0.5 * distances / spread
        if waters.level is not None:
            around = xy[:, None] + _OPEN_SHORE * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
            is_on_shore = (ground.height_at(around) < waters.level).any(axis=1)
            score -= 2.0 * (is_on_shore & (distances < 1.3 * _OPEN_SHORE))

    best = np.flatnonzero(fit)[np.argsort(-score[fit], kind="stable")]
    best = best[(yield from between(0.4, 1, _spaced(xy[best], radii[best], count)))]
    feet = heights[best] - slopes[best] * _TRUNK * radii[best]
    turns = draw("turn")[best] * 2 * np.pi
    return Forest(np.column_stack([xy[best], feet]), turns, sizes[best], chosen[best])


def _choose_models(
    xy: Floats, altitudes: Floats, models: Sequence[TreeModel], variant: Floats, seed: int
) -> Ints:
    """The model for each place. A species keeps to patches, at the heights that suit it."""
    members: dict[str, list[int]] = {}
    for index, model in enumerate(models):
        members.setdefault(model.species, []).append(index)
    fitness = [
        perlin(xy / (1.5 * _GROVE) + 0.3 * index, seed=seed + 1 + index)
        + 0.7 * hash01(seed, species, np.arange(len(xy)))
        + np.interp(altitudes, (0, 1), _HABITATS.get(species, (0.1, 0.1)))
        for index, species in enumerate(members)
    ]
    winners = np.argmax(fitness, axis=0)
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
