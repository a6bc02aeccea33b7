"""The Ride section of the sidebar's Terrain panel."""

from typing import Any

import bpy

from ..geometry.terrain.loops import steps_of
from ..operators.ride.render import duration, progress
from ..operators.terrain.base import current_terrain
from ..scene.ride.camera import is_stale
from ..scene.ride.settings import ride_settings
from .base import SidebarPanel, paragraph
from .terrain import STONEWRIGHT_PT_terrain


class STONEWRIGHT_PT_ride(SidebarPanel):
    bl_idname = "STONEWRIGHT_PT_ride"
    bl_parent_id = STONEWRIGHT_PT_terrain.bl_idname
    bl_label = "Ride"
    bl_order = 90

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return current_terrain(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        terrain, settings = current_terrain(context), ride_settings(context.scene)
        row = layout.row()
        row.scale_y = 1.4
        row.operator("stonewright.ride", icon="PLAY")
        column = layout.column()
        column.use_property_split, column.use_property_decorate = True, False
        for name in ("speed", "eye_height", "dog"):
            column.prop(settings, name)
        if not len(terrain.road):
            paragraph(layout, context, "Give the terrain a road to ride.")
        else:
            seconds = steps_of(terrain.road).sum() / settings.pace
            paragraph(layout, context, f"A lap takes {duration(seconds)}.")
            if is_stale(terrain):
                paragraph(layout, context, "The road has changed. Bake the camera again.")
        column = layout.column(align=True)
        column.operator("stonewright.bake_ride", icon="CAMERA_DATA")
        column.operator("stonewright.render_ride", text="Render Ride...", icon="RENDER_ANIMATION")
        if progress.filming:
            share = progress.filming.done / progress.filming.frames
            layout.progress(factor=share, text=progress.words())
        elif progress.outcome:
            paragraph(layout, context, progress.outcome)


CLASSES = (STONEWRIGHT_PT_ride,)
