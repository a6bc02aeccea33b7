"""The sidebar's Look panel."""

from typing import Any

import bpy

from ..operators.look import live
from ..scene.look import has_look
from ..scene.look.api import PRESETS
from ..scene.look.lighting import HOUR_PATH
from ..scene.store.look import LookSettings
from .base import SidebarPanel, paragraph
from .building import LARGE


class STONEWRIGHT_PT_look(SidebarPanel):
    bl_idname = "STONEWRIGHT_PT_look"
    bl_label = "Look"
    bl_order = 50
    bl_options = {"DEFAULT_CLOSED"}
    ICON = "LIGHT_SUN"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        settings = LookSettings.of(context.scene)
        if not has_look(context.scene) or context.scene.world != settings.world:
            paragraph(layout, context, "Turn the scene into a sunlit diorama with outlines.")
            row = layout.row()
            row.scale_y = LARGE
            row.operator("stonewright.apply_look", icon="LIGHT_SUN")
            return
        presets = layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
        for name in PRESETS:
            presets.operator("stonewright.look_preset", text=name.title()).preset = name
        if context.space_data.shading.type == "SOLID":
            paragraph(layout, context, "Light and ink show in Material Preview and in renders.")
        column = layout.column(align=True)
        hour = column.row(align=True)
        hour.scale_y = LARGE
        hour.prop(settings.world, HOUR_PATH, text="Hour", slider=True)
        column.prop(settings, "sun_turn")
        column.prop(settings, "haze_amount")
        column = layout.column(align=True)
        column.operator("stonewright.frame_camera", icon="CAMERA_DATA")
        column.operator("stonewright.turntable", icon="ORIENTATION_GIMBAL")
        layout.operator("stonewright.remove_look", icon="X")
        for failure in live.failures.values():
            box = layout.box()
            box.alert = True
            paragraph(box, context, failure)


class _LookSection(SidebarPanel):
    bl_parent_id = STONEWRIGHT_PT_look.bl_idname

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return has_look(context.scene)


class STONEWRIGHT_PT_look_clouds(_LookSection):
    bl_idname = "STONEWRIGHT_PT_look_clouds"
    bl_label = "Clouds"

    def draw(self, context: Any) -> None:
        settings, layout = LookSettings.of(context.scene), self.layout
        layout.prop(settings, "cloud_coverage")
        column = layout.column(align=True)
        column.active = settings.cloud_coverage > 0
        for name in ("cloud_height", "cloud_size", "cloud_softness", "wind", "cloud_seed"):
            column.prop(settings, name)


class STONEWRIGHT_PT_look_outlines(_LookSection):
    bl_idname = "STONEWRIGHT_PT_look_outlines"
    bl_label = "Outlines"

    def draw(self, context: Any) -> None:
        settings, layout = LookSettings.of(context.scene), self.layout
        layout.row().prop(settings, "outlines", expand=True)
        if settings.outlines != "OFF":
            if context.space_data.shading.type != "MATERIAL":
                paragraph(layout, context, "Lines show in Material Preview and in renders.")
            column = layout.column(align=True)
            column.prop(settings, "line_width")
            column.prop(settings, "line_fade")
            layout.row().prop(settings, "line_color")
        layout.row().prop(settings, "paper_color" if settings.outlines == "ONLY" else "vignette")


class STONEWRIGHT_PT_look_viewport(_LookSection):
    bl_idname = "STONEWRIGHT_PT_look_viewport"
    bl_label = "Viewport"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        switches, layout = live.LookViewSettings.of(context.window_manager), self.layout
        layout.prop(switches, "reflections")
        layout.prop(switches, "sky")
        row = layout.row()
        row.active = switches.sky
        row.prop(switches, "cloud_pass", text="Pass")
