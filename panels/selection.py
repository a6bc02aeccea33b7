"""The Town panel's sub-panel for the Select tool."""

import bpy

from ..operators.building.current import current_town
from ..operators.common.hints import draw_key_table
from ..operators.select.preview import is_tool_active
from ..operators.select.selection import selected_keys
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
        if count := len(selected_keys(current_town(context))):
            row = layout.row()  # under any tool, since Generate Town heeds the selection
            row.label(text=f"{count:,} cell{'s' * (count > 1)} selected")
            row.operator("stonewright.deselect_cells", text="", icon="X", emboss=False)
        if not is_selecting:
            return
        if count:
            column = layout.column(align=True)
            column.operator_context = "INVOKE_REGION_WIN"
            row = column.row(align=True)
            row.operator("stonewright.move_cells", text="Move", icon="VIEW_PAN")
            row.operator("stonewright.duplicate_cells", text="Duplicate", icon="DUPLICATE")
            draw_storeys(column.row(align=True))
            column.operator("stonewright.delete_cells", text="Delete", icon="X")
        else:
            paragraph(layout, context, "Click a building, or drag round many.")
        draw_key_table(layout, select_hints(context))
