"""What stands on roofs: dormers, chimneys, gulls, finials and the lighthouse's lantern."""

import numpy as np

from ....core.arrays import Bools, Floats, Ints, normalized
from ....town.placement import NO_FACET, PropRole, heading
from ....town.props import NO_PROP
from ..site import WIND, Context

_DORMER_CHANCE = 0.45
_DORMER_WALL = 0.42
_DORMER_UP_THE_SLOPE = 0.2
_MOST_WALLS_ROUND_A_CHIMNEY = 2

_ON_RIDGES = {"chimney": 0.36, "twin chimney": 0.16, "gull": 0.1}
_ON_CONES = {"finial": 0.5, "weathervane": 0.25, "pennant": 0.25}


def place_rooftops(context: Context) -> None:
    site, props = context.site, context.props
    cones = site.tower & site.pitched & ~site.cottage
    _place_dormers(context, site.pitched & site.under_sky & ~cones & ~site.beside_overhang)

    vertex, layer = np.nonzero(site.pitched & site.under_sky & ~context.taken)
    draw, on_cone = site.hash01("rooftop", vertex, layer), cones[vertex, layer]
    prop = np.where(on_cone, props.pick(draw, _ON_CONES), props.pick(draw, _ON_RIDGES))
    prop[site.count_around(site.covered)[vertex, layer] > _MOST_WALLS_ROUND_A_CHIMNEY] = NO_PROP
    # Square to the ridge, where there is one.
    along = site.filled[site.grid.ring[vertex], layer[:, None]].argmax(axis=1)
    facing = normalized(site.grid.xy[site.grid.ring[vertex, along]] - site.grid.xy[vertex])
    facing[on_cone] = WIND
    height = _top_height(context, vertex, layer)
    context.put_in((vertex, layer), PropRole.ROOF, prop, height, facing)

    vertex, layer = np.nonzero(site.lighthouse & site.open)
    facing, height = heading(site.hash01("lantern", vertex)), context.measures.flat_top(layer)
    context.put_in((vertex, layer), PropRole.ROOF, props["lantern"], height, facing)
    context.taken[vertex, layer] = True


def _place_dormers(context: Context, roofs: Bools) -> None:
    site, walls, props = context.site, context.convex_walls, context.props
    cell = walls.vertex, walls.layer
    straight_eave = (context.walls_beside == NO_FACET).all(axis=0) & (walls.length > _DORMER_WALL)
    no_gable = context.shape.peak_lifts[walls.triangle, :, walls.layer].max(axis=1) == 0
    wanted = roofs[cell] & straight_eave & no_gable
    wanted &= site.hash01("dormer", *cell) < _DORMER_CHANCE
    rank = site.hash01("side", walls.vertex, walls.slot)
    dormers = walls.take(walls.best_of_each_cell(wanted, rank))
    vertex, layer = dormers.vertex, dormers.layer
    depth = ((dormers.center - site.grid.xy[vertex]) * dormers.normal).sum(axis=1)
    eave = layer + context.measures.eave
    height = eave + (_top_height(context, vertex, layer) - eave) * _DORMER_UP_THE_SLOPE
    out = -depth * _DORMER_UP_THE_SLOPE
    context.put_on(dormers, PropRole.ROOF, props["dormer"], height, out=out)
    context.taken[vertex, layer] = True


def _top_height(context: Context, vertices: Ints, layers: Ints) -> Floats:
    """The height of pitched roofs over their vertices, in layers."""
    return layers + context.measures.ridge + context.shape.corner_lifts[vertices, layers]
