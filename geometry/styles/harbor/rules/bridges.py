"""Building a river's bridges, and opening the quays' railings and parapets for them."""

import numpy as np

from ....town.bridge import HALF_WIDTH, TownBridge
from ....town.ids import MIDDLE, PropRole
from ....town.placement import Sides, scales
from ....town.stairs import seen_from
from ..props.bridges import ARCH_LENGTH
from ..props.parapets import LENGTH
from ..site import Context

_LONGEST_ARCH = 4.2
_KEPT_CLEAR = 0.95  # from its center line, of trees, lamps and boats
_WIDEST_QUAY = 0.9  # from an end to the wall under it
_SHORTEST_WING = 0.03


def place_bridges(context: Context) -> None:
    site = context.site
    for bridge in site.bridges:
        is_near = bridge.distance_to(site.grid.xy @ (1, 1j)) < _KEPT_CLEAR
        context.taken[is_near & (site.grid.ids >= 0)] = True
        _open_quay(context, bridge.start, bridge.heading, bridge.layer)
        _open_quay(context, bridge.end, -bridge.heading, bridge.far_layer)
        if bridge.vertex in site.grid.ids:
            _place(context, bridge)


def _place(context: Context, bridge: TownBridge) -> None:
    tops = context.measures.tops(bridge.layer, bridge.far_layer)
    climb = tops[-1] - tops[0]
    arches = 2 if bridge.length > _LONGEST_ARCH and not climb else 1
    name = "climbing bridge" if climb else "long bridge" if arches > 1 else "bridge"
    cell = np.array([[context.site.row_of(bridge.vertex)], [bridge.layer], [MIDDLE]])
    place, heading = np.array([bridge.start, bridge.heading]).view(float).reshape(2, 1, 2)
    scale = scales(1, bridge.length / arches / ARCH_LENGTH, climb or 1)
    sides = Sides(cell[0], cell[1], cell[2], place, heading)
    context.put_on(sides, PropRole.BRIDGE, context.props[name], np.array(tops[:1]), scale)


def _open_quay(context: Context, place: complex, heading: complex, layer: int) -> None:
    """Open the edges that a bridge crosses. What is left of them beside it gets a parapet."""
    edges = context.floor_edges
    center = seen_from(edges.center @ (1, 1j), place, heading)
    along = seen_from(edges.normal @ (1, 1j) * 1j, 0, heading)
    reach = np.abs(along.imag) * edges.length / 2
    is_crossed = (edges.layer == layer) & (np.abs(center.imag) - reach < HALF_WIDTH)
    is_crossed &= (center.real > -0.2) & (center.real < _WIDEST_QUAY)
    edges, center, along = edges.take(is_crossed), center[is_crossed], along[is_crossed]
    context.site.bridge_gaps[edges.triangle, edges.layer] = True
    context.site.railing_gaps[edges.triangle, edges.layer] = True

    reach = np.maximum(reach[is_crossed], 1e-6)
    share = np.minimum((np.abs(center.imag) + reach - HALF_WIDTH) / (2 * reach), 1)
    shift = along * np.sign(along.imag * center.imag) * edges.length * (1 - share) / 2 * heading
    wings = edges._replace(center=edges.center + np.column_stack([shift.real, shift.imag]))
    wings = wings._replace(length=edges.length * share)
    wings = wings.take(wings.length > _SHORTEST_WING)
    height, scale = (
        context.measures.flat_top(wings.layer),
        scales(wings.length / LENGTH + 0.04, 1, 1),
    )
    context.put_on(wings, PropRole.PARAPET, context.props["parapet"], height, scale)
