"""The lane that roads and rivers open in a town. It remembers what it replaced, to close again."""

from dataclasses import dataclass, field

import numpy as np

from ..cells.table import CellKind, Cells
from ..core.arrays import Ints
from .cells import MAX_LAYERS, Cell, table_of
from .corridors import Corridors
from .foundation import Foundation
from .gates import ARCH_LAYER, gate_cells
from .generator import GeneratorSettings
from .river_quays import RiverQuays
from .road_street import streets_through
from .style import Style


@dataclass(frozen=True)
class Lane:
    """Edits tell a lane nothing: a cell that is not as the lane left it is the artist's."""

    vertices: tuple[int, ...] = ()  # of the corridors that it was opened for
    cleared: Cells = field(default_factory=Cells.of)  # what stood in the way, or where gates do
    gates: Cells = field(default_factory=Cells.of)  # and streets, quays and bridges

    def close(self, cells: Cells) -> Cells:
        """The cells without the gates, and with what was cleared wherever there is room."""
        kept = self._without_gates(cells)
        edited = self.gates.unlike(cells).keys
        return kept.with_rows(self.cleared.without(edited).without(kept.keys))

    def open(
        self,
        cells: Cells,
        corridors: Corridors,
        foundation: Foundation,
        style: Style,
    ) -> tuple[Cells, "Lane"]:
        """The cells with ways through them for roads and rivers, and the lane that replaces this.

        Roads are cleared each time. Quays and approaches are made only when the corridors change.
        """
        lane, bridges, is_new = self, self._bridges(cells), corridors.vertices != self.vertices
        if is_new:
            kept = self._built_on(cells, foundation)
            cells, lane = self.close(cells), Lane(corridors.vertices)
            if corridors.rivers:
                quays = RiverQuays(corridors, cells, foundation, style.measures, kept)
                cells, lane = lane._changed(cells, *quays.changes())
        if foundation.levels:
            way = streets_through(cells, corridors.on_road, foundation)
        else:
            way = _between_gates(cells, corridors, bridges, style.generator)
        cells, lane = lane._changed(cells, *way)
        for approach in corridors.approaches if is_new else ():
            taken = corridors.on_road | corridors.in_river
            cells, lane = lane._changed(cells, *approach.way_in(cells, foundation, taken))
        return cells, lane

    def _changed(self, cells: Cells, blocked: Ints, gates: Cells) -> tuple[Cells, "Lane"]:
        own = self._without_gates(cells)
        replaced = own.take(np.isin(own.keys, np.union1d(blocked, gates.keys)))
        cleared, all_gates = self.cleared.with_rows(replaced), self.gates.without(blocked)
        opened = cells.without(blocked).with_rows(gates)
        return opened, Lane(self.vertices, cleared, all_gates.with_rows(gates))

    def _built_on(self, cells: Cells, foundation: Foundation) -> set[int]:
        """The vertices that the lane changed, and on which the artist has since built a house."""
        own = self._without_gates(cells)
        vertices, layers = np.divmod(own.keys, MAX_LAYERS)
        touched = np.union1d(self.cleared.keys, self.gates.keys) // MAX_LAYERS
        is_house = (own.kinds == CellKind.HOUSE) & (layers > foundation.levels_at(vertices))
        return set(vertices[is_house & np.isin(vertices, touched)].tolist())

    def _without_gates(self, cells: Cells) -> Cells:
        return cells.unlike(self.gates)

    def _bridges(self, cells: Cells) -> Ints:
        """The keys of what the artist has built over the lane, with nothing under it."""
        keys = self._without_gates(cells).keys
        vertices, layers = np.divmod(keys, MAX_LAYERS)
        is_over = np.isin(vertices, self.vertices)
        return keys[is_over & ~np.isin(vertices, vertices[layers < ARCH_LAYER])]


def _between_gates(
    cells: Cells, corridors: Corridors, bridges: Ints, settings: GeneratorSettings
) -> tuple[Ints, Cells]:
    """The keys of a flat town's cells that are in the roads' way, and the gates over those."""
    vertices, layers = np.divmod(cells.keys, MAX_LAYERS)
    is_low = np.isin(vertices, list(corridors.on_road)) & (layers < ARCH_LAYER)
    blocked = np.setdiff1d(cells.keys[np.isin(vertices, vertices[is_low])], bridges)
    gates: dict[Cell, int] = {}
    places = set(zip(vertices.tolist(), layers.tolist(), strict=True))
    for road in corridors.roads:
        others = (each.vertices for each in corridors.roads if each is not road)
        taken = corridors.in_river.union(corridors.on_approach, *others)
        gates |= gate_cells(corridors.cache, road, places, taken, settings)
    return blocked, table_of(gates).without(bridges)
