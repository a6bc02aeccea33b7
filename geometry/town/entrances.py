"""Entrances: flights from the edge of a street down into the terrain that it stands on."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .placement import PlacementContext
from .site import Site
from .stairs import PARAPET, PITCH, SUNK, StairForm, Stairs

_DROPS = (0.08, 0.75)  # in layers, from a street to the ground that a flight leads down to
_NARROWEST = 0.42  # a wall with room for one


def find_entrances(context: PlacementContext[Any]) -> Iterator[Stairs]:
    """Entrances at a few of the places where the ground is near. The rest of each is buried."""
    site: Site = context.site
    if not site.options.foundation.levels:
        return
    edges, measures = context.floor_edges, context.measures
    is_built = site.filled.any(axis=1) | site.wet | site.on_road | site.in_river
    ring = site.grid.ring[edges.vertex]
    heights = measures.flat_top(edges.layer)
    deepest = heights - np.where(is_built[ring] | (ring < 0), np.inf, site.terrain[ring]).min(
        axis=1
    )
    drop = heights - np.maximum(site.terrain[edges.vertex], edges.ground(site.terrain))
    wanted = (edges.layer > 0) & edges.both(site.floor & site.street) & (edges.length > _NARROWEST)
    wanted &= ~is_built[edges.vertex] & (is_built[ring].sum(axis=1) == 2)
    wanted &= (drop > _DROPS[0]) & (deepest < _DROPS[1]) & ~edges.either(site.stairs.taken)
    wanted &= ~site.on_road[edges.left] & ~site.on_road[edges.right]
    claims = np.zeros(len(is_built))
    claims[edges.vertex[wanted]] = 2 - drop[wanted]
    for row in np.flatnonzero(wanted & (claims[edges.vertex] > claims[ring].max(axis=1))).tolist():
        vertex, slot, layer, upper = (int(column[row]) for column in edges[:4])
        foot, top = measures.tops(layer - 1, layer)
        half = float(edges.length[row]) / 2 - PARAPET
        yield Stairs(
            vertex,
            layer - 1,
            upper,
            layer,
            foot=vertex,
            form=StairForm.STRAIGHT,
            fit=1,
            top=complex(*edges.center[row]),
            exit=complex(*edges.center[row]),
            down=complex(*edges.normal[row]),
            run=(top - foot) * measures.layer_height / PITCH,
            sides=(-half, half),
            guarded=(True, True),
            landing=(SUNK, -half, half),
            fences=(),
            opened=((vertex, slot),),
            covered=((vertex, slot),),
            taken=(vertex,),
        )
