"""Parapets, garden walls and battlements, wherever a floor ends and has no railing."""

import numpy as np

from ....town.ids import PropRole
from ....town.placement import scales
from ..props.parapets import LENGTH
from ..site import Context

_LAP = 0.02  # over the next piece, which closes the corner between them
_UNEVENNESS = 0.025  # of their sizes, so that faces which lap do not flicker
_SAFE_DROP = 0.18  # in layers, to the terrain


def place_parapets(context: Context) -> None:
    site, props = context.site, context.props
    if not (site.open & ~site.railed & ~site.pitched).any():
        return
    edges = context.floor_edges
    by_a_top = edges.touches(site.open & ~site.floor)
    height = context.measures.flat_top(edges.layer)
    is_safe = (edges.ground(site.terrain) > height - _SAFE_DROP) & ~edges.touches(site.rampart)
    under_road = site.on_road[:, None] & (site.terrain[:, None] > site.layers) & ~site.filled
    wanted = by_a_top | ~edges.touches(site.railed) & ~is_safe
    wanted &= ~edges.touches(under_road)
    wanted &= ~site.stairs.opened[edges.triangle, edges.layer] & ~site.road_gaps[edges.triangle]
    wanted &= ~site.bridge_gaps[edges.triangle, edges.layer]
    edges, height = edges.take(wanted), height[wanted]

    prop = np.where(edges.touches(site.garden & site.floor), props["garden wall"], props["parapet"])
    prop[edges.touches(site.rampart & site.floor)] = props["battlement"]
    length = edges.length + np.where(prop == props["battlement"], 3, 1) * _LAP
    size = 1 + _UNEVENNESS * site.hash01("parapet", edges.vertex, slots=edges.slot)
    context.put_on(edges, PropRole.PARAPET, prop, height, scales(length / LENGTH, size, size))
