"""The part of a town that is being planned, as (vertices, layers) tables that rules can read."""

from collections.abc import Mapping
from copy import copy
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..cells.table import CellKind
from ..core import palette
from ..core.arrays import Bools, Floats, Ints
from ..grid.adjacency import Adjacency
from .cells import MAX_LAYERS, CellArrays
from .choices import RoofChoice, RoofForm
from .draws import Draws
from .foundation import APPROACH, LEVEL_RIVER, RIVER, ROAD, WATER
from .options import TownOptions
from .site_stairs import SiteStairs
from .survey import Survey
from .tables import above, at

_KINDS = np.array(list(CellKind), np.int8)[:, None, None]


class SiteRoof(NamedTuple):
    form: RoofForm
    ridge: float | None  # the angle at which it runs
    forms: tuple[RoofForm, ...]  # that it can take
    ridges: tuple[float, ...] = ()  # angles that would each give it a gable
    is_ridge_random: bool = False

    @property
    def held(self) -> RoofChoice:
        """The choice that keeps it as it is."""
        return RoofChoice(self.form, self.ridge if self.is_ridge_random else None)


class Site:
    """Cells on a part of the grid. Near the part's rim the tables are wrong, and are not used.

    A style subclasses it to add tables of its own and to choose paints.
    """

    def __init__(self, grid: Adjacency, survey: Survey, options: TownOptions) -> None:
        self.grid = grid
        self.options = options
        self.draws = Draws(grid, options)
        cells = options.foundation.footed(CellArrays.of(survey.cells, grid.ids), grid)
        self.filled, self.colors, self.kinds = cells
        # Layer 0 has no roof and no storey, so a house or a hall is only its quay there.
        lowest = self.kinds[:, 0]
        lowest[(lowest == CellKind.HOUSE.value) | (lowest == CellKind.HALL.value)] = CellKind.STREET
        self.house, self.street, self.garden, self.rock, self.rampart, self.hall = (
            self.kinds == _KINDS
        )
        self.layers = np.arange(self.filled.shape[1])
        self.covered: Bools = self.filled & above(self.filled)
        self.open: Bools = self.filled & ~self.covered  # cells whose top shows
        self.neighbors = self.count_around(self.filled)
        self.patches = self._table_of(survey.patches)  # the style's label, or 0
        self.terrace: Bools = self.open & self.house & (self.patches != 0)
        self.floor: Bools = self.terrace | self.open & (self.street | self.garden)  # walked on
        if self.rampart.any():  # but not the top of a tower
            self.floor |= self.open & self.rampart & (self.neighbors > 0)
        self.stairs = SiteStairs(grid, survey.stairs, len(self.layers))
        self.bridges = survey.bridges  # with the vertices of the whole grid

        ground = options.foundation.ground_at(grid.ids)
        # These are (vertices,). Boats float where it is wet, which a river is at the water line.
        self.wet: Bools = ((ground == WATER) | (ground == LEVEL_RIVER)) & (grid.ids >= 0)
        self.in_river: Bools = (ground >= RIVER) & (grid.ids >= 0)
        self._on_approach: Bools = (ground == APPROACH) & (grid.ids >= 0)
        self.on_road: Bools = (ground == ROAD) | self._on_approach
        self.on_avenue: Bools = np.isin(grid.ids, options.avenues)
        self.kept_clear: Bools = self.on_road | self.on_avenue  # of props
        self.terrain = options.foundation.heights_at(grid.ids)  # in layers
        self.chosen_roofs = np.zeros(len(grid.ids), np.int8)  # each column's `RoofForm`
        self.chosen_ridges = np.full(len(grid.ids), np.nan)
        self._choose_roofs()

        # These are (vertices, slots), like `grid.ring`.
        slots, degrees = np.arange(grid.ring.shape[1]), np.arange(grid.ring.shape[1] + 1)[:, None]
        in_ring = slots < degrees
        self.in_ring: Bools = in_ring.take(grid.degree, axis=0)
        self.next_slot, self.previous_slot = (
            np.where(in_ring, (slots + step) % np.maximum(degrees, 1), slots).take(grid.degree, 0)
            for step in (1, -1)
        )
        following = np.arange(0, grid.ring.size, len(slots))[:, None] + self.next_slot
        self.next_ring, self.next_spokes = grid.ring.take(following), grid.spokes.take(following)

    def obeys(self, switch: str | None) -> bool:
        return switch not in self.options.skipped_rules

    def row_of(self, vertices: Any) -> Any:
        """The site's own number for a vertex of the whole grid, or for many."""
        return self.grid.ids[:-1].searchsorted(vertices)

    def around(self, table: np.ndarray, vertices: Ints, layers: Ints) -> np.ndarray:
        """The (slots, n) values of a table at the neighbors of some cells."""
        return at(table, self.grid.ring_of(vertices), layers)

    def count_around(self, table: Bools) -> Ints:
        """For each cell, how many of its neighbors in the layer are True."""
        return table.view(np.int8).take(self.grid.ring.T, axis=0).sum(axis=0, dtype=np.int8)

    def all_around(self, table: Bools) -> Bools:
        return self.count_around(table) == self.grid.degree[:, None]

    def hash01(
        self, salt: str, vertices: Ints, layers: Ints | None = None, slots: Ints | None = None
    ) -> Floats:
        """A number in [0, 1) that depends on the seed, the salt, and a column, a cell or a side."""
        return self.draws.hash01(salt, vertices, layers, slots)

    def with_seed(self, seed: int) -> "Site":
        """The same tables, with the draws of another seed."""
        other = copy(self)
        other.draws = self.draws.with_seed(seed)
        return other

    def is_odd(self, vertices: Ints, layers: Ints, slots: Ints) -> Bools:
        """A pattern on the sides of cells that alternates round a column and up it."""
        return (self.draws.slots[vertices, slots] + layers - self.draws.rises[vertices]) % 2 == 1

    def roof_at(self, vertex: int) -> SiteRoof | None:
        """The roof on top of a column, if the style lets the artist choose it."""
        return None

    def _choose_roofs(self) -> None:
        if not self.options.choices:
            return
        tops = (self.filled * self.layers).max(axis=1).tolist()
        for row, vertex in enumerate(self.grid.ids.tolist()):
            if roof := self.options.roof_at(vertex, tops[row]):
                self.chosen_roofs[row] = roof.form
                self.chosen_ridges[row] = np.nan if roof.ridge is None else roof.ridge

    @cached_property
    def under_sky(self) -> Bools:
        """Whether nothing is built higher up in the column."""
        return ~above(np.logical_or.accumulate(self.filled[:, ::-1], axis=1)[:, ::-1])

    @cached_property
    def gateways(self) -> Bools:
        """The empty cells under a rampart that a street or a road runs through."""
        is_way = above(self.street, -1) | self.on_road[:, None]
        return ~self.filled & above(self.rampart) & is_way & (self.neighbors > 0)

    @cached_property
    def road_gaps(self) -> Bools:
        """The triangles in which a road that ends here steps onto a street."""
        is_floor, corners = np.logical_or.reduce(self.floor, axis=1), self.grid.triangles.T
        is_end, is_bare = self._on_approach & is_floor, self._on_approach & ~is_floor
        is_verge = ~is_floor & (is_bare | is_bare[self.grid.ring].any(axis=1))
        return np.logical_or.reduce(is_end[corners]) & np.logical_or.reduce(is_verge[corners])

    @cached_property
    def is_spare(self) -> Bools:
        """Whether the floors round a cell stay joined when it is blocked."""
        first, second = (
            self.floor.take(each.T, axis=0) for each in (self.grid.ring, self.next_ring)
        )
        return (first & ~second).sum(axis=0, dtype=np.int8) <= 1

    @cached_property
    def covered_neighbors(self) -> Ints:
        return self.count_around(self.covered)

    @cached_property
    def beside_overhang(self) -> Bools:
        """Whether a neighbor in the layer above hangs over an empty cell."""
        return self.count_around(above(self.filled) & ~self.filled) > 0

    @cached_property
    def wall_paints(self) -> Ints:
        plaster = palette.hue_of(palette.WALL, np.maximum(self.colors, 0))
        return np.where(self.house | ~self.filled, plaster, palette.STONE)

    @cached_property
    def top_paints(self) -> Ints:
        return np.where(self.house | self.hall, palette.ROOF, palette.PAVING)

    def prop_paints(self, vertices: Ints, layers: Ints) -> Ints:
        """The (n, 4) paints that replace `palette.TINTS` on props that belong to these cells."""
        paints = np.full((len(vertices), len(palette.TINTS)), palette.TINTS)
        paints[:, 0] = self.wall_paints[vertices, layers]
        paints[:, 1] = self.top_paints[vertices, layers]
        return paints

    def _table_of(self, by_key: Mapping[int, int]) -> Ints:
        keys, values = (np.fromiter(each, np.int64) for each in (by_key, by_key.values()))
        vertices, layers = np.divmod(keys, MAX_LAYERS)
        rows = self.row_of(vertices)
        here = self.grid.ids[rows] == vertices
        table = np.zeros(self.filled.shape, np.int8)
        table[rows[here], layers[here]] = values[here]
        return table
