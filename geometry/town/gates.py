"""Letting a road through a flat town: its corridor is cleared, with a gate at each end."""

from collections.abc import Collection, Iterator

import numpy as np

from ..core.arrays import lengths
from .cells import Cell
from .generator import GeneratorSettings
from .grid_cache import GridCache
from .paths import Corridor

ARCH_LAYER = 2  # the lowest that a rider passes under
_LONGEST_ARCH = 4  # cells
_STRETCH_GAP = 4.0  # edges of road without a quay beside it, after which a town is entered anew
_GATES_APART = 4.0  # edges


def gate_cells(
    cache: GridCache,
    road: Corridor,
    cells: Collection[Cell],
    taken: set[int],
    settings: GeneratorSettings,
) -> dict[Cell, int]:
    """The cells of the gates over a road, with their colors. Other paths have `taken` vertices."""
    gates: dict[Cell, int] = {}
    for left, *arch, right in _gates(cache, road, cells, taken):
        for tower in (left, right):
            storeys = range(settings.gate_storeys + 1)
            gates |= {(tower, layer): settings.tower_color for layer in storeys}
        gates |= {(vertex, ARCH_LAYER): settings.tower_color for vertex in arch}
    return gates


def _gates(
    cache: GridCache, road: Corridor, cells: Collection[Cell], taken: set[int]
) -> Iterator[list[int]]:
    """The first and the last good crossing of each stretch that is about to be cleared."""
    blocked = {v for v, layer in cells if v in road.vertices and layer < ARCH_LAYER}
    banks = road.banks.intersection(n for v in blocked for n in cache.rings[v]) - taken
    in_order = road.crossings(banks, _LONGEST_ARCH)
    on_quays = [w for w in in_order if (w[0], 0) in cells and (w[-1], 0) in cells]
    ways = on_quays or in_order
    places = np.array([road.along[way].mean() for way in ways])
    junctions = np.sort(road.along[list(taken & (road.vertices | road.banks))])
    is_crossed = np.diff(junctions.searchsorted(places)) > 0
    breaks = np.flatnonzero((np.diff(places) > _STRETCH_GAP) & ~is_crossed) + 1
    for stretch in np.split(np.arange(len(ways)), breaks) if ways else ():
        first, last = stretch[0], stretch[-1]
        is_short = places[last] - places[first] < _GATES_APART
        chosen = [ways[stretch[len(stretch) // 2]]] if is_short else [ways[first], ways[last]]
        yield from (way for way in chosen if not _is_at_inner_end(cache, road, way))


def _is_at_inner_end(cache: GridCache, road: Corridor, way: list[int]) -> bool:
    """Whether a crossing is near an end of the road in the town, as at a fork."""
    if road.path.closed:
        return False
    grid, ends = cache.grid, road.path.points[[0, -1], :2]
    gaps = lengths(grid.vertices[:, None] - ends) / grid.edge_length
    is_inner = (gaps.min(axis=0) < 1) & (gaps[grid.outer].min(axis=0) > _GATES_APART / 2)
    return bool((is_inner & (gaps[way].min(axis=0) < _GATES_APART)).any())
