"""What stands on roofs: dormers, chimneys, gulls, finials and the lighthouse's lantern."""

import numpy as np

from ....core.arrays import Bools, Floats, Ints, dot_2d, normalized
from ....town.ids import PropRole
from ....town.placement import NO_FACET, heading
from ....town.props import NO_PROP
from ....town.tables import at, true_places
from ..site import WIND, Context

_DORMER_CHANCE = 0.45
_DORMER_WALL = 0.42
_DORMER_UP_THE_SLOPE = 0.2
_MOST_WALLS_ROUND_A_CHIMNEY = 2

_ON_RIDGES = {"chimney": 0.36, "twin chimney": 0.16, "gull": 0.1}
_ON_CONES = {"finial": 0.5, "weathervane": 0.25, "pennant": 0.25}


def place_rooftops(context: Context) -> None:
    site, props = context.site, context.props
    cones = site.cones
    roofs = site.pitched & site.house & site.under_sky
    _place_dormers(context, roofs & ~cones & ~site.beside_overhang)

    vertex, layer = true_places(roofs & ~context.taken)
    draw, on_cone = site.hash01("rooftop", vertex, layer), cones[vertex, layer]
    prop = np.where(on_cone, props.pick(draw, _ON_CONES), props.pick(draw, _ON_RIDGES))
    prop[site.covered_neighbors[vertex, layer] > _MOST_WALLS_ROUND_A_CHIMNEY] = NO_PROP
    if site.has_halls:  # Their roofs are steeper.
        prop[site.around(site.hall, vertex, layer).any(axis=0)] = NO_PROP
    # Square to the ridge, where there is one.
    along = site.around(site.filled, vertex, layer).argmax(axis=0)
    facing = normalized(site.grid.xy_of(site.grid.ring[vertex, along]) - site.grid.xy_of(vertex))
    facing[on_cone] = WIND
    height = _top_height(context, vertex, layer)
    context.put_in((vertex, layer), PropRole.ROOF, prop, height, facing)
    if site.lighthouse.any():
        _place_lanterns(context)


def _place_lanterns(context: Context) -> None:
    site, props = context.site, context.props
    vertex, layer = true_places(site.lighthouse & site.open)
    facing, height = heading(site.hash01("lantern", vertex)), context.measures.flat_top(layer)
    context.put_in((vertex, layer), PropRole.ROOF, props["lantern"], height, facing)
    context.taken[vertex, layer] = True


def _place_dormers(context: Context, roofs: Bools) -> None:
    site, walls, props = context.site, context.convex_walls, context.props
    straight_eave = (context.walls_beside == NO_FACET).all(axis=0) & (walls.length > _DORMER_WALL)
    walls = walls.take(roofs[walls.vertex, walls.layer] & straight_eave)
    wanted = at(context.shape.peak_lifts, walls.triangle, walls.layer).max(axis=1) == 0  # no gable
    wanted &= site.hash01("dormer", walls.vertex, walls.layer) < _DORMER_CHANCE
    rank = site.hash01("side", walls.vertex, slots=walls.slot)
    dormers = walls.take(walls.best_of_each_cell(wanted, rank))
    vertex, layer = dormers.vertex, dormers.layer
    depth = dot_2d(dormers.center - site.grid.xy_of(vertex), dormers.normal)
    eave = layer + context.measures.eave
    height = eave + (_top_height(context, vertex, layer) - eave) * _DORMER_UP_THE_SLOPE
    out = -depth * _DORMER_UP_THE_SLOPE
    context.put_on(dormers, PropRole.ROOF, props["dormer"], height, out=out)
    context.taken[vertex, layer] = True


def _top_height(context: Context, vertices: Ints, layers: Ints) -> Floats:
    """The height of pitched roofs over their vertices, in layers."""
    return layers + context.measures.ridge + context.shape.corner_lifts[vertices, layers]
