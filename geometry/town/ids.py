"""A prop's id, which is made of its cell, its side and its role."""

from collections.abc import Container
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from ..core.errors import StonewrightError
from .cells import MAX_LAYERS

MIDDLE = -1  # the side of a prop that is on none of its cell's sides
NO_ID = -1
_SIDES, _ROLES = 64, 64  # the room that an id has for each
STAIR_PARTS = 6  # sides for each slot round a cell, which number the parts of stairs from there


class PropRole(IntEnum):
    """What a prop is to its cell. One side of a cell has at most one prop in each role.

    Ids are made from these numbers, so a number is never changed or used again.
    """

    OPENING = 0  # a door or a window in a wall
    GABLE = 1
    ROOF = 2
    SUPPORT = 3
    STAIRS = 4
    FLOOR = 5  # on a flat top: in its middle, or at the foot of a wall
    OVERHEAD = 6
    WATER = 7
    QUAYSIDE = 8
    PARAPET = 9  # on the edge of a floor
    LANDING = 10  # at the head of stairs
    STAIR_PARAPET = 11  # For all parts of stairs, the side also numbers the part.
    PORCH = 12
    BUTTRESS = 13  # or any other stone that stands against a wall
    TOWER = 14
    BORDER = 15  # between two floors of one layer
    PLACED = 16  # by the artist. The side numbers those of one cell.
    RECESS = 17  # behind a door that the artist has placed
    BRIDGE = 18  # over a river, from this quay


class IdParts(NamedTuple):
    """What one id is made of, or columns for many."""

    vertex: Any
    layer: Any
    side: Any  # a slot round the vertex, or MIDDLE
    role: Any

    @staticmethod
    def of(ids: Any) -> "IdParts":
        rest, role = divmod(ids, _ROLES)
        key, side = divmod(rest, _SIDES)
        vertex, layer = divmod(key, MAX_LAYERS)
        return IdParts(vertex, layer, side + MIDDLE, role)

    @property
    def id(self) -> Any:
        vertex = (
            self.vertex.astype(np.int64)
            if isinstance(self.vertex, np.ndarray)
            else int(self.vertex)
        )
        key = vertex * MAX_LAYERS + self.layer
        return (key * _SIDES + self.side - MIDDLE) * _ROLES + self.role


def free_id(vertex: int, layer: int, used: Container[int]) -> int:
    """The first id for a placed detail in a cell that is not in use."""
    ids = [IdParts(vertex, layer, side, PropRole.PLACED).id for side in range(_SIDES + MIDDLE)]
    if free := [each for each in ids if each not in used]:
        return free[0]
    raise StonewrightError(f"This cell has {len(ids)} placed details, the most that one can have.")


def stairs_id(upper: int, layer: int, slot: int) -> int:
    """The id of the first flight from a floor in some layer, at a slot round the upper floor."""
    return IdParts(upper, layer + 1, slot * STAIR_PARTS, PropRole.STAIRS).id
