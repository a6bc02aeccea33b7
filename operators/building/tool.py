"""The builder's toolbar entries: their keys, their headers and their hints in the status bar."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy

from ...scene.building.api import Building
from ...scene.house.api import is_house
from ...scene.look import has_look
from ...scene.terrain import is_terrain
from ...scene.town.api import Town
from ...scene.world.visible import visible_towns
from ..common.base import KindOperator
from ..common.hints import Hint
from ..common.toolbar import ToolKeys, keymap_items, show_in_status_bar
from ..common.viewport import in_viewport
from .aim import Action
from .colors import color_hint, color_keys, draw_swatches
from .current import current_building, make_current
from .effects import draw_switches
from .kinds import settings_of
from .preview import TOOL_ID

CLIP_START = 0.05  # edge lengths; at Blender's 1 cm, trim flickers against the walls
CLIP_END = 20.0  # town radii
HOUSE_RADIUS = 20.0  # cells
OPEN_SEA = (0.024, 0.185, 0.21)  # linear; the water as Solid shading shows it
MEADOW = (0.16, 0.24, 0.15)  # behind a house that stands in no town
SHADOW = 0.35
HOVERS = ("MOUSEMOVE", "LEFT_CTRL", "RIGHT_CTRL", "LEFT_SHIFT", "RIGHT_SHIFT", "OSKEY")
ALWAYS = {"value": "ANY", "any": True}


class DrawOutlineTool(bpy.types.WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_idname = "stonewright.draw_outline"
    bl_label = "Draw Outline"
    bl_description = "Click the corners of a shore on the ground, and start a town inside it"
    bl_icon = "ops.gpencil.primitive_polyline"
    bl_cursor = "CROSSHAIR"
    bl_keymap = tuple(keymap_items("draw_outline", "LEFTMOUSE", start_here=True))

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, tool: Any) -> None:
        properties = tool.operator_properties("stonewright.draw_outline")
        layout.prop(properties, "edge_length")
        layout.prop(properties, "irregularity")


class ExtendOutlineTool(bpy.types.WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_idname = "stonewright.extend_outline"
    bl_label = "Extend Outline"
    bl_description = "Click round more land for a town, overlapping its shore"
    bl_icon = "ops.mesh.polybuild_hover"
    bl_cursor = "CROSSHAIR"
    bl_keymap = tuple(keymap_items("extend_outline", "LEFTMOUSE", start_here=True))

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, tool: Any) -> None:
        layout.prop(tool.operator_properties("stonewright.extend_outline"), "generate")


class BuildTool(bpy.types.WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_idname = TOOL_ID
    bl_label = "Build"
    bl_description = "Click a town or a house into being.\nAdd, remove or paint cells"
    bl_icon = str(Path(__file__).with_name("icon"))  # Blender adds ".dat".
    bl_keymap = (
        *keymap_items("build", "LEFTMOUSE", action="ADD"),
        *keymap_items("build", "ctrl+LEFTMOUSE", "oskey+LEFTMOUSE", action="REMOVE"),
        *keymap_items("build", "shift+LEFTMOUSE", action="PAINT"),
        *(("stonewright.build_hover", {"type": key, **ALWAYS}, None) for key in HOVERS),
        *color_keys("choose_color"),
        *keymap_items("cycle_kind", "K", step=1),
        *keymap_items("cycle_kind", "shift+K", step=-1),
        *keymap_items("sample_color", "E"),
        *keymap_items("reroll_piece", "R"),
        *keymap_items("pin_piece", "P"),
    )

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, tool: Any) -> None:
        if building := current_building(context):
            if isinstance(building, Town):
                layout.prop(settings_of(context), "kind")
            draw_swatches(layout.row(align=True), context, building.palette)
            draw_switches(layout)
        else:
            layout.menu("STONEWRIGHT_MT_add_town", text="Add a Town to Build On", icon="ADD")


class STONEWRIGHT_OT_start_building(KindOperator):
    """Take up the Build tool, and show the palette's colors in this viewport"""

    bl_label = "Build"
    bl_options = {"INTERNAL"}

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        if not in_viewport(context):
            return "The Build tool works in the 3D Viewport"
        building = current_building(context)
        return super().disabled_reason(context) if building else "Start a town first"

    def run(self, context: bpy.types.Context) -> None:
        building = current_building(context, self.kind) or current_building(context)
        activate_build_tool(context, building)


def activate_build_tool(context: bpy.types.Context, building: Building) -> None:
    """Make Build the active tool, in a viewport that suits the building."""
    scale, size = building.object.matrix_world.median_scale, building.cell_size
    radius = HOUSE_RADIUS * size
    if isinstance(building, Town):
        radius = abs(building.grid.vertices).max()
    space: Any = context.space_data
    space.show_region_tool_header = True  # the swatches are there
    configure_viewport(
        space, radius * scale, size * scale, OPEN_SEA if visible_towns(context) else MEADOW
    )
    make_current(context, building)
    bpy.ops.wm.tool_set_by_id(name=TOOL_ID)


def configure_viewport(
    space: Any, radius: float, unit: float, backdrop: tuple[float, ...] = OPEN_SEA
) -> None:
    """Make Solid shading show the palette, with shadows and crisp edges."""
    space.clip_start = max(space.clip_start, CLIP_START * unit)
    space.clip_end = max(space.clip_end, CLIP_END * radius)
    # The floor and its axes lie in the water's plane, and would be drawn over it.
    space.overlay.show_floor = space.overlay.show_axis_x = space.overlay.show_axis_y = False
    shading = space.shading
    if shading.type == "SOLID":
        shading.color_type = "TEXTURE"
        shading.light, shading.studio_light = "STUDIO", "paint.sl"  # the brightest, and even
        shading.background_type = "WORLD" if has_look(bpy.context.scene) else "VIEWPORT"
        shading.background_color = backdrop
        shading.show_specular_highlight = False
        shading.show_object_outline = False  # It would trace the seams between chunks.
        # Solid mode's shadows of a whole forest are slow to draw.
        shading.show_shadows = not any(map(is_terrain, bpy.context.scene.objects))
        shading.shadow_intensity = SHADOW
        shading.show_cavity = True
        shading.cavity_type = "BOTH"


def build_hints(context: bpy.types.Context, *, for_house: bool) -> list[Hint]:
    """What the Build tool's keys do, as the user's keymap has them."""
    keys = ToolKeys(context)
    hints = [keys.hint(action.name.title(), "build", action=action.name) for action in Action]
    hints.append(keys.hint("Many", "build", drag=True, action="ADD"))
    hints.append(color_hint(keys, "choose_color"))
    if for_house:
        hints.append(keys.hint("Sample Color", "sample_color"))
        hints += [keys.hint("Reroll Piece", "reroll_piece"), keys.hint("Pin Piece", "pin_piece")]
    else:
        hints += [keys.hint("Next Kind", "cycle_kind", step=1), keys.hint("Sample", "sample_color")]
    return [hint for hint in hints if hint.keys]


def _status_hints(context: bpy.types.Context) -> list[Hint]:
    return build_hints(context, for_house=is_house(context.active_object))


def register(undo: ExitStack) -> None:
    # By itself, Blender names a click with a modifier key only while that key is held.
    show_in_status_bar(undo, TOOL_ID, _status_hints)


TOOLS = (DrawOutlineTool, ExtendOutlineTool, BuildTool)
