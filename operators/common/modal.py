"""The base of every operator that keeps running while the artist works in the viewport."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import bpy

from ...scene.store.events import on
from ...shaders.overlay import Overlay
from . import notice
from .base import Operator, Result
from .controls import CANCEL, Bindings, Control
from .hints import Hint, draw_hints
from .keymap import NAVIGATION, SAVING, Shortcuts
from .toolbar import ToolKeys
from .viewport import in_viewport
from .waiting import Wait

_running: list[ExitStack] = []


class ModalOperator(Operator):
    """A modal operator that leaves nothing behind, however it ends.

    Subclasses write `start` and `handle`, and may write `roll_back`, `draw_view` and
    `draw_screen`. An event goes first to the user's navigation, and only then to the controls that
    `start` has passed to `bind`. Overlays, timers, the cursor and the status bar are restored on
    finish, Esc, `cancel()`, an exception, file load and unregister.
    """

    cursor: Any = None  # such as "CROSSHAIR"
    cancel_control: Control | None = CANCEL
    ignored_modifiers: tuple[str, ...] = ()  # With any other down, a key is not the tool's.
    replaced_navigation: tuple[str, ...] = ()  # operators whose work the tool does itself
    allows_saving = False  # whether the file is whole while the tool runs
    ends_with_stopped_work = False  # whether the Esc that stops long `work` cancels the tool too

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

    def bind(self, context: bpy.types.Context, *entries: Control | Hint) -> None:
        """Find `bindings` for the tool's controls, and show them in the status bar."""
        listed = [entry for entry in (*entries, self.cancel_control) if entry]
        controls = [entry for entry in listed if isinstance(entry, Control)]
        self.bindings = Bindings(controls, self.navigation.keys, self.ignored_modifiers)
        hints = [each if isinstance(each, Hint) else self.bindings.hint(each) for each in listed]
        self._hints = hints
        self._show_hints(context)

    def refuse(self, context: bpy.types.Context, event: bpy.types.Event, reason: str) -> None:
        """Say why an event did nothing, and what to do."""
        self.report({"WARNING"}, reason)
        notice.show(context, event, reason)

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
        if ToolKeys(context).yields(self, event):
            return {"PASS_THROUGH"}
        notice.hide()
        self.navigation = Shortcuts(context, NAVIGATION, but=self.replaced_navigation)
        self._saving = Shortcuts(context, SAVING)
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
        super().cancel(context)
        _close(self._exit)

    def _show_hints(self, context: bpy.types.Context) -> None:
        hints = self._hints
        context.workspace.status_text_set(lambda header, _: draw_hints(header.layout, hints))

    def _go_on(self, context: bpy.types.Context, event: bpy.types.Event, wait: Wait) -> Result:
        """Pass an event to the tool's long `work`, after which the tool may go on."""
        result = self.wait_on(event)
        if not wait.is_over or "FINISHED" in result:
            return result
        if "CANCELLED" in result and self.ends_with_stopped_work:
            return result
        self._wait = None
        self._show_hints(context)
        if self.cursor:
            context.window.cursor_modal_set(self.cursor)
        return {"RUNNING_MODAL"}

    def _dispatch(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        if self._wait:
            return self._go_on(context, event, self._wait)
        if not in_viewport(context):
            return {"CANCELLED"}  # The viewport was closed or turned into another editor.
        if event.type.startswith("TIMER"):  # All but the plain one are Blender's own.
            return self.handle(context, event) if event.type == "TIMER" else {"PASS_THROUGH"}
        if self.navigation.claim(context, event):
            return {"PASS_THROUGH"}
        control, _ = self.bindings.pressed(event)
        if control and control is self.cancel_control:
            return {"CANCELLED"}
        if not control and self._saving.claim(context, event):
            if self.allows_saving:
                return {"PASS_THROUGH"}
            self.refuse(context, event, f"Not saved: finish with {self.bl_label} first.")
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
