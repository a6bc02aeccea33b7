"""The Terrain panel's sub-panel for the Land tool: its brushes, and the strokes made."""

import bpy
from bpy.types import UILayout

from ..operators.common.hints import draw_key_table
from ..operators.common.toolbar import is_in_hand
from ..operators.land.brush import TOOL_ID, land_settings
from ..operators.land.tool import STROKE_KINDS, draw_brush_settings, land_hints
from ..scene.store.land_tool import BRUSH_ITEMS
from ..scene.terrain import Terrain
from .terrain import LARGE, TerrainSection

ROWS = (BRUSH_ITEMS[:2], BRUSH_ITEMS[2:5], BRUSH_ITEMS[5:7], BRUSH_ITEMS[7:])


class STONEWRIGHT_PT_terrain_sculpt(TerrainSection):
    bl_idname = "STONEWRIGHT_PT_terrain_sculpt"
    bl_label = "Sculpt and Paint"
    bl_order = 2

    def draw_section(self, layout: UILayout, context: bpy.types.Context, terrain: Terrain) -> None:
        is_active, row = is_in_hand(context, TOOL_ID), layout.row()
        row.scale_y = LARGE
        row.operator("stonewright.start_sculpting", icon="SCULPTMODE_HLT", depress=is_active)
        if is_active:
            column = layout.column(align=True)
            for items in ROWS:
                row = column.row(align=True)
                for name, *_ in items:
                    row.prop_enum(land_settings(context), "brush", name)
            draw_brush_settings(layout.column(align=True), context)
            draw_key_table(layout, land_hints(context))
        _draw_counts(layout.column(align=True), terrain)


def _draw_counts(layout: UILayout, terrain: Terrain) -> None:
    for which, label, _ in STROKE_KINDS[1:]:
        if count := terrain.settings.strokes.count(which.lower()):
            row = layout.row(align=True)
            row.label(text=f"{label}: {count:,} stroke{'s' * (count > 1)}")
            row.operator("stonewright.clear_strokes", text="", icon="X").which = which
