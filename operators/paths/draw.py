"""The Draw Road and Draw River tools."""

import bpy

from ...geometry.core.arrays import Floats
from ...geometry.core.errors import StonewrightError
from ...geometry.terrain.paths.path import DrawnPath
from ...geometry.terrain.rivers.checks import require_way_down
from ...scene.store.schema import field
from ...scene.terrain import Terrain
from ...scene.terrain.gates import gates_on
from ..common.base import Result
from ..common.pen import FINISH
from ..terrain.base import current_terrain
from .active import make_active, next_river_width, next_road
from .base import RoadOperator
from .pen import PathPen
from .pointing import SnapTargets
from .shapes import RoadProfile, profile_of

SMALLEST_LOOP = 3  # points


class STONEWRIGHT_OT_draw_road(PathPen, RoadOperator):
    """Click points on the terrain, and a smooth road is cut along them"""

    bl_label = "Draw Road"
    NOUN = "road"

    closed: bool = field("Closed", "Make a loop of the added road", options={"HIDDEN", "SKIP_SAVE"})

    def run(self, context: bpy.types.Context) -> None:
        self.lay(context, [point.co for point in self.points], closed=self.closed)

    def targets(self, terrain: Terrain) -> SnapTargets:
        if not self.add:
            return SnapTargets(terrain)
        return SnapTargets(terrain, terrain.roads, gates_on(terrain))

    def width(self, terrain: Terrain) -> float:
        return next_road(terrain)["width"] if self.add else terrain.settings.road_width

    def profile(self, terrain: Terrain, line: Floats, closed: bool) -> RoadProfile:
        surface = next_road(terrain)["surface"].upper() if self.add else "COBBLES"
        return profile_of(
            terrain, DrawnPath("", line, line[:0], closed, self.width(terrain), surface)
        )

    def advice(self) -> str:
        finish, count = self.bindings.name(FINISH), len(self._path)
        if count >= SMALLEST_LOOP:
            return f"Press {finish} to lay the road, or click the first point to make a loop"
        if not self.add:
            return "Click a loop through the valleys"
        if count > 1:
            return f"Click more points, or press {finish} to lay the road"
        return "Click the next point" if count else "Click on the ground, a road or a town's gate"

    def ends_here(self, context: bpy.types.Context) -> str:
        if self._closes(context):
            return "Click to make a loop"
        return "Click to finish" * (self.add and len(self._path) > 1 and self._is_at(context, -1))

    def is_loop(self, context: bpy.types.Context) -> bool:
        return not self.add or self._closes(context)

    def press(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        self.closed = event.type == "LEFTMOUSE" and self._closes(context)
        return super().press(context, event)

    def _closes(self, context: bpy.types.Context) -> bool:
        return len(self._path) >= SMALLEST_LOOP and self._is_at(context, 0)


class STONEWRIGHT_OT_draw_river(PathPen):
    """Click a river's course on the terrain, or one point for a spring that finds its way down"""

    bl_label = "Draw River"
    NOUN = "river"

    def run(self, context: bpy.types.Context) -> None:
        terrain, points = current_terrain(context), [point.co[:] for point in self.points]
        width = next_river_width(terrain)
        if len(points) == 1:
            make_active(terrain.add_river(spring=points[0], width=width))
        else:
            make_active(terrain.add_river(points, width=width))

    def targets(self, terrain: Terrain) -> SnapTargets:
        return SnapTargets(terrain, terrain.rivers)

    def width(self, terrain: Terrain) -> float:
        return next_river_width(terrain)

    def objection(self, terrain: Terrain, line: Floats) -> str:
        path = DrawnPath("", line, line[:0], False, self.width(terrain))
        try:
            require_way_down(path, terrain.ground, terrain.water_level)
        except StonewrightError:
            return "No way down"
        return ""

    def advice(self) -> str:
        finish = self.bindings.name(FINISH)
        if len(self._path) == 1:
            return f"Press {finish} to let the river find its own way down, or click its course"
        if self._path:
            return f"Click on towards its mouth, or press {finish} to lay the river"
        return "Click where the river rises"

    def ends_here(self, context: bpy.types.Context) -> str:
        words = "Click to finish" if len(self._path) > 1 else "Click again for a spring"
        return words * self._is_at(context, -1)
