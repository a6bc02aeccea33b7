"""Patches: joined cells of one layer whose tops show, such as a courtyard or a small roof.

A patch is followed only up to a size, which bounds how far an edit can be felt through it.
"""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Ints
from ..grid.adjacency import Adjacency
from .cells import MAX_LAYERS, CellArrays
from .tables import above, true_places

# What is known of a cell. Once a search has reached an open one, it holds that search's number.
_EMPTY, _OPEN, _COVERED, _FIRST_SEARCH = range(4)


class CellPatch(NamedTuple):
    layer: int
    vertices: list[int]
    walls: int  # border edges against a taller cell
    drops: int  # border edges against an empty one
    hangs: bool  # whether no cell is right under it


def small_patches(
    grid: Adjacency, cells: Cells, vertices: Ints, *, largest_court: int, largest_roof: int
) -> Iterator[CellPatch]:
    """The patches at some vertices: closed courts at the water, and roofs, each up to a size."""
    filled = CellArrays.of(cells, vertices).filled
    states = filled.astype(np.int8) + (filled & above(filled))
    columns = _Columns(cells)
    columns.update(zip(vertices.tolist(), states.tolist(), strict=True))
    rings, degrees, slots = grid.ring.ravel().data, grid.degree.data, grid.ring.shape[1]
    rows, layers = true_places(states == _OPEN)
    starts = zip(vertices[rows].tolist(), layers.tolist(), strict=True)
    for search, (first, layer) in enumerate(starts, _FIRST_SEARCH):
        if columns[first][layer] != _OPEN:
            continue
        columns[first][layer] = search
        limit = largest_roof if layer else largest_court
        members, walls, drops, endless = [first], 0, 0, False
        for member in members:
            for neighbor in rings[member * slots : member * slots + degrees[member]]:
                state = columns[neighbor][layer]
                if state == _EMPTY:
                    drops += 1
                elif state == _COVERED:
                    walls += 1
                elif state == _OPEN:
                    columns[neighbor][layer] = search
                    members.append(neighbor)
                elif state != search:
                    endless = True  # an earlier search gave up on this patch
            if endless or len(members) > limit or (drops and layer == 0):
                break
        else:
            hangs = not any(columns[member][layer - 1] for member in members)
            yield CellPatch(layer, members, walls, drops, hangs)


class _Columns(dict[int, list[int]]):
    """The states of the cells at each vertex. A vertex that is missing is read from the table."""

    def __init__(self, cells: Cells) -> None:
        self._keys = cells.keys.data

    def __missing__(self, vertex: int) -> list[int]:
        column = self[vertex] = [_EMPTY] * (MAX_LAYERS + 1)
        keys, bottom = self._keys, vertex * MAX_LAYERS
        for key in keys[bisect_left(keys, bottom) : bisect_left(keys, bottom + MAX_LAYERS)]:
            column[key - bottom] = _OPEN
            if column[key - bottom - 1]:
                column[key - bottom - 1] = _COVERED
        return column
