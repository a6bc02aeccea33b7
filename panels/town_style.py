"""The Town panel's sub-panels: its palette, its details and its rules."""

from typing import Any

import bpy

from ..geometry.core.palette import ROLES
from ..geometry.town.style import RULES
from ..operators.building.aim import current_town
from .base import SidebarPanel

_SWATCH_ROWS = {"wall": "Walls", "roof": "Roofs", "accent": "Doors and Shutters"}
_SWATCHES_A_ROW = 5


class _TownSubPanel(SidebarPanel):
    bl_parent_id = "STONEWRIGHT_PT_town"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return current_town(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        self.draw_settings(self.layout, context, current_town(context).settings)

    def draw_settings(self, layout: Any, context: bpy.types.Context, settings: Any) -> None:
        raise NotImplementedError


class STONEWRIGHT_PT_palette(_TownSubPanel):
    bl_label = "Palette"

    def draw_settings(self, layout: Any, context: bpy.types.Context, settings: Any) -> None:
        draw_palette(layout, settings.palette)


class STONEWRIGHT_PT_details(_TownSubPanel):
    bl_label = "Details"

    def draw_settings(self, layout: Any, context: bpy.types.Context, settings: Any) -> None:
        layout.use_property_split, layout.use_property_decorate = True, False
        for name in ("seed", "water", "glow", "grass_density", "flower_share"):
            layout.prop(settings, name)
        layout.prop(settings, "wobble")
        if settings.wobble:
            layout.prop(settings, "wobble_scale")
            layout.prop(settings, "wobble_seed")


class STONEWRIGHT_PT_rules(_TownSubPanel):
    bl_label = "Rules"

    def draw_settings(self, layout: Any, context: bpy.types.Context, settings: Any) -> None:
        draw_rules(layout, settings)


def draw_rules(layout: Any, settings: Any) -> None:
    column = layout.column(align=True)
    for rule in RULES:
        column.prop(settings, f"use_{rule.lower()}")


def draw_palette(layout: Any, colors: Any) -> None:
    layout.prop(colors, "preset", text="", icon="COLOR")
    layout.operator("stonewright.share_palette", icon="WORLD")
    for family, label in _SWATCH_ROWS.items():
        column = layout.column(align=True)
        column.label(text=label)
        swatches = column.grid_flow(row_major=True, columns=_SWATCHES_A_ROW, align=True)
        for role in (role for role in ROLES if role.startswith(f"{family}_")):
            swatch = swatches.row(align=True)
            swatch.ui_units_x = 1
            swatch.prop(colors, role, text="")
    layout.separator()
    column = layout.column(align=True)
    column.use_property_split, column.use_property_decorate = True, False
    for role in (role for role in ROLES if "_" not in role):
        column.prop(colors, role)


CLASSES = (STONEWRIGHT_PT_palette, STONEWRIGHT_PT_details, STONEWRIGHT_PT_rules)
