"""What the Edit tool draws: each road and river with its points, and the one under the mouse."""

from contextlib import ExitStack

import bpy

from ...scene.store.events import on
from ...shaders import overlay
from ...shaders.overlay import SHADOW, WHITE
from ..common import modal
from ..common.base import Operator, Result
from ..common.pen import draw_caption
from ..common.toolbar import shows_overlay
from ..common.viewport import mouse_position
from ..terrain.base import current_terrain
from . import shapes
from .handles import PathHandle, handle_under, shown_paths

TOOL_ID = "stonewright.edit_paths"

_hovered: list[PathHandle] = []  # at most one


class STONEWRIGHT_OT_path_hover(Operator):
    """Show the point of a road or a river that is under the mouse"""

    bl_label = "Preview Point"
    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        handle = handle_under(context, mouse_position(context, event))
        if handle or _hovered:
            context.area.tag_redraw()
        _hovered[:] = [handle] if handle else []
        return {"PASS_THROUGH"}

    def run(self, context: bpy.types.Context) -> None:
        forget()


@on("load_pre", "undo_pre", "redo_pre", "unregister")
def forget(*_: object) -> None:
    _hovered.clear()


def _draw(context: bpy.types.Context) -> None:
    if not shows_overlay(context, TOOL_ID):
        return
    terrain, lines, dots = current_terrain(context), [], []
    for path in shown_paths(context):
        color, is_active = shapes.COLORS[path.kind.NOUN], path.is_active(terrain)
        width = 3.0 if is_active else 1.5
        lines.append(overlay.polyline(path.line, SHADOW, width + 2))
        lines.append(overlay.polyline(path.line, color, width))
        dots += shapes.dots(path.controls, WHITE if is_active else color, 8.0 if is_active else 6.0)
    for handle in _hovered if not modal.is_running() else ():
        dots += shapes.dots(handle.position[None], WHITE, 8.0 if handle.is_new else 14.0)
    overlay.draw(lines + dots)


def _draw_words(context: bpy.types.Context) -> None:
    for handle in _hovered if shows_overlay(context, TOOL_ID) and not modal.is_running() else ():
        for path in handle.path.kind._items(current_terrain(context))[handle.path.place :][:1]:
            words = path.name + ": drag to add a point" * handle.is_new
            draw_caption(context, handle.position, words, alert=False)


def register(undo: ExitStack) -> None:
    undo.callback(overlay.Overlay(_draw, _draw_words).remove)
