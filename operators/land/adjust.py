"""Setting the brush's size or strength by moving the mouse sideways."""

from typing import Any

import bpy

from ...scene.store.schema import field
from ...shaders import overlay
from ..common.base import Result
from ..common.controls import CANCEL_OR_RIGHT_CLICK, Control
from ..common.keys import MODIFIERS
from ..common.modal import ModalOperator
from ..common.viewport import mouse_position, mouse_ray
from . import ring
from .brush import AMOUNTS, chosen_brush, land_settings, place_under

CONFIRM = Control("Confirm", "LEFTMOUSE", "RET", "NUMPAD_ENTER", "SPACE")
DOUBLING = 120  # interface pixels over which the value doubles
CAPTION_RISE = 16  # interface pixels


class STONEWRIGHT_OT_adjust_brush(ModalOperator):
    """Move the mouse sideways to set the brush's radius or strength, and click"""

    bl_label = "Adjust Brush"
    bl_options = {"INTERNAL"}
    cursor = "SCROLL_X"
    cancel_control = CANCEL_OR_RIGHT_CLICK
    ignored_modifiers = MODIFIERS

    strength: bool = field("Strength", "Set how much the brush does", options={"SKIP_SAVE"})

    _name: str | None = None

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        self._name = AMOUNTS.get(chosen_brush(context)) if self.strength else "radius"
        if self._name is None:
            self.refuse(context, event, "This brush has no strength, only a radius.")
            return {"CANCELLED"}
        self._before = getattr(land_settings(context), self._name)
        self._pixel = mouse_position(context, event)
        self._place = place_under(context, mouse_ray(context, event))
        self.bind(context, CONFIRM)
        return None

    def handle(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        if event.type == "MOUSEMOVE":
            travel = (mouse_position(context, event).x - self._pixel.x) / overlay.ui_scale()
            setattr(land_settings(context), self._name, self._before * 2 ** (travel / DOUBLING))
        if self.bindings.pressed(event)[0] is CONFIRM:
            ring.point_with(context, event)
            return {"FINISHED"}
        return None

    def roll_back(self, context: bpy.types.Context) -> None:
        if self._name:
            setattr(land_settings(context), self._name, self._before)

    def draw_view(self, context: bpy.types.Context) -> None:
        if self._place:
            ring.draw_ring(context, self._place, chosen_brush(context))

    def draw_screen(self, context: bpy.types.Context) -> None:
        settings = land_settings(context)
        setting: Any = settings.bl_rna.properties[self._name]
        value, system = getattr(settings, self._name), context.scene.unit_settings.system
        words = f"{value:.0%}"
        if setting.subtype == "DISTANCE":
            words = bpy.utils.units.to_string(system, "LENGTH", value, precision=3)
        pixel = self._pixel.x, self._pixel.y + CAPTION_RISE * overlay.ui_scale()
        overlay.text(f"{setting.name}: {words}", pixel, centered=True)
