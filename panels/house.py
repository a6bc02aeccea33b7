"""The House panel."""

import bpy

from ..operators.building.current import current_house
from ..operators.common.long_changes import shown
from ..scene.house.api import House
from .base import SidebarPanel, paragraph
from .building import LARGE, draw_build, draw_notices, draw_results
from .town_style import draw_palette

READY_MADE_FLOORS = 5


class STONEWRIGHT_PT_house(SidebarPanel):
    bl_idname = "STONEWRIGHT_PT_house"
    bl_label = "House"
    bl_order = 10
    bl_options = {"DEFAULT_CLOSED"}
    ICON = "MOD_WARP"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        if draw_notices(layout, context, House.KIND):
            return
        if house := current_house(context):
            _draw_house(layout, context, house)
        else:
            paragraph(layout, context, "Stack up rooms, and a crooked house grows to fit them.")
            column = layout.column(align=True)
            column.scale_y = LARGE
            _draw_new(column)


class _HouseSubPanel(SidebarPanel):
    bl_parent_id = STONEWRIGHT_PT_house.bl_idname
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return current_house(context) is not None


class STONEWRIGHT_PT_house_palette(_HouseSubPanel):
    bl_label = "Palette"

    def draw(self, context: bpy.types.Context) -> None:
        draw_palette(self.layout, current_house(context).settings.palette)


class STONEWRIGHT_PT_house_details(_HouseSubPanel):
    bl_label = "Settings"

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, shown(current_house(context).settings)
        layout.use_property_split, layout.use_property_decorate = True, False
        for name in ("seed", "cell_size", "glow"):
            layout.prop(settings, name)


def _draw_new(layout: bpy.types.UILayout) -> None:
    layout.operator("stonewright.new_house", icon="ADD")
    button = layout.operator("stonewright.new_house", text="Ready-made House", icon="SHADERFX")
    button.floors = READY_MADE_FLOORS


def _draw_house(layout: bpy.types.UILayout, context: bpy.types.Context, house: House) -> None:
    advice = None
    if not house.cells:
        advice = "Click on the grid to lay the first room."
    elif not house.top_layer:
        advice = "Click on a roof to go up, and on a wall to go out."
    draw_build(layout, context, house, advice)
    column = layout.column(align=True)
    column.prop(shown(house.settings), "wobble")
    column.prop(house.settings, "wobble_scale", text="Wobble Scale")
    column.prop(house.settings, "wobble_seed", text="Wobble Seed")
    row = layout.row(align=True)
    row.operator("stonewright.reroll_house", text="Reroll", icon="FILE_REFRESH")
    row.operator("stonewright.unpin_all")
    column = layout.column()
    _draw_new(column.column(align=True))
    draw_results(column, house)
