"""The part of a town that is being planned, as (vertices, layers) tables that rules can read."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from ..cells.table import CellKind
from ..core import palette
from ..core.arrays import Bools, Floats, Ints
from ..core.hashing import hash01
from ..grid.adjacency import Adjacency
from .cells import Cell, CellArrays, keys_of
from .foundation import ROAD, WATER
from .options import TownOptions


def above(table: Bools, layers: int = 1) -> Bools:
    """The value some layers higher; below, if `layers` is negative. False past the ends."""
    shifted = np.zeros_like(table)
    if layers > 0:
        shifted[:, :-layers] = table[:, layers:]
    else:
        shifted[:, -layers:] = table[:, :layers]
    return shifted


def run_start(table: Bools) -> Ints:
    """The lowest layer of the unbroken run of True that each entry is in."""
    return np.maximum.accumulate(np.where(table, 0, np.arange(1, table.shape[1] + 1)), axis=1)


def run_end(table: Bools) -> Ints:
    """The highest layer of the unbroken run of True that each entry is in."""
    return table.shape[1] - 1 - run_start(table[:, ::-1])[:, ::-1]


class Site:
    """Cells on a part of the grid. Near the part's rim the tables are wrong, and are not used.

    A style subclasses it to add tables of its own and to choose paints.
    """

    def __init__(
        self, grid: Adjacency, cells: CellArrays, patches: Mapping[Cell, int], options: TownOptions
    ) -> None:
        self.grid = grid
        self.options = options
        self.filled, self.colors, kinds = cells.part(grid.ids)
        self.house: Bools = kinds == CellKind.HOUSE.value
        self.street: Bools = kinds == CellKind.STREET.value
        self.layers = np.arange(self.filled.shape[1])
        self.covered: Bools = self.filled & above(self.filled)
        self.open: Bools = self.filled & ~self.covered  # cells whose top shows
        self.neighbors = self.count_around(self.filled)
        self.patches = self._table_of(patches)  # the style's label, or 0

        ground = options.foundation.ground_at(grid.ids)
        self.wet: Bools = (ground == WATER) & (grid.ids >= 0)  # (vertices,), like `on_road`
        self.on_road: Bools = ground == ROAD

        # These are (vertices, slots), like `grid.ring`.
        slots = np.arange(grid.ring.shape[1])
        self.in_ring: Bools = slots < grid.degree[:, None]
        self.next_slot = np.where(self.in_ring, (slots + 1) % grid.degree[:, None], slots)
        self.previous_slot = np.where(self.in_ring, (slots - 1) % grid.degree[:, None], slots)
        rows = np.arange(len(grid.ids))[:, None]
        self.next_ring = grid.ring[rows, self.next_slot]
        self.next_spokes = grid.spokes[rows, self.next_slot]

    def obeys(self, switch: str | None) -> bool:
        return switch not in self.options.skipped_rules

    def count_around(self, table: Bools) -> Ints:
        """For each cell, how many of its neighbors in the layer are True."""
        return table[self.grid.ring.T].sum(axis=0, dtype=np.int8)

    def all_around(self, table: Bools) -> Bools:
        return self.count_around(table) == self.grid.degree[:, None]

    def hash01(self, salt: str, vertices: Ints, detail: Ints | int = 0) -> Floats:
        """A number in [0, 1) that depends on the seed, the salt, the vertex and a small number."""
        return hash01(self.options.seed, salt, keys_of(self.grid.ids[vertices], detail))

    @cached_property
    def under_sky(self) -> Bools:
        """Whether nothing is built higher up in the column."""
        return ~above(np.logical_or.accumulate(self.filled[:, ::-1], axis=1)[:, ::-1])

    @cached_property
    def beside_overhang(self) -> Bools:
        """Whether a neighbor in the layer above hangs over an empty cell."""
        return self.count_around(above(self.filled) & ~self.filled) > 0

    @cached_property
    def wall_paints(self) -> Ints:
        return palette.hue_of(palette.WALL, np.maximum(self.colors, 0))

    @cached_property
    def top_paints(self) -> Ints:
        return np.where(self.street, palette.PAVING, palette.ROOF)

    def prop_paints(self, vertices: Ints, layers: Ints) -> Ints:
        """The (n, 4) paints that replace `palette.TINTS` on props that belong to these cells."""
        paints = np.tile(palette.TINTS, (len(vertices), 1))
        paints[:, 0] = self.wall_paints[vertices, layers]
        paints[:, 1] = self.top_paints[vertices, layers]
        return paints

    def _table_of(self, values: Mapping[Cell, int]) -> Ints:
        table = np.zeros(self.filled.shape, np.int8)
        if values:
            vertices, layers = np.array(list(values)).T
            rows = np.asarray(np.searchsorted(self.grid.ids[:-1], vertices))
            here = self.grid.ids[rows] == vertices
            table[rows[here], layers[here]] = np.array(list(values.values()))[here]
        return table
