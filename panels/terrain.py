"""The sidebar's Terrain panel, and the Add menu's Terrain entry."""

import bpy
from bpy.types import UILayout

from ..geometry.terrain.heightmaps.facts import facts_of
from ..geometry.terrain.splat import LAYERS
from ..operators.common.long_changes import shown
from ..operators.ride.render import duration, progress
from ..operators.terrain.base import TerrainOperator, current_terrain
from ..scene.look import Look, has_look
from ..scene.ride.camera import is_stale, lap_seconds
from ..scene.store.ride import RideSettings
from ..scene.store.terrain import TerrainSettings
from ..scene.terrain import Terrain
from ..scene.terrain.heightmaps import notes_on
from ..scene.world.landscapes import LANDSCAPES
from .base import SidebarPanel, paragraph

LARGE = 1.5


class STONEWRIGHT_PT_terrain(SidebarPanel):
    bl_idname = "STONEWRIGHT_PT_terrain"
    bl_label = "Terrain"
    bl_order = 40
    bl_options = {"DEFAULT_CLOSED"}
    ICON = "RNDCURVE"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        terrain = current_terrain(context)
        if terrain is None:
            paragraph(layout, context, "Start with a landscape:")
            row = layout.row(align=True)
            row.scale_y = LARGE
            _draw_landscapes(row)
            paragraph(layout, context, "Or bring your own:")
            _draw_from_file(layout)
            return
        heading = layout.row()
        heading.label(text=terrain.object.name, icon="RNDCURVE", translate=False)
        heading.menu(STONEWRIGHT_MT_add_terrain.bl_idname, text="New", icon="ADD")
        if problem := terrain.settings.problem or TerrainOperator.disabled_reason(context):
            box = layout.box()
            box.alert = bool(terrain.settings.problem)
            paragraph(box, context, problem)


class TerrainSection(SidebarPanel):
    """A sub-panel that is shown while there is a terrain."""

    bl_parent_id = STONEWRIGHT_PT_terrain.bl_idname
    bl_order = 10

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return current_terrain(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        self.draw_section(self.layout, context, current_terrain(context))

    def draw_section(self, layout: UILayout, context: bpy.types.Context, terrain: Terrain) -> None:
        raise NotImplementedError


class STONEWRIGHT_PT_terrain_ground(TerrainSection):
    bl_idname = "STONEWRIGHT_PT_terrain_ground"
    bl_label = "Ground"
    bl_order = 1

    def draw_section(self, layout: UILayout, context: bpy.types.Context, terrain: Terrain) -> None:
        settings = shown(terrain.settings)
        _draw_fields(layout, settings, "size", "height", "resolution")
        row = layout.row(align=True)
        row.prop(settings, "heightmap", text="", placeholder="Heightmap, or else noise")
        if settings.heightmap:
            row.operator("stonewright.refresh_terrain", text="", icon="FILE_REFRESH")
            row = layout.row()
            row.prop(settings, "true_size")
            row.prop(settings, "terrain_rgb")
            if terrain.reading and not settings.problem:
                _draw_reading(layout.box(), context, terrain)
        else:
            _draw_fields(layout, settings, "seed", "ranges", "detail", "contrast", "ledges", "rim")
        _draw_fields(layout, settings, "erosion", "relief")
        column = layout.column(align=True)
        column.row(align=True).prop(settings, "water", expand=True)
        if settings.water != "NONE":
            column.prop(settings, "water_share")


class STONEWRIGHT_PT_terrain_surface(TerrainSection):
    bl_idname = "STONEWRIGHT_PT_terrain_surface"
    bl_label = "Surface and Sky"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_section(self, layout: UILayout, context: bpy.types.Context, terrain: Terrain) -> None:
        settings = shown(terrain.settings)
        column = layout.column(align=True)
        for name in reversed(LAYERS):
            row = column.split(factor=0.25, align=True)
            row.label(text=name.title())
            row = row.split(factor=0.25, align=True)
            row.prop(settings, f"{name}_color", text="")
            row.template_ID(settings, f"{name}_image", open="image.open")
        if any(getattr(settings, f"{name}_image") for name in LAYERS):
            layout.prop(settings, "tile_size")
        _draw_fields(layout, settings, "snow_line", "heath_line", "cliff_angle")
        if not has_look(context.scene):
            layout.operator("stonewright.apply_look", text="Add Sky and Haze", icon="LIGHT_SUN")
            return
        look = Look(context.scene).settings
        layout.prop(look, "haze_amount")
        row = layout.split(factor=0.25)
        row.label(text="Sky")
        row.template_ID(look, "sky_image", open="image.open")


class STONEWRIGHT_PT_terrain_forest(TerrainSection):
    bl_idname = "STONEWRIGHT_PT_terrain_forest"
    bl_label = "Forest"
    bl_order = 30
    bl_options = {"DEFAULT_CLOSED"}

    def draw_section(self, layout: UILayout, context: bpy.types.Context, terrain: Terrain) -> None:
        settings = shown(terrain.settings)
        row = layout.row(align=True)
        row.scale_y = LARGE
        row.operator("stonewright.plant_trees", icon="STRANDS")
        row.operator("stonewright.remove_trees", text="", icon="X")
        column = _draw_fields(layout, settings, "tree_count", "tree_seed")
        column.row(align=True).prop(settings, "spread", expand=True)
        column = layout.column(align=True)
        species = column.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
        species.prop(settings, "species")
        column.prop(settings, "rules", text="", placeholder="Own Rules")
        is_wild = settings.has_forest and not settings.strokes.count("sculpt", "trees")
        if is_wild and terrain.tree_count < settings.tree_count:
            paragraph(layout, context, f"There is room for only {terrain.tree_count:,} trees.")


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
        if len(terrain.settings.drawn_roads) > 1:
            column.prop_search(settings, "road", terrain.settings, "drawn_roads", icon="CURVE_DATA")
        for name in ("speed", "eye_height", "dog"):
            column.prop(settings, name)
        if not len(terrain.road):
            paragraph(layout, context, "Give the terrain a road to ride.")
        else:
            road = settings.road_of(terrain)
            lap = "a lap" if road.closed else "there and back"
            time = duration(lap_seconds(road, settings.pace))
            paragraph(layout, context, f'"{road.name}" takes {time} {lap}.')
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


class STONEWRIGHT_MT_add_terrain(bpy.types.Menu):
    bl_idname = "STONEWRIGHT_MT_add_terrain"
    bl_label = "Terrain"
    bl_description = "Make a landscape from noise or from a heightmap"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        _draw_landscapes(layout)
        layout.separator()
        _draw_from_file(layout)


def _draw_fields(layout: UILayout, settings: TerrainSettings, *names: str) -> UILayout:
    column = layout.column(align=True)
    for name in names:
        column.prop(settings, name)
    return column


def _draw_reading(layout: UILayout, context: bpy.types.Context, terrain: Terrain) -> None:
    column = layout.column(align=True)
    column.scale_y = 0.8
    for label, words in facts_of(terrain.reading).items():
        row = column.split(factor=0.3)
        row.label(text=label)
        row.label(text=words, translate=False)
    for note in notes_on(terrain.settings):
        paragraph(layout, context, f"It {note}")


def _draw_landscapes(layout: UILayout) -> None:
    for key in LANDSCAPES:
        button = layout.operator("stonewright.add_terrain", text=key.title())
        button.landscape, button.weathered = key, True


def _draw_from_file(layout: UILayout) -> None:
    layout.operator("stonewright.terrain_from_file", text="From Heightmap...", icon="FILE_FOLDER")
