"""The controls of the grid debug view."""

import bpy

from ..operators.grid.replay import Replay
from ..operators.grid.viewer import open_replay, settings_of
from .base import paragraph
from .town_style import TownSubPanel


class STONEWRIGHT_PT_grid_view(TownSubPanel):
    bl_idname = "STONEWRIGHT_PT_grid_view"
    bl_label = "Grid Debug View"
    bl_order = 90

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        if replay := open_replay():
            _draw_controls(layout, context, replay)
        else:
            paragraph(layout, context, "See how this town's grid grew from its outline.")
            layout.operator("stonewright.view_grid", icon="MESH_ICOSPHERE")


def _draw_controls(layout: bpy.types.UILayout, context: bpy.types.Context, replay: Replay) -> None:
    settings = settings_of(context)
    column = layout.column(align=True)
    column.prop(settings, "progress", text=replay.stage(settings).name, slider=True)
    row = column.row(align=True)
    row.operator("stonewright.step_grid_view", text="", icon="FRAME_PREV").stages = -1
    label = "Pause" if settings.playing else "Play"
    row.prop(
        settings, "playing", text=label, icon="PAUSE" if settings.playing else "PLAY", toggle=True
    )
    row.operator("stonewright.step_grid_view", text="", icon="FRAME_NEXT").stages = 1
    column = layout.column(align=True)
    for switch in ("deformation", "marching", "shells"):
        column.prop(settings, switch)
    if settings.deformation:
        paragraph(layout, context, "Red: too large or small. Green: a sharp angle.")
    layout.operator("stonewright.close_grid_view", icon="X")
