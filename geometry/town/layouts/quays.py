"""Seeing to it that the quays of a flat town are all joined."""

from itertools import takewhile

from ...cells.table import Cells
from ..cells import Cell, table_of
from ..grid_cache import GridCache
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
