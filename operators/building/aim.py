"""Which town or house a ray points at, and which of its cells an action would change."""

from enum import Enum
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.core.arrays import Ints
from ...scene.building.api import Building, Hit, is_building
from ...scene.house.api import House
from ...scene.store.wrapper import kind_of
from ...scene.town.api import Town
from ...scene.world.visible import visible_buildings, why_locked
from ..common.base import select_only
from ..common.viewport import Ray

__all__ = ["visible_buildings", "why_locked"]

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


class Aim(NamedTuple):
    """Where a ray meets a building. `cell` is None if the action has nothing to change there."""

    building: Building
    cell: Any
    position: Vector


def current_building(context: bpy.types.Context, kind: str = "") -> Any:
    """The one that panels speak of: the active one, or else the first in sight, or None."""
    return next(iter(visible_buildings(context, kind)), None)


def current_town(context: bpy.types.Context) -> Town | None:
    return current_building(context, Town.KIND)


def current_house(context: bpy.types.Context) -> House | None:
    return current_building(context, House.KIND)


def why_not_built(context: bpy.types.Context) -> str | None:
    """For a button that needs a building with cells."""
    building = current_building(context)
    if building is None:
        return "Start a town or a house first"
    return None if building.cells else "Build something first"


def make_current(context: bpy.types.Context, building: Building) -> None:
    """Make it active, but not selected: Blender would outline each of its chunks in orange."""
    select_only(context, building.object)
    building.object.select_set(False)


def hide(building: Building) -> None:
    building.object.hide_set(True)
    building.object.hide_render = True


def hidden_root(context: bpy.types.Context, kind: str = "") -> bpy.types.Object | None:
    """The first building that `hide` has put away, or the first of one kind."""
    roots = (obj for obj in context.view_layer.objects if is_building(obj) and obj.is_editable)
    hidden = (obj for obj in roots if obj.hide_get() and obj.hide_render)
    return next((obj for obj in hidden if kind in ("", kind_of(obj))), None)


def plot_of(house: House) -> Ints:
    """The lowest and highest (x, y) of the cells whose ground can be clicked."""
    return house.footprint() + np.array([[-PLOT_MARGIN], [PLOT_MARGIN]])


def nearest_hit(buildings: list[Building], ray: Ray) -> tuple[Building, Hit] | None:
    """Where waters overlap, the first town wins. Only the first house has ground to click on."""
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


def aim(buildings: list[Building], ray: Ray, action: Action) -> Aim | None:
    if (found := nearest_hit(buildings, ray)) is None:
        return None
    building, hit = found
    return Aim(building, hit.adjacent if action is Action.ADD else hit.cell, hit.position)
