"""Fitting a town to a slope: the layer of its streets at each vertex, and moving cells with it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Floats, Ints
from .cells import MAX_LAYERS
from .corridors import Corridors
from .grid_cache import GridCache
from .measures import Measures

_CLEARANCE = 0.005  # layers between the terrain and a street's top, so that they do not flicker
_CURB = 0.03  # layers by which a street lies over flat land
_OFFSETS_TRIED = 32
_FLUSH = 0.01  # layers between a road and a street's top that count as none


class Slope(NamedTuple):
    """The ground under a town. Heights are in layers above the town's origin."""

    heights: Floats  # (vertices,), of the terrain, or of a road's surface
    levels: Ints  # (vertices,), the layer of a street there
    paved: Ints  # the vertices at which a road is level with a street's top


NO_SLOPE = Slope(np.zeros(0), np.zeros(0, np.int64), np.zeros(0, np.int64))


def survey_slope(
    corridors: Corridors,
    measures: Measures,
    height_at: Callable[[Floats], Floats],
    uncut_at: Callable[[Floats], Floats],
) -> Slope:
    """The slope under a grid. The functions take places in meters.

    The levels are those of `uncut_at`, the ground without rivers and without roads that end here.
    """
    cache = corridors.cache
    heights = height_at(cache.grid.vertices)
    levels = levels_over(highest_in_cells(cache, uncut_at), measures)
    nearest, lowest = np.full((2, len(heights)), np.inf)
    for road in corridors.roads:
        crossed = np.array(sorted(road.vertices))
        crossed = crossed[road.distances[crossed] < nearest[crossed]]
        along = road.heights_at(crossed)
        heights[crossed], lowest[crossed] = along[len(along) // 2], along.min(axis=0)
        nearest[crossed] = road.distances[crossed]
    crossed = np.flatnonzero(np.isfinite(nearest))
    levels[crossed] = levels_over(heights[crossed], measures, -_FLUSH)
    # A street that reached out over a falling ramp would end in a step.
    is_level = lowest[crossed] > measures.flat_top(levels[crossed]) - _FLUSH
    is_level &= ~cache.grid.outer[crossed] & ~np.isin(crossed, list(corridors.in_river))
    return Slope(heights, levels, crossed[is_level])


def highest_in_cells(cache: GridCache, height_at: Callable[[Floats], Floats]) -> Floats:
    """For each vertex, the ground's greatest height within its cell. Places are in meters."""
    grid, edges = cache.grid, cache.adjacency.edges[:-1]
    highest = height_at(grid.vertices)
    centers = height_at(grid.vertices[grid.triangles].mean(axis=1))
    np.maximum.at(highest, grid.triangles.ravel(), centers.repeat(3))
    for near, far in (edges.T, edges.T[::-1]):
        for share in (0.25, 0.5):
            places = grid.vertices[near] * (1 - share) + grid.vertices[far] * share
            np.maximum.at(highest, near, height_at(places))
    return highest


def levels_over(heights: Floats, measures: Measures, clearance: float = _CLEARANCE) -> Ints:
    """The lowest layers whose flat tops clear some heights, which are in layers."""
    layers = np.maximum(np.ceil(heights + clearance - measures.eave), 1).astype(np.int64)
    return np.where(heights + clearance <= measures.quay, 0, layers)


def dry_origin(highest: Floats, measures: Measures) -> float:
    """The height of a town's origin that lays its streets closest to the ground, in layers."""

    def mean_gap(origin: float) -> float:
        heights = highest - origin
        return float((measures.flat_top(levels_over(heights, measures)) - heights).mean())

    offsets = np.arange(_OFFSETS_TRIED) / _OFFSETS_TRIED
    return min((highest.min() + _CURB - measures.quay + offsets).tolist(), key=mean_gap)


def column_shifts(cells: Cells, rises: Ints) -> Ints:
    """The layers by which each vertex's cells rise with the ground. None sinks below layer 0."""
    vertices, layers = np.divmod(cells.keys, MAX_LAYERS)
    shifts = rises.copy()
    np.maximum.at(shifts, vertices, -layers)
    return shifts
