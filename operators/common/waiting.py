"""A long job in the window: its name and progress in the status bar, and Esc to stop it."""

import inspect
from contextlib import ExitStack
from typing import Any

import bpy

from ...geometry.core.jobs import Job
from ...scene.store.events import on

FIRST_SECONDS = 1.0  # What is done by then is never seen as a job.
TURN_SECONDS = 0.2  # of work, between which Blender reads the keys and redraws
_PACKAGE = __name__.removesuffix("operators.common.waiting")
_BAR_WIDTH = 16  # interface units

_waits: list["Wait"] = []  # at most one


class Wait:
    """The time in which a paused job goes on. Its modal operator passes each event to `handle`.

    Nothing else gets an event meanwhile, in any window, so the file stays as the job found it.
    """

    def __init__(self, context: bpy.types.Context, name: str, job: Job[Any]) -> None:
        stop_waiting()
        _waits.append(self)
        self.name, self.job = name, job
        window, workspace = context.window, context.workspace
        self._window, self._workspace = window, workspace
        self._exit = ExitStack()
        self._exit.callback(_waits.remove, self)
        self._exit.callback(job.close)
        manager = context.window_manager
        self._exit.callback(manager.event_timer_remove, manager.event_timer_add(0, window=window))
        self._exit.callback(workspace.status_text_set, None)
        self._exit.callback(window.cursor_modal_restore)
        self._show()
        for other in manager.windows:
            if other != window:
                with context.temp_override(window=other):
                    _start_operator(works=False)

    def hand_over(self) -> None:
        """Have an operator do the work and make its undo step, since the caller cannot stay."""
        _start_operator(works=True)

    def handle(self, event: bpy.types.Event) -> set[Any]:
        """What the modal operator returns for an event: in the end, the job's result."""
        if event.type == "ESC" and event.value == "PRESS":
            self.end()
        if self.is_over:
            return {"CANCELLED"}
        if event.type != "TIMER":
            # A slider that was being dragged must hear that it is let go.
            return {"PASS_THROUGH" if event.value == "RELEASE" else "RUNNING_MODAL"}
        is_over = True  # stands if the job raises
        try:
            is_over = self.take_turn()
        finally:
            if is_over:
                self.end()
        return self.job.result if is_over else {"RUNNING_MODAL"}

    def take_turn(self) -> bool:
        """Work a little, and say whether the job is done."""
        is_done = self.job.advance(TURN_SECONDS)
        self._show()
        return is_done

    @property
    def is_over(self) -> bool:
        return self not in _waits

    def end(self) -> None:
        self._exit.close()

    def _show(self) -> None:
        self._window.cursor_modal_set("WAIT")
        self._workspace.status_text_set(lambda header, _: self._draw(header.layout))

    def _draw(self, layout: bpy.types.UILayout) -> None:
        bar = layout.row()
        bar.ui_units_x = _BAR_WIDTH
        bar.progress(factor=self.job.share, text=f"{self.name}: {self.job.share:.0%}")
        layout.label(text="Esc to stop")


def current_wait() -> Wait | None:
    return _waits[0] if _waits else None


@on("load_pre", "undo_pre", "redo_pre", "unregister")
def stop_waiting(*_: object) -> None:
    if _waits:
        _waits[0].end()


def _start_operator(*, works: bool) -> None:
    operators: Any = bpy.ops
    operators.stonewright.wait("INVOKE_DEFAULT", works=works)


def is_from_user() -> bool:
    """Whether Blender itself has called Stonewright. A script would expect the work to be done."""
    frame = inspect.currentframe()
    while frame and frame.f_back:
        frame = frame.f_back
    is_ours = frame is not None and frame.f_globals.get("__name__", "").startswith(_PACKAGE)
    return is_ours and bpy.context.window is not None
