"""What the Detail tool draws: pins, hidden details, and what is under the mouse or would be put."""

from collections.abc import Callable, Hashable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

import bpy
import numpy as np
from mathutils import Vector

from ...scene.store.cache import Cache
from ...scene.store.events import on
from ...scene.town.api import Town
from ...scene.town.eaves import eaves_of
from ...scene.world.visible import visible_towns
from ...shaders import overlay
from ...shaders.overlay import GOLD, Shape, with_alpha
from ..building.shapes import pins
from ..common import notice
from ..common.base import Operator, Result
from ..common.toolbar import shows_overlay
from ..common.viewport import caption_over, mouse_position, mouse_ray
from . import shapes
from .aim import AimedDetail, marked_details, revision_of
from .chosen import TOOL_ID, detail_settings
from .ghosts import placing
from .roofs import AimedRoof
from .shapes import CYAN, FAINT, Highlight, title_of
from .target import target_under


@dataclass
class _DetailPreview:
    highlight: Highlight | None = None
    target: Hashable = None  # what was last pointed at, to redraw only when that changes
    basis: Hashable = None  # what the highlight was made from, besides the mouse
    mouse: Vector | None = None
    region: int = 0  # the address of the one that the mouse is in


_state = _DetailPreview()
_marks: Cache[tuple[list[Shape], list[Shape]]] = Cache(8)  # by the town's revision


class STONEWRIGHT_OT_detail_hover(Operator):
    """Show the detail under the mouse, or the one that a click would place"""

    bl_label = "Preview Detail"
    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        point_with(context, event)
        return {"PASS_THROUGH"}

    def run(self, context: bpy.types.Context) -> None:
        forget()


def point_with(context: bpy.types.Context, event: bpy.types.Event) -> None:
    """Highlight what is under the mouse, or what a click there would place."""
    ray, settings = mouse_ray(context, event), detail_settings(context)
    if settings.chosen:
        show(context, event, placing(context, ray, settings.chosen, settings.turn))
    elif isinstance(aimed := target_under(context, ray), AimedDetail):
        _show_once(context, event, (aimed.detail.id, aimed.is_hidden), partial(_of_detail, aimed))
    elif aimed:
        _show_once(context, event, aimed.cell, partial(_of_roof, aimed))
    else:
        show(context, event, None)


def show(context: bpy.types.Context, event: bpy.types.Event, highlight: Highlight | None) -> None:
    if highlight and highlight.refusal:
        notice.hide()
    if highlight or _state.highlight:
        context.area.tag_redraw()
    _state.highlight, _state.target, _state.basis = highlight, None, _basis(context)
    _state.mouse, _state.region = mouse_position(context, event), context.region.as_pointer()


def shown(context: bpy.types.Context) -> Highlight | None:
    """The highlight, unless an undo or another edit has made it stale."""
    return _state.highlight if _state.highlight and _state.basis == _basis(context) else None


@on("load_pre", "unregister")
def forget(*_: object) -> None:
    _state.highlight = _state.target = None


def _show_once(
    context: bpy.types.Context,
    event: bpy.types.Event,
    target: Hashable,
    make: Callable[[], Highlight],
) -> None:
    if target != _state.target or not shown(context):
        show(context, event, make())
        _state.target = target


def _of_detail(aimed: AimedDetail) -> Highlight:
    detail = aimed.detail
    state = "hidden" if aimed.is_hidden else "placed" if detail.placed else "pinned" * detail.pinned
    drawn = shapes.outlined(shapes.box_edges(detail.corners), GOLD if detail.pinned else CYAN)
    return Highlight(drawn, title_of(detail.name) + f" ({state})" * bool(state), detail.corners)


def _of_roof(aimed: AimedRoof) -> Highlight:
    color = GOLD if aimed.roof.chosen else CYAN
    own, whole = eaves_of(aimed.town, [aimed.cell], aimed.cells())
    drawn = [overlay.lines(own, with_alpha(color, FAINT), 1.0), *shapes.outlined(whole, color)]
    return Highlight(drawn, aimed.name + " (pinned)" * aimed.roof.chosen, own.reshape(-1, 3))


def _basis(context: bpy.types.Context) -> Hashable:
    return str(detail_settings(context).chosen), *map(revision_of, visible_towns(context))


def _marks_of(town: Town) -> tuple[list[Shape], list[Shape]]:
    """The boxes of a town's hidden details, and the pins on its pinned ones."""
    hidden, pinned = (
        np.reshape([detail.corners for detail in each], (-1, 8, 3)) for each in marked_details(town)
    )
    boxes = shapes.outlined(shapes.box_edges(hidden), with_alpha(CYAN, FAINT), 1.0)
    return boxes, pins(pinned.mean(axis=1))


def _draw(context: bpy.types.Context) -> None:
    if not shows_overlay(context, TOOL_ID):
        return
    for town in visible_towns(context):
        boxes, dots = _marks.get(revision_of(town), partial(_marks_of, town))
        overlay.draw(boxes, on_top=False)
        overlay.draw(dots)
    if highlight := shown(context):
        overlay.draw(highlight.shapes)


def _draw_words(context: bpy.types.Context) -> None:
    if not (shows_overlay(context, TOOL_ID) and (highlight := shown(context))):
        return
    if highlight.caption:
        caption_over(context, highlight.under_caption, highlight.caption)
    if highlight.refusal and _state.region == context.region.as_pointer() and not notice.shown():
        notice.draw_beside(context, _state.mouse, highlight.refusal)


def register(undo: ExitStack) -> None:
    undo.callback(overlay.Overlay(_draw, _draw_words).remove)
