"""Patches: joined cells of one layer whose tops show, such as a courtyard or a small roof.

A patch is followed only up to a size, which bounds how far an edit can be felt through it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Ints


class CellPatch(NamedTuple):
    layer: int
    vertices: list[int]
    walls: int  # border edges against a taller cell
    drops: int  # border edges against an empty one


def small_patches(
    rings: list[list[int]], filled: Bools, vertices: Ints, *, largest_court: int, largest_roof: int
) -> Iterator[CellPatch]:
    """The patches at some vertices: closed courts at the water, and roofs, each up to a size."""
    near = filled[vertices]
    rows, layers = np.nonzero(near[:, :-1] & ~near[:, 1:])
    height = filled.shape[1]
    is_filled = filled.ravel().data
    visitor: dict[int, int] = {}
    for search, (first, layer) in enumerate(
        zip(vertices[rows].tolist(), layers.tolist(), strict=True)
    ):
        if visitor.setdefault(first * height + layer, search) != search:
            continue
        limit = largest_roof if layer else largest_court
        members, walls, drops, endless = [first], 0, 0, False
        for member in members:
            for neighbor in rings[member]:
                at = neighbor * height + layer
                if not is_filled[at]:
                    drops += 1
                elif is_filled[at + 1]:
                    walls += 1
                elif at not in visitor:
                    visitor[at] = search
                    members.append(neighbor)
                elif visitor[at] != search:
                    endless = True  # an earlier search gave up on this patch
            if endless or len(members) > limit or (drops and layer == 0):
                break
        else:
            yield CellPatch(layer, members, walls, drops)
