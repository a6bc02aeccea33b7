"""What Harbor makes of a site's cells: towers, cottages, lighthouses, gardens and their paints."""

from collections.abc import Mapping
from functools import cached_property
from typing import TypeAlias

import numpy as np

from ...core import palette
from ...core.arrays import Bools, Ints
from ...grid.adjacency import Adjacency
from ...town.cells import Cell, CellArrays
from ...town.options import TownOptions
from ...town.placement import PlacementContext
from ...town.site import Site, above, run_end, run_start
from .gables import Gables, find_gables
from .patches import GARDEN

LIGHTHOUSE_STOREYS = 5
RED, WHITE = 0, 9  # in the default palette
WIND = np.array([-0.35, 0.937])  # which way flags are turned; windmills face into it
_COTTAGE_CHANCE = 0.8


class HarborSite(Site):
    def __init__(
        self, grid: Adjacency, cells: CellArrays, patches: Mapping[Cell, int], options: TownOptions
    ) -> None:
        super().__init__(grid, cells, patches, options)
        lone = self.house & (self.neighbors == 0)
        foot, top = run_start(lone), run_end(lone)
        vertices = np.arange(len(lone))[:, None]
        at_foot, at_top = ((vertices, np.where(lone, end, 0)) for end in (foot, top))
        self.tower: Bools = lone & self.open[at_top]
        self.storeys = np.where(self.tower, top - foot + 1, 0)  # of the whole tower
        self.storey = np.where(self.tower, self.layers - foot, 0)  # within it, from 0
        self.free_standing: Bools = self.tower & above(self.street, -1)[at_foot]

        homely = (self.hash01("cottage", vertices) < _COTTAGE_CHANCE) & self.obeys("GABLES")
        self.cottage: Bools = self.free_standing & (self.storeys <= 2) & homely
        by_water = self.count_around(~self.filled[:, :1] & self.wet[:, None]) > 0
        tall = (self.storeys >= LIGHTHOUSE_STOREYS) & self.obeys("LIFE")
        self.lighthouse: Bools = self.free_standing & by_water & tall & self.under_sky[at_top]
        stripe = self.lighthouse & (self.storey % 2 == 1)
        self.colors = np.where(stripe, np.where(self.colors == WHITE, RED, WHITE), self.colors)

        self.garden: Bools = self.patches == GARDEN
        self.flat: Bools = self.open & ((self.patches != 0) | self.street | self.lighthouse)
        self.pitched: Bools = self.open & ~self.flat

        # What one rule leaves for a later one, as (triangles, layers) tables of walls.
        self.glazed = np.zeros(
            (len(grid.triangles), len(self.layers)), bool
        )  # concave, with a window
        self.railing_gaps = np.zeros_like(self.glazed)  # where stairs arrive

    @cached_property
    def gables(self) -> Gables:
        return find_gables(self, self.pitched & self.obeys("GABLES"), self.cottage)

    @cached_property
    def spaced(self) -> Bools:
        """A fixed scatter of vertices, no two of them neighbors."""
        draws = self.hash01("spaced", np.arange(len(self.grid.ids)))
        draws[-1] = 0
        return draws > draws[self.grid.ring].max(axis=1)

    @cached_property
    def top_paints(self) -> Ints:
        """Each cell's tiles, paving or lawn. Cells of one color and height share their tiles."""
        tiles = palette.hue_of(palette.ROOF, (self.colors + self.layers) % palette.ROOF_COLORS)
        return np.where(self.garden, palette.LAWN, np.where(self.flat, palette.PAVING, tiles))

    def prop_paints(self, vertices: Ints, layers: Ints) -> Ints:
        """Each column of cells has an accent and a cloth of its own."""
        paints, taste = super().prop_paints(vertices, layers), self.hash01("taste", vertices)
        paints[:, 2] = palette.hue_of(palette.ACCENT, taste * palette.ACCENT_COLORS)
        paints[:, 3] = palette.hue_of(palette.CLOTH, taste * 97 % 1 * palette.BRIGHT_WALLS)
        return paints


Context: TypeAlias = PlacementContext[HarborSite]
