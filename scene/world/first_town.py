"""What a first town brings to a scene: the look, and a camera that keeps the towns framed."""

from math import radians
from typing import Any

import bpy
import numpy as np

from ...geometry.core.arrays import Floats, transformed
from ..common.ownership import untouched
from ..look import apply_look, camera, has_look, startup
from ..look.user_settings import hide_light
from ..store.look import LookSettings
from ..terrain import Terrain
from ..terrain.following import read_levels
from ..town.api import Town
from .visible import visible_terrains, visible_towns

_OVER_WATER = camera.CameraView(0.0, radians(7), 32.0, margin=1.12)  # low, for the clouds
# Over a terrain, the first of these that no hill blocks. The last is all but straight down.
_OVER_LAND = [
    camera.CameraView(radians(bearing), radians(tilt), 50.0)
    for tilt in (25, 45, 80)
    for bearing in (0, 90, -90, 180)
]
_HALF_PICTURE = radians(12)  # of its height
_HEADROOM = 3  # layers that stay in the picture over open water, to build in
_ROOF, _SPIRE = 2.5, 4.0  # layers from the middle of a top cell to its tip: a house's, and a hall's


def has_own_lighting(scene: Any) -> bool:
    """Whether the look would replace a world or a sun that the user has set up."""
    suns = (obj for obj in scene.objects if obj.type == "LIGHT" and obj.data.type == "SUN")
    has_world = scene.world is not None and not startup.is_default_world(scene.world)
    return not has_look(scene) and (has_world or any(not sun.hide_render for sun in suns))


def has_own_camera(scene: Any) -> bool:
    cameras = {scene.camera, *(obj for obj in scene.objects if obj.type == "CAMERA")}
    return not all(map(startup.is_default_camera, cameras - {None, _following_camera(scene)}))


def add_look(scene: Any) -> None:
    """Apply the look, unless there is lighting already, and put out the default lamp."""
    if not (has_look(scene) or has_own_lighting(scene)):
        apply_look(scene)
    if has_look(scene):
        for lamp in filter(startup.is_default_lamp, scene.objects):
            hide_light(lamp)


def add_camera(context: Any) -> None:
    """Give the scene a camera that frames its towns, unless the user has one."""
    if visible_towns(context) and not has_own_camera(context.scene):
        camera.new_camera(context.scene, *_subject(context))
        LookSettings.of(context.scene).camera_follows = True


def reframe(context: Any) -> None:
    """Frame the towns anew, if the camera is the one from `add_camera` and still as it was left."""
    if (following := _following_camera(context.scene)) and visible_towns(context):
        camera.aim_again(context.scene, following, *_subject(context))


def _following_camera(scene: Any) -> bpy.types.Object | None:
    settings = LookSettings.of(scene)
    is_following = settings.camera_follows and settings.camera == scene.camera
    return scene.camera if is_following and untouched(scene, [scene.camera]) else None


def _subject(context: Any) -> tuple[Floats, camera.CameraView]:
    points = np.concatenate([_extent(town) for town in visible_towns(context)])
    if not (terrains := visible_terrains(context)):
        return points, _OVER_WATER
    middle = points.mean(axis=0)
    clear = (view for view in _OVER_LAND if _is_clear(terrains, middle, view))
    return points, next(clear, _OVER_LAND[-1])


def _is_clear(terrains: list[Terrain], point: Floats, view: camera.CameraView) -> bool:
    """Whether a view sees a point, even along the lower edge of its picture."""
    lowest = view._replace(tilt=view.tilt - _HALF_PICTURE)
    to_eye = lowest.rotation.to_matrix().col[2]
    return all(terrain.raycast(point, to_eye) is None for terrain in terrains)


def _extent(town: Town) -> Floats:
    """World points round a town's grid and what is built on it."""
    shore, levels = town.grid.vertices[town.grid.outer], read_levels(town)[town.grid.outer]
    points = [np.column_stack([shore, (levels + k) * town.layer_height]) for k in (0, _HEADROOM)]
    tips = town.cell_centers(town.kinds)
    tips[:, 2] += [
        (_SPIRE if k == "hall" else _ROOF) * town.layer_height for k in town.kinds.values()
    ]
    return transformed(np.concatenate([*points, tips]), town.matrix)
