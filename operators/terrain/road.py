"""Roads from the valleys, from a curve and from an SVG file."""

from typing import TYPE_CHECKING

import bpy

from ...geometry.core.errors import StonewrightError
from ...scene.terrain import Terrain
from ..common.base import Result
from .base import TerrainOperator, current_terrain


class STONEWRIGHT_OT_find_road(TerrainOperator):
    """Lay the road along a loop through the valleys. Press again for another loop"""

    bl_idname = "stonewright.find_road"
    bl_label = "Find a Road"

    if TYPE_CHECKING:
        seed: int
    else:
        seed: bpy.props.IntProperty(name="Seed", description="Another number gives another loop")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        if len(current_terrain(context).road):
            self.seed += 1
        return self.execute(context)

    def change(self, context: bpy.types.Context, terrain: Terrain) -> None:
        terrain.set_road(width=terrain.settings.road_width, seed=self.seed)


class STONEWRIGHT_OT_road_from_curve(TerrainOperator):
    """Lay the road along the active curve, as it is seen from above"""

    bl_idname = "stonewright.road_from_curve"
    bl_label = "Road from Curve"

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        is_curve = context.active_object is not None and context.active_object.type == "CURVE"
        return super().disabled_reason(context) or (None if is_curve else "Select a curve first")

    def change(self, context: bpy.types.Context, terrain: Terrain) -> None:
        terrain.set_road(context.active_object, width=terrain.settings.road_width)


class STONEWRIGHT_OT_road_from_svg(TerrainOperator):
    """Lay the road along the longest path of an SVG, whose page is spread over the terrain"""

    bl_idname = "stonewright.road_from_svg"
    bl_label = "Road from SVG"
    bl_options = {"UNDO"}

    if TYPE_CHECKING:
        filepath: str
        fit: bool
    else:
        filepath: bpy.props.StringProperty(subtype="FILE_PATH", options={"HIDDEN"})
        filter_glob: bpy.props.StringProperty(default="*.svg", options={"HIDDEN"})
        fit: bpy.props.BoolProperty(
            name="Fit",
            description="Center the drawing and scale it to the terrain, ignoring its page",
            options={"SKIP_SAVE"},
        )

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def change(self, context: bpy.types.Context, terrain: Terrain) -> None:
        if not self.filepath:
            raise StonewrightError("No file was chosen. Choose an SVG file.")
        terrain.set_road(self.filepath, width=terrain.settings.road_width, fit=self.fit)


class STONEWRIGHT_OT_remove_road(TerrainOperator):
    """Take the road away, and bring back the ground that it was cut into"""

    bl_idname = "stonewright.remove_road"
    bl_label = "Remove Road"

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        return super().disabled_reason(context) or (
            None if "road" in current_terrain(context).settings else "There is no road"
        )

    def change(self, context: bpy.types.Context, terrain: Terrain) -> None:
        terrain.remove_road()


CLASSES = (
    STONEWRIGHT_OT_find_road,
    STONEWRIGHT_OT_road_from_curve,
    STONEWRIGHT_OT_road_from_svg,
    STONEWRIGHT_OT_remove_road,
)
