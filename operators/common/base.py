"""What every Stonewright operator shares: refusals become reports, and gray buttons say why."""

import warnings
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeAlias

import bpy

from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.core.jobs import Job, at_once
from ...geometry.core.memory import within_memory
from ...scene.store.schema import HasFields, field, require_finite
from . import waiting

Result: TypeAlias = set[Any]

FACTOR = {"subtype": "FACTOR", "min": 0, "max": 1}  # the options of a slider from 0 to 1

_running: list[bpy.types.Operator] = []  # the outermost first


class Operator(HasFields, bpy.types.Operator):
    """An operator that does its work in `run`, as one undo step.

    A subclass named `STONEWRIGHT_OT_build` is `bpy.ops.stonewright.build`.
    """

    bl_options = {"REGISTER", "UNDO"}
    is_slow = False  # whether the pointer shows that Blender is busy during `run`

    _wait: waiting.Wait | None = None
    _warned: frozenset[str] = frozenset()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if name := cls.__name__.partition("_OT_")[2]:
            cls.bl_idname = f"stonewright.{name}"

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        """Why the operator cannot run now, for its grayed button's tooltip; None if it can."""
        return None if context.mode == "OBJECT" else "Switch to Object Mode first"

    def run(self, context: bpy.types.Context) -> None:
        """Do the work, or raise `StonewrightError`. What needs the mouse leaves this as it is."""
        raise StonewrightError(
            f'{self.bl_label} is interactive. Call it with "INVOKE_DEFAULT" in a 3D Viewport.'
        )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if reason := cls.disabled_reason(context):
            cls.poll_message_set(reason)
        return not reason

    def execute(self, context: bpy.types.Context) -> Result:
        def finish() -> Result:
            for prop in self.properties.bl_rna.properties:
                if prop.type == "FLOAT":
                    require_finite(prop, getattr(self, prop.identifier))
            self.run(context)
            return {"FINISHED"}

        with ExitStack() as restore:
            if self.is_slow and context.window:
                context.window.cursor_modal_set("WAIT")
                restore.callback(context.window.cursor_modal_restore)
            result = self.reporting(lambda: self.work(context, finish))
        if self._wait and "RUNNING_MODAL" in result:
            if self.options.is_repeat:  # Blender lets no redo keep running.
                self._wait.hand_over()
                return {"FINISHED"}
            context.window_manager.modal_handler_add(self)
        return result

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        return self.reporting(lambda: self.wait_on(event))

    def wait_on(self, event: bpy.types.Event) -> Result:
        """Pass an event to the long `work` that is going on."""
        if not self._wait:
            return {"CANCELLED"}
        result = self._wait.handle(event)
        if event.type == "ESC" and "CANCELLED" in result:
            self.report({"INFO"}, f"{self._wait.name} was stopped.")
        return result

    def cancel(self, context: bpy.types.Context) -> None:
        if self._wait:
            self._wait.end()

    def work(self, context: bpy.types.Context, action: Callable[[], Result]) -> Result:
        """The result of an action, or RUNNING_MODAL if it is long and goes on in `modal`."""
        if not waiting.is_from_user():
            with at_once():
                return action()
        job = Job(action)
        if job.advance(waiting.FIRST_SECONDS):
            return job.result
        self._wait = waiting.Wait(context, self.bl_label, job)
        return {"RUNNING_MODAL"}

    def reporting(self, action: Callable[[], Result]) -> Result:
        """The result of an action, or CANCELLED if it is refused. Warnings become reports too."""
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", StonewrightWarning)
            _running.append(self)
            try:
                result = within_memory(self.bl_label, action)()
            except StonewrightError as refusal:
                self.report({"ERROR"}, str(refusal))
                return {"CANCELLED"}
            finally:
                _running.pop()
        ours = (each for each in caught if issubclass(each.category, StonewrightWarning))
        for message in dict.fromkeys(str(warning.message) for warning in ours):
            if self._wait and message in self._warned:  # A job repeats the start of its call.
                continue
            self._warned |= {message}
            # Blender does not show the reports of an operator that another one called.
            (*_running, self)[0].report({"WARNING"}, message)
        return result


class KindOperator(Operator):
    """An operator that a panel can aim at its own `kind` of building, active or not."""

    kind: str = field(options={"HIDDEN", "SKIP_SAVE"})


class SeededOperator(Operator):
    """An operator whose `seed` counts on from the last press, so that each gives another result."""

    seed: int

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        self.count_on()
        return self.execute(context)

    def count_on(self) -> None:
        if not self.properties.is_property_set("seed"):  # One from the last press counts as unset.
            self.seed += 1


def select_only(context: bpy.types.Context, obj: bpy.types.Object) -> None:
    """Make an object active and the whole selection, as Blender's own Add operators do."""
    layer = context.view_layer
    layer.update()  # After a deletion, the layer's list of objects has gaps until then.
    for other in list(layer.objects.selected):
        other.select_set(False)
    obj.select_set(True)
    layer.objects.active = obj
