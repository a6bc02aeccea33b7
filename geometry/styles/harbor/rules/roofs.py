"""Shaping in height: how far each control point of a roof is lifted from its module's height."""

import numpy as np

from ....core.arrays import Bools, Ints
from ....town.site import above
from ..measures import MEASURES
from ..site import Context

_EAVE, _RIDGE = MEASURES.eave, MEASURES.ridge
# A roof's height by its distance from the eaves in half edges. Very wide roofs level off.
_PROFILE = np.array([_EAVE, _RIDGE, 1.2, 1.46, 1.64, 1.74, 1.74])
_GUTTER = _EAVE + 0.19  # where the slopes of a gable pass the midpoints beside its ridge
_CONE = 0.32
_SPIRE = 0.85
_SPIRE_STOREYS = 3
_SPIRE_CHANCE = 0.45


def pitch_wide_roofs(context: Context) -> None:
    site, grid, shape = context.site, context.site.grid, context.shape
    inner = site.pitched & site.all_around(site.pitched) & ~above(site.filled, 2)
    depth = 2 * (site.pitched.astype(np.int8) + inner + (inner & site.all_around(inner))) - 1
    from_ends = np.minimum(depth[grid.edges[:, 0]], depth[grid.edges[:, 1]]) + 1
    from_wings = np.minimum(depth[grid.wings[:, 0]], depth[grid.wings[:, 1]]) + 2
    midpoint_depth = np.minimum(from_ends, from_wings)
    lift_at = np.maximum(_PROFILE - _RIDGE, 0)
    shape.corner_lifts += lift_at[np.maximum(depth, 0)]
    shape.midpoint_lifts += lift_at[midpoint_depth]

    # A corner that is level with both its midpoints would be flat: crease it upwards.
    triangle, layer = np.nonzero(site.pitched[grid.triangles.T].all(axis=0))
    here = depth[grid.triangles[triangle], layer[:, None]]
    beside = midpoint_depth[grid.sides[triangle], layer[:, None]]
    level = (beside[:, [1, 2, 0]] == here) & (beside[:, [2, 0, 1]] == here)
    shape.peak_lifts[triangle, :, layer] = level * np.diff(_PROFILE)[here] / 2


def sink_gutters(context: Context) -> None:
    """A ridge runs into a taller wall that it points at; a roof along a wall has a gutter."""
    site, grid = context.site, context.site.grid
    vertex, layer = np.nonzero(site.pitched & (site.count_around(site.covered) > 0))
    rows = np.arange(len(vertex))[:, None]
    taller = site.covered[grid.ring[vertex], layer[:, None]]

    def before(table: Bools) -> Bools:
        return table[rows, site.previous_slot[vertex]]

    def after(table: Bools) -> Bools:
        return table[rows, site.next_slot[vertex]]

    first, last = taller & ~before(taller), taller & ~after(taller)
    head_on = (site.count_around(site.pitched)[vertex, layer] <= 1)[:, None]
    ridge = (first & last) | (head_on & taller & before(first) & after(last))
    row, slot = np.nonzero(taller & ~ridge)
    context.shape.midpoint_lifts[grid.spokes[vertex[row], slot], layer[row]] = _GUTTER - _RIDGE
    row, slot = np.nonzero(head_on & first & after(last))
    _raise_peaks(context, vertex[row], slot, layer[row], _RIDGE - _GUTTER)


def raise_cones(context: Context) -> None:
    site = context.site
    vertex, layer = np.nonzero(site.tower & site.pitched & site.under_sky & ~site.cottage)
    tall = site.storeys[vertex, layer] >= _SPIRE_STOREYS
    spire = tall & (site.hash01("spire", vertex) < _SPIRE_CHANCE)
    context.shape.corner_lifts[vertex, layer] = np.where(spire, _SPIRE, _CONE)


def flatten_terraces(context: Context) -> None:
    site, shape, ends = context.site, context.shape, context.site.grid.edges.T
    terrace = site.flat & site.house
    shape.corner_lifts[terrace] = _EAVE - _RIDGE
    shape.midpoint_lifts[terrace[ends].any(axis=0) & site.filled[ends].all(axis=0)] = _EAVE - _RIDGE


def raise_gables(context: Context) -> None:
    gables = context.site.gables
    vertex, layer, slot = gables.vertex, gables.layer, gables.apex // 2
    on_edge = gables.apex % 2 == 0
    edges = context.site.grid.spokes[vertex, slot]
    context.shape.midpoint_lifts[edges[on_edge], layer[on_edge]] = _RIDGE - _EAVE
    _raise_peaks(context, vertex[~on_edge], slot[~on_edge], layer[~on_edge], _RIDGE - _EAVE)


def _raise_peaks(context: Context, vertex: Ints, slot: Ints, layer: Ints, lift: float) -> None:
    grid = context.site.grid
    triangle = grid.fan[vertex, slot]
    corner = (grid.triangles[triangle] == vertex[:, None]).argmax(axis=1)
    context.shape.peak_lifts[triangle, corner, layer] = lift
