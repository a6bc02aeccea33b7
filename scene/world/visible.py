"""The towns, houses and terrains that can be seen in a context's view layer."""

from collections.abc import Callable
from contextlib import suppress

import bpy

from ...geometry.core.errors import StonewrightError
from ..building.api import Building, building_of, is_building
from ..terrain import Terrain, is_terrain
from ..town.api import Town, is_town


def why_locked(root: bpy.types.Object) -> str | None:
    """Why a building cannot be built on, or None if it can."""
    try:
        building_of(root)
    except StonewrightError as refusal:
        return str(refusal)
    if not root.is_editable or root.override_library:
        return f'"{root.name}" is linked from another file. Make it local to build on it.'
    if root.matrix_world.determinant() == 0.0:
        return f'"{root.name}" is scaled to nothing. Give it a scale to build on it.'
    return None


def visible_objects(
    context: bpy.types.Context, is_wanted: Callable[[bpy.types.Object], bool]
) -> list[bpy.types.Object]:
    """The wanted objects that are not hidden, with the active one first."""
    objects = context.view_layer.objects
    found = [obj for obj in objects if is_wanted(obj) and obj.visible_get()]
    return sorted(found, key=lambda obj: obj != objects.active)


def visible_buildings(context: bpy.types.Context, kind: str = "") -> list[Building]:
    """The buildings that can be edited, or those of one kind, with the active one first."""
    roots = (root for root in visible_objects(context, is_building) if not why_locked(root))
    return [building for building in map(building_of, roots) if kind in ("", building.KIND)]


def visible_towns(context: bpy.types.Context) -> list[Town]:
    return [Town(root) for root in visible_objects(context, is_town) if not why_locked(root)]


def visible_terrains(context: bpy.types.Context) -> list[Terrain]:
    """The terrains that this release can read. The active one is first, even if it is hidden."""
    active, terrains = context.view_layer.objects.active, []
    for obj in dict.fromkeys(filter(None, [active, *visible_objects(context, is_terrain)])):
        with suppress(StonewrightError):
            terrains.append(Terrain(obj))
    return terrains
