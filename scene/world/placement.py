"""Where a new town, house, terrain or boss goes in a scene that already has some."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import pi, sqrt
from typing import TypeVar

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.core.arrays import Floats, lengths, transformed
from ...geometry.core.errors import StonewrightError
from ..boss import Boss
from ..boss.health import feet_and_height
from ..building.api import Building, Point
from ..common import arguments
from ..common.chunks import Chunks
from ..common.ownership import delete_temporary
from ..house.api import House
from ..store.boss import is_boss
from ..store.wrapper import in_own_scene
from ..terrain import Terrain
from ..terrain.following import read_levels
from ..terrain.settling import lacking_room
from ..town.api import Town
from .visible import visible_buildings, visible_objects, visible_terrains, visible_towns

Thing = TypeVar("Thing", Town, House, Terrain, Boss)

TOWN_GAP = 2.0  # edge lengths of open water between a town and the next
TERRAIN_GAP = 0.1  # of a terrain's size, between it and the next thing
HOUSE_GAP = 4.0  # cells from a house's origin to the nearest cell of another house
HOUSE_ROOM = 2.5  # cells from a house's origin to a town's nearest house, a tree or a boss
BOSS_ROOM = 7.0  # meters
_SKY, _DOWN = 10_000.0, (0.0, 0.0, -1.0)  # where rays to the ground start, and their direction
_PLACES_TRIED, _SPACING = 1200, 0.45  # the spacing is a share of the room that is asked for
_SHIFTS_TRIED = 8  # The level of a town changes as it is moved, and so the room that it needs.
_GOLDEN_ANGLE = pi * (3 - sqrt(5))


def place(thing: Thing, at: Point | None = None, *, follow: bool = False) -> Thing:
    """Move a thing's origin to a free place near the 3D cursor, or to `at`, and return the thing.

    A town or a house that lands over a terrain stands on it; `follow` is as for `settle`.
    """
    if not isinstance(thing, Town | House | Terrain | Boss):
        raise StonewrightError(
            f"{thing!r:.60} cannot be placed. Pass a Town, a House, a Terrain or a Boss."
        )
    obj = (thing.rig if isinstance(thing, Boss) else None) or thing.object
    if not obj.is_editable or obj.override_library:
        raise StonewrightError(
            f'"{obj.name}" is linked from another file. Make it local to move it.'
        )
    with in_own_scene(obj):
        _move(thing, obj, at, follow=follow)
    return thing


def _move(
    thing: Town | House | Terrain | Boss, obj: bpy.types.Object, at: Point | None, *, follow: bool
) -> None:
    before = obj.location.copy()
    try:
        bpy.context.view_layer.update()
        if at is None:
            point = _free_place(thing, bpy.context.scene.cursor.location)
        else:
            point = Vector(arguments.vector(at, "place").tolist())
        _put(obj, point)
        if at is None and isinstance(thing, Town) and not follow:
            point = _with_room_to_level(thing, point)
        if isinstance(thing, Building):
            _stand_on_terrain(thing, np.array(point.xy), follow=follow)
    except BaseException:
        obj.location = before
        raise
    finally:
        bpy.context.view_layer.update()


def _put(obj: bpy.types.Object, point: Vector) -> None:
    if obj.parent:
        obj.matrix_world.translation = point
    else:
        obj.location = point - obj.delta_location


def _with_room_to_level(town: Town, point: Vector) -> Vector:
    """Move a flat town right until its ground and road can be levelled beside the other towns."""
    for _ in range(_SHIFTS_TRIED):
        terrain = _terrain_at(np.array(point.xy))
        if not (terrain and (lack := lacking_room(terrain, town))):
            break
        point = _free_place(town, point + Vector((lack + town.cell_size, 0, 0)))
        _put(town.object, point)
    return point


def _free_place(thing: Town | House | Terrain | Boss, cursor: Vector) -> Vector:
    context = bpy.context
    if isinstance(thing, Boss):
        point = _open_ground(thing.object, BOSS_ROOM)
        return _top_at_origin(thing) if point == Vector() else point
    others = [each for each in visible_buildings(context) if each.object != thing.object]
    if isinstance(thing, Terrain):
        terrains = [each for each in visible_terrains(context) if each.object != thing.object]
        return _right_of([*terrains, *others], cursor, thing.size * (0.5 + TERRAIN_GAP))
    same_kind = [each for each in others if each.KIND == thing.KIND]
    if isinstance(thing, Town):
        shore = np.concatenate(thing.outline.rings) if thing.outline else thing.grid.vertices
        reach = np.abs(shore @ thing.matrix[:2, :2].T).max()
        return _right_of(same_kind, cursor, reach + TOWN_GAP * thing.cell_size)
    point = _open_ground(thing.object, HOUSE_ROOM * thing.cell_size)
    return _right_of(same_kind, point, HOUSE_GAP * thing.cell_size)


def _open_ground(newcomer: bpy.types.Object, room: float) -> Vector:
    """The 3D cursor. If that was never moved, the nearest dry place with `room` all round it."""
    context = bpy.context
    cursor = context.scene.cursor.location.copy()
    if cursor != Vector():
        return cursor
    steps = np.arange(_PLACES_TRIED)
    spiral = _SPACING * room * np.sqrt(steps) * np.exp(1j * _GOLDEN_ANGLE * steps)
    places, taken = np.column_stack([spiral.real, spiral.imag]), _taken(newcomer)
    taken = taken[lengths(taken) < abs(spiral[-1]) + room]
    clear = (xy for xy in places if not (lengths(taken - xy) < room).any())
    grounds: list[Town | Terrain] = [*visible_towns(context), *visible_terrains(context)]
    afloat = []
    for xy in clear:
        heights = [z for ground in grounds if (z := _dry_height(ground, xy)) is not None]
        if heights or not grounds:
            return Vector((*xy, max(heights, default=0.0)))
        afloat.append(Vector((*xy, 0.0)))
    return afloat[0] if afloat else cursor


def _top_at_origin(boss: Boss) -> Vector:
    """The top of any mesh that would bury a boss at the world's origin, or else the origin."""
    context, body = bpy.context, boss.object
    was_hidden, body.hide_viewport = body.hide_viewport, True  # or the ray may stop at the boss
    try:
        depsgraph = context.evaluated_depsgraph_get()
        is_hit, point, _, _, obj, _ = context.scene.ray_cast(depsgraph, (0, 0, _SKY), _DOWN)
        return point if is_hit and point.z > 0 and not is_boss(obj.original) else Vector()
    finally:
        body.hide_viewport = was_hidden


def _right_of(others: Sequence[Building | Terrain], point: Vector, room: float) -> Vector:
    """A point, moved right until it is `room` away from the box of each of the others."""
    point = point.copy()
    for low, high in sorted(map(_box_of, others), key=lambda box: box[0, 0]):
        if (low - room < point.xy).all() and (high + room > point.xy).all():
            point.x = high[0] + room
    return point


def _box_of(thing: Building | Terrain) -> Floats:
    """(2, 2): the lowest and highest world (x, y) of a terrain, a grid or a house's cells."""
    if isinstance(thing, Terrain):
        return np.array([[-thing.size], [thing.size]]) / 2 + thing.matrix[:2, 3]
    if isinstance(thing, Town):
        local = np.pad(thing.grid.vertices[thing.grid.outer], ((0, 0), (0, 1)))
    else:
        local = thing.cell_centers([(0, 0, 0), *thing.cells])
    points = transformed(local, thing.matrix)[:, :2]
    return np.array([points.min(axis=0), points.max(axis=0)])


def _stand_on_terrain(building: Building, xy: Floats, *, follow: bool) -> None:
    """Settle a building on the terrain at `xy`, if there is one, which would otherwise bury it."""
    towns = [] if isinstance(building, Town) else visible_towns(bpy.context)
    if any(_dry_height(town, xy) is not None for town in towns):
        return  # A house on a quay stays there.
    if terrain := _terrain_at(xy):
        terrain.settle(building, follow=follow)


def _terrain_at(xy: Floats) -> Terrain | None:
    editable = (each for each in visible_terrains(bpy.context) if each.object.is_editable)
    return next((each for each in editable if each.raycast((*xy, _SKY), _DOWN) is not None), None)


def _taken(newcomer: bpy.types.Object) -> Floats:
    """(n, 2): where the storeys, trees and bosses stand, apart from the newcomer's own."""
    context = bpy.context
    points = [np.zeros((0, 3)), *(terrain.trees for terrain in visible_terrains(context))]
    bosses = [obj for obj in visible_objects(context, is_boss) if obj != newcomer]
    points += [np.array([feet_and_height(obj)[0]]) for obj in bosses]
    for building in visible_buildings(context):
        if isinstance(building, Town):
            levels = read_levels(building)
            cells = [cell for cell in building.cells if cell[1] == levels[cell[0]] + 1]
        else:
            cells = [cell for cell in building.cells if cell[-1] == 0]
        if cells and building.object != newcomer:
            points.append(transformed(building.cell_centers(cells), building.matrix))
    return np.concatenate(points)[:, :2]


def _dry_height(ground: Town | Terrain, xy: Floats) -> float | None:
    """The height of a town's street or a terrain's dry ground at a point; None if neither."""
    if isinstance(ground, Town):
        hit = ground.raycast((*xy, _SKY), _DOWN)
        if hit and hit.cell and hit.cell[1] == read_levels(ground)[hit.cell[0]]:
            return hit.position.z
        return None
    if (point := ground.raycast((*xy, _SKY), _DOWN)) is None:
        return None
    water = ground.water_level
    is_wet = water is not None and point[2] < transformed(np.array([0, 0, water]), ground.matrix)[2]
    return None if is_wet else float(point[2])


@contextmanager
def removed_on_refusal(new: Town | Terrain) -> Iterator[None]:
    """Delete a thing that has just been made, with its chunks, if finishing it fails."""
    try:
        yield
    except BaseException:
        chunks, collection = Chunks(new.object), new.object.instance_collection
        chunks.remove(list(chunks))
        delete_temporary(new.object, collection)
        raise
