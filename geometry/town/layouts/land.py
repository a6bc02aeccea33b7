"""The ground that a town is laid out on: a terrain's slope, or a hill of its own."""

from collections.abc import Container
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from ...core.errors import StonewrightError
from ...core.noise import perlin
from ..cells import MAX_LAYERS
from ..foundation import ROAD, WATER, Foundation
from ..grid_cache import GridCache
from ..measures import Measures
from .distances import Rings, depths_of, parts_of, steps_from

HIGHEST_GROUND = MAX_LAYERS - 16  # which leaves room for a belfry

_HARBOR_DEPTH, _SUMMIT_RADIUS = 3.5, 3.0  # in edges, of the level ground below and on top
_STEEPEST, _PLEASANT = 1.0, 2.0  # edges of slope for each layer
_HIGHEST_PLEASANT = 14
_CLIFF = 1.5  # layers for each edge from the sea
_FACING_SOUTH = 0.55  # the cosine within which the shore is the harbor, as seen from the summit
_SUMMIT_DEPTH = 9  # edges from the rim of a terrain's town, which leaves room for a wall
_QUAY_DEPTH = 5  # edges that a harbor is built out from a terrain's shore
_LEAST_WITH_A_BAY = 120  # vertices
_LEFT_BY_BAYS = 0.72  # of the land, at least
_HIGHEST_FILL = 3  # layers


@dataclass
class TownLand:
    heights: dict[int, float]  # in layers, as a street would number them; at every land vertex
    lowest: dict[int, int]  # the lowest layer that a street may have
    summit: int  # where the upper town has its middle
    front: list[int]  # the harbor's edge, or else the lowest part of the rim
    sea: set[int]  # the water that may be built on
    diggable: set[int]  # the land that a canal may cross
    is_terrain: bool = False
    road: dict[int, float] = field(default_factory=dict)  # like `heights`
    flush: set[int] = field(default_factory=set)  # where the road lies at a street's height
    built: Container[int] = ()  # where the ground is there already, in its `lowest` layer

    def level(self, vertex: int) -> int:
        """The layer of a street that lies on the ground."""
        return max(round(self.heights[vertex]), self.lowest[vertex])

    def suits(self, vertex: int, layer: int) -> bool:
        """Whether a street in a layer is neither under the ground nor too far over it."""
        fill = 0 if vertex in self.built else _HIGHEST_FILL
        return vertex in self.lowest and self.lowest[vertex] <= layer <= self.level(vertex) + fill


class Island:
    """A grid's largest piece, with a bay in the south and a summit behind its middle."""

    def __init__(self, cache: GridCache) -> None:
        self.cache, rings, places = cache, cache.rings, cache.places
        self.inner = set(parts_of(rings, np.flatnonzero(~cache.grid.outer).tolist())[0])
        self.depths = depths_of(cache.rings, self.inner)
        deepest = max(self.depths.values())
        core = [places[v] for v, depth in self.depths.items() if depth == deepest]
        mean = sum(core) / len(core)
        middle = min(core, key=lambda each: abs(each - mean))
        inland = [v for v, depth in self.depths.items() if depth >= min(deepest, 5)]
        behind = middle + 0.55j * deepest
        self.summit = min(inland, key=lambda v: abs(places[v] - behind))
        shore = [v for v, depth in self.depths.items() if depth == 1]
        self.front = [v for v in shore if self.southness(v) > _FACING_SOUTH] or shore
        self.slope = steps_from(rings, self.front, self.inner)[self.summit]

    def southness(self, vertex: int) -> float:
        offset = self.cache.places[vertex] - self.cache.places[self.summit]
        return -offset.imag / max(abs(offset), 1e-9)

    @property
    def highest_hill(self) -> int:
        room = min((self.slope - 1) / _STEEPEST, self.depths[self.summit] * 2 * _CLIFF)
        return int(np.clip(room, 0, HIGHEST_GROUND))

    @property
    def pleasant_hill(self) -> int:
        pleasant = round((self.slope - _HARBOR_DEPTH) / _PLEASANT)
        return int(np.clip(pleasant, 0, min(self.highest_hill, _HIGHEST_PLEASANT)))

    def with_hill(self, hill: int, seed: int) -> TownLand:
        if hill > self.highest_hill:
            raise StonewrightError(
                "That hill is too large for this grid, whose streets can climb "
                f"{self.highest_hill} layers at most. Lower the hill, or draw a larger outline."
            )
        rings, xy = self.cache.rings, self.cache.adjacency.xy[:-1]
        coast, swell = (perlin(xy / size + 0.37, seed=seed).tolist() for size in (5.0, 6.5))
        land = self.inner
        if len(land) >= _LEAST_WITH_A_BAY:  # Bays would cut narrow land apart.
            land = (
                rest if len(rest := self._without_bays(coast)) > _LEFT_BY_BAYS * len(land) else land
            )
        depths = depths_of(self.cache.rings, land)
        summit = self.summit if self.summit in land else max(depths, key=depths.__getitem__)
        shore = [v for v in sorted(land) if depths[v] == 1]
        front = [v for v in shore if self.southness(v) > _FACING_SOUTH] or shore
        inland, from_summit = (steps_from(rings, each, land) for each in (front, [summit]))
        share = min(inland[summit] / 14, 1)  # A small island has less level ground.
        heights = {}
        for vertex in inland:
            up = max(inland[vertex] - _HARBOR_DEPTH * share + 1, 0)
            left = max(from_summit[vertex] - _SUMMIT_RADIUS * share, 0)
            rise = up / max(up + left, 1e-9)
            rise += 0.9 * swell[vertex] * rise * (1 - rise)
            heights[vertex] = min(hill * rise, (depths[vertex] - 0.2) * _CLIFF * (1 + hill / 12))
        lowest = {v: max(round(height) - 1, 0) for v, height in heights.items()}
        low = {v for v, height in heights.items() if height < 0.7}
        return TownLand(heights, lowest, summit, front, self.inner - heights.keys(), low)

    def _without_bays(self, noise: list[float]) -> set[int]:
        rings = self.cache.rings
        near = steps_from(rings, self.front, self.inner, 3)
        bays = {v for v in near if near[v] < 1.6 * self.southness(v) ** 2 + 2 * noise[v]}
        bays |= {v for v in self.inner if self.depths[v] == 1 and noise[v] > 0.1}
        land = set(parts_of(rings, self.inner - bays | {self.summit})[0])
        blunt = {v for v in land if sum(n in land for n in rings[v]) > 2}
        return set(parts_of(rings, blunt or land)[0])


island_of = lru_cache(1)(Island)  # A panel asks for its hills at each redraw.


def smoothed(rings: Rings, levels: dict[int, int]) -> dict[int, float]:
    """Heights without the steps of some levels, and hardly under them."""
    means = {v: float(np.mean([levels.get(n, levels[v]) for n in (v, *rings[v])])) for v in levels}
    return {v: max(mean, levels[v] - 0.4) for v, mean in means.items()}


def on_terrain(cache: GridCache, foundation: Foundation, measures: Measures) -> TownLand:
    rings, everywhere = cache.rings, np.arange(len(cache.rings) - 1)
    levels, ground = foundation.levels_at(everywhere), foundation.ground_at(everywhere)
    is_inner = ~cache.grid.outer
    sea = set(np.flatnonzero(is_inner & (ground == WATER)).tolist())
    dry = set(np.flatnonzero(is_inner & (ground != WATER) & (levels <= HIGHEST_GROUND)).tolist())
    out = steps_from(rings, dry, sea, _QUAY_DEPTH) if dry else dict.fromkeys(sea, 0)
    # Some water is left round the quays, for piers and boats.
    quays = {v for v in out if v in sea and is_inner[rings[v]].all()}
    land = set(parts_of(rings, dry | quays or sea)[0])
    lowest = {v: int(levels[v]) for v in sorted(land)}
    heights = smoothed(rings, lowest)

    depths = depths_of(cache.rings, land)
    shore = [v for v in lowest if depths[v] == 1]
    floor = min(lowest[v] for v in shore)
    front = [v for v in shore if sea.intersection(rings[v]) - land and not lowest[v]]
    front = front or [v for v in shore if lowest[v] == floor]
    inland = steps_from(rings, front, land)
    enough = min(max(depths.values()), _SUMMIT_DEPTH)
    summit = max(
        lowest, key=lambda v: (min(depths[v], enough), heights[v] + depths[v] / 8, inland[v])
    )

    surface = foundation.heights_at(everywhere)
    on_road = [v for v in lowest if ground[v] == ROAD]
    road = {v: float(surface[v] - measures.eave) for v in on_road}
    flush = land.intersection(foundation.paved)
    return TownLand(heights, lowest, summit, front, sea - land, sea & land, True, road, flush)
