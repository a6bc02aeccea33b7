"""The wall color that the Build tool uses, and the swatches that choose it."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import bpy
import bpy.utils.previews
import numpy as np

from ...geometry.core.errors import StonewrightError
from ...scene.store.schema import field
from ...scene.town.api import Town
from ...shaders.overlay import redraw_viewports
from ..common import notice
from ..common.base import Operator, Result
from ..common.hints import Hint
from ..common.keys import DIGITS, ON_NUMPAD
from ..common.toolbar import ToolKeys, keymap_items
from ..common.viewport import mouse_ray
from .aim import Action, aim_in_view
from .kinds import sample_kind

LAST_COLOR = len(DIGITS) - 1
SWATCH_PIXELS = 32
SWATCH_ROUNDNESS = 5  # exponent of the superellipse: 2 is a disc, and more is squarer

_CHOSEN = "stonewright_color"  # a property of the window manager

_previews: list[bpy.utils.previews.ImagePreviewCollection] = []


def chosen_color(context: bpy.types.Context) -> int:
    """The palette index of the pressed swatch."""
    return int(getattr(context.window_manager, _CHOSEN))


def draw_swatches(
    layout: bpy.types.UILayout,
    context: bpy.types.Context,
    palette: Sequence[Sequence[float]],
    operator: str = "choose_color",
) -> None:
    """Draw an operator's button for each color of a palette."""
    chosen = chosen_color(context) if operator == "choose_color" else None
    for index, icon in enumerate(map(_swatch, palette)):
        look: Any = {"text": "", "icon_value": icon, "depress": index == chosen}
        layout.operator(f"stonewright.{operator}", **look).color = index


def color_keys(operator: str) -> list[tuple[Any, ...]]:
    """The entries of a `bl_keymap` that call an operator with each digit's color."""
    return [
        item
        for color, digit in enumerate(DIGITS)
        for item in keymap_items(operator, digit, ON_NUMPAD[digit], color=color)
    ]


def color_hint(keys: ToolKeys, operator: str) -> Hint:
    """The hint for those keys. It has none if their modifiers differ; each tooltip then tells."""
    found = [key for color in range(len(DIGITS)) if (key := keys.key(operator, color=color))]
    return Hint("Color", tuple(found) * (len({key.modifiers for key in found}) == 1))


class SwatchOperator(Operator):
    """An operator of a swatch, whose tooltip names its key."""

    color: int = field("Color", "Index into the palette", min=0, max=LAST_COLOR)

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        name = cls.bl_idname.partition(".")[2]
        key = ToolKeys(context).hint("", name, color=properties.color).words
        return f"{cls.__doc__}.\nKey: {key or 'none'}"


class STONEWRIGHT_OT_choose_color(SwatchOperator):
    """Build and paint with this wall color"""

    bl_label = "Wall Color"
    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        return {"PASS_THROUGH"} if ToolKeys(context).yields(self, event) else self.execute(context)

    def run(self, context: bpy.types.Context) -> None:
        _choose(context, self.color)


class STONEWRIGHT_OT_sample_color(Operator):
    """Build and paint with the color and the kind of the cell under the mouse"""

    bl_label = "Sample Cell"
    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        if ToolKeys(context).yields(self, event):
            return {"PASS_THROUGH"}
        found = aim_in_view(context, mouse_ray(context, event), Action.PAINT)
        if found is None or found.cell is None:
            notice.show(context, event, "There is no cell here. Point at one to take its color.")
            return {"CANCELLED"}
        if isinstance(found.building, Town):
            sample_kind(context, found.building, found.cell)
        _choose(context, found.building.cells[found.cell])
        return {"FINISHED"}

    def run(self, context: bpy.types.Context) -> None:
        raise StonewrightError("Sampling needs the mouse. In a script, read town.cells instead.")


def _choose(context: bpy.types.Context, color: int) -> None:
    setattr(context.window_manager, _CHOSEN, color)
    redraw_viewports()


def _swatch(color: Sequence[float]) -> int:
    """The icon of a rounded square in an sRGB color."""
    (previews,) = _previews
    name = bytes(round(255 * channel) for channel in color[:3]).hex()
    if name not in previews:
        across = np.abs(np.linspace(-1.0, 1.0, SWATCH_PIXELS)) ** SWATCH_ROUNDNESS
        radius = np.add.outer(across, across) ** (1 / SWATCH_ROUNDNESS)
        cover = np.clip((1.0 - radius) * SWATCH_PIXELS / 2, 0.0, 1.0)
        preview = previews.new(name)
        preview.icon_size = (SWATCH_PIXELS, SWATCH_PIXELS)
        preview.icon_pixels_float = np.multiply.outer(cover, (*color[:3], 1.0)).ravel().tolist()
    return int(previews[name].icon_id)


def register(undo: ExitStack) -> None:
    _previews.append(bpy.utils.previews.new())
    undo.callback(lambda: bpy.utils.previews.remove(_previews.pop()))
    tip = "Palette index that the Build tool adds and paints with"
    chosen = bpy.props.IntProperty(name="Wall Color", description=tip, min=0, max=LAST_COLOR)
    setattr(bpy.types.WindowManager, _CHOSEN, chosen)
    undo.callback(delattr, bpy.types.WindowManager, _CHOSEN)
