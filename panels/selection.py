"""The Town panel's sub-panel for the Select tool."""

import bpy

from ..operators.building.current import current_town
from ..operators.common.hints import draw_key_table
from ..operators.select.preview import is_tool_active
from ..operators.select.selection import selected_bare, selected_keys
from ..operators.select.tool import draw_storeys, select_hints
from .base import paragraph
from .building import LARGE
from .town_style import TownSubPanel


class STONEWRIGHT_PT_selection(TownSubPanel):
    bl_label = "Selection"
    bl_options = set()
    bl_order = -2

    def draw(self, context: bpy.types.Context) -> None:
        layout, is_selecting = self.layout, is_tool_active(context)
        row = layout.row()
        row.scale_y = LARGE
        row.operator("stonewright.start_selecting", icon="SELECT_SET", depress=is_selecting)
        if not is_selecting:
            return
        town = current_town(context)
        if bare := len(selected_bare(town)):
            layout.label(text=f"{bare:,} empty place{'s' * (bare > 1)} selected")
        if count := len(selected_keys(town)):
            layout.label(text=f"{count:,} cell{'s' * (count > 1)} selected")
            column = layout.column(align=True)
            column.operator_context = "INVOKE_REGION_WIN"
            row = column.row(align=True)
            row.operator("stonewright.move_cells", text="Move", icon="VIEW_PAN")
            row.operator("stonewright.duplicate_cells", text="Duplicate", icon="DUPLICATE")
            draw_storeys(column.row(align=True))
            column.operator("stonewright.delete_cells", text="Delete", icon="X")
        elif not bare:
            paragraph(layout, context, "Click a building, or drag round many.")
        draw_key_table(layout, select_hints(context))
