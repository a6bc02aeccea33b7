"""Seeing to it that a generated town's streets are all joined."""

from dataclasses import replace
from itertools import takewhile

import numpy as np

from ...cells.table import CellKind, Cells
from ...core.arrays import Ints
from ..cells import Cell, keys_of, table_of
from ..grid_cache import GridCache
from ..walks import WalkGraph
from .distances import cheapest_ways, parts_of, way_back

_STREET, _PASSAGE, _CLEARING, _CAUSEWAY = 0.05, 1.0, 3.0, 2.0  # the cost of a way through each


def join_quays(cache: GridCache, colors: dict[Cell, int]) -> Cells:
    """A flat town with passages and causeways to its cut-off quays."""
    rings, colors = cache.rings, dict(colors)
    quays = {vertex for vertex, layer in colors if not layer and (vertex, 1) not in colors}
    parts = parts_of(rings, quays)

    def cost(vertex: int) -> float | None:
        if (vertex, 1) not in colors:
            return _STREET if vertex in quays else None if cache.grid.outer[vertex] else _CAUSEWAY
        if (vertex, 0) not in colors or not any((each, 1) in colors for each in rings[vertex]):
            return None  # A house on stilts, or a landmark.
        return _PASSAGE if (vertex, 2) in colors else _CLEARING

    before = cheapest_ways(rings, parts[0] if parts else (), cost)
    rank = {vertex: place for place, vertex in enumerate(before)}
    joined = set(parts[0] if parts else ())
    for part in (each for each in parts[1:] if each[0] in before):
        way = way_back(before, min(part, key=rank.__getitem__))
        for vertex in list(takewhile(lambda each: each not in joined, way)):
            joined.add(vertex)
            colors.pop((vertex, 1), None)
            colors.setdefault((vertex, 0), 0)
    return table_of(colors)


def cut_off_streets(cells: Cells, graph: WalkGraph) -> Ints:
    """The keys of the streets that do not belong to the streets' largest part."""
    keys = keys_of(*graph.cells.T)
    is_street = cells.kinds_at(keys) == CellKind.STREET
    main = np.bincount(graph.parts[is_street], minlength=1).argmax()
    return np.setdiff1d(keys[is_street], keys[graph.parts == main])


def as_gardens(cells: Cells, keys: Ints) -> Cells:
    return replace(cells, kinds=np.where(np.isin(cells.keys, keys), CellKind.GARDEN, cells.kinds))
