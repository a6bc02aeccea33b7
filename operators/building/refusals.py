"""Why a click of the Build tool changes nothing, and what to do instead."""

import bpy
import numpy as np

from ...geometry.core.arrays import lengths, transformed
from ...scene.building.api import is_building
from ...scene.store.wrapper import kind_of
from ...scene.terrain import is_terrain
from ...scene.town.api import Town, is_town
from ...scene.world.visible import visible_buildings, visible_towns, why_locked
from ..common.picking import describe, seen_under
from ..common.viewport import Ray
from .aim import Action, AimedCell, aim, obstacle
from .current import hidden_root
from .shapes import places_on_ground

MAKE_ONE = "Make one in the Add menu or the Stonewright tab."
EXTEND = "To add land there, use Extend Outline."
BESIDE = 4  # cells from a town's shore, within which a click was meant for the town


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
    if not front and (town := _town_beside(context, ray)):
        if seen is None or seen == town.object or is_terrain(seen):
            return _off_the_grid(town.object)
        advice = f"{advice} {EXTEND}"
    if seen is None:
        return f"There is no town or house under the mouse. {advice}"
    if not is_building(seen):
        return f"{describe(seen)}. Only a town or a house can be built on. {advice}"
    return why_locked(seen) or _off_the_grid(seen)


def why_no_change(start: AimedCell, action: Action, kind: str | None) -> str:
    """Why a stroke that began on a building changed no cell."""
    if action is Action.ADD:
        reason = f"The {_noun(start)} cannot grow that way: its grid or its height ends there."
        return f"{reason} {EXTEND}" if isinstance(start.building, Town) else reason
    if start.cell is None:
        return f"There is no cell here to {action.name.lower()}. Click on one that is built."
    if kind and isinstance(town := start.building, Town):
        if kind != town.kinds[start.cell]:
            return f"A {kind} cannot stand in the water. Add one on top of this quay."
        return "That cell has this color and kind already. Choose another swatch or kind."
    return "That cell has this color already. Choose another swatch."


def _off_the_grid(root: bpy.types.Object) -> str:
    advice = f" {EXTEND}" * is_town(root)
    return f'That is off the grid of "{root.name}". Click on one of its dots.{advice}'


def _town_beside(context: bpy.types.Context, ray: Ray) -> Town | None:
    """A town whose shore a ray passes close by."""
    for town in visible_towns(context):
        shore = transformed(places_on_ground(town)[town.grid.outer], town.matrix) - ray.origin[:]
        heading = np.array(ray.direction.normalized())
        gaps = lengths(np.cross(shore[shore @ heading > 0], heading))
        if (gaps < BESIDE * town.cell_size * town.object.matrix_world.median_scale).any():
            return town
    return None


def _noun(aimed: AimedCell) -> str:
    return kind_of(aimed.building.object).lower()
