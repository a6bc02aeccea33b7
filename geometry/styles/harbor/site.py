"""What Harbor makes of a site's cells: towers, cottages, lighthouses, gardens and their paints."""

from functools import cached_property
from typing import TypeAlias

import numpy as np

from ...core import palette
from ...core.arrays import Bools, Ints
from ...grid.adjacency import Adjacency
from ...town.choices import RoofForm
from ...town.foundation import FAR_DOWN
from ...town.options import TownOptions
from ...town.placement import PlacementContext
from ...town.site import Site, SiteRoof
from ...town.survey import Survey
from ...town.tables import runs_of, true_places
from .gables import Gables, find_gables, is_hipped_end, open_ridges, ridge_at
from .patches import GARDEN

LIGHTHOUSE_STOREYS = 5
RED, WHITE = 0, 9  # in the default palette
WIND = np.array([-0.35, 0.937])  # which way flags are turned; windmills face into it
_COTTAGE_CHANCE, _SPIRE_CHANCE, _ROOF_CHANCE = 0.8, 0.45, 0.5
_SPIRE_STOREYS = _WINDMILL_STOREYS = 3
_HOUSE_ROOFS = RoofForm.GABLE, RoofForm.HIP, RoofForm.FLAT
_TOWER_ROOFS = tuple(form for form in RoofForm if form not in (RoofForm.ANY, RoofForm.HIP))
_GRASSY_ROCK = (0.75, 0.5)  # the chances on a ledge and elsewhere
# By kind: house, street, garden, rock, rampart and hall.
_WALL_PAINTS = np.array(
    [palette.WALL, palette.STONE, palette.RUBBLE, palette.ROCK, palette.RUBBLE, palette.ASHLAR]
)


class HarborSite(Site):
    def __init__(self, grid: Adjacency, survey: Survey, options: TownOptions) -> None:
        super().__init__(grid, survey, options)
        self.tower, self.free_standing, self.cottage, self.lighthouse = np.zeros(
            (4, *self.filled.shape), bool
        )
        # The storeys of a cell's whole tower, and which of them it is, from 0.
        self.storeys, self.storey = np.zeros((2, *self.filled.shape), np.int16)
        self._find_towers()
        # Rules leave at once where they have nothing to build.
        self.has_halls, self.has_ramparts, self.has_rock, self.has_gardens = (
            kind.any() for kind in (self.hall, self.rampart, self.rock, self.garden)
        )
        self.has_raised_streets = self.street[:, 1:].any()
        self.is_plain = not (
            self.has_halls or self.has_ramparts or self.has_rock or self.has_raised_streets
        )

        self.planted = self.garden  # the cells of that kind, without the courtyards
        self.garden = self.planted | (self.patches == GARDEN)
        self.pitched: Bools = self.open & (
            self.hall | self.house & ~self.terrace & ~self.lighthouse
        )
        self.flat: Bools = self.open & ~self.pitched
        # The tops with an iron railing. Other floors have a parapet of stone.
        self.railed: Bools = self.flat & self.house
        on_a_slope = (self.terrain > FAR_DOWN) & ~self.wet & ~self.wet[grid.ring].any(axis=1)
        self.railed[:, 0] = self.floor[:, 0] & ~self.rampart[:, 0] & ~on_a_slope

        # What one rule leaves for a later one, as (triangles, layers) tables of walls.
        per_wall = len(grid.triangles), len(self.layers)
        self.glazed = np.zeros(per_wall, bool)  # concave, with a window
        self.doors = np.zeros(per_wall, bool)  # with a door in it, or a porch at its end
        self.bridge_gaps = np.zeros(per_wall, bool)  # under the end of a bridge
        self.railing_gaps = self.stairs.opened | self.road_gaps[:, None]  # where one arrives

    def _find_towers(self) -> None:
        lone = runs_of(self.house & (self.neighbors == 0))
        vertex, layer, foot, top = np.array(lone).compress(self.open[lone.row, lone.top], axis=1)
        cells, storey, storeys = (vertex, layer), layer - foot, top - foot + 1
        self.tower[cells], self.storey[cells], self.storeys[cells] = True, storey, storeys
        # On a slope, a house's lowest storeys may stand against the street.
        under = vertex, foot - 1
        is_apart = ~(self.house[under] & self.around(self.house, *under).any(axis=0))
        free = self.free_standing[cells] = self.filled[under] & is_apart

        homely = (self.hash01("cottage", vertex) < _COTTAGE_CHANCE) & self.obeys("GABLES")
        chosen = self.chosen_roofs[vertex] * self.under_sky[vertex, top]
        self.cottage[cells] = np.where(
            chosen, chosen == RoofForm.GABLE, free & (storeys <= 2) & homely
        )
        by_water = (~self.filled[:, 0] & self.wet)[self.grid.ring_of(vertex)].any(axis=0)
        inherited = self.draws.roofs[vertex]  # A copy inland is still a lighthouse.
        by_water = np.where(inherited >= RoofForm.CONE, inherited == RoofForm.LIGHTHOUSE, by_water)
        tall = (storeys >= LIGHTHOUSE_STOREYS) & self.obeys("LIFE")
        lit = free & by_water & tall & self.under_sky[vertex, top]
        lit = self.lighthouse[cells] = np.where(chosen, chosen == RoofForm.LIGHTHOUSE, lit)
        striped = lit & (storey % 2 == 1)
        stripes = vertex[striped], layer[striped]
        self.colors[stripes] = np.where(self.colors[stripes] == WHITE, RED, WHITE)

    @cached_property
    def gables(self) -> Gables:
        roofs = self.pitched & ~self.stairs.backing[:, None] & self.obeys("GABLES")
        if self.has_halls:  # A wider hall has a gable across its whole end.
            roofs &= ~self.hall | (self.neighbors == 1)
        return find_gables(self, roofs & ~self.has_roof(RoofForm.HIP), self.cottage)

    @cached_property
    def cones(self) -> Bools:
        return self.tower & self.pitched & ~self.cottage

    @cached_property
    def windmill(self) -> Bools:
        """The tops of towers that carry sails."""
        by_rule = (self.storeys >= _WINDMILL_STOREYS) & (self.colors == WHITE) & self.free_standing
        by_rule &= ~self.has_roof(*list(RoofForm)[1:])
        return self.cones & (by_rule | self.has_roof(RoofForm.WINDMILL) & (self.storeys > 1))

    def has_roof(self, *forms: RoofForm) -> Bools:
        """The tops of columns whose roof the artist has given one of some forms."""
        if not self.chosen_roofs.any():
            return np.zeros(self.filled.shape, bool)
        return np.isin(self.chosen_roofs, forms)[:, None] & self.under_sky & self.open

    def has_spire(self, vertex: Ints, layer: Ints) -> Bools:
        """Whether each of some cones is a spire."""
        tall = self.storeys[vertex, layer] >= _SPIRE_STOREYS
        by_rule = tall & (self.hash01("spire", vertex) < _SPIRE_CHANCE)
        chosen = self.chosen_roofs[vertex]
        is_free = (chosen == RoofForm.ANY) | (chosen == RoofForm.WINDMILL)
        return np.where(is_free, by_rule, chosen == RoofForm.SPIRE)

    def has_tower_roof(self, vertex: Ints) -> Bools:
        """Whether each of some round towers has a roof over its battlements."""
        chosen, by_rule = (
            self.chosen_roofs[vertex],
            self.hash01("tower roof", vertex) < _ROOF_CHANCE,
        )
        return np.where(chosen, chosen != RoofForm.FLAT, by_rule)

    def roof_at(self, vertex: int) -> SiteRoof | None:
        layer = int((self.filled[vertex] * self.layers).max())
        cell, cells = (vertex, layer), (np.array([vertex]), np.array([layer]))
        if self.rampart[cell] and self.round_tower[cell]:
            form = RoofForm.CONE if self.has_tower_roof(cells[0])[0] else RoofForm.FLAT
            return SiteRoof(form, None, (RoofForm.CONE, RoofForm.FLAT))
        if self.hall[cell] and not self.belfry[cell]:
            form = RoofForm.HIP if self.has_roof(RoofForm.HIP)[cell] else RoofForm.GABLE
            return SiteRoof(form, None, (RoofForm.GABLE, RoofForm.HIP))
        if not self.house[cell]:
            return None
        ridge, ridges = ridge_at(self, self.gables, *cell), open_ridges(self, *cell)
        if self.terrace[cell]:
            form = RoofForm.FLAT
        elif self.lighthouse[cell] or self.windmill[cell]:
            form = RoofForm.LIGHTHOUSE if self.lighthouse[cell] else RoofForm.WINDMILL
        elif self.cones[cell]:
            form = RoofForm.SPIRE if self.has_spire(*cells)[0] else RoofForm.CONE
        else:
            is_hipped = self.has_roof(RoofForm.HIP)[cell] or is_hipped_end(self, self.gables, *cell)
            form = RoofForm.HIP if is_hipped else RoofForm.GABLE
        forms = _TOWER_ROOFS[: 5 + (self.storeys[cell] > 1)] if self.tower[cell] else _HOUSE_ROOFS
        ridge = ridge if form == RoofForm.GABLE else None
        return SiteRoof(form, ridge, forms, ridges, bool(self.cottage[cell]))

    @cached_property
    def belfry(self) -> Bools:
        """The tops of halls that have no neighbor."""
        return self.hall & self.open & (self.neighbors == 0)

    @cached_property
    def round_tower(self) -> Bools:
        """The rampart cells of columns that end in one with no neighbor."""
        towers = np.zeros(self.filled.shape, bool)
        vertex, layer, _, top = runs_of(self.rampart)
        towers[vertex, layer] = (self.under_sky & (self.neighbors == 0))[vertex, top]
        return towers

    @cached_property
    def beside_a_bulge(self) -> Bools:
        """Whether a neighbor is a round tower or rock, which stand out beyond their cells."""
        return self.count_around(self.round_tower | self.rock) > 0

    @cached_property
    def spaced(self) -> Bools:
        """A fixed scatter of vertices, no two of them neighbors."""
        draws = self.hash01("spaced", np.arange(len(self.grid.ids)))
        draws[-1] = 0
        return draws > draws.take(self.grid.ring.T).max(axis=0)

    @cached_property
    def top_paints(self) -> Ints:
        """Each cell's tiles, paving or lawn. Cells of one color and height share their tiles."""
        layers = self.layers - self.draws.rises[:, None]
        tiles = palette.hue_of(palette.ROOF, (self.colors + layers) % palette.ROOF_COLORS)
        tops = np.where(self.flat, palette.PAVING, np.where(self.hall, palette.SLATE, tiles))
        if self.has_rock:  # Grass grows on ledges, and on some of the rest.
            cells = true_places(self.rock & self.open)
            chance = np.where(self.covered_neighbors[cells] > 0, *_GRASSY_ROCK) * (cells[1] > 0)
            tops[cells] = np.where(self.hash01("turf", *cells) < chance, palette.LAWN, palette.ROCK)
        return np.where(self.garden, palette.LAWN, tops)

    @cached_property
    def wall_paints(self) -> Ints:
        plaster = palette.hue_of(palette.WALL, np.maximum(self.colors, 0))
        return np.where(self.house | ~self.filled, plaster, _WALL_PAINTS.take(self.kinds))

    def prop_paints(self, vertices: Ints, layers: Ints) -> Ints:
        """Each column of cells has an accent and a cloth of its own."""
        paints, taste = super().prop_paints(vertices, layers), self.hash01("taste", vertices)
        paints[:, 2] = palette.hue_of(palette.ACCENT, taste * palette.ACCENT_COLORS)
        paints[:, 3] = palette.hue_of(palette.CLOTH, taste * 97 % 1 * palette.BRIGHT_WALLS)
        if self.has_halls or self.has_ramparts:  # Their color shows in doors, flags and glass.
            stone = (self.hall | self.rampart)[vertices, layers]
            colors = self.colors[vertices[stone], layers[stone], None]
            paints[stone, 2:] = palette.hue_of(palette.CLOTH, colors)
        return paints


Context: TypeAlias = PlacementContext[HarborSite]
