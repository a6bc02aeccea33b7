"""Courtyards and terraces: small patches of open-topped cells that are treated as a whole.

A patch is followed only up to a size, which bounds how far an edit can be felt through it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Ints
from ..core.hashing import hash01
from .cells import Cell, keys_of
from .style import Style

LARGEST_GARDEN = 40
LARGEST_TERRACE = 7
TERRACE, GARDEN = 1, 2

_TUCKED_IN = 0.3  # of a patch's border against taller walls, at which it is likely a terrace
_LARGEST_WING = 3
_TERRACE_CHANCES = {"leaning": 0.2, "low wing": 0.65, "tucked in": 0.55, "bridge": 0.5}


class _Patch(NamedTuple):
    layer: int
    vertices: list[int]
    walls: int  # border edges against a taller cell
    drops: int  # border edges against an empty one


def flat_tops(
    rings: list[list[int]], table: Bools, vertices: Ints, style: Style
) -> dict[Cell, int]:
    """TERRACE or GARDEN for the cells of every such patch that includes one of the vertices."""
    patches = [patch for patch in _small_patches(rings, table, vertices) if patch.walls]
    names = keys_of(
        np.array([min(patch.vertices) for patch in patches]),
        np.array([patch.layer for patch in patches], np.int64),
    )
    tops = {}
    for patch, draw in zip(patches, hash01(style.seed, "terrace", names).tolist(), strict=True):
        if kind := _kind(patch, table, draw, style):
            tops.update({(vertex, patch.layer): kind for vertex in patch.vertices})
    return tops


def _kind(patch: _Patch, table: Bools, draw: float, style: Style) -> int | None:
    if not patch.drops and "GARDENS" in style.rules:
        return GARDEN
    if patch.layer == 0 or "TERRACES" not in style.rules:
        return None
    place = "tucked in" if patch.walls >= _TUCKED_IN * (patch.walls + patch.drops) else "leaning"
    if patch.layer == 1 and 2 <= len(patch.vertices) <= _LARGEST_WING:
        place = "low wing"
    if patch.walls >= 2 and not table[patch.vertices, patch.layer - 1].any():
        place = "bridge"
    return TERRACE if draw < _TERRACE_CHANCES[place] else None


def _small_patches(rings: list[list[int]], table: Bools, vertices: Ints) -> Iterator[_Patch]:
    filled = table[vertices] != 0
    rows, layers = np.nonzero(filled[:, :-1] & ~filled[:, 1:])
    height = table.shape[1]
    colors = table.ravel().data
    visitor: dict[int, int] = {}
    for search, (first, layer) in enumerate(
        zip(vertices[rows].tolist(), layers.tolist(), strict=True)
    ):
        if visitor.setdefault(first * height + layer, search) != search:
            continue
        limit = LARGEST_TERRACE if layer else LARGEST_GARDEN
        members, walls, drops, endless = [first], 0, 0, False
        for member in members:
            for neighbor in rings[member]:
                at = neighbor * height + layer
                if not colors[at]:
                    drops += 1
                elif colors[at + 1]:
                    walls += 1
                elif at not in visitor:
                    visitor[at] = search
                    members.append(neighbor)
                elif visitor[at] != search:
                    endless = True  # an earlier search gave up on this patch
            if endless or len(members) > limit or (drops and layer == 0):
                break
        else:
            yield _Patch(layer, members, walls, drops)
