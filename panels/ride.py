"""The Ride section of the sidebar's Terrain panel."""

import bpy
from bpy.types import UILayout

from ..geometry.terrain.loops import steps_of
from ..operators.ride.render import duration, progress
from ..scene.ride.camera import is_stale
from ..scene.store.ride import RideSettings
from ..scene.terrain import Terrain
from .base import paragraph
from .terrain import TerrainSection


class STONEWRIGHT_PT_ride(TerrainSection):
    bl_idname = "STONEWRIGHT_PT_ride"
    bl_label = "Ride"
    bl_order = 90

    def draw_section(self, layout: UILayout, context: bpy.types.Context, terrain: Terrain) -> None:
        settings = RideSettings.of(context.scene)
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
        if progress.video:
            share = progress.video.done / progress.video.frames
            layout.progress(factor=share, text=progress.text())
        elif progress.outcome:
            paragraph(layout, context, progress.outcome)
