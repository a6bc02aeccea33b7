"""The toolbar entries: their keys, and their settings in the tool header."""

from contextlib import ExitStack
from typing import Any

import bpy

from ...scene.store.carve import CarveSettings
from ..common.toolbar import ToolKeys, keymap_items, show_in_status_bar
from .chisel import draw_size
from .preview import TOOL_ID
from .shatter import draw_pattern

# Ctrl snaps the line, and may be down before the drag starts.
LINE_CLICKS = ("LEFTMOUSE", "ctrl+LEFTMOUSE")


class CarveTool(bpy.types.WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    ORDER = 1  # in the toolbar, after the tools for towns


class ChiselTool(CarveTool):
    bl_idname = TOOL_ID
    bl_label = "Chisel"
    bl_description = "Chip any mesh like marble.\nClick or drag to strike"
    bl_icon = "ops.sculpt.lasso_trim"
    bl_keymap = (
        *keymap_items("chisel", "LEFTMOUSE"),
        *keymap_items("chisel_size", "F"),
        ("stonewright.chisel_hover", {"type": "MOUSEMOVE", "value": "ANY", "any": True}, None),
    )

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: Any, tool: Any) -> None:
        settings = CarveSettings.of(context.scene)
        layout.prop(settings, "brush")
        if settings.brush == "OBJECT":
            layout.prop(settings, "brush_object", text="Object")
        draw_size(layout, settings)
        layout.prop(settings, "chisel_depth")


class SwordTool(CarveTool):
    bl_idname = "stonewright.sword"
    bl_label = "Sword"
    bl_description = "Cut a wedge out of a mesh.\nDrag the stroke across it"
    bl_icon = "ops.mesh.knife_tool"
    bl_keymap = tuple(keymap_items("sword", *LINE_CLICKS))

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: Any, tool: Any) -> None:
        for name in ("depth", "angle"):
            layout.prop(CarveSettings.of(context.scene), name)


class SliceTool(CarveTool):
    bl_idname = "stonewright.slice"
    bl_label = "Slice"
    bl_description = "Slice a mesh right through.\nDrag a line across it"
    bl_icon = "ops.mesh.bisect"
    bl_keymap = tuple(keymap_items("slice", *LINE_CLICKS))

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: Any, tool: Any) -> None:
        layout.prop(CarveSettings.of(context.scene), "in_two")


class ShatterTool(CarveTool):
    bl_idname = "stonewright.shatter"
    bl_label = "Shatter"
    bl_description = "Break a mesh into pieces.\nClick where the blow lands"
    bl_icon = "ops.mesh.rip"
    bl_keymap = tuple(keymap_items("shatter", "LEFTMOUSE"))

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: Any, tool: Any) -> None:
        draw_pattern(layout, CarveSettings.of(context.scene))


def register(undo: ExitStack) -> None:
    show_in_status_bar(
        undo, TOOL_ID, lambda context: [ToolKeys(context).hint("Size Brush", "chisel_size")]
    )


TOOLS = (ChiselTool, SwordTool, SliceTool, ShatterTool)
