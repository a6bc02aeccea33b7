"""What stands on roofs: dormers, chimneys, gulls, finials and the lighthouse's lantern."""

import numpy as np

from ....core.arrays import normalized
from ....town.cases import EAVE
from ....town.placement import KIND, NOTHING, WIND, PlacementContext, heading, pick

_DORMER_CHANCE = 0.45
_DORMER_WALL = 0.42
_DORMER_UP_THE_SLOPE = 0.2
_MOST_WALLS_ROUND_A_CHIMNEY = 2

_ON_RIDGES = {"chimney": 0.36, "twin chimney": 0.16, "gull": 0.1}
_ON_CONES = {"finial": 0.5, "weathervane": 0.25, "pennant": 0.25}


def place_rooftops(spots: PlacementContext) -> None:
    site = spots.site
    cones = site.tower & site.pitched & ~site.cottage
    _place_dormers(spots, site.pitched & site.under_sky & ~cones & ~site.beside_overhang)

    vertex, layer = np.nonzero(site.pitched & site.under_sky & ~spots.taken)
    draw, on_cone = site.hash01("rooftop", vertex, layer), cones[vertex, layer]
    kind = np.where(on_cone, pick(draw, _ON_CONES), pick(draw, _ON_RIDGES))
    kind[site.count_around(site.covered)[vertex, layer] > _MOST_WALLS_ROUND_A_CHIMNEY] = NOTHING
    # Square to the ridge, where there is one.
    along = site.filled[site.grid.ring[vertex], layer[:, None]].argmax(axis=1)
    facing = normalized(site.grid.xy[site.grid.ring[vertex, along]] - site.grid.xy[vertex])
    facing[on_cone] = WIND
    height = spots.roofs.top_height(vertex, layer)
    spots.put(kind, vertex, layer, site.grid.xy[vertex], height, facing)

    vertex, layer = np.nonzero(site.lighthouse & site.open)
    facing = heading(site.hash01("lantern", vertex))
    spots.put(KIND["lantern"], vertex, layer, site.grid.xy[vertex], layer + EAVE, facing)
    spots.taken[vertex, layer] = True


def _place_dormers(spots: PlacementContext, roofs: np.ndarray) -> None:
    site, fronts = spots.site, spots.fronts
    cell = fronts.vertex, fronts.layer
    straight_eave = (spots.fronts_beside == NOTHING).all(axis=0) & (fronts.length > _DORMER_WALL)
    no_gable = spots.roofs.peaks[fronts.triangle, :, fronts.layer].max(axis=1) == 0
    wanted = (
        roofs[cell] & straight_eave & no_gable & (site.hash01("dormer", *cell) < _DORMER_CHANCE)
    )
    dormers = fronts.take(
        fronts.best_of_each_cell(wanted, site.hash01("side", fronts.vertex, fronts.slot))
    )
    vertex, layer = dormers.vertex, dormers.layer
    depth = ((dormers.center - site.grid.xy[vertex]) * dormers.normal).sum(axis=1, keepdims=True)
    xy = dormers.center - dormers.normal * depth * _DORMER_UP_THE_SLOPE
    eave = layer + EAVE
    height = eave + (spots.roofs.top_height(vertex, layer) - eave) * _DORMER_UP_THE_SLOPE
    spots.put(KIND["dormer"], vertex, layer, xy, height, dormers.normal)
    spots.taken[vertex, layer] = True
