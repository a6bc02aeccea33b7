"""The base of every operator that keeps running while the artist works in the viewport."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple

import bpy

from ...scene.store.events import on
from ...shaders.overlay import Overlay
from .base import Operator, Result
from .viewport import in_viewport, is_navigation

# Some keys' icons are wider than the room that a layout gives them.
_WIDE_KEYS = ("EVENT_ESC", "EVENT_CTRL", "EVENT_ALT", "EVENT_BACKSPACE", "EVENT_TAB")
ICON_OVERHANG = {"EVENT_SPACEKEY": 3.0} | dict.fromkeys(_WIDE_KEYS, 1.5)

_running: list[ExitStack] = []


class Hint(NamedTuple):
    """One entry of the status bar: what happens, and the icons of the keys that do it."""

    text: str
    icons: tuple[Any, ...] = ()


class ModalOperator(Operator):
    """A modal operator that leaves nothing behind, however it ends.

    Subclasses write `start` and `handle`, and may write `roll_back`, `draw_view` and
    `draw_screen`. Navigation passes through, and Esc cancels. Overlays, timers, the cursor and the
    status bar are restored on finish, Esc, `cancel()`, an exception, file load and unregister.
    """

    cursor: Any = None  # such as "CROSSHAIR"
    cancel_keys = frozenset({"ESC"})
    steers_view = False  # if True, navigation events go to `handle` like any other

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        """Set up. Return None to keep running, or a result to end at once."""
        return None

    def handle(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        """React to an event. Return None to swallow it and keep running."""
        raise NotImplementedError

    def roll_back(self, context: bpy.types.Context) -> None:
        """Take back what was changed so far. Called on Esc, a refusal or an exception."""

    def draw_view(self, context: bpy.types.Context) -> None:
        """Draw in world space."""

    def draw_screen(self, context: bpy.types.Context) -> None:
        """Draw in the region's pixels."""

    def show_hints(self, context: bpy.types.Context, hints: Sequence[Hint]) -> None:
        """Replace what the status bar says."""
        context.workspace.status_text_set(lambda header, _: draw_hints(header.layout, hints))

    def tick_every(self, context: bpy.types.Context, seconds: float) -> None:
        """Have TIMER events sent to `handle`."""
        manager = context.window_manager
        timer = manager.event_timer_add(seconds, window=context.window)
        self.on_exit(lambda: manager.event_timer_remove(timer))

    def on_exit(self, clean_up: Callable[[], object]) -> None:
        """Have something called when the operator ends, in whichever way."""
        self._exit.callback(clean_up)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        if not in_viewport(context):
            self.report({"ERROR"}, f"{self.bl_label} works in the 3D Viewport. Start it there.")
            return {"CANCELLED"}
        self._exit = ExitStack()
        _running.append(self._exit)
        window, workspace = context.window, context.workspace
        self.on_exit(lambda: workspace.status_text_set(None))
        result = self._step(context, lambda: self.start(context, event))
        if "RUNNING_MODAL" in result:
            self.on_exit(Overlay(self.draw_view, self.draw_screen, area=context.area).remove)
            if self.cursor:
                window.cursor_modal_set(self.cursor)
                self.on_exit(window.cursor_modal_restore)
            context.window_manager.modal_handler_add(self)
        return result

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        if self._exit not in _running:
            return {"CANCELLED"}
        return self._step(context, lambda: self._dispatch(context, event))

    def cancel(self, context: bpy.types.Context) -> None:
        # Blender is closing the window or the file, so there is nothing to roll back.
        _close(self._exit)

    def _dispatch(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        if not in_viewport(context):
            return {"CANCELLED"}  # The viewport was closed or turned into another editor.
        if event.type in self.cancel_keys and event.value == "PRESS":
            return {"CANCELLED"}
        is_blenders_timer = event.type.startswith("TIMER") and event.type != "TIMER"
        if is_blenders_timer or (not self.steers_view and is_navigation(context, event)):
            return {"PASS_THROUGH"}
        return self.handle(context, event)

    def _step(self, context: bpy.types.Context, action: Callable[[], Result | None]) -> Result:
        result: Result = {"CANCELLED"}  # stands if the action raises
        try:
            result = self.reporting(lambda: action() or {"RUNNING_MODAL"})
        finally:
            if context.area:
                context.area.tag_redraw()
            if result & {"FINISHED", "CANCELLED"}:
                _close(self._exit)
            if "CANCELLED" in result:
                self.roll_back(context)
        return result


def draw_hints(layout: bpy.types.UILayout, hints: Sequence[Hint]) -> None:
    """Lay out hints as Blender's status bar shows its own."""
    for hint in hints:
        row = layout.row(align=True)
        for icon in hint.icons:
            row.label(icon=icon)
            row.separator(factor=ICON_OVERHANG.get(icon, 0.0))
        row.label(text=hint.text)
        layout.separator()


def is_running() -> bool:
    """Whether any of Stonewright's modal operators is at work."""
    return bool(_running)


def _close(stack: ExitStack) -> None:
    if stack in _running:
        _running.remove(stack)
        stack.close()


# Blender drops a running operator of an unregistered class without calling its cancel().
@on("load_pre", "unregister")
def _close_all(*_: object) -> None:
    while _running:
        _close(_running[-1])
