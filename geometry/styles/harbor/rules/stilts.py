"""Timber trestles and stone piers under cells that no wall or arch could carry."""

import numpy as np

from ....core.arrays import Bools, owners, ranges
from ....town.ids import PropRole
from ....town.placement import heading, scales
from ....town.tables import above, true_places
from ..site import Context

TALLEST_STILTS = 12  # layers; a cell farther up simply flies
_PROPPED_CANTILEVERS = 0.6
_TALLEST_CANTILEVER_PROP = 2
_MOST_NEIGHBORS_AT_A_CORNER = 3


def place_stilts(context: Context) -> None:
    _prop_up(context, context.site.house, "trestle", "trestle")


def place_piers(context: Context) -> None:
    site = context.site
    if not site.is_plain or site.has_gardens:
        _prop_up(context, site.filled & ~site.house & (site.layers > 0), "pier", "pier head")


def _prop_up(context: Context, cells: Bools, shaft: str, head: str) -> None:
    site, props = context.site, context.props
    resting = site.filled & above(site.filled, -1)
    if not (cells & ~resting).any():
        return
    hanging = site.filled & ~resting & (site.layers > 0)
    supports = site.count_around(resting)
    spanning = site.count_around(hanging & (supports > 0)) >= 2
    needed = (site.neighbors <= _MOST_NEIGHBORS_AT_A_CORNER) | site.spaced[:, None]
    stranded = hanging & (supports == 0) & ~(spanning & (site.neighbors == 2)) & needed
    cantilever = hanging & (supports == 1) & (site.neighbors == 1)

    vertex, layer = true_places(cells & (stranded | cantilever))
    under = site.filled.take(vertex, axis=0) & (site.layers < layer[:, None])
    lowest = (under * (site.layers + 1)).max(axis=1)
    gap = layer - lowest
    propped = (gap <= _TALLEST_CANTILEVER_PROP) & (
        site.hash01("prop", vertex) < _PROPPED_CANTILEVERS
    )
    built = np.where(cantilever[vertex, layer], propped, gap <= TALLEST_STILTS)
    built &= ~site.on_road[vertex] & ~(site.in_river & site.rampart.any(axis=1))[vertex]
    if shaft == "pier":  # It is solid, so it needs a floor that people can walk round.
        ground = vertex, lowest - 1
        built &= ~site.floor[ground] | site.is_spare[ground] & ~context.taken[ground]
    vertex, lowest, gap = vertex[built], lowest[built], gap[built]

    # One piece for each empty layer. The lowest is stretched down to the floor or the roof.
    stack, empty = owners(gap), ranges(lowest, gap)
    top = empty + context.measures.crown
    foot = np.where(empty == lowest[stack], empty - 1 + context.measures.eave, top - 1)
    scale = scales(1, 1, top - foot)
    vertex = vertex[stack]
    facing = heading(site.hash01("trestle", vertex))
    prop = np.where(empty == (lowest + gap - 1)[stack], props[head], props[shaft])
    context.put_in((vertex, empty), PropRole.SUPPORT, prop, foot, facing, scale)
