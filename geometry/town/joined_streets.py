"""Which of a town's streets are joined, along floors and by the stairs that the rules build."""

import numpy as np

from ..cells.table import NO_KIND, CellKind, Cells
from ..core.triangles import components
from .cells import MAX_LAYERS
from .columns import GridColumns
from .corridors import Corridors
from .foundation import Foundation
from .ground_plan import GroundPlan
from .measures import Measures
from .site_stairs import SiteStairs
from .stair_search import StairSearch

NO_PART = -1


class JoinedStreets:
    """`parts` has a number for each vertex, which is equal where floors are joined."""

    def __init__(
        self, corridors: Corridors, cells: Cells, foundation: Foundation, measures: Measures
    ) -> None:
        cache, count = corridors.cache, len(corridors.cache.grid.vertices)
        self.plan = plan = GroundPlan.of(cells, count)
        is_walked = np.isin(plan.kinds, (CellKind.STREET, CellKind.GARDEN))
        is_walked &= plan.buildings == NO_KIND
        results = cache.found_stairs((measures, foundation.key))
        search = StairSearch(GridColumns(cells, cache), measures, foundation, results)
        found = list(search.between_floors(np.flatnonzero(is_walked & ~plan.is_gateway).tolist()))
        self.stairs = SiteStairs(cache.adjacency, found, MAX_LAYERS if found else 1).built
        is_walked[[each.vertex for each in self.stairs if each.blocks]] = False

        # On a slope a road is a street, whatever its height. In a flat town it runs below them.
        on_road = np.isin(np.arange(count), list(corridors.on_road) if foundation.levels else [])
        is_walked |= on_road
        edges, floors = cache.adjacency.edges[:-1], plan.floors_or(foundation)
        is_level = (np.ptp(floors[edges], axis=1) == 0) | on_road[edges].all(axis=1)
        flights = [(s.foot, s.upper) for s in self.stairs if s.upper_layer == floors[s.upper]]
        edges = np.vstack([edges[is_level], np.array(flights, np.int64).reshape(-1, 2)])
        edges = edges[is_walked[edges].all(axis=1)]
        self.parts = np.where(is_walked, components(count, *edges.T), NO_PART)

    def join(self, one: int, other: int) -> None:
        """Count the streets at two vertices as joined."""
        self.parts[self.parts == self.parts[other]] = self.parts[one]

    def size_at(self, vertex: int) -> int:
        """How many streets are joined to a vertex. Gardens do not count."""
        return int(((self.parts == self.parts[vertex]) & self.plan.is_street).sum())
