"""The stretches of wall that rules choose from, and the list of what they put there."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Bools, Floats, Ints, lengths, normalized
from ..core.instancing import FACING, PLACEMENT_WIDTH, SCALE
from ..styles.harbor.gables import find_gables
from ..styles.harbor.props import DEPTHS, PROP_NAMES, WALL_NEEDED
from ..styles.harbor.rules.roofs import Roofs
from .cases import LAYER_HEIGHT
from .shape import Footprints
from .site import Site

NOTHING = -1
KIND = {name: index for index, name in enumerate(PROP_NAMES)}


WIND = np.array([-0.35, 0.937])  # which way flags are turned; windmills face into it
_SLACK = 0.025  # that the wall a prop needs leaves at each of its ends
_SAME_WALL = 0.3  # the cosine of the angle within which two facets read as one wall


class Facets(NamedTuple):
    """Straight pieces of wall, each cutting one vertex off from the two others of a triangle."""

    vertex: Ints
    slot: Ints
    layer: Ints
    left: Ints  # the two other vertices
    right: Ints
    triangle: Ints
    center: Floats
    normal: Floats  # out of the solid
    length: Floats
    pinch: Floats  # how fast the space in front narrows, at the sharper inside corner of its ends

    def take(self, which: Ints | Bools) -> Facets:
        return Facets._make(column[which] for column in self)

    def fits(self, kind: Ints | int) -> Bools:
        """Whether there is room for a kind of prop on or against each facet."""
        squeeze = np.maximum(DEPTHS[kind] * self.pinch - _SLACK, 0)
        return self.length > WALL_NEEDED[kind] + 2 * squeeze

    def both(self, table: Bools, layers_up: int = 0) -> Bools:
        return table[self.left, self.layer + layers_up] & table[self.right, self.layer + layers_up]

    def either(self, table: Bools, layers_up: int = 0) -> Bools:
        return table[self.left, self.layer + layers_up] | table[self.right, self.layer + layers_up]

    def best_of_each_cell(self, wanted: Bools, scores: Floats | Ints) -> Ints:
        """The index of the wanted facet with the highest score at each vertex and layer."""
        order = np.flatnonzero(wanted)
        order = order[np.lexsort((-scores[order], self.layer[order], self.vertex[order]))]
        first = np.ones(len(order), bool)
        first[1:] = (np.diff(self.vertex[order]) != 0) | (np.diff(self.layer[order]) != 0)
        return order[first]


class Placements(NamedTuple):
    kind: Ints
    vertex: Ints  # with `layer`, the cell that owns and tints the prop
    layer: Ints
    numbers: Floats  # (n, PLACEMENT_WIDTH)


class PlacementContext:
    """A shaped site, and what has been placed on it so far."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.gables = find_gables(site)
        self.footprints = Footprints(site, self.gables)
        self.roofs = Roofs(site, self.gables)
        per_wall = (len(site.grid.triangles), len(site.layers))
        self.windows = np.full(per_wall, NOTHING)  # the kind set into each triangle's wall
        self.cuttable = np.ones(per_wall, bool)  # an artist's wall may have no panel to cut
        self.glazed = np.zeros(per_wall, bool)  # nooks that have a window
        self.gateways = np.zeros(per_wall, bool)  # where a stair breaks the railing
        self.taken = np.zeros(site.filled.shape, bool)  # cell tops whose middle is in use
        self._placed: list[tuple[ArrayLike, ...]] = []

    @cached_property
    def fronts(self) -> Facets:
        """Facets that belong to one cell above the water, so no color seam crosses them."""
        return self._facets(self.site.filled & (self.site.layers > 0), ~self.site.filled, 1)

    @cached_property
    def nooks(self) -> Facets:
        """Facets shared by two cells. `vertex` is the empty one in front."""
        return self._facets(~self.site.filled, self.site.filled, -1)

    @cached_property
    def fronts_beside(self) -> Ints:
        """(2, fronts): the front on either side that is part of the same wall, or NOTHING."""
        site, fronts = self.site, self.fronts
        index = np.full((*site.in_ring.shape, len(site.layers)), NOTHING)
        index[fronts.vertex, fronts.slot, fronts.layer] = np.arange(len(fronts.slot))
        slots = [
            table[fronts.vertex, fronts.slot] for table in (site.previous_slot, site.next_slot)
        ]
        beside = index[fronts.vertex, slots, fronts.layer]
        alike = (fronts.normal[beside] * fronts.normal).sum(axis=-1) > _SAME_WALL
        return np.where(alike, beside, NOTHING)

    def put(
        self,
        kind: Ints | int,
        vertex: Ints,
        layer: Ints,
        xy: Floats,
        height: Floats | Ints,
        facing: Floats,
        scale: ArrayLike = 1.0,
    ) -> None:
        """Place props, at heights in layers. `scale` broadcasts to (n, 3)."""
        if len(vertex):
            self._placed.append((kind, vertex, layer, xy, height, facing, scale))

    def placements(self) -> Placements:
        count = sum(np.size(placed[1]) for placed in self._placed)
        kinds, vertices, layers = np.empty((3, count), np.int64)
        numbers = np.empty((count, PLACEMENT_WIDTH), np.float32)
        rows = slice(0, 0)
        for kind, vertex, layer, xy, height, facing, scale in self._placed:
            rows = slice(rows.stop, rows.stop + np.size(vertex))
            kinds[rows], vertices[rows], layers[rows] = kind, vertex, layer
            numbers[rows, :2], numbers[rows, 2] = xy, height
            numbers[rows, FACING], numbers[rows, SCALE] = facing, scale
        numbers[:, 2] *= LAYER_HEIGHT
        real = kinds != NOTHING
        return Placements(kinds[real], vertices[real], layers[real], numbers[real])

    def _facets(self, here: Bools, opposite: Bools, turn: int) -> Facets:
        site, grid = self.site, self.site.grid
        cut_off = here[:, None] & opposite[grid.ring] & opposite[site.next_ring]
        vertex, slot, layer = np.nonzero(cut_off & (grid.fan != NOTHING)[..., None])
        ends = np.stack([grid.spokes[vertex, slot], site.next_spokes[vertex, slot]]), layer
        start, end = self.footprints.midpoints[ends]
        along = normalized(end - start)
        first, second = (self.footprints.mitres[ends] * along).sum(axis=-1)
        return Facets(
            vertex=vertex,
            slot=slot,
            layer=layer,
            left=grid.ring[vertex, slot],
            right=site.next_ring[vertex, slot],
            triangle=grid.fan[vertex, slot],
            center=(start + end) / 2,
            normal=along[:, ::-1] * (turn, -turn),
            length=lengths(end - start),
            pinch=np.maximum(first, -second),
        )


def pick(draws: Floats, chances: Mapping[str, float]) -> Ints:
    """A kind of prop for each draw. What the chances leave over is NOTHING."""
    kinds = np.array([*(KIND[name] for name in chances), NOTHING])
    return kinds[np.searchsorted(np.cumsum(list(chances.values())), draws, side="right")]


def heading(draws: Floats) -> Floats:
    """A direction in plan for each draw."""
    angles = draws * 2 * np.pi
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)
