"""All the roads and rivers that cross a town's grid."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Bools, Ints
from .approaches import Approach
from .foundation import APPROACH, DRY, LEVEL_RIVER, RIVER, ROAD, WATER
from .grid_cache import GridCache
from .paths import Corridor, PathRole, TownPath

_AT_THE_WATER_LINE = 0.04  # layers


class Corridors:
    def __init__(self, cache: GridCache, paths: Sequence[TownPath]) -> None:
        self.cache = cache
        found = [Corridor(cache, each) for each in paths if each.role != PathRole.APPROACH]
        self.roads, self.rivers = (
            [each for each in found if each.vertices and each.path.role == role]
            for role in (PathRole.THROUGH, PathRole.RIVER)
        )
        self.approaches = [Approach(cache, p) for p in paths if p.role == PathRole.APPROACH]
        self.on_road, self.in_river, self.on_approach = (
            {vertex for each in group for vertex in each.vertices}
            for group in (self.roads, self.rivers, self.approaches)
        )

    @property
    def paths(self) -> list[TownPath]:
        return [each.path for group in (self.roads, self.rivers, self.approaches) for each in group]

    @property
    def vertices(self) -> tuple[int, ...]:
        return tuple(sorted(self.on_road | self.in_river | self.on_approach))

    def ground(self, wet: Bools) -> Ints:
        """What each vertex stands on, if it would be in a lake or the sea where `wet`."""
        ground = np.full(len(wet), DRY)
        ground[list(self.on_approach)] = APPROACH
        for river in self.rivers:
            vertices = np.array(sorted(river.vertices))
            is_level = np.abs(river.heights_at(vertices)).max(axis=0) < _AT_THE_WATER_LINE
            ground[vertices] = np.where(is_level, LEVEL_RIVER, RIVER)
        ground[wet & (ground != APPROACH)] = WATER
        ground[list(self.on_road)] = ROAD
        return ground
