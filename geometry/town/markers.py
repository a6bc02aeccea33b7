"""A town's doors, lamps, gates and squares, as markers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..cells.table import CellKind
from ..core.arrays import Bools, Floats, Ints, dot_2d, lengths, normalized, transformed
from ..core.instancing import FACING, matrices_of
from ..core.markers import Marker, lights_in, moved
from ..core.steps import Steps
from ..core.triangles import components
from ..terrain.clearings import LAND_OVER_WATER
from .cells import MAX_LAYERS, keys_of
from .measures import Measures
from .plan import Props, make_plan
from .planner import TownPlanner
from .site import Site
from .tables import above, true_places

_CELL_AREA = 3**0.5 / 2  # in square grid edges


class _Spots(NamedTuple):
    """Cells that make one marker together with those beside them."""

    keys: Ints
    points: Floats  # (n, 3), on their floors, in grid edges
    axes: np.ndarray  # complex: the way through each, at twice its angle, so that it has no sign


def town_markers(planner: TownPlanner) -> Steps[list[Marker]]:
    """In the town's own meters, before any wobble."""
    plots, measures = planner.plots_in_use(), planner.style.measures
    markers, gateways, open_streets = [], [], []
    for site, owned in planner.sites(plots):
        props = make_plan(site, owned, planner.kit, details=True).props
        markers += [*_doors(site, props, planner), *_lamps(props, planner)]
        gateways.append(_gateways(site, owned, measures))
        open_streets.append(_open_streets(site, owned, measures))
        plot = planner.cache.plots.of_vertex[site.grid.ids[owned.argmax()]]
        yield plots.searchsorted(plot) / len(plots)
    if len(planner.cells):
        markers += [_gate(each, planner) for each in _groups(gateways, planner)]
        markers += [_square(each, planner) for each in _groups(open_streets, planner)]
    return moved(markers, lambda points: points * planner.cache.grid.edge_length)


def _doors(site: Site, props: Props, planner: TownPlanner) -> Iterator[Marker]:
    ids = props.ids
    for name, threshold in planner.style.doors.items():
        for row in np.flatnonzero(props.prop == planner.style.props[name]).tolist():
            placement, layer = props.placements[row], int(props.layer[row])
            if not planner.kit.props.face_counts[props.model[row]]:
                continue
            position = matrices_of(placement[None], 1.0)[0, :3] @ (0, threshold, 0, 1)
            vertex = _cell_behind(site, site.row_of(props.vertex[row]), layer, position)
            facts = {
                "cell": [int(site.grid.ids[vertex]), layer],
                "kind": CellKind(max(site.kinds[vertex, layer], 0)).name.lower(),
                "prop": name,
            }
            yield Marker("door", str(ids[row]), position, placement[FACING], facts=facts)


def _cell_behind(site: Site, vertex: int, layer: int, position: Floats) -> int:
    """A door across two cells belongs to the empty one in front. This gives the nearer of them."""
    ring = site.grid.ring[vertex]
    if site.filled[vertex, layer] or not len(ring := ring[site.filled[ring, layer]]):
        return vertex
    return int(ring[lengths(site.grid.xy_of(ring) - position[:2]).argmin()])


def _lamps(props: Props, planner: TownPlanner) -> Iterator[Marker]:
    """Any prop with a lamp's glass is a lamp, so an artist's kit moves the light with it."""
    names, ids = planner.style.props.names, props.ids
    (built,) = (props.prop < len(names)).nonzero()
    for row in built[np.unique(props.model[built], return_index=True)[1]].tolist():
        model = planner.kit.props.copy(props.model[[row]], props.paints[[row]]).mesh
        if not len(lights := lights_in(model)):
            continue
        for each in built[props.model[built] == props.model[row]].tolist():
            placement = props.placements[each]
            position = transformed(lights.mean(axis=0), matrices_of(placement[None], 1.0)[0])
            cell = [int(props.vertex[each]), int(props.layer[each])]
            facts = {"cell": cell, "prop": names[props.prop[each]]}
            yield Marker("lamp", str(ids[each]), position, placement[FACING], facts=facts)


def _gateways(site: Site, owned: Bools, measures: Measures) -> _Spots:
    """The empty cells under a rampart's gate, or under any arch over a road."""
    arches = ~site.filled & above(site.filled) & site.on_road[:, None] & (site.neighbors > 0)
    gateways = site.gateways | arches
    vertex, layer = true_places(gateways & owned[:, None])
    ring = site.grid.ring[vertex]
    ways = normalized(site.grid.xy_of(ring) - site.grid.xy_of(vertex)[:, None]) @ (1, 1j)
    is_wall = site.filled[ring, layer[:, None]]
    is_open = site.in_ring[vertex] & ~is_wall & ~gateways[ring, layer[:, None]]
    axes = (ways**2 * (is_open * 1 - is_wall)).sum(axis=1)
    is_under = site.filled[vertex] & (site.layers < layer[:, None])
    paving = np.where(is_under, measures.flat_top(site.layers), 0).max(axis=1)
    land = np.maximum(site.terrain[vertex], LAND_OVER_WATER / measures.layer_height)
    return _spots(site, vertex, layer, np.maximum(paving, land), measures, axes)


def _open_streets(site: Site, owned: Bools, measures: Measures) -> _Spots:
    """The street cells under the sky that have street all round them, apart from a road's."""
    paved = site.floor & site.street & ~site.stairs.taken
    is_open = paved & site.all_around(paved) & site.under_sky
    vertex, layer = true_places(is_open & (owned & ~site.on_road)[:, None])
    return _spots(site, vertex, layer, measures.flat_top(layer), measures, np.zeros(len(vertex)))


def _spots(
    site: Site, vertex: Ints, layer: Ints, floor: Floats, measures: Measures, axes: np.ndarray
) -> _Spots:
    points = np.column_stack([site.grid.xy_of(vertex), floor * measures.layer_height])
    return _Spots(keys_of(site.grid.ids[vertex], layer), points, axes)


def _groups(found: list[_Spots], planner: TownPlanner) -> Iterator[_Spots]:
    """Spots that are joined in one layer, each group in the order of its keys."""
    keys, points, axes = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(keys)
    beside = _keys_beside(keys[order], planner)
    row, slot = true_places(np.isin(beside, keys))
    labels = components(len(keys), row, keys[order].searchsorted(beside[row, slot]))
    for rows in (order[labels == label] for label in np.unique(labels)):
        yield _Spots(keys[rows], points[rows], axes[rows])


def _keys_beside(keys: Ints, planner: TownPlanner) -> Ints:
    """The (n, slots) keys of cells' neighbors. That of an empty slot is negative."""
    return keys_of(planner.cache.adjacency.ring[keys // MAX_LAYERS], keys[:, None] % MAX_LAYERS)


def _gate(spots: _Spots, planner: TownPlanner) -> Marker:
    """It faces away from the middle of the town."""
    position, angle = spots.points.mean(axis=0), np.angle(spots.axes.sum()) / 2
    facing = np.array([np.cos(angle), np.sin(angle)])
    middle = planner.cache.adjacency.xy_of(planner.cells.keys // MAX_LAYERS).mean(axis=0)
    facing *= 1 if dot_2d(facing, position[:2] - middle) >= 0 else -1
    cell = list(divmod(int(spots.keys[0]), MAX_LAYERS))
    return Marker("gate", "{}_{}".format(*cell), position, facing, facts={"cell": cell})


def _square(spots: _Spots, planner: TownPlanner) -> Marker:
    """It stands in its most central cell, and is as wide as a disc of its area."""
    central = lengths(spots.points - spots.points.mean(axis=0)).argmin()
    count = int((np.union1d(_keys_beside(spots.keys, planner), spots.keys) >= 0).sum())
    facts = {"cell": list(divmod(int(spots.keys[central]), MAX_LAYERS)), "cells": count}
    key = "{}_{}".format(*divmod(int(spots.keys[0]), MAX_LAYERS))
    width = 2 * np.sqrt(count * _CELL_AREA / np.pi)
    return Marker("square", key, spots.points[central], width=width, facts=facts)
