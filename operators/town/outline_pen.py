"""What Draw Outline and Extend Outline share: clicking a shore and its holes on the ground."""

from itertools import groupby
from typing import Any

import bpy
from mathutils import Vector

from ...geometry.grid import Outline
from ...geometry.outlines.drawn import DrawnOutline, Point
from ...scene.store.schema import Items, Schema, field
from ...shaders.overlay import ui_scale
from ..common.base import Result
from ..common.controls import Control
from ..common.pen import (
    ADD_POINT,
    FINISH,
    REMOVE_POINT,
    SNAP,
    PenOperator,
    draw_banner,
    draw_caption,
)
from ..common.picking import ground_under
from ..common.viewport import mouse_position, ray_through
from . import outline_view
from .outline_view import Pen, Spot

CLEARANCE = 4  # interface pixels within which an edge touches a vertex
SKY = "That is the sky. Point at the ground, or turn the view to look down"
HOLE = Control("Close and Draw a Hole", "H", "shift+RET", "shift+NUMPAD_ENTER", "shift+SPACE")


class StonewrightOutlinePoint(Schema):
    """A point of a drawn outline."""

    co: tuple[float, float] = field("Position", "World x and y", size=2)
    loop: int = field("Loop", "0 for the shore, and 1, 2, ... for the holes", min=0)


class OutlinePen(PenOperator):
    """A pen that ends by running with the `outline` that was drawn, in world space."""

    FIRST_ADVICE = "Click round the shore of your town"

    points: Items[StonewrightOutlinePoint] = field(
        "Points",
        "The corners of the shore and of its holes, in order",
        options={"HIDDEN", "SKIP_SAVE"},
    )
    start_here: bool = field(
        "Start Here", "Put the first point under the mouse at once", options={"HIDDEN", "SKIP_SAVE"}
    )

    def cell_size(self, context: bpy.types.Context) -> float:
        """The width of a cell in the world."""
        raise NotImplementedError

    def outline(self) -> Outline:
        by_loop = groupby(sorted(self.points, key=lambda point: point.loop), lambda p: p.loop)
        shore, *holes = [[tuple(point.co) for point in loop] for _, loop in by_loop] or [[]]
        return Outline.from_points(shore, holes)

    def begin(
        self, context: bpy.types.Context, event: bpy.types.Event, *more: Control
    ) -> Spot | None:
        """Start drawing, with more controls than any outline has. Gives the first point, if any."""
        self._drawn = DrawnOutline()
        self._mouse = mouse_position(context, event) if self.start_here else None
        self._spots: dict[Point, Spot] = {}  # of the points that were clicked
        if first := self._spot(context):
            self._add(first)
        self.bind(context, ADD_POINT, FINISH, HOLE, REMOVE_POINT, *more)
        return first

    def step_back(self) -> None:
        self._drawn.step_back()

    def press(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        return self._close(context, event, finish=self.bindings.pressed(event)[0] is FINISH)

    def draw_view(self, context: bpy.types.Context) -> None:
        pen = self._pen(context)
        is_refused = bool(self._objection(context, pen))
        outline_view.draw_view(
            self._drawn, self._spots, pen, self.cell_size(context), is_refused=is_refused
        )

    def draw_screen(self, context: bpy.types.Context) -> None:
        pen = self._pen(context)
        if pen.spot:
            alert = pen.refusal or self._objection(context, pen)
            words = alert or self._caption(context, pen)
            draw_caption(context, pen.spot.position, words, alert=bool(alert))
        keys = map(self.bindings.name, (FINISH, HOLE))
        draw_banner(
            context, outline_view.advice(self._drawn, self.FIRST_ADVICE, *keys), self._refusal
        )

    def _caption(self, context: bpy.types.Context, pen: Pen) -> str:
        return outline_view.caption(context, self._drawn, pen, self.cell_size(context))

    def _objection(self, context: bpy.types.Context, pen: Pen) -> str | None:
        """Why the land would be refused if it were finished with the next point."""
        return None

    def click(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        pen = self._pen(context)
        if pen.closes:
            return self._close(context, event, finish=not event.shift)
        if pen.refusal:
            self.refuse(context, event, pen.refusal)
        elif pen.spot and not pen.rests:
            self._add(pen.spot)
        return None

    def _add(self, spot: Spot) -> None:
        self._drawn.path.append(spot.point)
        self._spots[spot.point] = spot

    def _close(
        self, context: bpy.types.Context, event: bpy.types.Event, *, finish: bool
    ) -> Result | None:
        drawn = self._drawn
        closes_path = bool(drawn.path or not drawn.loops)
        if closes_path:
            if refusal := drawn.closing_refusal():
                self.refuse(context, event, refusal)
                return None
            drawn.close()
        if not finish:
            return None
        self._fill_in()
        return self.finish(context, event, drawn.step_back if closes_path else lambda: None)

    def _fill_in(self) -> None:
        """Set the properties from the drawing, so that the redo panel can replay it."""
        self.points.clear()
        for index, loop in enumerate(self._drawn.loops):
            for co in loop:
                point = self.points.add()
                point.co, point.loop = co, index

    def _pen(self, context: bpy.types.Context) -> Pen:
        """What a click would do now. It is worked out afresh, since the view may have moved."""
        drawn, spot = self._drawn, self._spot(context)
        if spot is None:
            return Pen(None, SKY if self._mouse else None)
        path = [self._spots[point] for point in drawn.path]
        if len(path) >= 3 and self.is_near(context, path[0].position, SNAP):
            return Pen(path[0], drawn.closing_refusal(), closes=True)
        if path and self.is_near(context, path[-1].position, 2 * CLEARANCE):
            return Pen(path[-1], None, rests=True)
        aside = ray_through(context, self._mouse + Vector((CLEARANCE * ui_scale(), 0.0)))
        reach: Any = (Vector(spot.position) - aside.origin).cross(aside.direction)
        return Pen(spot, drawn.refusal(spot.point, reach.length))

    def _spot(self, context: bpy.types.Context) -> Spot | None:
        """The ground under the mouse, or else the world's floor."""
        if self._mouse is None:
            return None
        ray = ray_through(context, self._mouse)
        if hit := ground_under(context, ray):
            return Spot((hit.point.x, hit.point.y), hit.point.z, hit.obj.name)
        point = ray.hit_plane((0.0, 0.0, 0.0), (0.0, 0.0, 1.0))
        return None if point is None else Spot((point.x, point.y))
