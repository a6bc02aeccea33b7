"""The Kit sub-panel of the Town and House panels."""

import bpy
from bpy.types import UILayout

from ..operators.building.current import current_building
from ..operators.common.long_changes import shown
from ..operators.kits.base import current_kit, kit_of_active_piece
from ..operators.kits.marks import KINDS
from ..scene.kits.in_use import kit_warnings
from ..scene.store.kits import KitPart, KitSettings
from .base import SidebarPanel, paragraph
from .building import LARGE, is_current
from .house import STONEWRIGHT_PT_house
from .town import STONEWRIGHT_PT_town
from .town_style import draw_rules

PROBLEMS_SHOWN = 4


class _KitPanel(SidebarPanel):
    bl_label = "Kit"
    bl_order = 5
    bl_options = {"DEFAULT_CLOSED"}
    KIND = ""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        kit = kit_of_active_piece(context)
        return kit.settings.kind == cls.KIND if kit else is_current(context, cls.KIND)

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        building, kit = current_building(context, self.KIND), current_kit(context)
        warnings = kit_warnings(building.settings) if building else ()
        for warning in warnings:
            _draw_problem(layout, context, warning)
        if kit is None and warnings:
            layout.operator("stonewright.use_built_in_kit")
        if building:
            layout.prop(shown(building.settings), "kit", text="", placeholder="Built-in Kit")
            if refusal := building.settings.kit_refusal:
                _draw_problem(layout, context, refusal)
        row = layout.row(align=True)
        row.operator("stonewright.edit_kit", icon="MESH_CUBE")
        if kit:
            row.operator("stonewright.back_to_town", text=self.KIND.title(), icon="HOME")
            _draw_kit(layout, context, self.KIND)
            problems = [line for line in kit.settings.problems if line.message not in warnings]
            for problem in problems[:PROBLEMS_SHOWN]:
                _draw_problem(layout, context, problem.message, problem.name)
            if len(problems) > PROBLEMS_SHOWN:
                layout.label(text=f"And {len(problems) - PROBLEMS_SHOWN} more")
            if self.KIND == "TOWN":
                _draw_rules(layout, context, shown(kit.settings))


class STONEWRIGHT_PT_kit(_KitPanel):
    bl_parent_id = STONEWRIGHT_PT_town.bl_idname
    KIND = "TOWN"


class STONEWRIGHT_PT_house_kit(_KitPanel):
    bl_parent_id = STONEWRIGHT_PT_house.bl_idname
    KIND = "HOUSE"


def _draw_kit(layout: UILayout, context: bpy.types.Context, kind: str) -> None:
    row = layout.row(align=True)
    row.scale_y = LARGE
    row.operator("stonewright.apply_kit", text="Apply", icon="CHECKMARK")
    row.operator("stonewright.check_kit")
    box = layout.box()
    if kit_of_active_piece(context):
        _draw_piece(box, context, KitPart.of(context.active_object), kind)
    else:
        paragraph(box, context, "Select a piece, change it, then press Apply.")
        box.operator("stonewright.find_kit_piece", icon="VIEWZOOM")


def _draw_piece(layout: UILayout, context: bpy.types.Context, part: KitPart, kind: str) -> None:
    layout.operator("stonewright.find_kit_piece", text=part.piece, icon="VIEWZOOM", translate=False)
    column = layout.column(align=True)
    column.prop(part, "weight")
    row = column.split(factor=0.6, align=True)
    row.operator("stonewright.add_kit_variant")
    row.operator("stonewright.reset_kit_piece")
    column = layout.column(align=True)
    if kind == "HOUSE":
        column.label(text="Mark Cells")
        buttons = column.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for mark in KINDS:
            buttons.operator("stonewright.mark_cells", text=mark.title()).kind = mark
        column.separator()
    else:
        row = column.split(factor=0.6, align=True)
        row.operator("stonewright.mark_grass")
        row.operator("stonewright.mark_grass", text="Clear").grows = False
    if context.mode == "EDIT_MESH":
        column.operator_menu_enum("stonewright.paint_kit_faces", "color", icon="COLOR")
    else:  # A gray button says why it is gray, and a gray menu cannot.
        column.operator("stonewright.paint_kit_faces", icon="COLOR")


def _draw_problem(layout: UILayout, context: bpy.types.Context, text: str, name: str = "") -> None:
    """Draw a problem in red, with a button that shows the named object."""
    box = layout.box()
    words = box.column()
    words.alert = True
    paragraph(words, context, text)
    if name:
        box.operator("stonewright.show_kit_problem", icon="ERROR").object_name = name


def _draw_rules(layout: UILayout, context: bpy.types.Context, settings: KitSettings) -> None:
    header, body = layout.panel("stonewright_kit_rules", default_closed=True)
    header.label(text="Rules of the Kit")
    if body:
        paragraph(body, context, "Untick a rule to turn it off wherever the kit is used.")
        draw_rules(body, settings)
