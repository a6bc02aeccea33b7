"""The controls of the grid debug view."""

from typing import Any

import bpy

from ..operators.building.aim import current_town
from ..operators.grid.replay import Replay
from ..operators.grid.settings import settings_of
from ..operators.grid.viewer import open_replay
from .base import SidebarPanel, paragraph
from .town import STONEWRIGHT_PT_town


class STONEWRIGHT_PT_grid_view(SidebarPanel):
    bl_idname = "STONEWRIGHT_PT_grid_view"
    bl_parent_id = STONEWRIGHT_PT_town.bl_idname
    bl_label = "Grid Debug View"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 90

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return current_town(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        if replay := open_replay():
            _draw_controls(layout, context, replay)
        else:
            paragraph(layout, context, "See how this town's grid grew from its outline.")
            layout.operator("stonewright.view_grid", icon="MESH_ICOSPHERE")


def _draw_controls(layout: Any, context: bpy.types.Context, replay: Replay) -> None:
    settings = settings_of(context)
    column = layout.column(align=True)
    column.prop(settings, "progress", text=replay.stage(settings).name, slider=True)
    row = column.row(align=True)
    row.operator("stonewright.step_grid_view", text="", icon="FRAME_PREV").stages = -1
    label, icon = ("Pause", "PAUSE") if settings.playing else ("Play", "PLAY")
    row.prop(settings, "playing", text=label, icon=icon, toggle=True)
    row.operator("stonewright.step_grid_view", text="", icon="FRAME_NEXT").stages = 1
    column = layout.column(align=True)
    for switch in ("deformation", "marching", "shells"):
        column.prop(settings, switch)
    if settings.deformation:
        paragraph(layout, context, "Red: too large or small. Green: a sharp angle.")
    layout.operator("stonewright.close_grid_view", icon="X")


CLASSES = (STONEWRIGHT_PT_grid_view,)
