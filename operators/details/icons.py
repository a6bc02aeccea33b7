"""The pictures of a town's props, as icons. They are drawn a few at a time, between redraws."""

from collections.abc import Hashable
from contextlib import ExitStack
from typing import Any

import bpy
import bpy.utils.previews
import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.core.pictures import Backdrop, picture_of
from ...geometry.town.props import WALL_SEATS
from ...scene.kits import kit_in_use
from ...scene.store.events import on
from ...scene.town.api import Town
from ...scene.town.stored import style_of
from ..building.current import current_town
from .models import WALL_COLOR, material_colors, prop_model

PIXELS = 128
PICTURES_A_TICK = 4
FLOOR_LIGHT = 1.2  # times the paving's color, so that both iron and stone stand out

_previews: list[Any] = []
_drawn: dict[str, Hashable] = {}  # for each prop, the `_look_of` the town that it was drawn for


def icon_of_prop(name: str) -> int:
    """A prop's icon, whose number stays the same when its picture is drawn anew."""
    return int(_preview(name).icon_id)


def keep_up_with(town: Town) -> None:
    """Have the pictures drawn soon, unless they show this town's kit and palette."""
    if stale_props(town) and not bpy.app.timers.is_registered(_draw_some):
        bpy.app.timers.register(_draw_some)


def stale_props(town: Town) -> list[str]:
    look = _look_of(town)
    names = (name for family in town.prop_names.values() for name in family)
    return [name for name in names if _drawn.get(name) != look]


def prop_picture(town: Town, name: str) -> Floats:
    colors, style = town.settings.palette.colors(), style_of(town.settings)
    backdrop = Backdrop(2, np.multiply(colors["paving"], FLOOR_LIGHT).clip(0, 1))
    if any(name in each.names and each.seat in WALL_SEATS for each in style.families.values()):
        hole, color = style.props.by_name[name].hole, np.array(colors[f"wall_{WALL_COLOR}"])
        # A door has no reveals that would line its hole.
        backdrop = Backdrop(1, color) if hole.sunk else Backdrop(1, color, hole[:3])
    return picture_of(prop_model(town, name), backdrop, PIXELS)


def _look_of(town: Town) -> Hashable:
    kit, colors = kit_in_use(town.settings), town.settings.palette.colors()
    return hash((kit.compiled.fingerprint, material_colors(town).tobytes(), *colors.values()))


def _preview(name: str) -> Any:
    (previews,) = _previews
    return previews[name] if name in previews else previews.new(name)


def _draw_some() -> float | None:
    town = current_town(bpy.context)
    if not (stale := town and stale_props(town)):
        return None
    for name in stale[:PICTURES_A_TICK]:
        _drawn[name] = _look_of(town)
        rgba = np.dstack([prop_picture(town, name), np.ones((PIXELS, PIXELS))]).astype(np.float32)
        preview = _preview(name)
        preview.image_size = PIXELS, PIXELS
        preview.image_pixels_float.foreach_set(rgba.ravel())
    if stale[PICTURES_A_TICK:]:
        return 0.0
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()
    return None


@on("load_pre", "unregister")
def _stop(*_: object) -> None:
    if bpy.app.timers.is_registered(_draw_some):
        bpy.app.timers.unregister(_draw_some)


def register(undo: ExitStack) -> None:
    _previews.append(bpy.utils.previews.new())
    undo.callback(lambda: bpy.utils.previews.remove(_previews.pop()))
    undo.callback(_drawn.clear)
