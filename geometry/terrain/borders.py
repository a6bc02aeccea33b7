"""Cutting the ground along its layers' borders, so that each triangle has one layer."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.steps import Steps
from ..core.triangles import edge_keys, key_ends, mixed

_NEAREST_END = 0.01  # the share of an edge within which it is not cut, so that no face is a speck


class CutSurface(NamedTuple):
    table: Floats  # (n, k), a row for each point
    triangles: Ints  # (f, 3)
    layers: Ints  # (f,)


def cut_into_layers(table: Floats, triangles: Ints, count: int) -> Steps[CutSurface]:
    """The same surface, with no crack. New points get rows between those of their edges' ends.

    Layer `i + 1` lies where the table's column `i` is above zero, for `count` columns. Each layer
    covers those before it.
    """
    layers = np.zeros(len(triangles), np.int8)
    for column in range(count):
        yield column / count
        table, triangles, origins, is_covered = _cut(table, triangles, column)
        layers = np.where(is_covered, np.int8(column + 1), layers[origins])
    return CutSurface(table, triangles, layers)


def _cut(table: Floats, triangles: Ints, column: int) -> tuple[Floats, Ints, Ints, Bools]:
    """Split the triangles in which a column of the points' table passes zero.

    Gives the longer table, the triangles, the one that each came from, and which lie above zero.
    """
    sides = (table[:, column] > 0)[triangles]
    is_crossed = mixed(sides)
    whole, crossed = np.flatnonzero(~is_crossed), np.flatnonzero(is_crossed)
    is_tip_above = sides[crossed].sum(axis=1) == 1  # The tip is the corner alone on its side.
    first = (sides[crossed] == is_tip_above[:, None]).argmax(axis=1)
    tip, left, right = (triangles[crossed, (first + step) % 3] for step in range(3))
    keys = np.concatenate([edge_keys(tip, left), edge_keys(tip, right)])
    edges, places = np.unique(keys, return_inverse=True)
    start, end = (table[ends] for ends in key_ends(edges).T)
    share = start[:, [column]] / (start[:, [column]] - end[:, [column]])
    added = start + (end - start) * np.clip(share, _NEAREST_END, 1 - _NEAREST_END)
    on_left, on_right = (places + len(table)).astype(triangles.dtype).reshape(2, -1)
    parts = ((tip, on_left, on_right), (on_left, left, right), (on_left, right, on_right))
    return (
        np.concatenate([table, added]),
        np.concatenate([triangles[whole], *map(np.column_stack, parts)]),
        np.concatenate([whole, crossed, crossed, crossed]),
        np.concatenate([sides[whole, 0], is_tip_above, ~is_tip_above, ~is_tip_above]),
    )
