"""The lane that a road opens in a town. It remembers what it replaced, so that it can be closed."""

from dataclasses import dataclass, field

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Ints
from .cells import MAX_LAYERS, cells_of, table_of
from .gates import ARCH_LAYER, RoadCorridor
from .generator import GeneratorSettings
from .road_street import RoadStreet


@dataclass(frozen=True)
class Lane:
    """Edits tell a lane nothing: a cell that is not as the lane left it is the artist's."""

    vertices: tuple[int, ...] = ()  # of the corridor that it was opened for
    cleared: Cells = field(default_factory=Cells.of)  # what stood on the road, or where gates do
    gates: Cells = field(default_factory=Cells.of)  # or on a slope, the road's street cells

    def close(self, cells: Cells) -> Cells:
        """The cells without the gates, and with what was cleared wherever there is room."""
        kept = self._without_gates(cells)
        edited = self.gates.unlike(cells).keys
        return kept.with_rows(self.cleared.without(edited).without(kept.keys))

    def open(
        self, cells: Cells, corridor: RoadCorridor, settings: GeneratorSettings
    ) -> tuple[Cells, "Lane"]:
        """The cells with a way through them for a road, and the lane that replaces this one."""
        lane, bridges = self, self._bridges(cells)
        if (vertices := tuple(sorted(corridor.vertices))) != self.vertices:
            cells, lane = self.close(cells), Lane()
        if isinstance(corridor, RoadStreet):
            blocked, gates = corridor.street_through(cells)
        else:
            places = map(tuple, cells_of(cells.keys).tolist())
            in_the_way, built = corridor.way_through(dict.fromkeys(places, 0), settings)
            blocked = table_of(dict.fromkeys(in_the_way, 0)).without(bridges).keys
            gates = table_of(built).without(bridges)
        own = lane._without_gates(cells)
        replaced = own.take(np.isin(own.keys, np.union1d(blocked, gates.keys)))
        cleared, all_gates = lane.cleared.with_rows(replaced), lane.gates.without(blocked)
        opened = cells.without(blocked).with_rows(gates)
        return opened, Lane(vertices, cleared, all_gates.with_rows(gates))

    def _without_gates(self, cells: Cells) -> Cells:
        return cells.unlike(self.gates)

    def _bridges(self, cells: Cells) -> Ints:
        """The keys of what the artist has built over the lane, with nothing under it."""
        keys = self._without_gates(cells).keys
        vertices, layers = np.divmod(keys, MAX_LAYERS)
        is_over = np.isin(vertices, self.vertices)
        return keys[is_over & ~np.isin(vertices, vertices[layers < ARCH_LAYER])]
