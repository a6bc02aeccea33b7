"""What a rule works with: a site, its shape, its walls, and the props placed on it so far."""

from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Bools, Floats, Ints
from ..core.instancing import FACING, PLACEMENT_WIDTH, SCALE
from .facets import Facets, find_facets
from .ids import MIDDLE, PropRole
from .measures import Measures
from .props import NO_PROP, PropTable
from .shape import SiteShape
from .site import Site

SiteT = TypeVar("SiteT", bound=Site)

NO_FACET = -1
_SLACK = 0.025  # that the wall a prop needs leaves at each of its ends
_SAME_WALL = 0.3  # the cosine of the angle within which two facets read as one wall


class Sides(NamedTuple):
    """Places on the sides of cells, such as gables, with the columns that a facet has."""

    vertex: Ints
    layer: Ints
    slot: Ints
    center: Floats
    normal: Floats


class PlacedProps(NamedTuple):
    """A row for each prop on a site."""

    role: Ints
    prop: Ints  # its number in the style's `PropTable`
    vertex: Ints  # with `layer`, the cell that owns and tints it
    layer: Ints
    side: Ints  # a slot round the vertex, or MIDDLE
    placements: Floats  # (n, PLACEMENT_WIDTH)

    def take(self, rows: Ints | Bools) -> "PlacedProps":
        return PlacedProps._make(column[rows] for column in self)


class PlacementContext(Generic[SiteT]):
    def __init__(self, site: SiteT, measures: Measures, props: PropTable) -> None:
        self.site, self.measures, self.props = site, measures, props
        self.shape = SiteShape(site)
        per_wall = (len(site.grid.triangles), len(site.layers))
        self.cuttable = np.ones(per_wall, bool)  # an artist's wall may have no panel to cut
        self.holes = np.full(per_wall, NO_PROP)  # the prop whose hole is cut into each wall
        # The same two for the artist's doors and windows, which may be anywhere along a wall.
        self.is_plain_wall = np.ones(per_wall, bool)
        self.cuts: dict[tuple[int, int], list[tuple[float, ...]]] = {}  # by triangle and layer
        self.taken = np.zeros(site.filled.shape, bool)  # cell tops whose middle is in use
        self._placed: list[tuple[Any, ...]] = []

    @cached_property
    def convex_walls(self) -> Facets:
        """The facets that belong to one house cell, so that no color seam crosses them."""
        return find_facets(self.site, self.shape, self.site.house, ~self.site.filled, 1)

    @cached_property
    def concave_walls(self) -> Facets:
        """The facets that two cells share. Their `vertex` is the empty one in front."""
        return find_facets(self.site, self.shape, ~self.site.filled, self.site.filled, -1)

    @cached_property
    def floor_edges(self) -> Facets:
        """The facets at which a floor ends in a drop, a roof or rock. They face away from it."""
        site, inside = self.site, self.site.floor | self.site.covered
        convex = find_facets(site, self.shape, site.floor, ~inside, 1)
        concave = find_facets(site, self.shape, ~inside, inside, -1)
        both = zip(convex, concave.take(concave.either(site.floor)), strict=True)
        return Facets._make(map(np.concatenate, both))

    @cached_property
    def walls_beside(self) -> Ints:
        """For each convex wall, the one on either side that continues it, or NO_FACET: (2, n)."""
        site, walls = self.site, self.convex_walls
        index = np.full((*site.in_ring.shape, len(site.layers)), NO_FACET, np.int32)
        index[walls.vertex, walls.slot, walls.layer] = np.arange(len(walls.slot))
        slots = [table[walls.vertex, walls.slot] for table in (site.previous_slot, site.next_slot)]
        beside = index[walls.vertex, slots, walls.layer].astype(np.int64)
        return np.where(walls.alignment(beside) > _SAME_WALL, beside, NO_FACET)

    def inherited(self, walls: Facets) -> tuple[Bools, Ints]:
        """Whether each wall was moved or copied here, and the prop that was in it, or NO_PROP."""
        if not (openings := self.site.draws.openings):
            return np.zeros(len(walls.slot), bool), np.full(len(walls.slot), NO_PROP)
        places = zip(walls.vertex.tolist(), walls.layer.tolist(), walls.slot.tolist(), strict=True)
        codes = np.array([openings.get(place, 0) for place in places], np.int64)
        matches = codes[:, None] == self.props.codes
        return codes != 0, np.where(matches.any(axis=1), matches.argmax(axis=1), NO_PROP)

    def fits(self, prop: Ints | int, walls: Facets, width: Floats | float = 1.0) -> Bools:
        """Whether there is room for a prop, at a share of its width, on or against each wall."""
        squeeze = np.maximum(self.props.depth[prop] * walls.pinch - _SLACK, 0)
        return walls.length > self.props.wall[prop] * width + 2 * squeeze

    def put_in(
        self,
        cells: tuple[Ints, Ints],
        role: PropRole,
        prop: Ints | int,
        height: Floats | Ints,
        facing: Floats,
        scale: ArrayLike = 1.0,
    ) -> None:
        """Give the middle of each of some (vertices, layers) a prop, at a height in layers.

        NO_PROP gives none, and `scale` broadcasts to (n, 3).
        """
        xy = self.site.grid.xy_of(cells[0])
        self._placed.append((role.value, prop, *cells, MIDDLE, xy, height, facing, scale))

    def put_on(
        self,
        sides: Facets | Sides,
        role: PropRole,
        prop: Ints | int,
        height: Floats | Ints,
        scale: ArrayLike = 1.0,
        *,
        out: ArrayLike | None = None,
    ) -> None:
        """Give each side a prop that faces along its normal, `out` grid edges from its center."""
        xy = sides.center if out is None else sides.center + sides.normal * np.reshape(out, (-1, 1))
        place = sides.vertex, sides.layer, sides.slot
        self._placed.append((role.value, prop, *place, xy, height, sides.normal, scale))

    def placed(self, owned: Bools) -> PlacedProps:
        """The props of the owned vertices."""
        count = sum(len(placed[2]) for placed in self._placed)
        columns = np.empty((5, count), np.int64)
        placements = np.empty((count, PLACEMENT_WIDTH), np.float32, order="F")
        rows = slice(0, 0)
        for *numbers, xy, height, facing, scale in self._placed:
            rows = slice(rows.stop, rows.stop + len(xy))
            for index, values in enumerate(numbers):
                columns[index, rows] = values
            placements[rows, :2], placements[rows, 2] = xy, height
            placements[rows, FACING], placements[rows, SCALE] = facing, scale
        placements[:, 2] *= self.measures.layer_height
        (kept,) = ((columns[1] != NO_PROP) & owned[columns[2]]).nonzero()
        return PlacedProps._make([*columns.take(kept, axis=1), placements.take(kept, axis=0)])


def heading(draws: Floats) -> Floats:
    """A direction in plan for each draw in [0, 1)."""
    angles = draws * 2 * np.pi
    return np.array([np.cos(angles), np.sin(angles)]).T


def scales(x: Floats | float, y: Floats | float, z: Floats | float) -> Floats:
    """(n, 3) scales, from any that broadcast."""
    return np.column_stack(np.broadcast_arrays(x, y, z))
