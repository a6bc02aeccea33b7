"""The base of the tools with which one clicks the points of a road or a river on a terrain."""

from contextlib import suppress
from typing import NamedTuple

import bpy
import numpy as np

from ...geometry.core.arrays import Floats, transformed
from ...geometry.core.errors import StonewrightError
from ...geometry.terrain.paths.routes import RouteKind, route_through
from ...scene.store.schema import Items, Schema, field
from ...scene.terrain import Terrain
from ...shaders import overlay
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
from ..terrain.base import TerrainOperator, current_terrain
from . import shapes
from .pointing import PathPoint, SnapTargets, pixels_of, positions_of, why_off_terrain


class RoadPoint(Schema):
    """A point of a drawn road or river."""

    co: tuple[float, float] = field("Position", "World x and y", size=2)


class PathSketch(NamedTuple):
    line: Floats  # (n, 3) in world space
    objection: str
    profile: shapes.RoadProfile | None


class PathPen(PenOperator, TerrainOperator):
    """A pen that shows the line so far, and runs with its `points` when it is finished."""

    NOUN = ""

    points: Items[RoadPoint] = field(
        "Points", "The points that the line passes, in order", options={"HIDDEN", "SKIP_SAVE"}
    )

    def targets(self, terrain: Terrain) -> SnapTargets:
        raise NotImplementedError

    def width(self, terrain: Terrain) -> float:
        raise NotImplementedError

    def advice(self) -> str:
        """The next step, for the banner."""
        raise NotImplementedError

    def ends_here(self, context: bpy.types.Context) -> str:
        """What a click would do, in words, if it finishes the line."""
        raise NotImplementedError

    def is_loop(self, context: bpy.types.Context) -> bool:
        return False

    def objection(self, terrain: Terrain, line: Floats) -> str:
        """Why a line in the terrain's space would be refused, in a few words."""
        return ""

    def profile(self, terrain: Terrain, line: Floats, closed: bool) -> shapes.RoadProfile | None:
        """The heights of a line in the terrain's space, unless it is shown on the ground."""
        return None

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        terrain = current_terrain(context)
        self._path: list[PathPoint] = []
        self._sketches: dict[tuple[bytes, bool], PathSketch | None] = {}  # at most one
        self._targets = self.targets(terrain)
        self._width = self.width(terrain) * terrain.object.matrix_world.median_scale
        self.bind(context, ADD_POINT, FINISH, REMOVE_POINT)
        return None

    def click(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        if self.ends_here(context):
            return self.press(context, event)
        if point := self._next_point(context):
            self._path.append(point)
        elif self._mouse and not self._pointed(context):
            reason = why_off_terrain(context, current_terrain(context), self._mouse, self.NOUN)
            self.refuse(context, event, reason)
        return None

    def step_back(self) -> None:
        del self._path[-1:]

    def press(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        if not self._path:
            self.refuse(context, event, "Click on the ground first.")
            return None
        self.points.clear()
        for x, y, _ in positions_of(self._path):
            self.points.add().co = x, y
        return self.finish(context, event)

    def draw_view(self, context: bpy.types.Context) -> None:
        points, color = positions_of(self._points_ahead(context)), shapes.COLORS[self.NOUN]
        drawn = shapes.gate_marks(self._targets.gates)
        if sketch := self._sketch(context):
            shown = overlay.RED if sketch.objection else color
            drawn += sketch.profile.posts() if sketch.profile else []
            drawn += shapes.ribbon(sketch.line, self._width, shown, closed=self.is_loop(context))
        elif len(points) > 1:
            drawn.append(overlay.polyline(points, color, 3.0))
        drawn += shapes.dots(points)
        if self._path:
            drawn += shapes.dots(points[:1], color, 10.0)
        if self.ends_here(context):
            drawn += shapes.dots(points[[0 if self._is_at(context, 0) else -1]], color, 16.0)
        elif (point := self._next_point(context)) and point.snapped_to:
            drawn += shapes.dots(point.position[None], color, 14.0)
        overlay.draw(drawn)

    def draw_screen(self, context: bpy.types.Context) -> None:
        if point := self._pointed(context):
            words, objection = [point.snapped_to], ""
            if sketch := self._sketch(context):
                line, objection, profile = sketch
                words.append(shapes.length_in_words(context, line, closed=self.is_loop(context)))
                words += profile.words(context) if profile else []
            caption = objection or self.ends_here(context) or ", ".join(filter(None, words))
            draw_caption(context, point.position, caption, alert=bool(objection))
        draw_banner(context, self.advice(), self._refusal)

    def _is_at(self, context: bpy.types.Context, index: int) -> bool:
        """Whether the mouse is on the first point, at 0, or on the last, at -1."""
        reach = SNAP / 2 if index else SNAP
        if not (self._path and (pointed := self._pointed(context))):
            return False
        position = self._path[index].position
        is_snapped_there = np.ptp(pixels_of(context, np.array([position, pointed.position])), 0) < 2
        return bool(is_snapped_there.all()) or self.is_near(context, position, reach)

    def _pointed(self, context: bpy.types.Context) -> PathPoint | None:
        return self._targets.under(context, self._mouse) if self._mouse else None

    def _next_point(self, context: bpy.types.Context) -> PathPoint | None:
        is_taken = self._is_at(context, -1) or self.ends_here(context)
        return None if is_taken else self._pointed(context)

    def _points_ahead(self, context: bpy.types.Context) -> list[PathPoint]:
        return [*self._path, *filter(None, [self._next_point(context)])]

    def _sketch(self, context: bpy.types.Context) -> PathSketch | None:
        """The line as it would run with one more point under the mouse."""
        terrain, closed = current_terrain(context), self.is_loop(context)
        points = transformed(positions_of(self._points_ahead(context)), terrain._inverse_matrix())
        if (key := (points.tobytes(), closed)) not in self._sketches:
            self._sketches = {key: None}
            with suppress(StonewrightError):  # too few points as yet
                line = route_through(points, RouteKind(self.NOUN, closed)).points
                profile = self.profile(terrain, line, closed)
                shown = profile.line if profile else shapes.draped(terrain, line, closed=closed)
                self._sketches[key] = PathSketch(shown, self.objection(terrain, line), profile)
        return self._sketches[key]
