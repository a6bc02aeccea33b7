"""The stone walls of one kind of cell, which have no color seams, and the room in front of them."""

import numpy as np

from ....core.arrays import Bools, Floats, Ints, dot_2d
from ....town.facets import Facets, find_facets, owned_from_behind
from ....town.tables import runs_of
from ..site import Context
from .openings import is_hidden

NARROWEST_LANE = 0.37


def walls_of(context: Context, kind: Bools) -> Facets:
    """Every facet of some cells. Its `vertex` is a cell behind it, which owns and tints its props.

    `left` and `right` are the empty cells in front, and are one and the same if it is concave.
    """
    site = context.site
    convex = find_facets(site, context.shape, kind, ~site.filled, 1)
    concave = owned_from_behind(site, find_facets(site, context.shape, ~site.filled, kind, -1))
    return Facets._make(map(np.concatenate, zip(convex, concave, strict=True)))


def is_concave(walls: Facets) -> Bools:
    return walls.left == walls.right


def behind(context: Context, walls: Facets, table: Bools, layers_up: int = 0) -> Bools:
    """For each wall, whether a table is True at all the cells behind it."""
    layer = walls.layer + layers_up
    partner = context.site.grid.ring[walls.vertex, walls.slot]
    return table[walls.vertex, layer] & (table[partner, layer] | ~is_concave(walls))


def is_bare(context: Context, walls: Facets) -> Bools:
    """Whether each wall shows from floor to floor, with no roof, rock, arch or door across it."""
    site = context.site
    bare = (walls.layer > 0) & behind(context, walls, site.filled, -1) & ~is_hidden(context, walls)
    bare &= ~walls.either(site.filled & ~site.floor, -1) & ~walls.either(site.filled, 1)
    return bare & ~site.doors[walls.triangle, walls.layer]


def stacks(context: Context, walls: Facets, tallest: int) -> tuple[Facets, Ints]:
    """The lowest of each stack of walls that stand on each other, and its storeys.

    A stack of more than `tallest` is parted.
    """
    layers = len(context.site.layers)
    places = (walls.vertex * context.site.in_ring.shape[1] + walls.slot) * 2 + is_concave(walls)
    distinct, place = np.unique(places, return_inverse=True)
    index = np.full((len(distinct), layers), -1)
    index[place, walls.layer] = np.arange(len(place))
    row, layer, foot, top = runs_of(index >= 0)
    first = (layer - foot) % tallest == 0
    return walls.take(index[row, layer][first]), np.minimum(top - layer + 1, tallest)[first]


def room_before(context: Context, walls: Facets) -> Floats:
    """How far a thing may stand out from each wall, if the other side of its lane has one too."""
    ahead = context.site.grid.xy_of(np.array([walls.left, walls.right])) - walls.center
    room = dot_2d(ahead, walls.normal).min(axis=0) - NARROWEST_LANE / 2
    is_in_use = context.taken | context.site.on_road[:, None]
    return np.where(walls.either(is_in_use, -1), 0, room)
