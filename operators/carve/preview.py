"""The Chisel's brush, shown where the next blow would land."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.carve import Brush, shapes
from ...geometry.core.errors import StonewrightError
from ...geometry.core.triangles import NEXT
from ...scene.carve.brushes import dent_brush
from ...scene.carve.settings import carve_settings
from ...shaders import overlay
from ..common.base import Operator, Result
from ..common.viewport import mouse_ray
from .aim import share_of, spot_under

TOOL_ID = "stonewright.chisel"
TINT = (1.0, 0.55, 0.2)
LABEL_LIFT = 24  # interface pixels


@dataclass
class _State:
    """Nothing here refers to Blender's data, so undo and deletion cannot leave it stale."""

    point: Vector | None = None
    direction: Any = None
    one_percent: float = 0.0  # of the object under the mouse
    seed: int = 0


_state = _State()
_overlays: list[overlay.Overlay] = []


class STONEWRIGHT_OT_chisel_hover(Operator):
    """Show where a blow would land"""

    bl_idname = "stonewright.chisel_hover"
    bl_label = "Preview Brush"
    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        spot = spot_under(context, mouse_ray(context, event))
        if spot or _state.point:
            context.area.tag_redraw()
        _state.point = None
        if spot:
            _state.point, _state.direction = spot.point, spot.direction
            _state.one_percent = share_of(spot.obj, 1)
        return {"PASS_THROUGH"}

    def run(self, context: bpy.types.Context) -> None:
        _state.point = None


def seed() -> int:
    """The seed of the next blow."""
    _state.point = None
    return _state.seed


def move_on(blows: int) -> None:
    _state.seed += blows


def chosen_brush(context: bpy.types.Context, name: str) -> Any:
    """An item of the Brush menu, as `carve_dent` takes it."""
    if name != "OBJECT":
        return name.lower()
    if obj := carve_settings(context.scene).brush_object:
        return obj
    raise StonewrightError("No object is chosen as the brush. Pick one in the Carve panel.")


def previewed_brush(context: bpy.types.Context) -> Brush | None:
    """The brush in world space, as the next blow would place it."""
    settings = carve_settings(context.scene)
    if _state.point is None:
        return None
    try:
        brush, _ = dent_brush(chosen_brush(context, settings.brush), None, _state.seed, quick=True)
    except StonewrightError:
        return None  # A click says why.
    point, direction = np.array(_state.point), np.array(_state.direction)
    radius = settings.size * _state.one_percent / 2
    return brush.placed(shapes.strike(point, direction, radius, _state.seed))


def draw_brush(brush: Brush) -> None:
    """Clearly where it stands out of the surface, and faintly where it is sunk."""
    corners = brush.points[brush.triangles]
    edges = np.stack([corners, corners[:, NEXT]], axis=2)[
        brush.triangles < brush.triangles[:, NEXT]
    ]
    overlay.draw([overlay.lines(edges, overlay.with_alpha(TINT, 0.3), 1.0)])
    skin = overlay.faces(corners, overlay.with_alpha(TINT, 0.22))
    overlay.draw([skin, overlay.lines(edges, overlay.with_alpha(TINT, 0.9), 1.2)], on_top=False)


def label(words: str, pixel: Vector) -> None:
    overlay.text(words, (pixel.x, pixel.y + LABEL_LIFT * overlay.ui_scale()), centered=True)


def _draw(context: bpy.types.Context) -> None:
    if _state.point is None or context.mode != "OBJECT":
        return
    tool = context.workspace.tools.from_space_view3d_mode("OBJECT")
    if tool and tool.idname == TOOL_ID and (brush := previewed_brush(context)):
        draw_brush(brush)


def register() -> None:
    _overlays.append(overlay.Overlay(_draw))


def unregister() -> None:
    _state.point = None
    _overlays.pop().remove()


CLASSES = (STONEWRIGHT_OT_chisel_hover,)
