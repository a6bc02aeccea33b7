"""What the Build tool draws over the scene: the grids, the pins, and the cell under the mouse."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

import bpy
from mathutils import Vector

from ...geometry.grid import GridStage
from ...scene.building.api import Building, Cell
from ...scene.grid.stages import stages_of
from ...scene.store.events import on
from ...scene.town.api import Town
from ...scene.world.visible import visible_buildings, visible_towns
from ...shaders import overlay
from ..common.base import Operator, Result
from ..common.modal import is_running
from ..common.toolbar import is_in_hand, shows_overlay
from ..common.viewport import Ray, mouse_ray, to_screen
from . import shapes
from .aim import Action, AimedCell, aim, aim_in_view, grid_matrix, plot_of
from .colors import chosen_color
from .current import current_house
from .kinds import kind_after, settings_of, stroke_kind

TOOL_ID = "stonewright.build"
PLAY_SECONDS = 2.0
PLAY_RATE = 30  # frames a second
MAX_PLAYED_TRIANGLES = 30_000  # A larger grid would stutter, and its triangles are specks.
CAPTION_GAP = 8  # interface pixels over the cell
# The kinds that do not take the wall color.
KIND_COLORS: dict[str | None, tuple[float, float, float]] = {
    "street": (0.8, 0.77, 0.7),
    "garden": (0.4, 0.7, 0.3),
    "rock": (0.42, 0.4, 0.4),
    "rampart": (0.66, 0.58, 0.46),
    "hall": (0.92, 0.86, 0.72),
}


@dataclass
class _PreviewState:
    """What is previewed. Nothing here refers to Blender's data, so it cannot go stale."""

    ray: Ray | None = None
    action: Action = Action.ADD
    target: object = None  # what was last pointed at, to redraw only when that changes
    caption: tuple[str, tuple[float, float]] | None = None  # and its pixel, in the view being drawn
    playing: int | None = None  # the session_uid of the town whose grid is being made
    stages: Sequence[GridStage] = ()
    started: float = 0.0


_state = _PreviewState()


class STONEWRIGHT_OT_build_hover(Operator):
    """Show the cell that a click would change"""

    bl_label = "Preview Cell"
    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        point_with(context, event)
        return {"PASS_THROUGH"}

    def run(self, context: bpy.types.Context) -> None:
        hide_cell()


def point_with(context: bpy.types.Context, event: bpy.types.Event) -> None:
    """Preview what a click would do with the mouse and keys as they are in an event."""
    ray, _state.action = mouse_ray(context, event), Action.held(event)
    found = aim_in_view(context, ray, _state.action)
    _state.ray = ray if found else None
    target = found and (found.building.object.session_uid, found.cell, _state.action)
    if target != _state.target:
        _state.target = target
        context.area.tag_redraw()


def hide_cell() -> None:
    """Preview no cell until the mouse next moves."""
    _state.ray = _state.target = None


def previewed_cell(context: bpy.types.Context) -> tuple[Building, Cell] | None:
    found = _aimed(context)
    return found and (found.building, found.cell)


def previewed_kind(context: bpy.types.Context) -> str | None:
    """The kind of cell that a click would add, paint or remove. A house has none."""
    return _kind_of(context, found) if (found := _aimed(context)) else None


def _aimed(context: bpy.types.Context) -> AimedCell | None:
    found = _state.ray and aim(visible_buildings(context), _state.ray, _state.action)
    return found if found and found.cell is not None else None


def _kind_of(context: bpy.types.Context, aimed: AimedCell) -> str | None:
    if not isinstance(aimed.building, Town):
        return None
    kind = stroke_kind(aimed, _state.action, settings_of(context).kind)
    return kind_after(aimed.building, aimed.cell, kind)


def is_tool_active(context: bpy.types.Context) -> bool:
    return is_in_hand(context, TOOL_ID)


def play(town: Town) -> None:
    """Show a town's grid taking shape. Building can begin meanwhile."""
    _stop()
    is_flat = not town.follows_terrain  # A slope would hide the stages.
    if is_flat and len(town.grid.triangles) <= MAX_PLAYED_TRIANGLES:
        stages = [stage for stage in stages_of(town.grid) if len(stage.triangles)]
        _state.playing, _state.stages = town.object.session_uid, stages
        _state.started = time.monotonic()
        bpy.app.timers.register(_tick)


def is_playing() -> bool:
    return _state.playing is not None


def _progress() -> float:
    return (time.monotonic() - _state.started) / PLAY_SECONDS


def _tick() -> float | None:
    overlay.redraw_viewports()
    if _progress() < 1.0:
        return 1.0 / PLAY_RATE
    _state.playing, _state.stages = None, ()
    return None


@on("load_pre", "unregister")
def _stop(*_: object) -> None:
    hide_cell()
    _state.playing, _state.stages = None, ()
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)


def _draw(context: bpy.types.Context) -> None:
    _state.caption = None
    if not shows_overlay(context, TOOL_ID):
        return
    for town in visible_towns(context):
        if town.object.session_uid == _state.playing:
            drawn = shapes.grid_in_making(_state.stages, town.grid, min(_progress(), 1.0))
        else:
            drawn = shapes.grid_on_ground(town)
        overlay.draw(drawn, grid_matrix(town), on_top=False)
    if house := current_house(context):
        low, high = map(tuple, plot_of(house).tolist())
        matrix = house.object.matrix_world
        overlay.draw(shapes.plot(low, high, house.cell_size), matrix, on_top=False)
        overlay.draw(shapes.pins(house.pin_places()), matrix)
    if not is_running() and (aimed := _aimed(context)):
        _draw_cell(context, aimed)


def _draw_cell(context: bpy.types.Context, aimed: AimedCell) -> None:
    building, kind = aimed.building, _kind_of(context, aimed)
    color, edges = KIND_COLORS.get(kind, building.palette[chosen_color(context)]), overlay.WHITE
    if _state.action is Action.REMOVE:
        color, edges = overlay.SHADOW[:3], overlay.RED  # dark, since a wall may be red too
    box, matrix = shapes.cell_box(building, aimed.cell, color, edges), building.object.matrix_world
    overlay.draw(box, matrix)
    if kind:
        pixels = [to_screen(context, matrix @ Vector(point)) for point in box[-1].positions[::4]]
        if None not in pixels:
            xs, ys = zip(*pixels, strict=True)
            above = max(ys) + CAPTION_GAP * overlay.ui_scale()
            _state.caption = kind.title(), ((min(xs) + max(xs)) / 2, above)


def _draw_caption(context: bpy.types.Context) -> None:
    if _state.caption:
        overlay.text(*_state.caption, centered=True)


def register(undo: ExitStack) -> None:
    undo.callback(overlay.Overlay(_draw, _draw_caption).remove)
