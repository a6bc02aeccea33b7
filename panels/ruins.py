"""The Ruin sub-panel of the Town and House panels."""

from typing import Any

import bpy

from ..operators.building.current import current_building
from .base import SidebarPanel, paragraph
from .house import STONEWRIGHT_PT_house
from .town import STONEWRIGHT_PT_town

AGES = (("Abandoned", 0.2), ("Ancient", 0.85))


class _RuinPanel(SidebarPanel):
    KIND = ""
    bl_label = "Ruin"
    bl_order = 9
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return current_building(context, cls.KIND) is not None

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        paragraph(layout, context, "Let a copy fall into ruin, and then carve it further.")
        column = layout.column(align=True)
        column.operator("stonewright.make_ruin", icon="MOD_EXPLODE").kind = self.KIND
        row = column.row(align=True)
        for label, weathering in AGES:
            button = row.operator("stonewright.make_ruin", text=label)
            button.kind, button.weathering = self.KIND, weathering


class STONEWRIGHT_PT_town_ruin(_RuinPanel):
    KIND = "TOWN"
    bl_parent_id = STONEWRIGHT_PT_town.bl_idname


class STONEWRIGHT_PT_house_ruin(_RuinPanel):
    KIND = "HOUSE"
    bl_parent_id = STONEWRIGHT_PT_house.bl_idname
