"""The Town panel's sub-panel for the Detail tool: the props to place, and the choices made."""

import bpy

from ..operators.building.current import current_town
from ..operators.common.hints import draw_key_table
from ..operators.details.chosen import draw_placing, is_tool_active
from ..operators.details.tool import CHOICES, detail_hints
from ..scene.town.api import Town
from .building import LARGE
from .town_style import TownSubPanel

PICTURE_ROWS = 4.0


class STONEWRIGHT_PT_detail_tool(TownSubPanel):
    bl_label = "Details"

    def draw(self, context: bpy.types.Context) -> None:
        layout, town, is_active = self.layout, current_town(context), is_tool_active(context)
        row = layout.row()
        row.scale_y = LARGE
        row.operator("stonewright.start_detailing", icon="MOD_LATTICE", depress=is_active)
        draw_placing(layout, context, town, PICTURE_ROWS)
        if is_active:
            draw_key_table(layout, detail_hints(context))
        _draw_counts(layout, town)


def _draw_counts(layout: bpy.types.UILayout, town: Town) -> None:
    counts, column = town.count_choices(), layout.column(align=True)
    for which, label, _ in CHOICES[1:]:
        count, row = getattr(counts, which.lower()), column.row(align=True)
        row.enabled = bool(count)
        row.label(text=label)
        tally = row.row()
        tally.alignment = "RIGHT"
        tally.label(text=f"{count:,}")
        tally.operator("stonewright.clear_choices", text="", icon="X").which = which
    row = layout.row()
    row.enabled = any(counts)
    row.operator("stonewright.clear_choices", text="Clear All")
