"""What every Stonewright operator shares: refusals become reports, and gray buttons say why."""

import warnings
from collections.abc import Callable
from typing import Any, TypeAlias

import bpy

from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...scene.store.schema import HasFields, field

Result: TypeAlias = set[Any]


class Operator(HasFields, bpy.types.Operator):
    """An operator that does its work in `run`, as one undo step."""

    bl_options = {"REGISTER", "UNDO"}
    is_slow = False  # whether the pointer shows that Blender is busy during `run`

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
        reason = cls.disabled_reason(context)
        if reason:
            cls.poll_message_set(reason)
        return not reason

    def execute(self, context: bpy.types.Context) -> Result:
        def finish() -> Result:
            self.run(context)
            return {"FINISHED"}

        window = context.window if self.is_slow else None
        if window:
            window.cursor_modal_set("WAIT")
        try:
            return self.reporting(finish)
        finally:
            if window:
                window.cursor_modal_restore()

    def reporting(self, action: Callable[[], Result]) -> Result:
        """The result of an action, or CANCELLED if it is refused. Warnings become reports too."""
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", StonewrightWarning)
            try:
                result = action()
            except StonewrightError as refusal:
                self.report({"ERROR"}, str(refusal))
                return {"CANCELLED"}
        ours = (each for each in caught if issubclass(each.category, StonewrightWarning))
        for message in dict.fromkeys(str(warning.message) for warning in ours):
            self.report({"WARNING"}, message)
        return result


class KindOperator(Operator):
    """An operator that a panel can aim at its own `kind` of building, active or not."""

    kind: str = field(options={"HIDDEN", "SKIP_SAVE"})


def select_only(context: bpy.types.Context, obj: bpy.types.Object) -> None:
    """Make an object active and the whole selection, as Blender's own Add operators do."""
    layer = context.view_layer
    layer.update()  # After a deletion, the layer's list of objects has gaps until then.
    for other in list(layer.objects.selected):
        other.select_set(False)
    obj.select_set(True)
    layer.objects.active = obj
