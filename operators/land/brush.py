"""The Land tool's brush as it is set, and where on a terrain the mouse puts it."""

from typing import Any, NamedTuple, cast

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.core.arrays import Floats
from ...geometry.terrain.heightfield import Heightfield
from ...geometry.terrain.splat import LAYERS
from ...geometry.terrain.strokes import LandBrush
from ...scene.store.land_tool import LandToolSettings
from ...scene.terrain import Terrain
from ...scene.terrain.display import TerrainDisplay
from ...scene.world.visible import visible_terrains
from ..common.viewport import Ray

TOOL_ID = "stonewright.land"
# The setting that says how much each brush does.
AMOUNTS = {
    LandBrush.RAISE: "height",
    LandBrush.LOWER: "height",
    LandBrush.SMOOTH: "strength",
    LandBrush.FLATTEN: "strength",
    LandBrush.TERRACE: "step",
    LandBrush.PLANT: "density",
}
_PAIRS = {
    LandBrush.RAISE: LandBrush.LOWER,
    LandBrush.PAINT: LandBrush.ERASE_PAINT,
    LandBrush.PLANT: LandBrush.ERASE_TREES,
}
OPPOSITES = _PAIRS | {second: first for first, second in _PAIRS.items()}


class BrushPlace(NamedTuple):
    terrain: Terrain
    ground: Heightfield
    point: Floats  # in the terrain's space


def land_settings(context: bpy.types.Context) -> LandToolSettings:
    return LandToolSettings.of(context.window_manager)


def chosen_brush(context: bpy.types.Context, mode: str = "NORMAL") -> LandBrush:
    brush = LandBrush[land_settings(context).brush]
    return {"INVERT": OPPOSITES.get(brush, brush), "SMOOTH": LandBrush.SMOOTH}.get(mode, brush)


def amount_for(context: bpy.types.Context, brush: LandBrush) -> float:
    settings = land_settings(context)
    if brush is LandBrush.PAINT:
        return LAYERS.index(settings.layer.lower())
    return getattr(settings, AMOUNTS[brush]) if brush in AMOUNTS else 0


def place_under(context: bpy.types.Context, ray: Ray) -> BrushPlace | None:
    """Where a ray first meets a terrain that is shown, or its water."""
    places, space = [], cast(Any, context.space_data)
    for terrain in visible_terrains(context):
        root, ground = terrain.object, TerrainDisplay(terrain.settings).ground()
        is_shown = root.visible_get(viewport=space) and root.matrix_world.determinant()
        if is_shown and ground and (point := point_under(terrain, ground, ray)) is not None:
            distance = (root.matrix_world @ Vector(point.tolist()) - ray.origin).length
            places.append((distance, BrushPlace(terrain, ground, point)))
    return min(places, key=lambda each: each[0])[1] if places else None


def point_under(terrain: Terrain, ground: Heightfield, ray: Ray) -> Floats | None:
    """Where a world ray meets some ground or the water over it, in the terrain's space."""
    ray = ray.transformed(terrain.object.matrix_world.inverted_safe())
    origin, direction, level = np.array(ray.origin), np.array(ray.direction), terrain.water_level
    distance = ground.raycast(origin, direction)
    point = None if distance is None else origin + distance * direction
    if level is not None and (point is None or point[2] < level):
        afloat = ray.hit_plane((0, 0, level), (0, 0, 1))
        if afloat and ground.holds(np.array(afloat[:2])):
            return np.array(afloat)
    return point
