"""The Town panel's sub-panels: its palette, its settings and its rules."""

import bpy

from ..geometry.core.palette import ROLES
from ..operators.building.current import current_town
from ..operators.common.long_changes import shown
from ..scene.store.root import PaletteSettings
from ..scene.store.rules import RULE_ITEMS, RuleSwitches
from .base import SidebarPanel
from .building import SWATCHES_A_ROW

_SWATCH_ROWS = {"wall": "Walls", "roof": "Roofs", "accent": "Doors and Shutters"}


class TownSubPanel(SidebarPanel):
    bl_parent_id = "STONEWRIGHT_PT_town"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return current_town(context) is not None


class STONEWRIGHT_PT_palette(TownSubPanel):
    bl_label = "Palette"

    def draw(self, context: bpy.types.Context) -> None:
        draw_palette(self.layout, current_town(context).settings.palette)


class STONEWRIGHT_PT_details(TownSubPanel):
    bl_label = "Settings"

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, shown(current_town(context).settings)
        layout.use_property_split, layout.use_property_decorate = True, False
        for name in ("seed", "water", "glow", "grass_density", "flower_share", "wobble"):
            layout.prop(settings, name)
        if settings.wobble:
            layout.prop(settings, "wobble_scale")
            layout.prop(settings, "wobble_seed")


class STONEWRIGHT_PT_rules(TownSubPanel):
    bl_label = "Rules"

    def draw(self, context: bpy.types.Context) -> None:
        draw_rules(self.layout, shown(current_town(context).settings))


def draw_rules(layout: bpy.types.UILayout, settings: RuleSwitches) -> None:
    column = layout.column(align=True)
    for rule, *_ in RULE_ITEMS:
        column.prop(settings, f"use_{rule.lower()}")


def draw_palette(layout: bpy.types.UILayout, colors: PaletteSettings) -> None:
    layout.prop(colors, "preset", text="", icon="COLOR")
    layout.operator("stonewright.share_palette", icon="WORLD")
    for family, label in _SWATCH_ROWS.items():
        column = layout.column(align=True)
        column.label(text=label)
        swatches = column.grid_flow(row_major=True, columns=SWATCHES_A_ROW, align=True)
        for role in (role for role in ROLES if role.startswith(f"{family}_")):
            swatch = swatches.row(align=True)
            swatch.ui_units_x = 1
            swatch.prop(colors, role, text="")
    layout.separator()
    column = layout.column(align=True)
    column.use_property_split, column.use_property_decorate = True, False
    for role in (role for role in ROLES if "_" not in role):
        column.prop(colors, role)
