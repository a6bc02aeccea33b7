"""The straight pieces of wall that rules choose from."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints, dot_2d, lengths, to_the_right
from .cells import keys_of
from .shape import SiteShape
from .site import Site
from .tables import at, true_places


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
        rows = which.nonzero()[0] if which.dtype == bool else which
        return Facets._make([column.take(rows, axis=0) for column in self])

    def both(self, table: Bools, layers_up: int = 0) -> Bools:
        """Whether a table of cells is True at both of each facet's other vertices."""
        layer = self.layer + layers_up
        return table[self.left, layer] & table[self.right, layer]

    def either(self, table: Bools, layers_up: int = 0) -> Bools:
        layer = self.layer + layers_up
        return table[self.left, layer] | table[self.right, layer]

    def touches(self, table: Bools) -> Bools:
        """Whether a table of cells is True at any of each facet's three vertices."""
        return self.either(table) | table[self.vertex, self.layer]

    def ground(self, heights: Floats) -> Floats:
        """The height under each facet's center, from those of the vertices."""
        return heights[self.vertex] / 2 + (heights[self.left] + heights[self.right]) / 4

    def alignment(self, others: Ints) -> Floats:
        """The cosine of the angle between each facet and the (..., n) facets at these indices."""
        return dot_2d(self.normal.take(others, axis=0), self.normal)

    def best_of_each_cell(self, wanted: Bools, scores: Floats | Ints) -> Ints:
        """The index of the wanted facet with the highest score at each vertex and layer."""
        (rows,) = wanted.nonzero()
        cells = keys_of(self.vertex[rows], self.layer[rows])
        order = np.lexsort((-scores[rows], cells))
        first, cells = np.ones(len(rows), bool), cells[order]
        first[1:] = cells[1:] != cells[:-1]
        return rows[order[first]]


def find_facets(site: Site, shape: SiteShape, here: Bools, opposite: Bools, turn: int) -> Facets:
    """The facets between a cell in `here` and two in `opposite`. `turn` is 1 if `here` is solid."""
    grid = site.grid
    (places,) = (grid.fan.ravel() >= 0).nonzero()  # in the (vertices, slots) tables
    hubs, slots = np.divmod(places, grid.fan.shape[1])
    left, right = grid.ring.take(places), site.next_ring.take(places)
    cut_off = here.take(hubs, axis=0) & opposite.take(left, axis=0) & opposite.take(right, axis=0)
    row, layer = true_places(cut_off)
    place = places[row]
    ends = np.array([grid.spokes.take(place), site.next_spokes.take(place)])
    start, end = at(shape.midpoints, ends, layer)
    length = lengths(end - start)
    along = (end - start) / length[:, None]
    first, second = dot_2d(shape.mitres.take(at(shape.crossing_at, ends, layer), axis=0), along)
    return Facets(
        vertex=hubs[row],
        slot=slots[row],
        layer=layer,
        left=left[row],
        right=right[row],
        triangle=grid.fan.take(place),
        center=(start + end) / 2,
        normal=to_the_right(along) * turn,
        length=length,
        pinch=np.maximum(first, -second),
    )


def owned_from_behind(site: Site, concave: Facets) -> Facets:
    """Concave facets with a cell behind them as `vertex`, and the one in front as the others."""
    slot = (site.grid.fan[concave.left] == concave.triangle[:, None]).argmax(axis=1)
    return concave._replace(
        vertex=concave.left, slot=slot, left=concave.vertex, right=concave.vertex
    )
