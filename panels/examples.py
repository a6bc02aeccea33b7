"""The sidebar's Examples panel."""

import bpy

from ..operators.examples import EXAMPLES
from .base import SidebarPanel, paragraph


class STONEWRIGHT_PT_examples(SidebarPanel):
    bl_label = "Examples"
    bl_order = 70
    ICON = "SCENE_DATA"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        buttons = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for name, (label, _, icon) in EXAMPLES.items():
            buttons.operator("stonewright.open_example", text=label, icon=icon).example = name
        if len(bpy.data.scenes) == 1:
            paragraph(layout, context, "Each opens in a new scene.")
        else:
            layout.prop(context.window, "scene", text="")
