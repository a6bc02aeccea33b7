"""Gables: where rows end, and how their last midpoints slide to make a square end wall.

Directions round a vertex are counted in half slots: 2j points at neighbor j, and 2j + 1 between
it and the next. A gable can then stand opposite its row for any number of neighbors.
"""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, Ints, cross_2d, lengths, normalized, to_the_right
from ...grid.adjacency import Adjacency
from ...town.site import Site
from ...town.tables import at, true_places

_DEPTH = 0.42  # from the vertex to the end wall, in local edge lengths
_HALF_WIDTH = 0.43
_WEDGE_CHANCE = 0.55  # that the tip of a wider roof is gabled and not hipped
_FEWEST_NEIGHBORS = 5

# A midpoint stays well inside the diamond between its edge's ends and the two centroids, so that
# no quarter of a triangle is turned over, whatever the other midpoints do.
_MOST_ALONG = 0.17
_MOST_ACROSS = 0.25


class Gables(NamedTuple):
    vertex: Ints
    layer: Ints
    apex: Ints  # in half slots
    ends: Ints  # (2, g), the edges whose midpoints are the ends of the wall
    corners: Floats  # (2, g, 2), where those midpoints go


def find_gables(site: Site, roofs: Bools, cottages: Bools) -> Gables:
    """The gables of the cells in `roofs`."""
    grid = site.grid
    vertex, layer, back = _row_ends(site, roofs, cottages)
    degree = grid.degree[vertex]
    apex = (back + degree) % (2 * degree)
    here, ring = grid.xy_of(vertex), grid.ring.take(vertex, axis=0)

    half_slots = np.array([apex, back])
    pairs = grid.xy_of(grid.ring[vertex, [half_slots // 2, (half_slots + 1) // 2 % degree]])
    to_apex, to_back = normalized(pairs[0] + pairs[1] - 2 * here)
    axis = normalized(to_apex - to_back)
    ends = grid.spokes[vertex, np.array([(apex - 1) // 2, apex // 2 + 1]) % degree]
    spans = lengths(grid.xy_of(ring) - here[:, None])
    scale = (spans * site.in_ring.take(vertex, axis=0)).sum(axis=1) / degree
    middle, across = _DEPTH * axis, _HALF_WIDTH * to_the_right(axis)
    wanted = np.array([middle + across, middle - across])
    corners = reachable(grid, ends, here + wanted * scale[:, None])
    return Gables(vertex, layer, apex, ends, corners)


def reachable(grid: Adjacency, edges: Ints, targets: Floats) -> Floats:
    """The point that each edge's midpoint can reach on the way to its target."""
    start, end = grid.xy_of(grid.edges.T.take(edges, axis=1))
    middle, along = (start + end) / 2, end - start
    move = targets - middle
    leftward = cross_2d(along, move)
    wing = grid.xy_of(grid.wings[edges, (leftward < 0).astype(np.int64)]) - middle
    area = np.maximum(np.abs(cross_2d(along, wing)), 1e-9)
    slide, stray = np.abs(cross_2d(move, wing)) / area, np.abs(leftward) / area
    excess = np.maximum(slide / _MOST_ALONG, stray / _MOST_ACROSS + 2 * slide)
    return middle + move / np.maximum(excess, 1)[..., None]


def _row_ends(site: Site, roofs: Bools, cottages: Bools) -> tuple[Ints, Ints, Ints]:
    """The vertex and layer of each gable, and the half slot that leads back along its ridge."""
    grid = site.grid
    roomy = (grid.degree >= _FEWEST_NEIGHBORS)[:, None]
    ending = cottages | (site.neighbors == 1) | (site.neighbors == 2)
    vertex, layer = true_places(roofs & ending & roomy & ~site.beside_overhang)
    filled, count = site.around(site.filled, vertex, layer), site.neighbors[vertex, layer]
    pairs = filled & at(site.filled, site.next_ring.T.take(vertex, axis=1), layer)
    draw = site.hash01("gable", vertex)
    porch = site.covered_neighbors[vertex, layer] == 2
    wedge = pairs.any(axis=0) & (porch | (draw < _WEDGE_CHANCE))

    degree = grid.degree[vertex]
    back = np.where(count == 2, 2 * pairs.argmax(axis=0) + 1, 2 * filled.argmax(axis=0))
    back = np.where(count == 0, 2 * (draw * degree).astype(np.int64), back)
    # A cottage stands alone, with a gable at each end.
    (alone,) = (count == 0).nonzero()
    chosen = np.append(((count < 2) | wedge).nonzero(), alone)
    back = back[chosen]
    back[len(chosen) - len(alone) :] += degree[alone]
    return vertex[chosen], layer[chosen], back % (2 * degree[chosen])
