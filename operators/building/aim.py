"""Which town or house a ray points at, and which of its cells an action would change."""

from enum import Enum
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.core.arrays import Ints
from ...scene.building.api import Building, Cell, Hit
from ...scene.house.api import House
from ..common.viewport import Ray

TIE = 1e-3  # meters between two hits that count as equally near
PLOT_MARGIN = 4  # cells round a house within which its ground can be clicked


class Action(Enum):
    ADD = "ADD"
    REMOVE = "REMOVE"
    PAINT = "PAINT"

    @classmethod
    def held(cls, event: bpy.types.Event) -> "Action":
        """The action that the modifier keys ask for."""
        return cls.REMOVE if event.ctrl or event.oskey else cls.PAINT if event.shift else cls.ADD


class AimedCell(NamedTuple):
    """Where a ray meets a building. `cell` is None if the action has nothing to change there."""

    building: Building
    cell: Cell | None
    position: Vector


def plot_of(house: House) -> Ints:
    """The lowest and highest (x, y) of the cells whose ground can be clicked."""
    return house.footprint() + np.array([[-PLOT_MARGIN], [PLOT_MARGIN]])


def nearest_hit(buildings: list[Building], ray: Ray) -> tuple[Building, Hit] | None:
    """What a ray meets first. The first town wins a tie; only the first house has ground."""
    hits = [(building, hit) for building in buildings if (hit := building.raycast(*ray))]
    first_house = next((house for house in buildings if isinstance(house, House)), None)

    def counts(building: Building, hit: Hit) -> bool:
        if hit.cell or not isinstance(building, House):
            return True
        if building is not first_house or hit.adjacent is None:
            return False
        low, high = plot_of(building)
        return bool((low <= hit.adjacent[:2]).all() and (high >= hit.adjacent[:2]).all())

    hits = [found for found in hits if counts(*found)]
    reach = min((hit.distance for _, hit in hits), default=0) + TIE
    return next(((building, hit) for building, hit in hits if hit.distance <= reach), None)


def aim(buildings: list[Building], ray: Ray, action: Action) -> AimedCell | None:
    if (found := nearest_hit(buildings, ray)) is None:
        return None
    building, hit = found
    return AimedCell(building, hit.adjacent if action is Action.ADD else hit.cell, hit.position)
