"""What the Detail tool's keys do to the detail or the roof under the mouse."""

from math import radians, remainder, tau

import bpy

from ...geometry.core.errors import StonewrightError
from ...scene.store.schema import field
from ...scene.town.details import Detail
from ..building.base import RayOperator
from ..common import notice
from ..common.base import Operator, Result
from ..common.toolbar import ToolKeys
from ..common.viewport import in_viewport, mouse_ray
from . import preview
from .aim import AimedDetail
from .chosen import detail_settings
from .roofs import AimedRoof
from .target import remember, target_under

TURN_STEP = radians(45)
NOTHING_THERE = "There is no detail here. Point at a town's door, window, tree or other prop."


class MouseOperator(RayOperator):
    """An operator of the Detail tool, whose refusals stand beside the mouse."""

    bl_options = {"UNDO"}

    def applies(self, context: bpy.types.Context) -> bool:
        """Whether the key is this operator's now, and not another's of the tool."""
        return True

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        is_ours = in_viewport(context) and self.applies(context)
        if not is_ours or ToolKeys(context).yields(self, event):
            return {"PASS_THROUGH"}
        self.origin, self.direction = mouse_ray(context, event)
        notice.hide()

        def act() -> Result:
            try:
                self.run(context)
            except StonewrightError as refusal:
                # The key is not passed on: to Blender, a near miss with X would delete the town.
                self.report({"WARNING"}, str(refusal))
                notice.show(context, event, str(refusal))
                return {"CANCELLED"}
            if not detail_settings(context).chosen:
                preview.point_with(context, event)
            return {"FINISHED"}

        context.area.tag_redraw()
        return self.reporting(act)


class _HoveredDetailOperator(MouseOperator):
    def run(self, context: bpy.types.Context) -> None:
        context.view_layer.update()
        if (target := target_under(context, self.ray)) is None:
            raise StonewrightError(NOTHING_THERE)
        if isinstance(target, AimedDetail):
            self.change_detail(target)
        else:
            self.change_roof(target)
        remember(self.ray, target)

    def change_detail(self, aimed: AimedDetail) -> None:
        raise NotImplementedError

    def change_roof(self, aimed: AimedRoof) -> None:
        raise StonewrightError("A roof cannot be hidden. Click on it to choose another form.")


class STONEWRIGHT_OT_hide_detail(_HoveredDetailOperator):
    """Hide the detail under the mouse, or show a hidden one again. A placed one is removed"""

    bl_label = "Hide Detail"

    def change_detail(self, aimed: AimedDetail) -> None:
        # Restoring takes a placed detail away, so that it leaves no hidden one behind.
        is_restored = aimed.is_hidden or aimed.detail.placed
        (aimed.town.restore if is_restored else aimed.town.hide)(aimed.detail)


class STONEWRIGHT_OT_reroll_detail(_HoveredDetailOperator):
    """Try another prop in the place of the one under the mouse, or another form of roof"""

    bl_label = "Reroll Detail"

    def applies(self, context: bpy.types.Context) -> bool:
        return not detail_settings(context).chosen

    def change_detail(self, aimed: AimedDetail) -> None:
        aimed.town.reroll(shown_detail(aimed))

    def change_roof(self, aimed: AimedRoof) -> None:
        aimed.try_next()


class STONEWRIGHT_OT_pin_detail(_HoveredDetailOperator):
    """Keep the detail or roof under the mouse as it is, or give a pinned one back to the rules"""

    bl_label = "Pin Detail"

    def change_detail(self, aimed: AimedDetail) -> None:
        detail = shown_detail(aimed)
        if detail.placed:
            raise StonewrightError("What was placed is always pinned. Hide it to take it away.")
        (aimed.town.restore if detail.pinned else aimed.town.pin)(detail)

    def change_roof(self, aimed: AimedRoof) -> None:
        aimed.town.set_roof(aimed.cells(), None if aimed.roof.chosen else aimed.roof.form)


class _PlacingOperator(Operator):
    """An operator whose key is the tool's only while a prop or an object is chosen."""

    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        if not detail_settings(context).chosen or ToolKeys(context).yields(self, event):
            return {"PASS_THROUGH"}
        result = self.execute(context)
        if in_viewport(context) and context.region.type == "WINDOW":
            notice.hide()
            preview.point_with(context, event)
        return result


class STONEWRIGHT_OT_turn_prop(_PlacingOperator):
    """Turn the prop that a click would place, unless it hangs on a wall"""

    bl_label = "Turn Prop"

    steps: int = field("Steps", "How many eighths of a circle, anticlockwise", default=1)

    def run(self, context: bpy.types.Context) -> None:
        settings = detail_settings(context)
        settings.turn = remainder(settings.turn + self.steps * TURN_STEP, tau)


class STONEWRIGHT_OT_stop_placing(_PlacingOperator):
    """Place nothing more, so that a click picks a detail again"""

    bl_label = "Stop Placing"

    def run(self, context: bpy.types.Context) -> None:
        detail_settings(context).is_placing = False


def shown_detail(aimed: AimedDetail) -> Detail:
    if aimed.is_hidden:
        raise StonewrightError(f"This {aimed.detail.name} is hidden. Show it again first.")
    return aimed.detail
