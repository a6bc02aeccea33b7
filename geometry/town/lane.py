"""The lane that roads and rivers open in a town. It remembers what it replaced, to close again."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..cells.table import CellKind, Cells
from ..core.arrays import Ints
from .bridge import TownBridge
from .cells import MAX_LAYERS, Cell, table_of
from .corridors import Corridors
from .foundation import Foundation
from .gates import ARCH_LAYER, gate_cells
from .generator import GeneratorSettings
from .ground_plan import GroundPlan
from .joined_streets import JoinedStreets
from .measures import Measures
from .river_bridges import choose_bridges
from .river_quays import RiverQuays
from .road_street import streets_through
from .street_links import StreetLinks
from .style import Style

_LINK_TRIES = 3


@dataclass(frozen=True)
class Lane:
    """Edits tell a lane nothing: a cell that is not as the lane left it is the artist's."""

    vertices: tuple[int, ...] = ()  # of the corridors that it was opened for
    cleared: Cells = field(default_factory=Cells.of)  # what stood in the way, or where gates do
    gates: Cells = field(default_factory=Cells.of)  # and streets and quays
    bridges: tuple[TownBridge, ...] = ()  # over rivers
    avenues: tuple[int, ...] = ()  # the vertices between roads' ends and gates, which stay clear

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

        Roads are cleared each time. The rest is made only when the corridors change.
        """
        lane, built_over, is_new = (
            self,
            self._built_over(cells),
            corridors.vertices != self.vertices,
        )
        kept = self._built_on(cells, foundation) if is_new else set()
        if is_new:
            cells, lane = self.close(cells), Lane(corridors.vertices)
            if corridors.rivers:
                quays = RiverQuays(corridors, cells, foundation, kept)
                cells, lane = lane._changed(cells, *quays.changes())
        if foundation.levels:
            way = streets_through(cells, corridors.on_road, foundation)
        else:
            way = _between_gates(cells, corridors, built_over, style.generator)
        cells, lane = lane._changed(cells, *way)
        for approach in corridors.approaches if is_new else ():
            taken = corridors.on_road | corridors.in_river
            blocked, paved, avenue = approach.way_in(cells, foundation, taken)
            cells, lane = lane._changed(cells, blocked, paved)
            lane = replace(lane, avenues=lane.avenues + avenue)
        if is_new and (corridors.rivers or lane.avenues):
            cells, lane = lane._rejoined(cells, corridors, foundation, style.measures, kept)
        return cells, lane

    def _rejoined(
        self,
        cells: Cells,
        corridors: Corridors,
        foundation: Foundation,
        measures: Measures,
        kept: set[int],
    ) -> tuple[Cells, "Lane"]:
        """Bridges over the rivers, and links to the streets that are still cut off."""
        lane, taken = self, GroundPlan.of(self.cleared, len(corridors.cache.grid.vertices))
        crossed = np.intersect1d(np.flatnonzero(taken.is_street), list(corridors.in_river))
        for tries_left in reversed(range(_LINK_TRIES + 1)):  # A link's stairs may not fit.
            streets = JoinedStreets(corridors, cells, foundation, measures)
            bridges = choose_bridges(corridors, streets, crossed)
            links = StreetLinks(corridors, streets, foundation, kept)
            blocked, paved = links.changes(cells, corridors.in_river.union(self.avenues))
            if not (tries_left and len(blocked) + len(paved)):
                break
            cells, lane = lane._changed(cells, blocked, paved)
        return cells, replace(lane, bridges=tuple(bridges))

    def _changed(self, cells: Cells, blocked: Ints, gates: Cells) -> tuple[Cells, "Lane"]:
        own = self._without_gates(cells)
        replaced = own.take(np.isin(own.keys, np.union1d(blocked, gates.keys)))
        cleared, all_gates = self.cleared.with_rows(replaced), self.gates.without(blocked)
        opened = cells.without(blocked).with_rows(gates)
        return opened, replace(self, cleared=cleared, gates=all_gates.with_rows(gates))

    def _built_on(self, cells: Cells, foundation: Foundation) -> set[int]:
        """The vertices that the lane changed, and on which the artist has since built a house."""
        own = self._without_gates(cells)
        vertices, layers = np.divmod(own.keys, MAX_LAYERS)
        touched = np.union1d(self.cleared.keys, self.gates.keys) // MAX_LAYERS
        is_house = (own.kinds == CellKind.HOUSE) & (layers > foundation.levels_at(vertices))
        return set(vertices[is_house & np.isin(vertices, touched)].tolist())

    def _without_gates(self, cells: Cells) -> Cells:
        return cells.unlike(self.gates)

    def _built_over(self, cells: Cells) -> Ints:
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
