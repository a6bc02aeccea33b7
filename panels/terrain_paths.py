"""The Terrain panel's sub-panel for roads and rivers."""

from typing import Any

import bpy
from bpy.types import UILayout

from ..operators.common.hints import draw_key_table
from ..operators.common.long_changes import shown
from ..operators.common.toolbar import is_in_hand
from ..operators.paths.active import active_index
from ..operators.paths.preview import TOOL_ID
from ..operators.paths.tool import draw_pens, edit_hints
from ..scene.terrain import Terrain
from ..scene.terrain.paths import River, Road, TerrainPath
from .terrain import LARGE, TerrainSection

MOST_ROWS = 5


class STONEWRIGHT_UL_paths(bpy.types.UIList):
    """A terrain's roads, or its rivers. A double click renames one."""

    def draw_item(
        self,
        context: Any,
        layout: UILayout,
        data: Any,
        item: Any,
        icon: Any,
        active_data: Any,
        active_property: Any,
        index: Any = 0,
        flt_flag: Any = 0,
    ) -> None:
        shape: Any = "CURVE_BEZCIRCLE" if item.closed else "CURVE_DATA"
        shape = "MOD_WAVE" if active_property == "active_river" else shape
        layout.prop(item, "name", text="", emboss=False, icon=shape)


class STONEWRIGHT_PT_terrain_road(TerrainSection):
    bl_idname = "STONEWRIGHT_PT_terrain_road"
    bl_label = "Roads and Rivers"
    bl_order = 20

    def draw_section(self, layout: UILayout, context: bpy.types.Context, terrain: Terrain) -> None:
        is_editing = is_in_hand(context, TOOL_ID)
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        grid.scale_y = LARGE
        draw_pens(grid)
        grid.operator("stonewright.start_editing_paths", icon="EDITMODE_HLT", depress=is_editing)
        if is_editing:
            draw_key_table(layout, edit_hints(context))
        layout.menu(STONEWRIGHT_MT_add_road.bl_idname, icon="ADD")
        settings = shown(terrain.settings)
        if settings.drawn_roads:
            column, road = _draw_list(layout, terrain, Road)
            column.row(align=True).prop(road, "surface", expand=True)
            if active_index(terrain, Road) == 0 and (routes := len(settings.stored_routes)) > 1:
                column.prop(settings, "route", text=f"Path (of {routes})")
            column.prop(road, "closed")
        if settings.drawn_rivers:
            _draw_list(layout, terrain, River)
        if settings.drawn_roads:
            column = layout.column(align=True)
            column.label(text="All Roads")
            column.prop(settings, "grade")
        if settings.drawn_roads or settings.drawn_rivers:
            layout.prop(settings, "roadside")


class STONEWRIGHT_MT_add_road(bpy.types.Menu):
    bl_idname = "STONEWRIGHT_MT_add_road"
    bl_label = "Add Road"
    bl_description = "Add a loop through the valleys, or a road along a curve, a drawing or a map"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        layout.operator("stonewright.find_road", text="Loop through the Valleys").add = True
        layout.operator("stonewright.road_from_curve", text="From Curve").add = True
        layout.operator("stonewright.road_from_svg", text="From SVG...").add = True
        layout.operator("stonewright.road_from_geojson", text="From GeoJSON...").add = True


def _draw_list(layout: UILayout, terrain: Terrain, kind: type[TerrainPath]) -> tuple[UILayout, Any]:
    """Draw a list and the active path's width. Gives the column for more, and that path."""
    settings, noun, items = terrain.settings, kind.NOUN, kind._items(terrain)
    row, rows = layout.row(), min(max(len(items), 2), MOST_ROWS)
    lists = settings, f"drawn_{noun}s", settings, f"active_{noun}"
    row.template_list(STONEWRIGHT_UL_paths.__name__, noun, *lists, rows=rows)
    row.operator("stonewright.remove_path", text="", icon="X").river = kind is River
    column, path = layout.column(align=True), shown(items[active_index(terrain, kind)])
    column.prop(path, "width")
    return column, path
