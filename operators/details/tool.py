"""The Detail tool's toolbar entry, with its keys, its header and its hints, and its buttons."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy

from ...scene.store.schema import field
from ..building.base import CurrentTownOperator
from ..building.current import current_town
from ..building.tool import activate_build_tool
from ..common.hints import Hint
from ..common.toolbar import ToolKeys, keymap_items, show_in_status_bar
from ..common.viewport import in_viewport
from .chosen import TOOL_ID, detail_settings, draw_placing, take_up_tool

CHOICES = (
    ("ALL", "All", "Give the whole town back to the rules"),
    ("HIDDEN", "Hidden", "Show the hidden details again"),
    ("PINNED", "Pinned", "Give the pinned, rerolled and slid details back to the rules"),
    ("PLACED", "Placed", "Take away the props and objects that were placed"),
    ("ROOFS", "Roofs", "Give the roofs back to the rules"),
    ("ASLEEP", "Asleep", "Forget the choices whose wall or floor has gone. They return with it"),
)


class DetailTool(bpy.types.WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_idname = TOOL_ID
    bl_label = "Detail"
    bl_description = "Hide, swap, slide and place a town's props.\nClick on a roof to change it"
    bl_icon = str(Path(__file__).with_name("icon"))  # Blender adds ".dat".
    bl_keymap = (
        # Of two operators on one key, the first is for placing. Hints name the last key.
        *keymap_items("place_detail", "LEFTMOUSE"),
        *keymap_items("slide_detail", "LEFTMOUSE"),
        *keymap_items("turn_prop", "R", steps=1),
        *keymap_items("reroll_detail", "R"),
        *keymap_items("turn_prop", "shift+R", steps=-1),
        *keymap_items("stop_placing", "RIGHTMOUSE", "ESC"),
        *keymap_items("hide_detail", "BACK_SPACE", "DEL", "X"),
        *keymap_items("pin_detail", "P"),
        ("stonewright.detail_hover", {"type": "MOUSEMOVE", "value": "ANY", "any": True}, None),
    )

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, tool: Any) -> None:
        if town := current_town(context):
            layout.label(text="Prop:")
            draw_placing(layout, context, town, 1.0)
        else:
            layout.menu("STONEWRIGHT_MT_add_town", text="Add a Town First", icon="ADD")


class STONEWRIGHT_OT_start_detailing(CurrentTownOperator):
    """Take up the Detail tool, to hide, swap, slide and place props, and to choose roofs"""

    bl_label = "Detail"
    bl_options = {"INTERNAL"}

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        elsewhere = "The Detail tool works in the 3D Viewport"
        return super().disabled_reason(context) if in_viewport(context) else elsewhere

    def run(self, context: bpy.types.Context) -> None:
        activate_build_tool(context, current_town(context))  # which suits the viewport to the town
        take_up_tool(context)


class STONEWRIGHT_OT_clear_choices(CurrentTownOperator):
    """Let the rules decide again on a town's details and roofs"""

    bl_label = "Clear Choices"

    which: str = field("Which", "The choices to forget", items=CHOICES, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return next(tip for name, _, tip in CHOICES if name == properties.which)

    def run(self, context: bpy.types.Context) -> None:
        current_town(context).clear_choices(None if self.which == "ALL" else self.which.lower())


def detail_hints(context: bpy.types.Context) -> list[Hint]:
    """What the Detail tool's keys do now, as the user's keymap has them."""
    keys = ToolKeys(context)
    if detail_settings(context).chosen:
        hints = [keys.hint("Place", "place_detail"), keys.hint("Turn", "turn_prop", steps=1)]
        hints.append(keys.hint("Stop Placing", "stop_placing"))
    else:
        hints = [keys.hint("Slide", "slide_detail", drag=True)]
        hints += [keys.hint("Hide, Show", "hide_detail"), keys.hint("Reroll", "reroll_detail")]
        hints += [keys.hint("Pin", "pin_detail"), keys.hint("Choose Roof", "slide_detail")]
    return [hint for hint in hints if hint.keys]


def register(undo: ExitStack) -> None:
    show_in_status_bar(undo, TOOL_ID, detail_hints)


TOOLS = (DetailTool,)
