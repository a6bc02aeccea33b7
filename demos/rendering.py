"""Light, a camera and render settings for the example scenes."""

from collections.abc import Sequence
from math import radians
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..geometry.look.daylight import NOON
from ..scene.common.compat import use_cycles
from ..scene.look import Look, apply_look
from ..scene.look.camera import CameraView, aim
from ..scene.look.user_settings import viewports
from ..scene.town.api import Town

DRAFT, FINAL = ((640, 400), 12), ((1600, 1000), 48)  # pixels and samples

_MINIATURE_F_STOP = 0.11
_TILES_ACROSS = 5  # without a window, Cycles reports progress only after each tile


def add_daylight(*, hour: float = NOON, sun_bearing: float = radians(-45)) -> Look:
    """Apply the look. The noon sun's bearing turns anticlockwise from the south."""
    scene: Any = bpy.context.scene
    look = apply_look(scene, hour=hour)
    look.settings.sun_turn = sun_bearing
    return look


def add_camera(
    points: Sequence[Sequence[float]] | np.ndarray,
    *,
    bearing: float = 0.0,
    tilt: float = radians(28),
    lens: float = 78.0,
    margin: float = 1.06,
) -> bpy.types.Object:
    """A camera that looks down by `tilt` and just holds the points in a 16:10 frame."""
    camera = bpy.context.scene.camera = add_object(bpy.data.cameras.new("Camera"))
    aim(camera, np.asarray(points, float), DRAFT[0], CameraView(bearing, tilt, lens, margin))
    return camera


def add_miniature(
    points: np.ndarray, focus: bpy.types.Object, *, bearing: float, tilt: float
) -> None:
    """Afternoon light, and a low camera on the points, whose lens blurs all but `focus`."""
    look = add_daylight(hour=14.5, sun_bearing=radians(-70))
    # Lines and haze would keep their sharp edges where the lens blurs.
    look.settings.outlines, look.settings.haze_amount = "OFF", 0.0
    film: Any = bpy.context.scene.view_settings
    film.look, film.exposure = "Medium High Contrast", -0.2
    camera: Any = add_camera(points, bearing=bearing, tilt=tilt, lens=48)
    lens = camera.data.dof
    lens.use_dof, lens.focus_object, lens.aperture_fstop = True, focus, _MINIATURE_F_STOP


def paving_height(town: Town) -> float:
    """The height of a town's quay, which must cover the world's origin."""
    return town.raycast((0, 0, 50), (0, 0, -1)).position.z


def prepare_render(*, draft: bool) -> None:
    """Choose Cycles on the processor, which needs no screen or graphics driver."""
    scene: Any = bpy.context.scene
    (scene.render.resolution_x, scene.render.resolution_y), samples = DRAFT if draft else FINAL
    scene.render.resolution_percentage = 100
    use_cycles(scene, "Rendering without a window")
    scene.cycles.device, scene.cycles.samples = "CPU", samples
    scene.cycles.max_bounces, scene.cycles.diffuse_bounces = 4, 2
    scene.cycles.caustics_reflective = scene.cycles.caustics_refractive = False
    scene.cycles.filter_width = 1.2
    scene.cycles.denoising_prefilter = "FAST"
    for _, space in viewports():
        space.shading.color_type = "TEXTURE"
        space.shading.show_object_outline = False
        space.clip_start, space.clip_end = 0.1, 10_000
        space.region_3d.view_perspective = "CAMERA"


def render(path: Path) -> None:
    scene: Any = bpy.context.scene
    scene.render.image_settings.file_format = "PNG"
    scene.cycles.tile_size = scene.render.resolution_x // _TILES_ACROSS
    bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render(str(path))


def add_object(data: Any) -> bpy.types.Object:
    obj = bpy.data.objects.new(data.name, data)
    bpy.context.scene.collection.objects.link(obj)
    return obj
