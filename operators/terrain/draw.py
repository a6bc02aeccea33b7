"""The Draw Road tool: click a loop on the terrain, and a road is cut along it."""

from contextlib import suppress

import bpy
import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.core.errors import StonewrightError
from ...geometry.terrain.lines import lefts_of, resampled, steps_of
from ...geometry.terrain.routes import route_through
from ...scene.store.schema import Items, Schema, field
from ...scene.terrain import is_terrain
from ...shaders import overlay
from ...shaders.overlay import GOLD, WHITE, with_alpha
from ..common.base import Result
from ..common.pen import (
    ADD_POINT,
    FINISH,
    REMOVE_POINT,
    SNAP,
    PenOperator,
    draw_banner,
    draw_caption,
)
from ..common.picking import describe, ground_under, seen_under
from ..common.viewport import ray_through
from .base import TerrainOperator, current_terrain

FEWEST = 3
PREVIEW_POINTS = 300


class RoadPoint(Schema):
    """A point of a drawn road."""

    co: tuple[float, float] = field("Position", "World x and y", size=2)


class STONEWRIGHT_OT_draw_road(PenOperator, TerrainOperator):
    """Click a loop on the terrain, and a smooth road is cut along it"""

    bl_label = "Draw Road"

    points: Items[RoadPoint] = field(
        "Points", "The points that the road passes, in order", options={"HIDDEN", "SKIP_SAVE"}
    )

    def run(self, context: bpy.types.Context) -> None:
        terrain = current_terrain(context)
        terrain.set_road([point.co for point in self.points], width=terrain.settings.road_width)

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        self._path: list[Floats] = []
        self.bind(context, ADD_POINT, FINISH, REMOVE_POINT)
        return None

    def click(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        if self._closes(context):
            return self._finish(context, event)
        if (point := self._next_point(context)) is not None:
            self._path.append(point)
        elif self._mouse and self._ground(context) is None:
            self.refuse(context, event, self._why_off_terrain(context))
        return None

    def step_back(self) -> None:
        del self._path[-1:]

    def press(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        return self._finish(context, event)

    def draw_view(self, context: bpy.types.Context) -> None:
        points = self._points_ahead(context)
        shapes = []
        if (line := self._center_line(context)) is not None:
            terrain = current_terrain(context)
            width = terrain.settings.road_width * terrain.object.matrix_world.median_scale
            shapes += [_ribbon(line, width), overlay.polyline(line, GOLD, 2.0, closed=True)]
        elif len(points) > 1:
            shapes.append(overlay.polyline(points, GOLD, 3.0))
        shapes.append(overlay.points(points, WHITE, 8.0))
        shapes.append(overlay.points(self._path[:1], GOLD, 16.0 if self._closes(context) else 10.0))
        overlay.draw(shapes)

    def draw_screen(self, context: bpy.types.Context) -> None:
        point, line = self._ground(context), self._center_line(context)
        if point is not None and line is not None:
            system = context.scene.unit_settings.system
            length = bpy.utils.units.to_string(system, "LENGTH", float(steps_of(line).sum()))
            words = "Click to finish" if self._closes(context) else f"A loop of {length}"
            draw_caption(context, point, words, alert=False)
        advice = "Click a loop through the valleys"
        if len(self._path) >= FEWEST:
            advice = f"Press {self.bindings.name(FINISH)} or click the first point to lay the road"
        draw_banner(context, advice, self._refusal)

    def _finish(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        self.points.clear()
        for point in self._path:
            self.points.add().co = point[0], point[1]
        if len(self._path) < FEWEST:
            self.refuse(context, event, "A loop needs three points")
            return None
        return self.finish(context, event)

    def _ground(self, context: bpy.types.Context) -> Floats | None:
        terrain = current_terrain(context)
        if self._mouse is None or terrain is None:
            return None
        hit = ground_under(context, ray_through(context, self._mouse))
        if hit is None or hit.obj != terrain.object:
            return None
        # A sea reaches beyond the edge of the ground.
        is_offshore = hit.is_water and terrain.raycast(hit.point, (0, 0, -1)) is None
        return None if is_offshore else np.array(hit.point)

    def _why_off_terrain(self, context: bpy.types.Context) -> str:
        ray, root = ray_through(context, self._mouse), current_terrain(context).object
        hit = ground_under(context, ray)
        seen = hit.obj if hit else seen_under(context, ray)
        if not root.visible_get():
            return f'The road is for "{root.name}", which is hidden. Show it, or select another.'
        if seen is None or seen == root:
            return f'That is off the terrain. Click on the ground of "{root.name}".'
        if is_terrain(seen):
            return f'The road is for "{root.name}". Cancel, and select "{seen.name}" to draw there.'
        return f'{describe(seen)}. A road can only be laid on a terrain: click on "{root.name}".'

    def _closes(self, context: bpy.types.Context) -> bool:
        return len(self._path) >= FEWEST and self.is_near(context, self._path[0], SNAP)

    def _next_point(self, context: bpy.types.Context) -> Floats | None:
        is_at_last = bool(self._path) and self.is_near(context, self._path[-1], SNAP / 2)
        return None if is_at_last or self._closes(context) else self._ground(context)

    def _points_ahead(self, context: bpy.types.Context) -> list[Floats]:
        point = self._next_point(context)
        return self._path if point is None else [*self._path, point]

    def _center_line(self, context: bpy.types.Context) -> Floats | None:
        """The road as it would run with one more point under the mouse."""
        with suppress(StonewrightError):  # too few points as yet
            plan = resampled(route_through(self._points_ahead(context)).points, PREVIEW_POINTS)
            return np.column_stack([plan, current_terrain(context).height_at(plan)])
        return None


def _ribbon(line: Floats, width: float) -> overlay.Shape:
    across = np.pad(lefts_of(line), ((0, 0), (0, 1))) * width / 2
    left, right = line + across, line - across
    next_left, next_right = np.roll(left, -1, axis=0), np.roll(right, -1, axis=0)
    corners = np.stack([left, right, next_right, left, next_right, next_left], axis=1)
    return overlay.faces(corners.reshape(-1, 3, 3), with_alpha(GOLD, 0.5))
