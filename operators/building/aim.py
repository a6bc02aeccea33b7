"""Which town or house a ray points at, and which of its cells an action would change."""

from dataclasses import replace
from enum import Enum
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...geometry.core.arrays import Ints
from ...geometry.terrain.clearings import LAND_OVER_WATER
from ...scene.building.api import Building, Cell, Hit, is_building
from ...scene.house.api import House
from ...scene.town.api import Town
from ...scene.world.ground import is_ground
from ...scene.world.visible import visible_buildings, why_locked
from ..common.picking import ground_under
from ..common.viewport import Ray

TIE = 1e-3  # meters between two hits that count as equally near
PLOT_MARGIN = 4  # cells round a house within which its ground can be clicked
# In cells. Ground that is this near to a cell, or this level with a grid, does not hide it.
NEAR, LEVEL = 1.0, 0.25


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
    clicked: Cell | None  # the filled cell that the ray meets


def plot_of(house: House) -> Ints:
    """The lowest and highest (x, y) of the cells whose ground can be clicked."""
    return house.footprint() + np.array([[-PLOT_MARGIN], [PLOT_MARGIN]])


def land_height(town: Town) -> float:
    """How far leveled land is above a town's origin, in its own space."""
    foundation = town.settings.foundation
    return LAND_OVER_WATER * town.cell_size * (not (foundation.is_empty or foundation.follows))


def grid_matrix(town: Town) -> Matrix:
    """The world matrix under which a town's grid is seen."""
    return town.object.matrix_world @ Matrix.Translation((0, 0, land_height(town)))


def nearest_hit(buildings: list[Building], ray: Ray) -> tuple[Building, Hit] | None:
    """What a ray meets first. The first town wins a tie; only the first house has ground."""
    hits = [(building, hit) for building in buildings if (hit := _hit_of(building, ray))]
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
    cell = hit.adjacent if action is Action.ADD else hit.cell
    return AimedCell(building, cell, hit.position, hit.cell)


def obstacle(context: bpy.types.Context, ray: Ray, aimed: AimedCell) -> bpy.types.Object | None:
    """What hides an aimed cell in a viewport, such as a hill or a building that is locked."""
    space: Any = context.space_data
    shading = space.shading
    if shading.type == "WIREFRAME" or (shading.type == "SOLID" and shading.show_xray):
        return None
    hit = ground_under(context, ray, lambda obj: is_ground(obj) or _is_locked(obj))
    if hit is None:
        return None
    root, gap = aimed.building.object, aimed.position - hit.point
    cell = aimed.building.cell_size * root.matrix_world.median_scale
    is_on_grid = not aimed.clicked and abs(gap.z) < LEVEL * cell
    return hit.obj if gap.dot(ray.direction) > NEAR * cell and not is_on_grid else None


def aim_in_view(context: bpy.types.Context, ray: Ray, action: Action) -> AimedCell | None:
    """Where a ray of the viewport meets a building, unless something hides that place."""
    found = aim(visible_buildings(context), ray, action)
    return None if found is None or obstacle(context, ray, found) else found


def _is_locked(obj: bpy.types.Object) -> bool:
    return is_building(obj) and why_locked(obj) is not None


def _hit_of(building: Building, ray: Ray) -> Hit | None:
    """A building's own raycast, but with an empty cell found where a town's grid is drawn."""
    hit = building.raycast(*ray)
    if (hit and hit.cell) or not (isinstance(building, Town) and land_height(building)):
        return hit
    lift = building.object.matrix_world.col[2].xyz * land_height(building)
    on_land = building.raycast(ray.origin - lift, ray.direction)
    if on_land is None or on_land.cell:
        return hit
    return replace(on_land, position=on_land.position + lift)
