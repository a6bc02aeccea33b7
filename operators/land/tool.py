"""The Land tool's toolbar entry, with its keys, its header and its hints, and its buttons."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy

from ...geometry.terrain.strokes import LandBrush
from ...scene.store.schema import field
from ..building.tool import ALWAYS, HOVERS
from ..common.hints import Hint
from ..common.toolbar import ToolKeys, keymap_items, show_in_status_bar
from ..common.viewport import in_viewport
from ..terrain.base import TerrainOperator, current_terrain
from .brush import AMOUNTS, OPPOSITES, TOOL_ID, chosen_brush, land_settings

STROKE_KINDS = (
    ("ALL", "All", "Forget every stroke, and bring the terrain back as its settings make it"),
    ("SCULPT", "Sculpting", "Forget the strokes that shaped the ground"),
    ("PAINT", "Paint", "Forget the strokes that painted layers"),
    ("TREES", "Trees", "Forget the strokes that planted and erased trees"),
)


class LandTool(bpy.types.WorkSpaceTool):
    ORDER = 10
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_idname = TOOL_ID
    bl_label = "Land"
    bl_description = "Sculpt a terrain, paint its layers, and plant or erase trees"
    bl_icon = str(Path(__file__).with_name("icon"))  # Blender adds ".dat".
    bl_cursor = "PAINT_CROSS"
    bl_keymap = (
        *keymap_items("land_stroke", "LEFTMOUSE", mode="NORMAL"),
        *keymap_items("land_stroke", "ctrl+LEFTMOUSE", "oskey+LEFTMOUSE", mode="INVERT"),
        *keymap_items("land_stroke", "shift+LEFTMOUSE", mode="SMOOTH"),
        *keymap_items("adjust_brush", "F", strength=False),
        *keymap_items("adjust_brush", "shift+F", strength=True),
        *(("stonewright.land_hover", {"type": key, **ALWAYS}, None) for key in HOVERS),
    )

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, tool: Any) -> None:
        if current_terrain(context):
            layout.prop(land_settings(context), "brush", text="")
            draw_brush_settings(layout, context)
        else:
            layout.menu("STONEWRIGHT_MT_add_terrain", text="Add a Terrain First", icon="ADD")


class STONEWRIGHT_OT_start_sculpting(TerrainOperator):
    """Take up the Land tool, to shape the ground, paint it and plant trees"""

    bl_label = "Land Tool"
    bl_options = {"INTERNAL"}
    is_slow = False

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        elsewhere = "The Land tool works in the 3D Viewport"
        return super().disabled_reason(context) if in_viewport(context) else elsewhere

    def run(self, context: bpy.types.Context) -> None:
        space: Any = context.space_data
        space.show_region_tool_header = True
        bpy.ops.wm.tool_set_by_id(name=TOOL_ID)


class STONEWRIGHT_OT_clear_strokes(TerrainOperator):
    """Forget the Land tool's strokes on a terrain"""

    bl_label = "Clear Strokes"

    which: str = field("Which", "The strokes to forget", items=STROKE_KINDS, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return next(tip for name, _, tip in STROKE_KINDS if name == properties.which)

    def run(self, context: bpy.types.Context) -> None:
        current_terrain(context).clear_strokes(None if self.which == "ALL" else self.which.lower())


def draw_brush_settings(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    """The settings that the chosen brush has."""
    settings, brush = land_settings(context), chosen_brush(context)
    if brush is LandBrush.PAINT:
        layout.prop(settings, "layer", text="")
    row = layout.row(align=True)
    row.prop(settings, "radius")
    if brush.kind == "sculpt":  # Pressure is shown beside what it changes.
        row = layout.row(align=True)
        row.prop(settings, AMOUNTS[brush])
    row.prop(settings, "use_pressure", text="", icon="STYLUS_PRESSURE")
    if brush is LandBrush.PLANT:
        layout.prop(settings, "density")


def land_hints(context: bpy.types.Context) -> list[Hint]:
    """What the Land tool's keys do now, as the user's keymap has them."""
    keys, brush = ToolKeys(context), chosen_brush(context)
    modes = {"NORMAL": brush, "INVERT": OPPOSITES.get(brush), "SMOOTH": LandBrush.SMOOTH}
    hints = [
        keys.hint(each.label, "land_stroke", drag=True, mode=mode)
        for mode, each in modes.items()
        if mode == "NORMAL" or each not in (None, brush)
    ]
    hints.append(keys.hint("Radius", "adjust_brush", strength=False))
    if brush in AMOUNTS:
        hints.append(keys.hint(AMOUNTS[brush].title(), "adjust_brush", strength=True))
    return [hint for hint in hints if hint.keys]


def register(undo: ExitStack) -> None:
    show_in_status_bar(undo, TOOL_ID, land_hints)


TOOLS = (LandTool,)
