"""The water's edge: steps, ladders and boats outside it, and lamps and benches on it."""

import numpy as np

from ....core.arrays import Bools
from ....town.cases import QUAY
from ....town.placement import KIND, NOTHING, PlacementContext, pick
from ....town.site import Site

_BOATS = {"rowing boat": 0.42, "sailing boat": 0.33}
_ON_THE_WALL = {"water steps": 0.15, "ladder": 0.11}
_ON_THE_EDGE = {"lamp": 0.26, "bench": 0.1, "bollards": 0.08}
_BEHIND_THE_RAILING = 0.085


def place_waterside(spots: PlacementContext) -> None:
    site = spots.site
    quays = spots.nooks.take(spots.nooks.layer == 0)
    vertex, layer = quays.vertex, quays.layer
    draw = site.hash01("waterside", vertex)
    walkable = quays.both(site.open) & ~site.filled[vertex, 1]
    open_water = site.wet[vertex] & (site.neighbors[vertex, 0] == 2) & site.under_sky[vertex, 0]

    kind = np.where(walkable, pick(draw, _ON_THE_WALL), NOTHING)
    kind = np.where(_moorings(site)[vertex], pick(draw, _BOATS), kind)
    kind[~open_water | ~quays.fits(kind)] = NOTHING
    spots.put(kind, vertex, layer, quays.center, layer, quays.normal)
    steps = kind == KIND["water steps"]
    spots.gateways[quays.triangle[steps], 0] = True

    furniture = pick(site.hash01("quayside", vertex, quays.slot), _ON_THE_EDGE)
    in_the_way = steps | (kind == KIND["ladder"]) | quays.either(spots.taken)
    furniture[~walkable | in_the_way | ~quays.fits(furniture)] = NOTHING
    xy = quays.center - quays.normal * _BEHIND_THE_RAILING
    spots.put(furniture, vertex, layer, xy, layer + QUAY, -quays.normal)


def _moorings(site: Site) -> Bools:
    """Water by a quay with room for a boat: no two are neighbors, and none is in a canal."""
    shallows = ~site.filled[:, 0] & (site.neighbors[:, 0] > 0)
    draws = shallows * site.hash01("mooring", np.arange(len(shallows)))
    beside = draws[site.grid.ring]
    return (draws > beside.max(axis=1)) & ((beside > 0).sum(axis=1) <= 2)
