"""Shaping in height: how far each control point of a roof is lifted from its module's height."""

from math import tau

import numpy as np

from ....core.arrays import Ints, dot_2d, normalized
from ....town.placement import heading
from ....town.tables import above, at, true_places
from ..measures import MEASURES
from ..site import Context

_EAVE, _RIDGE = MEASURES.eave, MEASURES.ridge
# A roof's height by its distance from the eaves in half edges. Very wide roofs level off.
_PROFILE = np.array([_EAVE, _RIDGE, 1.2, 1.46, 1.64, 1.74, 1.74])
_CREASES = np.diff(_PROFILE) / 2
_GUTTER = _EAVE + 0.19  # where the slopes of a gable pass the midpoints beside its ridge
_CONE = 0.32
_SPIRE = 0.85
_ALONG_THE_RIDGE = 0.8  # the cosine within which a neighbor continues a ridge


def pitch_wide_roofs(context: Context) -> None:
    site, grid, shape = context.site, context.site.grid, context.shape
    inner = site.pitched & site.all_around(site.pitched) & ~above(site.filled, 2)
    depth = 2 * (site.pitched.astype(np.int8) + inner + (inner & site.all_around(inner))) - 1
    from_ends = depth.take(grid.edges.T, axis=0).min(axis=0) + 1
    from_wings = depth.take(grid.wings.T, axis=0).min(axis=0) + 2
    midpoint_depth = np.minimum(from_ends, from_wings)
    for lifts, depths in ((shape.corner_lifts, depth), (shape.midpoint_lifts, midpoint_depth)):
        raised = depths > 1
        lifts[raised] += _PROFILE.take(depths[raised]) - _RIDGE

    # A corner that is level with both its midpoints would be flat: crease it upwards.
    first, second, third = site.pitched.take(grid.triangles.T, axis=0)
    triangle, layer = true_places(first & second & third)
    here = at(depth, grid.triangles.T.take(triangle, axis=1), layer)
    beside = at(midpoint_depth, grid.sides.T.take(triangle, axis=1), layer)
    level = (beside.take((1, 2, 0), axis=0) == here) & (beside.take((2, 0, 1), axis=0) == here)
    shape.peak_lifts[triangle, layer] = (level * _CREASES.take(here)).T


def sink_gutters(context: Context) -> None:
    """A ridge runs into a taller wall that it points at; a roof along a wall has a gutter."""
    site, grid = context.site, context.site.grid
    vertex, layer = true_places(site.pitched & (site.covered_neighbors > 0))
    taller = site.around(site.covered, vertex, layer).T
    rows = np.arange(len(vertex))[:, None] * taller.shape[1]
    before, after = (rows + each.take(vertex, 0) for each in (site.previous_slot, site.next_slot))
    first, last = taller & ~taller.take(before), taller & ~taller.take(after)
    head_on = (site.count_around(site.pitched)[vertex, layer] <= 1)[:, None]
    ridge = (first & last) | (head_on & taller & first.take(before) & last.take(after))
    row, slot = true_places(taller & ~ridge)
    context.shape.midpoint_lifts[grid.spokes[vertex[row], slot], layer[row]] = _GUTTER - _RIDGE
    row, slot = true_places(head_on & first & last.take(after))
    _raise_peaks(context, vertex[row], slot, layer[row], _RIDGE - _GUTTER)


def part_chosen_ridges(context: Context) -> None:
    """Roofs side by side whose ridges the artist has turned have a gutter between them."""
    site, grid = context.site, context.site.grid
    if np.isnan(site.chosen_ridges).all():
        return
    gables = site.gables
    ends = np.zeros(site.filled.shape, np.int8)
    np.add.at(ends, (gables.vertex, gables.layer), 1)
    turned = (ends == 2) & np.isfinite(site.chosen_ridges)[:, None]
    vertex, layer = true_places(turned)
    ways = normalized(grid.xy_of(grid.ring_of(vertex)) - grid.xy_of(vertex))
    is_across = np.abs(dot_2d(ways, heading(site.chosen_ridges[vertex] / tau))) < _ALONG_THE_RIDGE
    slot, row = true_places(site.around(turned, vertex, layer) & is_across)
    context.shape.midpoint_lifts[grid.spokes[vertex[row], slot], layer[row]] = _GUTTER - _RIDGE


def raise_cones(context: Context) -> None:
    site = context.site
    vertex, layer = true_places(site.cones & site.under_sky)
    spire = site.has_spire(vertex, layer)
    context.shape.corner_lifts[vertex, layer] = np.where(spire, _SPIRE, _CONE)


def flatten_terraces(context: Context) -> None:
    site, shape, ends = context.site, context.shape, context.site.grid.edges.T
    terrace = site.flat & (site.layers > 0)
    shape.corner_lifts[terrace] = _EAVE - _RIDGE
    within = terrace.take(ends, axis=0).any(axis=0)
    # A floor reaches to the wall between it and a roof.
    by_wall = site.covered.take(ends, axis=0).any(axis=0)
    within |= by_wall & terrace.take(site.grid.wings.T, axis=0).any(axis=0)
    shape.midpoint_lifts[within & ~shape.walled] = _EAVE - _RIDGE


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
    corner = (grid.triangles.T.take(triangle, axis=1) == vertex).argmax(axis=0)
    context.shape.peak_lifts[triangle, layer, corner] = lift
