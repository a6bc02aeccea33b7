"""Gables: where rows end, and how their last midpoints slide to make a square end wall.

Directions round a vertex are counted in half slots: 2j points at neighbor j, and 2j + 1 between
it and the next. A gable can then stand opposite its row for any number of neighbors.
"""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, Ints, cross_2d, lengths, normalized
from ...grid.adjacency import Adjacency
from ...town.site import Site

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
    ends: Ints  # (g, 2), the edges whose midpoints are the ends of the wall
    corners: Floats  # (g, 2, 2), where those midpoints go


def find_gables(site: Site, roofs: Bools, cottages: Bools) -> Gables:
    """The gables of the cells in `roofs`."""
    grid = site.grid
    vertex, layer, back = _row_ends(site, roofs, cottages)
    degree = grid.degree[vertex]
    apex = (back + degree) % (2 * degree)

    def toward(half_slot: Ints) -> Floats:
        pair = grid.ring[vertex, half_slot // 2], grid.ring[vertex, (half_slot + 1) // 2 % degree]
        return normalized(grid.xy[pair[0]] + grid.xy[pair[1]] - 2 * grid.xy[vertex])

    axis = normalized(toward(apex) - toward(back))
    across = axis[:, ::-1] * (-1, 1)
    slots = np.stack([(apex - 1) // 2, apex // 2 + 1], axis=1) % degree[:, None]
    ends = grid.spokes[vertex[:, None], slots]
    spans = lengths(grid.xy[grid.ring[vertex]] - grid.xy[vertex, None])
    scale = (spans * site.in_ring[vertex]).sum(axis=1) / degree
    wanted = _DEPTH * axis[:, None] + _HALF_WIDTH * across[:, None] * np.array([[-1], [1]])
    corners = reachable(grid, ends, grid.xy[vertex, None] + wanted * scale[:, None, None])
    return Gables(vertex, layer, apex, ends, corners)


def reachable(grid: Adjacency, edges: Ints, targets: Floats) -> Floats:
    """The point that each edge's midpoint can reach on the way to its target."""
    start, end = grid.xy[grid.edges[edges, 0]], grid.xy[grid.edges[edges, 1]]
    middle, along = (start + end) / 2, end - start
    move = targets - middle
    wing = grid.xy[grid.wings[edges, (cross_2d(along, move) < 0).astype(np.int64)]] - middle
    area = np.maximum(np.abs(cross_2d(along, wing)), 1e-9)
    slide, stray = np.abs(cross_2d(move, wing)) / area, np.abs(cross_2d(along, move)) / area
    excess = np.maximum(slide / _MOST_ALONG, stray / _MOST_ACROSS + 2 * slide)
    return middle + move / np.maximum(excess, 1)[..., None]


def _row_ends(site: Site, roofs: Bools, cottages: Bools) -> tuple[Ints, Ints, Ints]:
    """The vertex and layer of each gable, and the half slot that leads back along its ridge."""
    grid = site.grid
    roomy = (grid.degree >= _FEWEST_NEIGHBORS)[:, None]
    ending = cottages | (site.neighbors == 1) | (site.neighbors == 2)
    vertex, layer = np.nonzero(roofs & ending & roomy & ~site.beside_overhang)
    ring = grid.ring[vertex], layer[:, None]
    filled, count = site.filled[ring], site.neighbors[vertex, layer]
    pairs = filled & site.filled[site.next_ring[vertex], layer[:, None]]
    draw = site.hash01("gable", vertex)
    porch = site.covered[ring].sum(axis=1) == 2
    wedge = pairs.any(axis=1) & (porch | (draw < _WEDGE_CHANCE))

    degree = grid.degree[vertex]
    back = np.where(count == 2, 2 * pairs.argmax(axis=1) + 1, 2 * filled.argmax(axis=1))
    back = np.where(count == 0, 2 * (draw * degree).astype(np.int64), back)
    # A cottage stands alone, with a gable at each end.
    chosen = np.concatenate(
        [np.flatnonzero((count < 2) | wedge), alone := np.flatnonzero(count == 0)]
    )
    back = back[chosen]
    back[len(chosen) - len(alone) :] += degree[alone]
    return vertex[chosen], layer[chosen], back % (2 * degree[chosen])
