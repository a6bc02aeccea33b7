"""The sidebar's Carve panel."""

from typing import Any

import bpy

from ..geometry.core.errors import StonewrightError
from ..operators.carve import debug, tools
from ..operators.carve.aim import MESHES_ONLY
from ..operators.carve.tools import ChiselTool, ShatterTool, SliceTool, SwordTool
from ..scene.carve.checks import check_target
from ..scene.carve.modifiers import surely_shaping
from ..scene.carve.poses import shown_modifiers
from ..scene.ruins.api import is_ruin
from ..scene.store.carve import CarveSettings
from .base import SidebarPanel, paragraph

TOOL_HEIGHT = 1.4
HOW_TO = {
    ChiselTool.bl_idname: "Click or drag on a mesh to chip it.",
    SwordTool.bl_idname: "Drag a stroke across a mesh to cut a wedge out of it.",
    SliceTool.bl_idname: "Drag a line across a mesh to slice it through.",
    ShatterTool.bl_idname: "Click a mesh to break it into pieces.",
}


class STONEWRIGHT_PT_carve(SidebarPanel):
    bl_idname = "STONEWRIGHT_PT_carve"
    bl_label = "Carve"
    bl_order = 20
    bl_options = {"DEFAULT_CLOSED"}
    ICON = "SCULPTMODE_HLT"

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        if context.mode != "OBJECT":
            paragraph(layout, context, "Switch to Object Mode to carve.")
            return
        tool = context.workspace.tools.from_space_view3d_mode("OBJECT")
        in_hand = tool.idname if tool else ""
        row = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        row.scale_y = TOOL_HEIGHT
        for each in tools.TOOLS:
            is_held = each.bl_idname == in_hand
            button = row.operator("wm.tool_set_by_id", text=each.bl_label, depress=is_held)
            button.name = each.bl_idname
        paragraph(layout, context, _advice(context, in_hand))
        _draw_settings(layout, context, in_hand)


def _advice(context: bpy.types.Context, tool: str) -> str:
    if tool not in HOW_TO:
        return "Take a tool, and carve any mesh like marble."
    obj = context.object
    if obj is None or obj.type == "ARMATURE":
        return HOW_TO[tool]
    if obj.type != "MESH":
        return f"{HOW_TO[tool]} {MESHES_ONLY}"
    try:
        check_target(obj, "apply")
    except StonewrightError as refusal:
        return str(refusal)
    if names := surely_shaping(obj):
        return f"{HOW_TO[tool]} A cut applies {', '.join(names)}, to carve what you see."
    if any(
        each.type == "NODES" for each in shown_modifiers(obj)
    ):  # Only evaluating them would tell.
        return f"{HOW_TO[tool]} A cut applies any Geometry Nodes that change the shape."
    return HOW_TO[tool]


def _draw_settings(layout: Any, context: bpy.types.Context, tool: str) -> None:
    settings = CarveSettings.of(context.scene)
    layout.use_property_split, layout.use_property_decorate = True, False
    shown = next((each for each in tools.TOOLS if each.bl_idname == tool), ChiselTool)
    shown.draw_settings(context, layout.column(), None)
    column = layout.column()
    usual = "Masonry" if is_ruin(context.object) else "Marble"
    column.prop(settings, "interior", placeholder=usual)
    column.prop(settings, "pieces")
    chips = column.row()
    chips.active = tool not in (SliceTool.bl_idname, ShatterTool.bl_idname)
    chips.prop(settings, "chips")
    if "FALL" in (settings.pieces, settings.chips):
        paragraph(layout, context, "Play the animation to let them fall.")
    layout.use_property_split = False
    layout.operator("stonewright.make_rigid", icon="RIGID_BODY")
    layout.prop(settings, "show_debug")
    if settings.show_debug:
        layout.label(text=debug.summary())
