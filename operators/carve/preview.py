"""The Chisel's brush, shown where the next blow would land."""

from contextlib import ExitStack
from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.carve import shapes
from ...geometry.carve.brush import Brush
from ...geometry.core.errors import StonewrightError
from ...geometry.core.triangles import NEXT
from ...scene.carve.brushes import dent_brush
from ...scene.store.carve import CarveSettings
from ...shaders import overlay
from ..common.base import Operator, Result
from ..common.toolbar import is_in_hand
from ..common.viewport import mouse_ray
from .aim import share_of, spot_under

TOOL_ID = "stonewright.chisel"
TINT = (1.0, 0.55, 0.2)
LABEL_LIFT = 24  # interface pixels


@dataclass
class _Hover:
    """The spot under the mouse. It refers to no Blender data, so undo cannot leave it stale."""

    point: Vector | None = None
    direction: Vector | None = None
    one_percent: float = 0.0  # of the object under the mouse
    seed: int = 0


_hover = _Hover()


class STONEWRIGHT_OT_chisel_hover(Operator):
    """Show where a blow would land"""

    bl_label = "Preview Brush"
    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        spot = spot_under(context, mouse_ray(context, event))
        if spot or _hover.point:
            context.area.tag_redraw()
        _hover.point = None
        if spot:
            _hover.point, _hover.direction = spot.point, spot.direction
            _hover.one_percent = share_of(spot.obj, 1)
        return {"PASS_THROUGH"}

    def run(self, context: bpy.types.Context) -> None:
        _hover.point = None


def seed() -> int:
    """The seed of the next blow."""
    _hover.point = None
    return _hover.seed


def advance_seed(blows: int) -> None:
    _hover.seed += blows


def chosen_brush(context: bpy.types.Context, name: str) -> str | bpy.types.Object:
    """An item of the Brush menu, as `carve_dent` takes it."""
    if name != "OBJECT":
        return name.lower()
    if obj := CarveSettings.of(context.scene).brush_object:
        return obj
    raise StonewrightError("No object is chosen as the brush. Pick one in the Carve panel.")


def previewed_brush(context: bpy.types.Context) -> Brush | None:
    """The brush in world space, as the next blow would place it at full pressure."""
    settings = CarveSettings.of(context.scene)
    if _hover.point is None:
        return None
    try:
        brush = dent_brush(chosen_brush(context, settings.brush), None, _hover.seed, quick=True)
    except StonewrightError:
        return None  # A click says why.
    point, direction = np.array(_hover.point), np.array(_hover.direction)
    radius = settings.size * _hover.one_percent / 2
    matrix = shapes.blow_matrix(point, direction, radius, _hover.seed, settings.chisel_depth)
    return brush.placed(matrix)


def draw_brush(brush: Brush) -> None:
    """Draw a brush: clearly where it stands out of the surface, and faintly where it is sunk."""
    corners = brush.points[brush.triangles]
    is_ascending = brush.triangles < brush.triangles[:, NEXT]
    edges = np.stack([corners, corners[:, NEXT]], axis=2)[is_ascending]
    overlay.draw([overlay.lines(edges, overlay.with_alpha(TINT, 0.3), 1.0)])
    fill = overlay.faces(corners, overlay.with_alpha(TINT, 0.22))
    overlay.draw([fill, overlay.lines(edges, overlay.with_alpha(TINT, 0.9), 1.2)], on_top=False)


def label(words: str, pixel: Vector) -> None:
    overlay.text(words, (pixel.x, pixel.y + LABEL_LIFT * overlay.ui_scale()), centered=True)


def _draw(context: bpy.types.Context) -> None:
    if is_in_hand(context, TOOL_ID) and (brush := previewed_brush(context)):
        draw_brush(brush)


def register(undo: ExitStack) -> None:
    undo.callback(overlay.Overlay(_draw).remove)
    undo.callback(setattr, _hover, "point", None)
