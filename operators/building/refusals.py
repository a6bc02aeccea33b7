"""Why a click of the Build tool changes nothing, and what to do instead."""

import bpy

from ...scene.building.api import is_building
from ...scene.store.wrapper import kind_of
from ...scene.town.api import Town
from ...scene.world.visible import visible_buildings, why_locked
from ..common.picking import describe, seen_under
from ..common.viewport import Ray
from .aim import Action, AimedCell, aim, obstacle
from .current import hidden_root

MAKE_ONE = "Make one in the Add menu or the Stonewright tab."


def why_no_building(context: bpy.types.Context, ray: Ray) -> str:
    """Why a ray that the user sees meets no town or house that can be built on."""
    buildings, advice = visible_buildings(context), MAKE_ONE
    if root := hidden_root(context):
        advice = f'"{root.name}" is hidden: show it again in the Stonewright tab.'
    elif buildings:
        advice = f'Click on "{buildings[0].object.name}", or on its grid.'
    found = aim(buildings, ray, Action.ADD)
    front = found and obstacle(context, ray, found)
    if front and not is_building(front):
        return f'"{front.name}" is in front of the {_noun(found)}. Turn the view, or hide it.'
    seen = front or seen_under(context, ray)
    if seen is None:
        return f"There is no town or house under the mouse. {advice}"
    if not is_building(seen):
        return f"{describe(seen)}. Only a town or a house can be built on. {advice}"
    return why_locked(seen) or f'That is off the grid of "{seen.name}". Click on one of its dots.'


def why_no_change(start: AimedCell, action: Action, kind: str | None) -> str:
    """Why a stroke that began on a building changed no cell."""
    if action is Action.ADD:
        return f"The {_noun(start)} cannot grow that way: its grid or its height ends there."
    if start.cell is None:
        return f"There is no cell here to {action.name.lower()}. Click on one that is built."
    if kind and isinstance(town := start.building, Town):
        if kind != town.kinds[start.cell]:
            return f"A {kind} cannot stand in the water. Add one on top of this quay."
        return "That cell has this color and kind already. Choose another swatch or kind."
    return "That cell has this color already. Choose another swatch."


def _noun(aimed: AimedCell) -> str:
    return kind_of(aimed.building.object).lower()
