"""The piece of a town that is being planned, as (vertices, layers) tables that rules can read."""

from functools import cached_property

import numpy as np

from ..core import palette
from ..core.arrays import Bools, Floats, Ints
from ..core.hashing import hash01
from ..grid.adjacency import Adjacency
from .cases import EAVE, QUAY
from .cells import Cell, CellArrays, keys_of
from .foundation import ROAD, WATER
from .patches import GARDEN
from .style import Style

LIGHTHOUSE_STOREYS = 5
_COTTAGE_CHANCE = 0.8
RED, WHITE = 0, 9  # in the default palette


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
    """The highest layer of that run."""
    return table.shape[1] - 1 - run_start(table[:, ::-1])[:, ::-1]


class Site:
    """Cells on a part of the grid. Near the part's rim the tables are wrong, and are not used."""

    def __init__(
        self, grid: Adjacency, cells: CellArrays, flats: dict[Cell, int], style: Style
    ) -> None:
        self.grid = grid
        self.style = style
        self.filled, colors, self.kinds = cells.part(grid.ids)
        self.layers = np.arange(self.filled.shape[1])
        self.covered: Bools = self.filled & above(self.filled)
        self.open: Bools = self.filled & ~self.covered
        self.neighbors = self.count_around(self.filled)
        ground = style.ground.kinds_at(grid.ids)
        self.wet: Bools = (ground == WATER) & (grid.ids >= 0)
        self.on_road: Bools = ground == ROAD

        slots = np.arange(grid.ring.shape[1])
        self.in_ring: Bools = slots < grid.degree[:, None]
        self.next_slot = np.where(self.in_ring, (slots + 1) % grid.degree[:, None], slots)
        self.previous_slot = np.where(self.in_ring, (slots - 1) % grid.degree[:, None], slots)
        rows = np.arange(len(grid.ids))[:, None]
        self.next_ring = grid.ring[rows, self.next_slot]
        self.next_spokes = grid.spokes[rows, self.next_slot]

        self._find_towers()
        self._find_flats(flats)
        self.colors = self._striped(colors)

    def obeys(self, rule: str) -> bool:
        return rule in self.style.rules

    def count_around(self, table: Bools) -> Ints:
        """For each cell, how many of its neighbors in the layer are True."""
        return table[self.grid.ring.T].sum(axis=0, dtype=np.int8)

    def all_around(self, table: Bools) -> Bools:
        return self.count_around(table) == self.grid.degree[:, None]

    def hash01(self, salt: str, vertices: Ints, detail: Ints | int = 0) -> Floats:
        """A number in [0, 1) that depends on the seed, the vertex and a small number."""
        return hash01(self.style.seed, salt, keys_of(self.grid.ids[vertices], np.asarray(detail)))

    @cached_property
    def spaced(self) -> Bools:
        """A fixed scatter of vertices, no two of them neighbors."""
        draws = self.hash01("spaced", np.arange(len(self.grid.ids)))
        draws[-1] = 0
        return draws > draws[self.grid.ring].max(axis=1)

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
        """Tiles, paving or lawn. Cells of one color and height share their tiles."""
        tiles = palette.hue_of(palette.ROOF, (self.colors + self.layers) % palette.ROOF_COLORS)
        return np.where(self.garden, palette.LAWN, np.where(self.flat, palette.PAVING, tiles))

    def floor_height(self, layers: Ints) -> Floats:
        """The height, in layers, of the flat top of cells in these layers."""
        return np.where(layers == 0, QUAY, layers + EAVE)

    def _find_towers(self) -> None:
        lone = self.filled & (self.neighbors == 0) & (self.layers > 0)
        foot, top = run_start(lone), run_end(lone)
        rows = np.arange(len(lone))
        self.tower: Bools = lone & self.open[rows[:, None], np.where(lone, top, 0)]
        self.storeys = np.where(self.tower, top - foot + 1, 0)
        self.storey = np.where(self.tower, self.layers - foot, 0)
        self.free_standing = on_quay = self.tower & (foot == 1) & self.filled[:, :1]
        homely = self.hash01("cottage", rows)[:, None] < _COTTAGE_CHANCE
        self.cottage: Bools = on_quay & (self.storeys <= 2) & homely & self.obeys("GABLES")
        by_water = self.count_around(~self.filled[:, :1] & self.wet[:, None]) > 0
        tall = (self.storeys >= LIGHTHOUSE_STOREYS) & self.obeys("LIFE")
        sky = self.under_sky[rows[:, None], np.where(lone, top, 0)]
        self.lighthouse: Bools = on_quay & by_water & tall & sky

    def _find_flats(self, flats: dict[Cell, int]) -> None:
        kinds = np.zeros(self.filled.shape, np.int8)
        if flats:
            vertices, layers = np.array(list(flats)).T
            rows = np.asarray(np.searchsorted(self.grid.ids[:-1], vertices))
            here = self.grid.ids[rows] == vertices
            kinds[rows[here], layers[here]] = np.array(list(flats.values()))[here]
        self.garden: Bools = kinds == GARDEN
        self.flat: Bools = self.open & ((kinds != 0) | (self.layers == 0) | self.lighthouse)
        self.pitched: Bools = self.open & ~self.flat

    def _striped(self, colors: Ints) -> Ints:
        stripe = self.lighthouse & (self.storey % 2 == 1)
        return np.where(stripe, np.where(colors == WHITE, RED, WHITE), colors)
