"""The Select tool's toolbar entry: its keys, header, menu and hints in the status bar."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

from ...geometry.core.arrays import transformed
from ...geometry.core.errors import StonewrightError
from ..building.base import CurrentTownOperator
from ..building.colors import color_hint, color_keys, draw_swatches
from ..building.current import current_town
from ..building.tool import activate_build_tool
from ..common import framing
from ..common.base import Result
from ..common.hints import Hint
from ..common.toolbar import ToolKeys, keymap_items, show_in_status_bar
from ..common.viewport import in_viewport
from .base import SelectToolOperator
from .preview import TOOL_ID
from .selection import selected_keys


class SelectTool(bpy.types.WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_idname = TOOL_ID
    bl_label = "Select Cells"
    bl_description = "Select buildings and ground in a town.\nMove, copy, raise or repaint them"
    bl_icon = str(Path(__file__).with_name("icon"))  # Blender adds ".dat".
    bl_keymap = (
        # Of the keys that do the same, hints name the last.
        *keymap_items("select_cells", "ctrl+RIGHTMOUSE", mode="ADD", shape="LASSO"),
        *keymap_items("select_cells", "ctrl+shift+RIGHTMOUSE", mode="SUB", shape="LASSO"),
        *keymap_items("select_cells", "LEFTMOUSE", mode="SET"),
        *keymap_items("select_cells", "shift+LEFTMOUSE", mode="ADD"),
        *keymap_items("select_cells", "ctrl+LEFTMOUSE", "oskey+LEFTMOUSE", mode="SUB"),
        keymap_items("select_all_cells", "A")[-1],  # Its spare deselects.
        *keymap_items("select_all_cells", "ctrl+A"),
        *keymap_items("deselect_cells", "alt+A", "ctrl+shift+A"),
        *keymap_items("invert_cell_selection", "ctrl+I"),
        *keymap_items("move_cells", "G", starts_turning=False),
        *keymap_items("move_cells", "R", starts_turning=True),
        *keymap_items("duplicate_cells", "shift+D"),
        *keymap_items("copy_cells", "oskey+C", "ctrl+C"),
        *keymap_items("paste_cells", "oskey+V", "ctrl+V"),
        *keymap_items("delete_cells", "BACK_SPACE", "DEL", "X"),
        *keymap_items("raise_cells", "PAGE_UP"),
        *keymap_items("lower_cells", "PAGE_DOWN"),
        *color_keys("recolor_cells"),
        # These two take the place of Blender's, which would act on the whole town.
        ("stonewright.frame_cells", {"type": "NUMPAD_PERIOD", "value": "PRESS"}, None),
        (
            "wm.call_menu",
            {"type": "RIGHTMOUSE", "value": "PRESS"},
            {"properties": [("name", "STONEWRIGHT_MT_selected_cells")]},
        ),
    )

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, tool: Any) -> None:
        if not (town := current_town(context)):
            layout.menu("STONEWRIGHT_MT_add_town", text="Add a Town to Select In", icon="ADD")
            return
        layout.prop(tool.operator_properties("stonewright.select_cells"), "shape", expand=True)
        row = layout.row()
        row.enabled = len(selected_keys(town)) > 0
        draw_storeys(row.row(align=True))
        row.operator_menu_enum("stonewright.set_cells_kind", "kind", text="Kind")
        draw_swatches(row.row(align=True), context, town.palette, "recolor_cells")


class STONEWRIGHT_OT_start_selecting(SelectToolOperator):
    """Take up the Select Cells tool, to move, copy, raise or repaint buildings"""

    bl_label = "Select"
    bl_options = {"INTERNAL"}

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        if not in_viewport(context):
            return "The Select Cells tool works in the 3D Viewport"
        return super().disabled_reason(context)

    def run(self, context: bpy.types.Context) -> None:
        activate_build_tool(context, current_town(context))  # which suits the viewport to the town
        bpy.ops.wm.tool_set_by_id(name=TOOL_ID)


class STONEWRIGHT_OT_frame_cells(CurrentTownOperator):
    """Move the view to the selected cells"""

    bl_label = "Frame Selected Cells"
    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        has_cells = in_viewport(context) and len(selected_keys(current_town(context)))
        return self.execute(context) if has_cells else {"PASS_THROUGH"}

    def run(self, context: bpy.types.Context) -> None:
        town = current_town(context)
        if not (in_viewport(context) and len(keys := selected_keys(town))):
            raise StonewrightError("Select some cells in the 3D Viewport first.")
        points = transformed(town._centers(keys), town.matrix)
        low, high = Vector(points.min(axis=0)), Vector(points.max(axis=0))
        margin = town.cell_size * town.object.matrix_world.median_scale
        framing.frame(context, (low + high) / 2, (high - low).length / 2 + margin)


class STONEWRIGHT_MT_selected_cells(bpy.types.Menu):
    bl_idname = "STONEWRIGHT_MT_selected_cells"
    bl_label = "Cells"
    bl_description = "What can be done with the selected cells"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        layout.operator("stonewright.move_cells", text="Move").starts_turning = False
        layout.operator("stonewright.move_cells", text="Turn").starts_turning = True
        layout.operator("stonewright.duplicate_cells", text="Duplicate", icon="DUPLICATE")
        layout.operator("stonewright.copy_cells", text="Copy", icon="COPYDOWN")
        layout.operator("stonewright.paste_cells", text="Paste", icon="PASTEDOWN")
        layout.separator()
        draw_storeys(layout)
        layout.operator_menu_enum("stonewright.set_cells_kind", "kind", text="Kind")
        layout.separator()
        layout.operator("stonewright.delete_cells", text="Delete", icon="X")


def draw_storeys(layout: bpy.types.UILayout) -> None:
    layout.operator("stonewright.raise_cells", icon="TRIA_UP")
    layout.operator("stonewright.lower_cells", icon="TRIA_DOWN")


def select_hints(context: bpy.types.Context) -> list[Hint]:
    """What the tool's keys do now, as the user's keymap has them."""
    keys, town = ToolKeys(context), current_town(context)
    hints = [keys.hint("Select", "select_cells", mode="SET")]
    if town and len(selected_keys(town)):
        hints += [
            keys.hint("Extend", "select_cells", mode="ADD"),
            keys.hint("Move", "move_cells", starts_turning=False),
            keys.hint("Turn", "move_cells", starts_turning=True),
            keys.hint("Duplicate", "duplicate_cells"),
            keys.hint("Delete", "delete_cells"),
            keys.hint("Raise", "raise_cells"),
            keys.hint("Lower", "lower_cells"),
            color_hint(keys, "recolor_cells"),
            keys.hint("Copy", "copy_cells"),
        ]
    else:
        hints += [
            keys.hint("Many", "select_cells", drag=True, mode="SET"),
            keys.hint("Lasso", "select_cells", drag=True, mode="ADD", shape="LASSO"),
            keys.hint("All", "select_all_cells"),
        ]
    return [hint for hint in (*hints, keys.hint("Paste", "paste_cells")) if hint.keys]


def register(undo: ExitStack) -> None:
    show_in_status_bar(undo, TOOL_ID, select_hints)


TOOLS = (SelectTool,)
