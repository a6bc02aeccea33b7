"""The controls of the grid debug view."""

from typing import Any

import bpy

from ..operators.grid.viewer import open_replay, settings_of
from .base import paragraph
from .town_style import TownSubPanel


class STONEWRIGHT_PT_grid_view(TownSubPanel):
    bl_idname = "STONEWRIGHT_PT_grid_view"
    bl_label = "Grid Debug View"
    bl_order = 90

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        if (replay := open_replay()) is None:
            paragraph(layout, context, "See how this town's grid grew from its outline.")
            layout.operator("stonewright.view_grid", icon="MESH_ICOSPHERE")
            return
        settings = settings_of(context)
        column = layout.column(align=True)
        column.prop(settings, "progress", text=replay.stage(settings).name, slider=True)
        row = column.row(align=True)
        row.operator("stonewright.step_grid_view", text="", icon="FRAME_PREV").stages = -1
        icon: Any = "PAUSE" if settings.playing else "PLAY"
        row.prop(settings, "playing", text=icon.title(), icon=icon, toggle=True)
        row.operator("stonewright.step_grid_view", text="", icon="FRAME_NEXT").stages = 1
        column = layout.column(align=True)
        for switch in ("deformation", "marching", "shells"):
            column.prop(settings, switch)
        if settings.deformation:
            paragraph(layout, context, "Red: too large or small. Green: a sharp angle.")
        layout.operator("stonewright.close_grid_view", icon="X")
