"""The walk graph: who can get where, along floors, stairs and bridges."""

from cmath import rect
from collections.abc import Iterator
from itertools import pairwise
from math import tau
from typing import NamedTuple

import numpy as np

from ..cells.table import CellKind
from ..core.arrays import Bools, Floats, Ints
from ..core.steps import Steps
from ..core.triangles import components
from .bridge import TownBridge, deck_heights
from .cells import cells_of, keys_of
from .measures import Measures
from .planner import TownPlanner
from .site import Site
from .stairs import PARAPET, Stairs, seen_from
from .tables import true_places

_POINTS_A_CELL = 16  # A point's name is its cell's key times this, plus its place along stairs.
_POINTS_A_TURN = 8
_WALKING_LINE = 0.6  # of a spiral's radius
_CLEARANCE = 0.12  # from a flight, in grid edges
_HIGHEST_STEP, _HIGHEST_RAMP = 0.05, 0.3  # in layers, from a road to a floor beside it and on it


class WalkGraph(NamedTuple):
    """A point for each floor, and more along stairs."""

    points: Floats  # (n, 3)
    edges: Ints  # (m, 2), the points that a person can walk between
    parts: Ints  # (n,), equal for points that are joined. The largest part is 0.
    cells: Ints  # (n, 2), the vertex and the layer of the floor that each point is on or over
    kinds: Ints  # (n,), that floor's `CellKind`. A planted courtyard is a garden; a road, a street.


class _Paths(NamedTuple):
    names: Ints
    points: Floats  # (n, 3), with heights in layers
    edges: Ints  # (m, 2) names
    kinds: Ints


def walk_graph(planner: TownPlanner, *, spirals: bool = True) -> Steps[WalkGraph]:
    """A town's graph, in its own meters. Without `spirals`, those lead nowhere."""
    measures, plots = planner.style.measures, planner.plots_in_use()
    no_names = np.zeros(0, np.int64)
    found = [_Paths(no_names, np.zeros((0, 3)), no_names.reshape(0, 2), no_names)]
    for site, owned in planner.sites(plots):
        found.append(_floors(site, owned, measures))
        for stairs in (each for each in site.stairs if owned[each.vertex]):
            paths = _up(stairs, site, measures)
            found.append(
                paths if spirals or not stairs.turn else paths._replace(edges=paths.edges[:-1])
            )
        starts = site.grid.ids[owned]
        found += [_over(each, measures) for each in site.bridges if each.vertex in starts]
        plot = planner.cache.plots.of_vertex[site.grid.ids[owned.argmax()]]
        yield plots.searchsorted(plot) / len(plots)
    names, points, edges, kinds = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(names)
    names, points = names[order], points[order] * (1, 1, measures.layer_height)
    edges = names.searchsorted(edges[np.isin(edges, names).all(axis=1)])
    _, parts, sizes = np.unique(
        components(len(names), *edges.T), return_inverse=True, return_counts=True
    )
    by_size = np.argsort(np.argsort(-sizes, kind="stable"))
    points *= planner.cache.grid.edge_length
    return WalkGraph(points, edges, by_size[parts], cells_of(names // _POINTS_A_CELL), kinds[order])


def _floors(site: Site, owned: Bools, measures: Measures) -> _Paths:
    """The floors, and a terrain's road where it runs between them. Not those that stairs block."""
    grid, walked = site.grid, site.floor.copy()
    for stairs in site.stairs:
        walked[stairs.vertex, stairs.layer] = not stairs.blocks
    first, second = grid.edges.T
    edge, layer = true_places(walked[first] & walked[second] & owned[first, None])
    edges = _names(site, grid.edges[edge], layer[:, None])
    vertex, layer = true_places(walked & owned[:, None])
    xy = grid.xy.copy()
    for stairs in (each for each in site.stairs if not each.blocks):
        for each in stairs.taken:
            place = _beside(stairs, complex(*xy[each]))
            xy[each] = place.real, place.imag
    points = np.column_stack([xy[vertex], measures.flat_top(layer)])
    kinds = np.where(site.garden & ~site.house, CellKind.GARDEN, site.kinds)[vertex, layer]
    floors = _Paths(_names(site, vertex, layer), points, edges, kinds)
    both = zip(floors, _road(site, owned, measures), strict=True)
    return _Paths._make(map(np.concatenate, both))


def _road(site: Site, owned: Bools, measures: Measures) -> _Paths:
    """The stretches of road on a slope that are no street, since they climb between two layers."""
    grid, tops = site.grid, measures.flat_top(site.layers)
    level = np.abs(site.terrain[:, None] - tops).argmin(axis=1)
    is_floor = site.floor[np.arange(len(level)), level]
    is_bare = site.on_road & (site.terrain > 0) & ~site.filled[np.arange(len(level)), level]
    rises = np.abs(site.terrain[:, None] - tops[level[grid.ring]])
    is_flush = rises < np.where(site.on_road[grid.ring], _HIGHEST_RAMP, _HIGHEST_STEP)
    joined = is_bare[grid.ring] | is_floor[grid.ring] & is_flush
    vertex, slot = true_places(joined & (is_bare & owned)[:, None])
    ends = np.column_stack([vertex, grid.ring[vertex, slot]])
    (bare,) = (is_bare & owned).nonzero()
    points = np.column_stack([grid.xy_of(bare), site.terrain[bare]])
    layers = np.where(is_bare, np.maximum(site.terrain, 0).astype(np.int64), level)
    names, edges = (_names(site, each, layers[each]) for each in (bare, ends))
    return _Paths(names, points, edges, np.full(len(bare), CellKind.STREET))


def _over(bridge: TownBridge, measures: Measures) -> _Paths:
    """The way from quay to quay. Its points have the last names of the first quay's cell."""
    keys = keys_of([bridge.vertex, bridge.far_vertex], [bridge.layer, bridge.far_layer])
    (first, last), shares = keys * _POINTS_A_CELL, np.linspace(0, 1, 3)
    tops = measures.tops(bridge.layer, bridge.far_layer)
    decks = deck_heights(shares, (tops[-1] - tops[0]) * measures.layer_height)
    xy = bridge.start + shares * (bridge.end - bridge.start)
    points = np.column_stack([xy.real, xy.imag, tops[0] + decks / measures.layer_height])
    names = first + np.arange(_POINTS_A_CELL)[-len(shares) :]
    edges = np.array(list(pairwise([first, *names, last])))
    return _Paths(names, points, edges, np.full(len(names), CellKind.STREET))


def _up(stairs: Stairs, site: Site, measures: Measures) -> _Paths:
    """The way from the stairs' foot to the upper floor. It begins with a blocked cell's point."""
    tops = measures.tops(stairs.layer, stairs.upper_layer)
    way = list(_round_a_spiral(stairs, tops) if stairs.turn else _up_a_flight(stairs, tops))
    cells = np.array([stairs.vertex, stairs.foot, stairs.upper])
    own, foot, upper = _names(site, cells, np.array([stairs.layer] * 2 + [stairs.upper_layer]))
    names = own + np.arange(len(way)) + (not stairs.blocks)
    kinds = np.full(len(way), site.kinds[stairs.vertex, stairs.layer])
    edges = np.array(list(pairwise([foot, *names, upper])))
    return _Paths(names, np.array([(xy.real, xy.imag, z) for xy, z in way]), edges, kinds)


def _up_a_flight(stairs: Stairs, tops: list[float]) -> Iterator[tuple[complex, float]]:
    middle, run = stairs.aside(sum(stairs.landing[1:]) / 2), stairs.down * stairs.run
    if not stairs.blocks:
        yield middle + run + stairs.down * _CLEARANCE, tops[0]
    yield middle + run, tops[0]
    yield middle + run / 2, (tops[0] + tops[-1]) / 2
    yield middle, tops[-1]
    yield middle - stairs.down * stairs.landing[0] / 2, tops[-1]


def _beside(stairs: Stairs, place: complex) -> complex:
    """The middle of a floor, moved clear of a flight along its wall."""
    seen, outer = seen_from(place, stairs.top, stairs.down), max(stairs.sides, key=abs)
    lacking = max(abs(outer) + PARAPET + _CLEARANCE - seen.imag * np.sign(outer), 0)
    return place + 1j * stairs.down * np.sign(outer) * lacking


def _round_a_spiral(stairs: Stairs, tops: list[float]) -> Iterator[tuple[complex, float]]:
    start = (stairs.top - stairs.hub) * 2 * _WALKING_LINE
    steps = np.arange(-1, _POINTS_A_TURN + 1) / _POINTS_A_TURN
    for turns, height in zip(steps, np.interp(steps, (0, 1), tops), strict=True):
        yield stairs.hub + start * rect(1, stairs.turn * tau * turns), height
    yield stairs.top - stairs.down * stairs.landing[0] / 2, tops[-1]


def _names(site: Site, vertices: Ints, layers: Ints) -> Ints:
    return keys_of(site.grid.ids[vertices], layers) * _POINTS_A_CELL
