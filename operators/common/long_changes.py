"""Long jobs that no button's operator waits for, such as the change of a setting."""

from contextlib import ExitStack
from typing import Any

import bpy

from ...geometry.core.errors import StonewrightError
from ...geometry.core.jobs import Job
from ...scene.store.schema import field
from ...scene.store.updates import Setting, updated_by
from . import waiting
from .base import Operator, Result

# For each group of settings, by its data path, the owner and the values that a panel last showed.
_shown: dict[str, tuple[int, dict[str, Any]]] = {}


class STONEWRIGHT_OT_wait(Operator):
    """Wait for long work, until it is done or Esc stops it"""

    bl_label = "Wait"
    bl_options = {"INTERNAL"}

    works: bool = field(
        "Works", "Do the work, and not only hold back this window's events", options={"SKIP_SAVE"}
    )

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        return None if waiting.current_wait() else "There is nothing to wait for"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        self._wait = waiting.current_wait()
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        wait: Any = self._wait
        if not self.works and (wait.is_over or event.type == "TIMER"):
            return {"CANCELLED", "PASS_THROUGH"} if wait.is_over else {"PASS_THROUGH"}
        result = super().modal(context, event)
        if "FINISHED" in result:
            bpy.ops.ed.undo_push(message=wait.name)
            return {"CANCELLED"}  # Otherwise Blender would close the redo panel.
        return result


class _ChangeWait(waiting.Wait):
    """A wait for a setting's change. It has its old value in the undo step that Blender makes."""

    def __init__(self, job: Job[Result], setting: Setting, before: Any) -> None:
        super().__init__(bpy.context, f"Change {setting.label}", job)
        self._setting, self._before, self._after = setting, before, setting.read()
        setting.write(before)

    def handle(self, event: bpy.types.Event) -> Result:
        if event.value == "RELEASE" and not self.is_over:  # A dragged slider makes its step now.
            self._setting.write(self._before)
        return super().handle(event)

    def take_turn(self) -> bool:
        self._setting.write(self._after)
        return super().take_turn()

    def end(self) -> None:
        is_given_up = not (self.is_over or self.job.is_done)
        super().end()
        if is_given_up:
            self._setting.write(self._before)


def shown(settings: Any) -> Any:
    """Settings for a panel to draw. Their values are noted: an update is told no earlier one."""
    values = {name: Setting(settings, name).read() for name in settings.SIGNALS}
    _shown[settings.path_from_id()] = settings.id_data.session_uid, values
    return settings


def _follow(setting: Setting) -> None:
    owner, values = _shown.get(setting.settings.path_from_id(), (0, {}))
    if owner != setting.settings.id_data.session_uid or not waiting.is_from_user():
        setting.send_at_once()
        return
    before = values[setting.name]
    job: Job[Result] = Job(lambda: setting.send() or {"FINISHED"})
    try:
        if job.advance(waiting.FIRST_SECONDS):
            values[setting.name] = setting.read()
        else:
            _ChangeWait(job, setting, before).hand_over()
    except StonewrightError as refusal:
        setting.write(before)
        _pop_up(str(refusal))


def _pop_up(words: str) -> None:
    bpy.context.window_manager.popup_menu(
        lambda menu, _: menu.layout.label(text=words), title="Not Changed", icon="ERROR"
    )


def register(undo: ExitStack) -> None:
    undo.enter_context(updated_by(_follow))
    undo.callback(_shown.clear)
