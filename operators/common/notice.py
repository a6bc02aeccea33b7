"""A few sentences that stand beside the mouse for a while, to say why a click did nothing."""

import textwrap
from contextlib import ExitStack
from typing import NamedTuple

import bpy
from mathutils import Vector

from ...scene.store.events import on
from ...shaders import overlay
from .viewport import free_box, mouse_position, view_region

COLUMNS = 46
LETTERS_A_SECOND, LEAST_SECONDS = 18, 3.0
PAPER = (0.1, 0.13, 0.18, 0.92)
# In interface pixels.
LINE_HEIGHT, PADDING, GAP = 19, 9, 16


class _Notice(NamedTuple):
    words: str
    pixel: Vector
    region: int  # its address, which cannot go stale as a reference would


_shown: list[_Notice] = []


def show(context: bpy.types.Context, event: bpy.types.Event, words: str) -> None:
    """Replace the notice."""
    hide()
    region = view_region(context)
    _shown.append(_Notice(words, mouse_position(context, event), region.as_pointer()))
    seconds = max(len(words) / LETTERS_A_SECOND, LEAST_SECONDS)
    bpy.app.timers.register(_expire, first_interval=seconds)
    region.tag_redraw()


def shown() -> str:
    """The words on show."""
    return _shown[0].words if _shown else ""


@on("load_pre", "unregister")
def hide(*_: object) -> None:
    _shown.clear()
    if bpy.app.timers.is_registered(_expire):
        bpy.app.timers.unregister(_expire)


def _expire() -> None:
    _shown.clear()
    overlay.redraw_viewports()


def _draw(context: bpy.types.Context) -> None:
    if _shown and _shown[0].region == context.region.as_pointer():
        draw_beside(context, _shown[0].pixel, _shown[0].words)


def draw_beside(context: bpy.types.Context, mouse: Vector, words: str) -> None:
    """Draw words in a box beside a pixel, in screen space."""
    scale = overlay.ui_scale()
    rows = textwrap.wrap(words, COLUMNS)
    width = max(map(overlay.text_width, rows)) + 2 * PADDING * scale
    height = (len(rows) * LINE_HEIGHT + 2 * PADDING) * scale
    leftmost, rightmost, lowest, _ = free_box(context)
    left = max(min(mouse.x + GAP * scale, rightmost - width), leftmost)
    top = max(mouse.y - GAP * scale, lowest + height)
    corners = [(x, y) for x in (left, left + width) for y in (top, top - height)]
    overlay.draw([overlay.faces([corners[:3], corners[1:]], PAPER)])
    for index, row in enumerate(rows):
        baseline = top - (PADDING + (index + 0.75) * LINE_HEIGHT) * scale
        overlay.text(row, (left + PADDING * scale, baseline))


def register(undo: ExitStack) -> None:
    undo.callback(overlay.Overlay(None, _draw).remove)
