"""The Edit tool's toolbar entry, with its keys and its hints."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy

from ..common.hints import Hint
from ..common.toolbar import ToolKeys, keymap_items, show_in_status_bar
from ..common.viewport import in_viewport
from ..terrain.base import TerrainOperator, current_terrain
from .preview import TOOL_ID


class EditPathsTool(bpy.types.WorkSpaceTool):
    ORDER = 11
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_idname = TOOL_ID
    bl_label = "Edit Roads and Rivers"
    bl_description = "Drag, add and delete the points of a terrain's roads and rivers"
    bl_icon = str(Path(__file__).with_name("icon"))  # Blender adds ".dat".
    bl_keymap = (
        *keymap_items("drag_path_point", "LEFTMOUSE"),
        *keymap_items("delete_path_point", "ctrl+LEFTMOUSE", "BACK_SPACE", "DEL", "X"),
        ("stonewright.path_hover", {"type": "MOUSEMOVE", "value": "ANY", "any": True}, None),
    )

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, tool: Any) -> None:
        if current_terrain(context):
            draw_pens(layout.row(align=True))
        else:
            layout.menu("STONEWRIGHT_MT_add_terrain", text="Add a Terrain First", icon="ADD")


class STONEWRIGHT_OT_start_editing_paths(TerrainOperator):
    """Take up the tool with which the points of roads and rivers are dragged, added and deleted"""

    bl_label = "Edit Points"
    bl_options = {"INTERNAL"}
    is_slow = False

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        if not in_viewport(context):
            return "Roads and rivers are edited in the 3D Viewport"
        if reason := super().disabled_reason(context):
            return reason
        settings = current_terrain(context).settings
        return (
            None
            if settings.drawn_roads or settings.drawn_rivers
            else "Draw a road or a river first"
        )

    def run(self, context: bpy.types.Context) -> None:
        bpy.ops.wm.tool_set_by_id(name=TOOL_ID)


def draw_pens(layout: bpy.types.UILayout) -> None:
    layout.operator("stonewright.draw_road", icon="GREASEPENCIL").add = True
    layout.operator("stonewright.draw_river", icon="MOD_WAVE")
    layout.operator("stonewright.join_places", icon="TRACKING")


def edit_hints(context: bpy.types.Context) -> list[Hint]:
    """What the tool's keys do now, as the user's keymap has them."""
    keys = ToolKeys(context)
    hints = [keys.hint("Move, Add Point", "drag_path_point", drag=True)]
    hints.append(keys.hint("Delete Point", "delete_path_point"))
    return [hint for hint in hints if hint.keys]


def register(undo: ExitStack) -> None:
    show_in_status_bar(undo, TOOL_ID, edit_hints)


TOOLS = (EditPathsTool,)
