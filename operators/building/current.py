"""Which town or house the panels and buttons work on, and the hiding of one behind its copy."""

import bpy

from ...scene.building.api import Building, is_building
from ...scene.house.api import House
from ...scene.store.wrapper import kind_of
from ...scene.town.api import Town
from ...scene.world.visible import visible_buildings, visible_towns
from ..common.base import select_only


def current_building(context: bpy.types.Context, kind: str = "") -> Building | None:
    """The active building, or else the first in sight; with a `kind`, only one of that kind."""
    return next(iter(visible_buildings(context, kind)), None)


def current_town(context: bpy.types.Context) -> Town | None:
    return next(iter(visible_towns(context)), None)


def current_house(context: bpy.types.Context) -> House | None:
    house = current_building(context, House.KIND)
    return house if isinstance(house, House) else None


def make_current(context: bpy.types.Context, building: Building) -> None:
    """Make a building active, but not selected: Blender would outline each chunk in orange."""
    select_only(context, building.object)
    building.object.select_set(False)


def set_hidden(root: bpy.types.Object, hidden: bool) -> None:
    """Hide or show an object, in the viewport and in renders."""
    root.hide_set(hidden)
    root.hide_render = hidden


def hidden_root(context: bpy.types.Context, kind: str = "") -> bpy.types.Object | None:
    """The first building that `set_hidden` has hidden, or the first of one kind."""
    roots = (obj for obj in context.view_layer.objects if is_building(obj) and obj.is_editable)
    hidden = (obj for obj in roots if obj.hide_get() and obj.hide_render)
    return next((obj for obj in hidden if kind in ("", kind_of(obj))), None)
