"""Shaping in plan: where the midpoints that walls pass through stand in each layer."""

import numpy as np

from ....town.cases import SOFT_SHARE
from ....town.tables import at, runs_of
from ..gables import reachable
from ..site import Context

_TAPER = 0.04  # of a tower's width per storey
_TAPERING_STOREYS = 5
_SHORTEST_TAPERED = 3
_SOFTNESS = 0.62  # 1 would cut a corner off flat
_SOFTNESS_OF_STONE = 0.5  # as a share of that
_BEACH = (0.2, 0.68)  # the least and most of the way from a midpoint to the open water's vertex
_BEACH_AT_AN_END = 0.04


def square_gable_ends(context: Context) -> None:
    """Straighten the wall under each gable, all the way down."""
    grid, gables, shape = context.site.grid, context.site.gables, context.shape
    midpoints = shape.midpoints
    midpoints[gables.ends, gables.layer] = gables.corners
    on_edge = gables.apex % 2 == 0
    apexes = grid.spokes[gables.vertex[on_edge], gables.apex[on_edge] // 2]
    middles = ((gables.corners[0] + gables.corners[1]) / 2)[on_edge]
    midpoints[apexes, gables.layer[on_edge]] = reachable(grid, apexes, middles)
    edge, layer, _, top = runs_of(shape.walled)
    (under,) = (layer < top).nonzero()
    edge, layer, top = edge[under], layer[under], top[under]
    midpoints[edge, layer] = at(midpoints, edge, top)


def taper_towers(context: Context) -> None:
    site, shape = context.site, context.shape
    (tapered,) = (site.storeys[shape.inside, shape.crossings[1]] >= _SHORTEST_TAPERED).nonzero()
    vertex, edge, layer = (column[tapered] for column in (shape.inside, *shape.crossings))
    steps = np.minimum(site.storey[vertex, layer], _TAPERING_STOREYS)
    inward = site.grid.xy_of(vertex) - at(shape.midpoints, edge, layer)
    shape.midpoints[edge, layer] += inward * _TAPER * steps[:, None]


def soften_corners(context: Context) -> None:
    shape = context.shape
    back, ahead = shape.steps_along_walls()
    shape.softening = (back + ahead) * (_SOFTNESS * SOFT_SHARE / 2)
    site = context.site
    if not site.is_plain or site.has_gardens:
        cells = shape.inside, shape.crossings[1]
        # Rounded any more, a sharp corner would fold a thin triangle of floor.
        shape.softening[~site.house[cells] & (cells[1] > 0)] *= _SOFTNESS_OF_STONE
        shape.softening[(site.hall | site.rock)[cells]] = 0


def widen_beaches(context: Context) -> None:
    """Give the shore an uneven width, and round its rim."""
    site, shape = context.site, context.shape
    (at_water,) = (shape.crossings[1] == 0).nonzero()
    edge, inside, outside = (
        each[at_water] for each in (shape.crossings[0], shape.inside, shape.outside)
    )
    draws = site.hash01("beach", np.array([inside, outside])).prod(axis=0)
    width = np.interp(draws, (0, 0.6), _BEACH)
    # At a canal's end, the water runs on under a bridge.
    width[site.neighbors[outside, 0] == site.grid.degree[outside] - 1] = _BEACH_AT_AN_END
    shape.shore[edge] = (site.grid.xy_of(outside) - shape.midpoints[edge, 0]) * width[:, None]
    rim = shape.midpoints[:, 0] + shape.shore
    back, ahead = (rim.take(other[at_water], axis=0) for other in shape.edges_beside)
    shape.shore_bend[edge] = (back + ahead - 2 * rim[edge]) / 8
