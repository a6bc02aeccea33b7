"""The ring that shows the Land tool's brush on the ground."""

from contextlib import ExitStack
from dataclasses import dataclass

import bpy
import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.terrain.strokes import LandBrush
from ...scene.store.events import on
from ...scene.terrain.sculpting import scales_of
from ...shaders import overlay
from ...shaders.overlay import GOLD, RED, SHADOW, WHITE, Shape, with_alpha
from ..common.base import Operator, Result
from ..common.modal import is_running
from ..common.toolbar import shows_overlay
from ..common.viewport import Ray, mouse_ray
from .brush import TOOL_ID, BrushPlace, chosen_brush, land_settings, place_under

_SIDES = 96
_COLORS = {LandBrush.SMOOTH: WHITE} | dict.fromkeys(
    (LandBrush.LOWER, LandBrush.ERASE_PAINT, LandBrush.ERASE_TREES), RED
)


@dataclass
class _Pointer:
    """Where the mouse last was. The ground under it is found at each redraw, as undo moves it."""

    ray: Ray | None = None
    mode: str = "NORMAL"


_pointer = _Pointer()


class STONEWRIGHT_OT_land_hover(Operator):
    """Show the brush on the ground under the mouse"""

    bl_label = "Preview Brush"
    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        point_with(context, event)
        return {"PASS_THROUGH"}

    def run(self, context: bpy.types.Context) -> None:
        _forget()


def point_with(context: bpy.types.Context, event: bpy.types.Event) -> None:
    _pointer.ray = mouse_ray(context, event)
    _pointer.mode = "SMOOTH" if event.shift else "INVERT" if event.ctrl or event.oskey else "NORMAL"
    context.area.tag_redraw()


def draw_ring(context: bpy.types.Context, place: BrushPlace, brush: LandBrush) -> None:
    radius = land_settings(context).radius / scales_of(place.terrain.object.matrix_world)[0]
    color, rim = _COLORS.get(brush, GOLD), _circle(place, radius)
    shapes: list[Shape] = [
        overlay.polyline(rim, with_alpha(SHADOW, 0.5), 4.0, closed=True),
        overlay.polyline(rim, color, 2.0, closed=True),
        overlay.polyline(_circle(place, radius / 2), with_alpha(color, 0.4), 1.0, closed=True),
        overlay.points(_circle(place, 0)[:1], color, 5.0),
    ]
    overlay.draw(shapes, place.terrain.object.matrix_world)


def _circle(place: BrushPlace, radius: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi, _SIDES, endpoint=False)
    xy = place.point[:2] + radius * np.column_stack([np.cos(angles), np.sin(angles)])
    level = place.terrain.water_level
    heights = np.maximum(place.ground.height_at(xy), -np.inf if level is None else level)
    return np.column_stack([xy, heights])


@on("load_pre", "unregister")
def _forget(*_: object) -> None:
    _pointer.ray = None


def _draw(context: bpy.types.Context) -> None:
    # A running stroke draws its own ring.
    is_shown = shows_overlay(context, TOOL_ID) and not is_running()
    if is_shown and _pointer.ray and (place := place_under(context, _pointer.ray)):
        draw_ring(context, place, chosen_brush(context, _pointer.mode))


def register(undo: ExitStack) -> None:
    undo.callback(overlay.Overlay(_draw).remove)
