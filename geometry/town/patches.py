"""Patches: joined cells of one layer whose tops show, such as a courtyard or a small roof.

A patch is followed only up to a size, which bounds how far an edit can be felt through it.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..cells.table import NO_KIND, CellKind, Cells
from ..core.arrays import Ints
from ..grid.adjacency import Adjacency
from .cells import MAX_LAYERS, CellArrays

# What is known of a cell. Once a search has reached an open one, it holds that search's number.
# _WAY_OUT is an empty cell, an open one of another kind, or the wall of a higher street.
# _GATEWAY is a street that passes under a house.
_WAY_OUT, _COVERED, _GATEWAY, _ROOF, _STREET, _FIRST_SEARCH = range(6)
_HOUSE = CellKind.HOUSE.value
# The state by whether a cell is above layer 0, its kind, and the kind over it. NO_KIND is last.
_STATES = np.full((2, len(CellKind) + 1, len(CellKind) + 1), _WAY_OUT, np.int8)
_STATES[:, :-1, :-1] = _COVERED
_STATES[:, :, CellKind.STREET] = _WAY_OUT
_STATES[:, CellKind.STREET, NO_KIND] = _STREET
_STATES[:, CellKind.HOUSE, NO_KIND] = _STREET, _ROOF


class CellPatch(NamedTuple):
    layer: int
    vertices: list[int]
    is_roof: bool  # or else it is street
    walls: int  # border edges against a taller cell
    drops: int  # the other border edges
    under: set[int]  # the kinds of the cells right under a roof


def small_patches(
    grid: Adjacency, cells: Cells, vertices: Ints, *, largest_court: int, largest_roof: int
) -> Iterator[CellPatch]:
    """The patches against a wall at some vertices: houses' roofs, and courts of street.

    A court is closed, but for one gateway at most.
    """
    kinds = CellArrays.of(cells, vertices).kinds
    table = _STATES[np.minimum(np.arange(kinds.shape[1] - 1), 1), kinds[:, :-1], kinds[:, 1:]]
    table[:, :-1][(table[:, :-1] == _STREET) & (kinds[:, 2:] == _HOUSE)] = _GATEWAY
    is_open, listed = table >= _ROOF, vertices.tolist()
    rings, degrees, slots = grid.ring.ravel().data, grid.degree.data, grid.ring.shape[1]
    rows = cells.keys.data, cells.kinds.data
    for layer in np.flatnonzero(is_open.any(axis=0)).tolist():
        states = dict(zip(listed, table[:, layer].tolist(), strict=True))  # others when reached
        searched: dict[int, int] = {}  # the state that each search has followed
        for search, first in enumerate(vertices[is_open[:, layer]].tolist(), _FIRST_SEARCH):
            if (wanted := states[first]) >= _FIRST_SEARCH:
                continue
            states[first], searched[search], is_roof = search, wanted, wanted == _ROOF
            limit = largest_roof if is_roof else largest_court
            members, walls, drops, gateway, endless = [first], 0, 0, None, False
            for member in members:
                for neighbor in rings[member * slots : member * slots + degrees[member]]:
                    if (state := states.get(neighbor)) is None:
                        state = states[neighbor] = _state(*rows, neighbor, layer)
                    if state == _COVERED:
                        walls += 1
                    elif state == _GATEWAY and gateway in (None, neighbor) and not is_roof:
                        gateway = neighbor
                    elif state == wanted:
                        states[neighbor] = search
                        members.append(neighbor)
                    elif searched.get(state) != wanted:
                        drops += 1
                    elif state != search:
                        endless = True  # an earlier search gave up on this patch
                if endless or len(members) > limit or (drops and not is_roof):
                    break
            else:
                if walls:
                    under = {_kind(*rows, each, layer - 1) for each in members if is_roof}
                    yield CellPatch(layer, members, is_roof, walls, drops, under - {NO_KIND})


def _state(keys: Sequence[int], kinds: Sequence[int], vertex: int, layer: int) -> int:
    """The state of a cell that is not in the table, with one search for its row."""
    key = vertex * MAX_LAYERS + layer
    row = bisect_left(keys, key)
    if row == len(keys) or keys[row] != key:
        return _WAY_OUT
    gap = keys[row + 1] - key if row + 1 < len(keys) else MAX_LAYERS
    over = kinds[row + 1] if layer + gap < MAX_LAYERS else NO_KIND
    state = _STATES.item(min(layer, 1), kinds[row], over if gap == 1 else NO_KIND)
    return _GATEWAY if state == _STREET and gap == 2 and over == _HOUSE else state


def _kind(keys: Sequence[int], kinds: Sequence[int], vertex: int, layer: int) -> int:
    key = vertex * MAX_LAYERS + layer
    row = bisect_left(keys, key)
    return kinds[row] if layer < MAX_LAYERS and row < len(keys) and keys[row] == key else NO_KIND
