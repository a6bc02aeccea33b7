"""A road through a town on a slope: a street where it is level, and bare road on its ramps."""

import numpy as np

from ..cells.table import CellKind, Cells
from ..core.arrays import Ints
from .cells import MAX_LAYERS, keys_of
from .foundation import Foundation
from .gates import ARCH_LAYER, RoadCorridor, RoadPath
from .generator import GeneratorSettings
from .grid_cache import GridCache

_LOWEST_ARCH = 1.2  # layers from the road up to the middle of a cell that a rider passes under


class RoadStreet(RoadCorridor):
    """A corridor whose `paved` vertices have street cells at the foundation's levels."""

    def __init__(
        self, cache: GridCache, road: RoadPath, foundation: Foundation, paved: Ints
    ) -> None:
        super().__init__(cache, road)
        self._foundation, self._paved = foundation, paved

    def street_through(self, cells: Cells, settings: GeneratorSettings) -> tuple[Ints, Cells]:
        """The keys of the cells that are in the road's way, and the cells that it adds."""
        foundation, paved = self._foundation, self._paved
        vertices, layers = np.divmod(cells.keys, MAX_LAYERS)
        storeys = layers - foundation.levels_at(vertices)
        is_street = (storeys == 0) & (cells.kinds == CellKind.STREET)
        is_paving = np.isin(vertices, paved) & (is_street | (storeys < 0))
        is_over = np.isin(vertices, list(self.vertices)) & ~is_paving
        is_low = layers < foundation.heights_at(vertices) + _LOWEST_ARCH
        cleared = vertices[is_over & is_low]
        is_blocked = is_over & np.isin(vertices, cleared)

        streets = Cells.of(keys_of(paved, foundation.levels_at(paved)), 0, CellKind.STREET)
        added = streets.without(cells.keys[is_paving])
        grounded = {(vertex, 0) for vertex in vertices[storeys == 0].tolist()}
        for way in self.crossings(grounded, set(cleared.tolist())):
            if not self.is_near(way, vertices[is_over & ~is_blocked]):
                added = added.with_rows(self._gate(np.array(way), settings))
        return cells.keys[is_blocked], added

    def _gate(self, way: Ints, settings: GeneratorSettings) -> Cells:
        """Two towers at the ends of a crossing and the arch between them, if there is room."""
        levels = self._foundation.levels_at(way)
        arch = levels[1:-1].max() + ARCH_LAYER
        if levels.max() >= arch or arch + 1 >= MAX_LAYERS:
            return Cells.of()
        towers = (keys_of(way[end], np.arange(levels[end], arch + 2)) for end in (0, -1))
        keys = np.concatenate([*towers, keys_of(way[1:-1], arch)])
        return Cells.of(keys, settings.tower_color, CellKind.RAMPART)
