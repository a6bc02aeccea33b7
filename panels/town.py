"""The sidebar's way from an empty scene to a town, and the Add menu's Town entry."""

from typing import Any

import bpy

from ..geometry.cells.table import CellKind
from ..operators.building.current import current_town
from ..operators.select.preview import vertices_on_show
from ..operators.town import walks
from ..operators.town.sources import SHAPES
from ..operators.town.walk_shapes import NAMES
from ..scene.town.api import Town
from ..scene.town.infill import has_bare_new_land
from .base import SidebarPanel, paragraph
from .building import LARGE, draw_build, draw_notices, draw_results


class STONEWRIGHT_PT_town(SidebarPanel):
    bl_idname = "STONEWRIGHT_PT_town"
    bl_label = "Town"
    bl_order = 0
    ICON = "HOME"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        if draw_notices(layout, context, Town.KIND):
            return
        if town := current_town(context):
            _draw_building(layout, context, town)
        else:
            _draw_start(layout, context)


class STONEWRIGHT_MT_add_town(bpy.types.Menu):
    bl_idname = "STONEWRIGHT_MT_add_town"
    bl_label = "Town"
    bl_description = "Start a town on a drawn outline, a ready-made shape, an object or a file"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        layout.operator("stonewright.draw_outline", icon="GREASEPENCIL")
        layout.separator()
        _draw_shapes(layout)
        layout.separator()
        _draw_sources(layout)


def _draw_start(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    paragraph(layout, context, "Start with a shore. Draw one:")
    row = layout.row()
    row.scale_y = LARGE
    row.operator("stonewright.draw_outline", icon="GREASEPENCIL")
    paragraph(layout, context, "Or take a ready-made one:")
    _draw_shapes(layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True))
    paragraph(layout, context, "Or bring your own:")
    _draw_sources(layout.column(align=True))


def _draw_shapes(layout: bpy.types.UILayout) -> None:
    for shape, label, _, icon, _ in SHAPES:
        layout.operator("stonewright.town_from_shape", text=label, icon=icon).shape = shape


def _draw_sources(layout: bpy.types.UILayout) -> None:
    layout.operator("stonewright.town_from_object", text="From Active Object", icon="CURVE_DATA")
    layout.operator("stonewright.browse_svg", text="From SVG File...", icon="FILE_FOLDER")
    layout.operator("stonewright.browse_geojson", text="From GeoJSON File...", icon="URL")


def _draw_building(layout: bpy.types.UILayout, context: bpy.types.Context, town: Town) -> None:
    draw_build(layout, context, town, _advice(town))
    column = layout.column()
    text = "Generate on Selection" if len(vertices_on_show(context, town)) else "Generate Town"
    column.operator_menu_enum("stonewright.generate_town", "preset", text=text, icon="SHADERFX")
    row = column.column(align=True)
    row.operator_context = "INVOKE_REGION_WIN"
    row.operator("stonewright.extend_outline", icon="GREASEPENCIL")
    if has_bare_new_land(town):
        fill = row.operator(
            "stonewright.generate_town", text="Generate on New Land", icon="SHADERFX"
        )
        fill.only_new = True
    _draw_walks(column, context, town)
    column.menu(STONEWRIGHT_MT_add_town.bl_idname, text="New Town", icon="ADD")
    draw_results(column, town)


def _draw_walks(layout: bpy.types.UILayout, context: bpy.types.Context, town: Town) -> None:
    column, is_shown = layout.column(align=True), walks.is_shown()
    column.operator("stonewright.show_unreachable", icon="MOD_DYNAMICPAINT", depress=is_shown)
    if not is_shown:
        return
    box, shapes = column.box().column(align=True), walks.shapes_on_show(town)
    if not (shapes and shapes.tallies):
        paragraph(box, context, "There is nothing to walk on." if shapes else "Looking...")
        return
    box.label(text="Cells that are cut off:")
    for kind, (cut_off, floors) in shapes.tallies.items():
        icon: Any = "STRIP_COLOR_01" if kind is CellKind.STREET else "STRIP_COLOR_03"
        row = box.row()
        row.label(text=NAMES[kind], icon=icon if cut_off else "CHECKMARK")
        count = row.row()
        count.alignment = "RIGHT"
        count.label(text=f"{cut_off:,} of {floors:,}")


def _advice(town: Town) -> str | None:
    if not town.cells:
        return f"Click on the grid to lay a {'street' if town.follows_terrain else 'quay'}."
    if not town.top_layer:
        return "Click on top of the quay to raise a house, and on its roof for a tower."
    return None
