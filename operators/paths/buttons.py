"""The buttons that lay a road along a loop, a curve or a file, and those that take one away."""

import bpy
import numpy as np

from ...geometry.core.errors import StonewrightError
from ...geometry.terrain.paths.routes import MAX_ROUTES
from ...geometry.terrain.roads.valleys import valley_loop
from ...scene.common import arguments
from ...scene.store.schema import field, hidden
from ...scene.terrain.paths import River, Road
from ..common.base import Result
from ..terrain.base import TerrainOperator, current_terrain
from .active import active_path, make_active
from .base import RoadOperator


class STONEWRIGHT_OT_find_road(RoadOperator):
    """Lay a road along a loop through the valleys. Its Seed gives another loop"""

    bl_label = "Find a Loop"

    seed: int = field("Seed", "Another number gives another loop")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        if len(current_terrain(context).road):
            self.seed += 1
        return self.execute(context)

    def run(self, context: bpy.types.Context) -> None:
        terrain = current_terrain(context)
        if not self.add:
            self.lay(context, None, seed=self.seed)
            return
        loop = valley_loop(terrain.ground, terrain.water_level, arguments.seed(self.seed))
        points = np.column_stack([loop, terrain.ground.height_at(loop)])
        self.lay(context, terrain._to_world(points), closed=True)


class STONEWRIGHT_OT_road_from_curve(RoadOperator):
    """Lay a road along the active curve, as it is seen from above"""

    bl_label = "Road from Curve"

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        is_curve = context.active_object is not None and context.active_object.type == "CURVE"
        return super().disabled_reason(context) or (None if is_curve else "Select a curve first")

    def run(self, context: bpy.types.Context) -> None:
        self.lay(context, context.active_object)


class RoadFileOperator(RoadOperator):
    """An operator that lays a road along a file, which it lets the user choose."""

    bl_options = {"UNDO"}
    FORMAT, PATTERNS = "", ""

    filepath: str = hidden(subtype="FILE_PATH")
    filter_glob: str
    fit: bool
    route: int = field(
        "Path",
        "Which of the file's paths to follow: 1 is the longest",
        default=1,
        min=1,
        max=MAX_ROUTES,
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        self.filter_glob = self.PATTERNS
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: bpy.types.Context) -> None:
        if not self.filepath:
            raise StonewrightError(f"No file was chosen. Choose {self.FORMAT} file.")
        self.lay(context, self.filepath, fit=self.fit, route=self.route)


class STONEWRIGHT_OT_road_from_svg(RoadFileOperator):
    """Lay a road along the longest path of an SVG, whose page is spread over the terrain"""

    bl_label = "Road from SVG"
    FORMAT, PATTERNS = "an SVG", "*.svg;*.svgz"

    filter_glob: str = hidden(default="*.svg")
    fit: bool = field(
        "Fit",
        "Center the drawing and scale it to the terrain, ignoring its page",
        options={"SKIP_SAVE"},
    )


class STONEWRIGHT_OT_road_from_geojson(RoadFileOperator):
    """Lay a road along the longest line of a GeoJSON file, where the map puts it"""

    bl_label = "Road from GeoJSON"
    FORMAT, PATTERNS = "a GeoJSON", "*.geojson;*.json"

    filter_glob: str = hidden()
    fit: bool = field(
        "Fit",
        "Center the road and scale it to the terrain, ignoring its place and size on the map",
        options={"SKIP_SAVE"},
    )


class STONEWRIGHT_OT_remove_road(TerrainOperator):
    """Take the first road away, and bring back the ground that it was cut into"""

    bl_label = "Remove Road"

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        reason = super().disabled_reason(context)
        return reason or (None if len(current_terrain(context).road) else "There is no road")

    def run(self, context: bpy.types.Context) -> None:
        current_terrain(context).remove_road()


class STONEWRIGHT_OT_remove_path(TerrainOperator):
    """Take this road or river away, and bring back the ground that it was cut into"""

    bl_label = "Remove"

    river: bool = field(
        "River", "Remove the active river, and not the active road", options={"HIDDEN", "SKIP_SAVE"}
    )

    def run(self, context: bpy.types.Context) -> None:
        terrain, kind = current_terrain(context), River if self.river else Road
        if (path := active_path(terrain, kind)) is None:
            raise StonewrightError(f"There is no {kind.NOUN} to remove.")
        terrain.remove(path)
        if path := active_path(terrain, kind):
            make_active(path)
