"""The straight pieces of wall that rules choose from."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints, lengths, normalized
from .shape import SiteShape
from .site import Site


class Facets(NamedTuple):
    """Straight pieces of wall, each cutting one vertex off from the two others of a triangle."""

    vertex: Ints
    slot: Ints  # which of the triangles round the vertex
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

    def both(self, table: Bools, layers_up: int = 0) -> Bools:
        """Whether a table of cells is True at both of each facet's other vertices."""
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


def find_facets(site: Site, shape: SiteShape, here: Bools, opposite: Bools, turn: int) -> Facets:
    """The facets between a cell in `here` and two in `opposite`. `turn` is 1 if `here` is solid."""
    grid = site.grid
    cut_off = here[:, None] & opposite[grid.ring] & opposite[site.next_ring]
    vertex, slot, layer = np.nonzero(cut_off & (grid.fan >= 0)[..., None])
    ends = np.stack([grid.spokes[vertex, slot], site.next_spokes[vertex, slot]]), layer
    start, end = shape.midpoints[ends]
    along = normalized(end - start)
    first, second = (shape.mitres[ends] * along).sum(axis=-1)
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
