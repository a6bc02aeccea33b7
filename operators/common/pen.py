"""The base of the tools with which one clicks a line, point by point."""

import textwrap
from collections.abc import Callable
from typing import Any

import bpy
from mathutils import Vector

from ...geometry.core.errors import StonewrightError
from ...shaders import overlay
from .base import Result
from .controls import CANCEL_OR_RIGHT_CLICK, Control
from .modal import ModalOperator
from .viewport import is_over_gizmo, is_over_view, mouse_position, to_screen, view_region

SNAP = 14  # interface pixels within which a click lands on the first point
ALERT = (1.0, 0.55, 0.5, 1.0)  # a red that is light enough to read
CAPTION_OFFSET = Vector((20.0, -26.0))  # interface pixels from the pen
BANNER_HEIGHT = 36  # interface pixels above the bottom of the view
BANNER_COLUMNS = 80
LINE_HEIGHT = 22
ADD_POINT = Control("Add Point", "LEFTMOUSE", "shift+LEFTMOUSE")
FINISH = Control("Finish", "RET", "NUMPAD_ENTER", "SPACE")
REMOVE_POINT = Control("Remove Point", "BACK_SPACE", "DEL", "ctrl+Z", "oskey+Z")


class PenOperator(ModalOperator):
    """A pen follows the mouse, and sorts events into `click`, `step_back` and `press`."""

    cursor = "CROSSHAIR"
    cancel_control = CANCEL_OR_RIGHT_CLICK
    allows_saving = True

    _mouse: Vector | None = None  # None while it is not over the scene
    _refusal: str | None = None

    def click(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        raise NotImplementedError

    def step_back(self) -> None:
        raise NotImplementedError

    def press(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        """React to any other of the tool's controls."""
        raise NotImplementedError

    def handle(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        is_over = is_over_view(context, event)
        self._mouse = mouse_position(context, event) if is_over else None
        is_gizmo_click = event.type == "LEFTMOUSE" and is_over_gizmo(context, event)
        if is_gizmo_click or event.type == "MOUSEMOVE":  # The gizmo lights up as the mouse moves.
            return {"PASS_THROUGH"}
        control, _ = self.bindings.pressed(event)
        if control is None:
            return None
        self._refusal = None
        if control is ADD_POINT:
            return self.click(context, event)
        if control is REMOVE_POINT:
            self.step_back()
            return None
        return self.press(context, event)

    def finish(
        self,
        context: bpy.types.Context,
        event: bpy.types.Event,
        on_refusal: Callable[[], object] = lambda: None,
    ) -> Result:
        """Run with what is drawn. If that is refused or stopped, the drawing is kept."""

        def attempt() -> Result:
            try:
                self.run(context)
            except StonewrightError as refusal:
                on_refusal()
                self.refuse(context, event, str(refusal))
                return {"RUNNING_MODAL"}
            return {"FINISHED"}

        return self.work(context, attempt)

    def refuse(self, context: bpy.types.Context, event: bpy.types.Event, reason: str) -> None:
        """Say why in the banner, until the next key, and go on drawing."""
        self._refusal = reason
        self.report({"WARNING"}, reason)

    def is_near(self, context: bpy.types.Context, point: Any, pixels: float) -> bool:
        """Whether the mouse is near where a world point is seen."""
        pixel = to_screen(context, Vector(point).to_3d())
        reach = pixels * overlay.ui_scale()
        return bool(pixel and self._mouse and (pixel - self._mouse).length < reach)


def draw_caption(context: bpy.types.Context, point: Any, words: str, *, alert: bool) -> None:
    """Draw a few words beside a world point."""
    if pixel := to_screen(context, Vector(point).to_3d()):
        place = pixel + CAPTION_OFFSET * overlay.ui_scale()
        overlay.text(words, place, ALERT if alert else overlay.WHITE)


def draw_banner(context: bpy.types.Context, advice: str, refusal: str | None) -> None:
    """Draw the next step, or the last refusal, at the foot of the view."""
    rows = textwrap.wrap(refusal or advice, BANNER_COLUMNS)
    for index, row in enumerate(reversed(rows)):
        height = (BANNER_HEIGHT + index * LINE_HEIGHT) * overlay.ui_scale()
        place = (view_region(context).width / 2, height)
        overlay.text(row, place, ALERT if refusal else overlay.WHITE, 15.0, centered=True)
