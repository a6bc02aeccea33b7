"""The Draw Outline tool: click a shore on the ground, and a town starts inside it."""

from itertools import groupby

import bpy
from mathutils import Vector

from ...geometry.core.errors import StonewrightError
from ...geometry.grid import Outline
from ...geometry.outlines.drawn import DrawnOutline, Point
from ...scene.store.schema import Items, Schema, field
from ...shaders.overlay import ui_scale
from ..common import framing
from ..common.base import Result
from ..common.modal import Hint
from ..common.pen import ENTER, SNAP, PenOperator, draw_banner, draw_caption
from ..common.viewport import mouse_position, ray_through
from . import outline_view
from .base import NewTownOperator
from .outline_view import Pen

CLEARANCE = 4  # interface pixels within which an edge touches a vertex
ROOM = 30  # edge lengths that the view shows, at least, when drawing starts
RESIZE = {"LEFT_BRACKET": 0.8, "RIGHT_BRACKET": 1.25, "DOWN_ARROW": 0.8, "UP_ARROW": 1.25}
SKY = "Point at the ground"
HINTS = (
    Hint("Add Point", ("MOUSE_LMB",)),
    Hint("Finish", ("EVENT_RETURN",)),
    Hint("Close and Draw a Hole", ("EVENT_H",)),
    Hint("Remove Point", ("EVENT_BACKSPACE",)),
    Hint("Cell Size", ("EVENT_DOWN_ARROW", "EVENT_UP_ARROW")),
    Hint("Cancel", ("EVENT_ESC",)),
)


class StonewrightOutlinePoint(Schema):
    """A point of a drawn outline."""

    co: tuple[float, float] = field("Position", "World x and y", size=2)
    loop: int = field("Loop", "0 for the shore, and 1, 2, ... for the holes", min=0)


class STONEWRIGHT_OT_draw_outline(PenOperator, NewTownOperator):
    """Click the corners of a shore on the ground, and start a town inside it"""

    bl_label = "Draw Outline"

    points: Items[StonewrightOutlinePoint] = field(
        "Points",
        "The corners of the shore and of its holes, in order",
        options={"HIDDEN", "SKIP_SAVE"},
    )
    start_here: bool = field(
        "Start Here", "Put the first point under the mouse at once", options={"HIDDEN", "SKIP_SAVE"}
    )

    def run(self, context: bpy.types.Context) -> None:
        by_loop = groupby(sorted(self.points, key=lambda point: point.loop), lambda p: p.loop)
        shore, *holes = [[tuple(point.co) for point in loop] for _, loop in by_loop] or [[]]
        self.add_town(context, Outline.from_points(shore, holes))

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        self._drawn = DrawnOutline()
        self._mouse = mouse_position(context, event) if self.start_here else None
        first = self._ground(context)
        framing.make_room(context, ROOM * self.edge_length, first and Vector(first).to_3d())
        if first:
            self._drawn.path.append(first)
        self.show_hints(context, HINTS)
        return None

    def step_back(self) -> None:
        self._drawn.step_back()

    def press(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        if event.type in ENTER or event.type == "H":
            return self._close(context, finish=event.type in ENTER and not event.shift)
        if event.type in RESIZE:
            self.edge_length *= RESIZE[event.type]
        return None

    def draw_view(self, context: bpy.types.Context) -> None:
        outline_view.draw_view(self._drawn, self._pen(context), self.edge_length)

    def draw_screen(self, context: bpy.types.Context) -> None:
        pen = self._pen(context)
        if pen.point:
            words = pen.refusal or outline_view.caption(context, self._drawn, pen, self.edge_length)
            draw_caption(context, pen.point, words, alert=bool(pen.refusal))
        draw_banner(context, outline_view.advice(self._drawn), self._refusal)

    def click(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        pen = self._pen(context)
        if pen.closes:
            return self._close(context, finish=not event.shift)
        if pen.refusal:
            self.refuse(pen.refusal)
        elif pen.point and not pen.rests:
            self._drawn.path.append(pen.point)
        return None

    def _close(self, context: bpy.types.Context, *, finish: bool) -> Result | None:
        drawn = self._drawn
        closes_path = bool(drawn.path or not drawn.loops)
        if closes_path:
            if refusal := drawn.closing_refusal():
                self.refuse(refusal)
                return None
            drawn.close()
        if not finish:
            return None
        self.points.clear()
        for index, loop in enumerate(drawn.loops):
            for co in loop:
                point = self.points.add()
                point.co, point.loop = co, index
        try:
            self.run(context)
        except StonewrightError as error:
            # The drawing is kept, so that the artist can mend it or change the cell size.
            if closes_path:
                drawn.step_back()
            self.refuse(str(error))
            return None
        return {"FINISHED"}

    def _pen(self, context: bpy.types.Context) -> Pen:
        """What a click would do now. It is worked out afresh, since the view may have moved."""
        drawn, point = self._drawn, self._ground(context)
        if point is None:
            return Pen(None, SKY if self._mouse else None)
        if len(drawn.path) >= 3 and self.is_near(context, drawn.path[0], SNAP):
            return Pen(drawn.path[0], drawn.closing_refusal(), closes=True)
        if drawn.path and self.is_near(context, drawn.path[-1], 2 * CLEARANCE):
            return Pen(drawn.path[-1], None, rests=True)
        beside = self._ground(context, CLEARANCE * ui_scale()) or point
        clearance = (Vector(beside) - Vector(point)).length
        return Pen(point, drawn.refusal(point, clearance))

    def _ground(self, context: bpy.types.Context, sideways: float = 0.0) -> Point | None:
        if self._mouse is None:
            return None
        ray = ray_through(context, self._mouse + Vector((sideways, 0.0)))
        point = ray.hit_plane((0.0, 0.0, 0.0), (0.0, 0.0, 1.0))
        return None if point is None else (point.x, point.y)
