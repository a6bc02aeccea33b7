"""The operators behind the Edit tool's drags and keys."""

from contextlib import suppress

import bpy
import numpy as np

from ...geometry.core.arrays import Floats, transformed
from ...geometry.core.errors import StonewrightError
from ...geometry.terrain.paths.branches import through, with_branches
from ...scene.terrain.gates import gates_on
from ...scene.terrain.paths import Road
from ...shaders import overlay
from ..building.click import JITTER
from ..common.base import Result
from ..common.controls import CANCEL_OR_RIGHT_CLICK
from ..common.hints import Hint
from ..common.keys import MODIFIERS, Key
from ..common.modal import ModalOperator
from ..common.pen import draw_caption
from ..common.viewport import mouse_position
from ..terrain.base import TerrainOperator, current_terrain
from . import preview, shapes
from .active import make_active
from .handles import PathHandle, handle_under
from .pointing import PathPoint, SnapTargets, positions_of


class HandleOperator(ModalOperator, TerrainOperator):
    """An operator that changes the control points of the road or the river under the mouse."""

    bl_options = {"UNDO"}
    cancel_control = CANCEL_OR_RIGHT_CLICK
    ignored_modifiers = MODIFIERS
    ends_with_stopped_work = True

    def take(self, context: bpy.types.Context, handle: PathHandle) -> None:
        self._handle, self._terrain = handle, current_terrain(context)
        self._path = handle.path.kind(self._terrain, handle.path.place)
        make_active(self._path)
        preview.forget()

    def change(self, context: bpy.types.Context, points: Floats) -> Result:
        def finish() -> Result:
            self._path.change(points=points)
            return {"FINISHED"}

        return self.work(context, finish)


class STONEWRIGHT_OT_drag_path_point(HandleOperator):
    """Drag a point of a road or a river. A drag on its line adds a point"""

    bl_label = "Move Point"

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        self._button, self._pressed_at = event.type, mouse_position(context, event)
        if (handle := handle_under(context, self._pressed_at)) is None:
            self.refuse(context, event, "Drag a point of a road or a river, or its line.")
            return {"CANCELLED"}
        self.take(context, handle)
        terrain, (kind, _, drawn, _, controls) = self._terrain, handle.path
        self._targets, self._drawn = SnapTargets(terrain), kind._read(terrain)
        if not (drawn.closed or handle.is_new or 0 < handle.place < len(controls) - 1):
            paths = terrain.roads if kind is Road else terrain.rivers
            others = [each for each in paths if each != self._path]
            self._targets = SnapTargets(terrain, others, gates_on(terrain) if kind is Road else ())
        self._point: PathPoint | None = None  # until the mouse has moved
        self._shapes = shapes.gate_marks(self._targets.gates)
        self.bind(context, Hint("Move Point", (Key(event.type),), drag=True))
        return None

    def handle(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        if event.type == "WINDOW_DEACTIVATE":
            return {"CANCELLED"}
        if event.type == self._button and event.value == "RELEASE":
            return self.change(context, self._controls()) if self._point else {"CANCELLED"}
        mouse = mouse_position(context, event)
        is_drag = self._point or (mouse - self._pressed_at).length > JITTER * overlay.ui_scale()
        if event.type == "MOUSEMOVE" and is_drag and (point := self._targets.under(context, mouse)):
            self._point = point
            with suppress(StonewrightError):  # It is refused if it is let go there.
                self._shapes = self._preview()
        return None

    def draw_view(self, context: bpy.types.Context) -> None:
        overlay.draw(self._shapes)

    def draw_screen(self, context: bpy.types.Context) -> None:
        if self._point:
            draw_caption(context, self._point.position, self._point.snapped_to, alert=False)

    def _controls(self) -> Floats:
        path, place, _, is_new = self._handle
        points = list(map(PathPoint, path.controls))
        points[place : place + (not is_new)] = [self._point]
        return positions_of(points)

    def _preview(self) -> list[overlay.Shape]:
        """The path as it would run, and those whose ends would follow it."""
        terrain, shown = self._terrain, self._handle.path
        controls = transformed(self._controls(), terrain._inverse_matrix())[:, :2]
        paths = with_branches(self._drawn, shown.place, through(shown.drawn, controls))
        color, scale = shapes.COLORS[shown.kind.NOUN], terrain.object.matrix_world.median_scale
        drawn = shapes.gate_marks(self._targets.gates)
        for path in (new for new, old in zip(paths, self._drawn, strict=True) if new is not old):
            if shown.kind is Road:
                profile = shapes.profile_of(terrain, path)
                line, drawn = profile.line, drawn + profile.posts()
            else:
                line = shapes.draped(terrain, path.line, closed=path.closed)
            drawn += shapes.ribbon(line, path.width * scale, color, closed=path.closed)
        return drawn + shapes.dots(self._point.position[None], color, 13.0)


class STONEWRIGHT_OT_delete_path_point(HandleOperator):
    """Delete the point of a road or a river that is under the mouse"""

    bl_label = "Delete Point"

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        handle = handle_under(context, mouse_position(context, event))
        if handle is None or handle.is_new:
            self.refuse(context, event, "There is no point here to delete. Point at one.")
            return {"CANCELLED"}
        self.take(context, handle)
        if (count := len(handle.path.controls)) <= 2 + handle.path.drawn.closed:
            advice = "To take it away, press its X in the Roads and Rivers panel"
            self.refuse(context, event, f'"{self._path.name}" needs its {count} points. {advice}.')
            return {"CANCELLED"}
        self.bind(context)
        return self.change(context, np.delete(handle.path.controls, handle.place, axis=0))
