"""The water's edge: steps, ladders and boats outside it, and lamps and benches on it."""

import numpy as np

from ....core.arrays import Bools
from ....town.ids import PropRole
from ....town.props import NO_PROP
from ..props.stairs import WATER_STEPS_SCALE
from ..site import Context, HarborSite

_BOATS = {"rowing boat": 0.42, "sailing boat": 0.33}
_ON_THE_WALL = {"water steps": 0.15, "ladder": 0.11}
_ON_THE_EDGE = {"lamp": 0.26, "bench": 0.1, "bollards": 0.08}
_BEHIND_THE_RAILING = 0.085


def place_waterside(context: Context) -> None:
    site, props = context.site, context.props
    quays = context.concave_walls.take(context.concave_walls.layer == 0)
    if not len(quays.vertex):
        return
    vertex, layer = quays.vertex, quays.layer
    draw = site.hash01("waterside", vertex)
    walkable = quays.both(site.railed) & ~site.filled[vertex, 1] & ~site.road_gaps[quays.triangle]
    open_water = site.wet[vertex] & (site.neighbors[vertex, 0] == 2) & site.under_sky[vertex, 0]
    open_water &= ~context.taken[vertex, 0]  # under a bridge
    if not site.is_plain:
        open_water &= ~site.beside_a_bulge[vertex, 0]

    prop = np.where(walkable, props.pick(draw, _ON_THE_WALL), NO_PROP)
    prop = np.where(_moorings(site)[vertex], props.pick(draw, _BOATS), prop)
    prop[~open_water | ~context.fits(prop, quays)] = NO_PROP
    prop[(prop == props["water steps"]) & quays.either(context.taken)] = NO_PROP
    steps = prop == props["water steps"]
    scale = np.where(steps[:, None], WATER_STEPS_SCALE, 1)
    context.put_on(quays, PropRole.WATER, prop, layer, scale)
    site.railing_gaps[quays.triangle[steps], 0] = True

    furniture = props.pick(site.hash01("quayside", vertex, slots=quays.slot), _ON_THE_EDGE)
    in_the_way = steps | (prop == props["ladder"]) | quays.either(context.taken)
    in_the_way |= site.on_avenue[quays.left] | site.on_avenue[quays.right]
    furniture[~walkable | in_the_way | ~context.fits(furniture, quays)] = NO_PROP
    inland, height = quays._replace(normal=-quays.normal), context.measures.flat_top(layer)
    context.put_on(inland, PropRole.QUAYSIDE, furniture, height, out=_BEHIND_THE_RAILING)


def _moorings(site: HarborSite) -> Bools:
    """Water by a quay with room for a boat: no two are neighbors, and none is in a canal."""
    shallows = ~site.filled[:, 0] & (site.neighbors[:, 0] > 0)
    draws = shallows * site.hash01("mooring", np.arange(len(shallows)))
    beside = draws.take(site.grid.ring.T)
    return (draws > beside.max(axis=0)) & ((beside > 0).sum(axis=0) <= 2)
