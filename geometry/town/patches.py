"""Patches: joined cells of one layer whose tops show, such as a courtyard or a small roof.

A patch is followed only up to a size, which bounds how far an edit can be felt through it.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Ints
from ..grid.adjacency import Adjacency
from .cells import MAX_LAYERS, CellArrays
from .tables import above

# What is known of a cell. Once a search has reached an open one, it holds that search's number.
_EMPTY, _OPEN, _COVERED, _FIRST_SEARCH = range(4)


class CellPatch(NamedTuple):
    layer: int
    vertices: list[int]
    walls: int  # border edges against a taller cell
    drops: int  # border edges against an empty one
    rests: bool  # whether it has a cell right under it


def small_patches(
    grid: Adjacency, cells: Cells, vertices: Ints, *, largest_court: int, largest_roof: int
) -> Iterator[CellPatch]:
    """The patches against a wall at some vertices: closed courts at the water, and roofs."""
    filled = CellArrays.of(cells, vertices).filled
    table = filled.astype(np.int8) + (filled & above(filled))
    is_open, listed, keys = table == _OPEN, vertices.tolist(), cells.keys.data
    rings, degrees, slots = grid.ring.ravel().data, grid.degree.data, grid.ring.shape[1]
    for layer in np.flatnonzero(is_open.any(axis=0)).tolist():
        limit = largest_roof if layer else largest_court
        states = dict(zip(listed, table[:, layer].tolist(), strict=True))  # others when reached
        for search, first in enumerate(vertices[is_open[:, layer]].tolist(), _FIRST_SEARCH):
            if states[first] != _OPEN:
                continue
            states[first] = search
            members, walls, drops, endless = [first], 0, 0, False
            for member in members:
                for neighbor in rings[member * slots : member * slots + degrees[member]]:
                    if (state := states.get(neighbor)) is None:
                        state = states[neighbor] = _state(keys, neighbor, layer)
                    if state == _EMPTY:
                        drops += 1
                    elif state == _COVERED:
                        walls += 1
                    elif state == _OPEN:
                        states[neighbor] = search
                        members.append(neighbor)
                    elif state != search:
                        endless = True  # an earlier search gave up on this patch
                if endless or len(members) > limit or (drops and layer == 0):
                    break
            else:
                if not walls:
                    continue
                rests = layer > 0 and any(_state(keys, each, layer - 1) for each in members)
                yield CellPatch(layer, members, walls, drops, rests)


def _state(keys: Sequence[int], vertex: int, layer: int) -> int:
    key = vertex * MAX_LAYERS + layer
    row = bisect_left(keys, key)
    if row == len(keys) or keys[row] != key:
        return _EMPTY
    is_covered = layer + 1 < MAX_LAYERS and row + 1 < len(keys) and keys[row + 1] == key + 1
    return _COVERED if is_covered else _OPEN
