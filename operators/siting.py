"""Where a new town, house, terrain or golem goes in a scene that already has some."""

from math import pi, sqrt
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ..geometry.core.arrays import Floats, lengths, transformed
from ..scene.boss.health import stance_of
from ..scene.boss.settings import is_boss
from ..scene.building.api import Building
from ..scene.terrain import Terrain
from ..scene.town.api import Town
from .building.aim import visible_buildings
from .terrain.base import visible_terrains

SKY, _DOWN = 10_000.0, (0.0, 0.0, -1.0)
_PLACES_TRIED, _SPACING = 1200, 0.45  # the spacing is a share of the room that is asked for
_GAP = 0.1  # of a terrain's size, between it and the next thing
_GOLDEN_ANGLE = pi * (3 - sqrt(5))


def open_ground(context: bpy.types.Context, room: float) -> Vector:
    """The 3D cursor. If that was never moved, the nearest dry place with `room` all round it."""
    cursor = context.scene.cursor.location.copy()
    if cursor != Vector():
        return cursor
    context.view_layer.update()
    steps = np.arange(_PLACES_TRIED)
    spiral = _SPACING * room * np.sqrt(steps) * np.exp(1j * _GOLDEN_ANGLE * steps)
    places, taken = np.column_stack([spiral.real, spiral.imag]), _taken(context)
    taken = taken[lengths(taken) < abs(spiral[-1]) + room]
    clear = (xy for xy in places if not (lengths(taken - xy) < room).any())
    grounds: list[Any] = [*visible_buildings(context, Town.KIND), *visible_terrains(context)]
    afloat = []
    for xy in clear:
        heights = [z for ground in grounds if (z := _dry_height(ground, xy)) is not None]
        if heights or not grounds:
            return Vector((*xy, max(heights, default=0.0)))
        afloat.append(Vector((*xy, 0.0)))
    return afloat[0] if afloat else cursor


def beside_others(context: bpy.types.Context, terrain: Terrain) -> Vector:
    """The 3D cursor, or the nearest place to its right where a terrain buries nothing."""
    context.view_layer.update()
    boxes = [
        np.array([[-other.size], [other.size]]) / 2 + other.matrix[:2, 3]
        for other in visible_terrains(context)
        if other.object != terrain.object
    ]
    boxes += map(box_of, visible_buildings(context))
    return right_of(boxes, context.scene.cursor.location, terrain.size * (0.5 + _GAP))


def right_of(boxes: list[Floats], place: Vector, room: float) -> Vector:
    """A place, moved right until it is `room` away from all the (2, 2) boxes."""
    place = place.copy()
    for low, high in sorted(boxes, key=lambda box: box[0, 0]):
        if (low - room < place.xy).all() and (high + room > place.xy).all():
            place.x = high[0] + room
    return place


def box_of(building: Building) -> Floats:
    """The lowest and highest world (x, y) of a town's grid or a house's cells."""
    if isinstance(building, Town):
        local = np.pad(building.grid.vertices[building.grid.outer], ((0, 0), (0, 1)))
    else:
        local = building.cell_centers([(0, 0, 0), *building.cells])
    points = transformed(local, building.matrix)[:, :2]
    return np.array([points.min(axis=0), points.max(axis=0)])


def stand_on_terrain(context: bpy.types.Context, building: Building) -> None:
    """If there is one where it is, which would otherwise bury it."""
    place = np.array(building.object.location.xy)
    towns = [] if isinstance(building, Town) else visible_buildings(context, Town.KIND)
    if any(_dry_height(town, place) is not None for town in towns):
        return  # A house on a quay stays there.
    for terrain in visible_terrains(context):
        if terrain.object.is_editable and terrain.raycast((*place, SKY), _DOWN) is not None:
            terrain.settle(building)
            return


def _taken(context: bpy.types.Context) -> Floats:
    """Where storeys, trees and bosses stand, in plan."""
    points = [np.zeros((0, 3)), *(terrain.trees for terrain in visible_terrains(context))]
    points += [np.array([stance_of(obj)[0]]) for obj in context.visible_objects if is_boss(obj)]
    for building in visible_buildings(context):
        lowest = 1 if isinstance(building, Town) else 0
        if cells := [cell for cell in building.cells if cell[-1] == lowest]:
            points.append(transformed(building.cell_centers(cells), building.matrix))
    return np.concatenate(points)[:, :2]


def _dry_height(ground: Town | Terrain, xy: Floats) -> float | None:
    hit: Any = ground.raycast((*xy, SKY), _DOWN)
    if hit is None:
        return None
    if isinstance(ground, Town):
        return hit.position.z if hit.cell and hit.cell[1] == 0 else None
    water = ground.water_level
    is_wet = water is not None and hit[2] < transformed(np.array([0, 0, water]), ground.matrix)[2]
    return None if is_wet else float(hit[2])
