"""The operator behind each click and drag of the Land tool."""

from typing import Any

import bpy
import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.terrain.strokes import FINEST
from ...scene.common.progress import run_steps
from ...scene.store.schema import field
from ...scene.terrain import sculpting
from ...scene.terrain.previews import StrokePreview, preview_of
from ..common.base import Result
from ..common.controls import CANCEL_OR_RIGHT_CLICK
from ..common.hints import Hint
from ..common.keys import MODIFIERS, Key
from ..common.modal import ModalOperator
from ..common.viewport import mouse_ray
from ..terrain.base import current_terrain
from . import ring
from .brush import amount_for, chosen_brush, land_settings, place_under, point_under

MODES = (
    ("NORMAL", "Normal", "Use the chosen brush"),
    ("INVERT", "Invert", "Use its opposite"),
    ("SMOOTH", "Smooth", "Smooth, whichever brush is chosen"),
)
SPACING = 3 * FINEST  # of the radius, between a stroke's points, so that all of them are kept


class STONEWRIGHT_OT_land_stroke(ModalOperator):
    """Sculpt, paint or plant the terrain under the mouse"""

    bl_label = "Land Stroke"
    bl_options = {"UNDO"}
    cancel_control = CANCEL_OR_RIGHT_CLICK
    ignored_modifiers = MODIFIERS
    ends_with_stopped_work = True

    mode: str = field("Mode", "Which brush to use", items=MODES, options={"SKIP_SAVE"})

    _preview: StrokePreview | None = None

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        if (place := place_under(context, mouse_ray(context, event))) is None:
            self.refuse(context, event, "There is no terrain here. Drag on a terrain's ground.")
            return {"CANCELLED"}
        self._place, self._button, brush = place, event.type, chosen_brush(context, self.mode)
        radius, amount = land_settings(context).radius, amount_for(context, brush)
        points = _with_pressure(context, event, place.point)[None]
        self._start = sculpting.scaled_stroke(place.terrain, brush, radius, amount, points)
        self._preview = preview_of(place.terrain, self._start)
        space: Any = context.space_data
        if brush.kind == "paint" and space.shading.type == "SOLID":
            space.shading.color_type = "TEXTURE"  # or no paint would show
        self.bind(context, Hint(brush.label, (Key(event.type),), True))
        return None

    def handle(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        preview = self._preview
        if event.type == "MOUSEMOVE":
            self._follow(context, event, preview)
        is_released = event.type == self._button and event.value == "RELEASE"
        if not (is_released or event.type == "WINDOW_DEACTIVATE"):
            return None
        ring.point_with(context, event)

        def finish() -> Result:
            run_steps(sculpting.add_stroke(preview.terrain, preview.stroke))
            if current_terrain(context).object != preview.terrain.object:
                context.view_layer.objects.active = preview.terrain.object  # for the panel
            return {"FINISHED"}

        return self.work(context, finish)

    def roll_back(self, context: bpy.types.Context) -> None:
        if self._preview:
            self._preview.roll_back()

    def draw_view(self, context: bpy.types.Context) -> None:
        ring.draw_ring(context, self._place._replace(ground=self._preview.shown), self._start.brush)

    def _follow(
        self, context: bpy.types.Context, event: bpy.types.Event, preview: StrokePreview
    ) -> None:
        # On the ground as it was, or a hill would climb along the ray towards the viewer.
        place = point_under(preview.terrain, preview.ground, mouse_ray(context, event))
        if place is None:
            return
        self._place, radius = self._place._replace(point=place), self._start.radius
        point = _with_pressure(context, event, place)
        if np.linalg.norm((point - preview.last_point) / (radius, radius, 1)) >= SPACING:
            preview.extend(point)


def _with_pressure(context: bpy.types.Context, event: bpy.types.Event, place: Floats) -> Floats:
    pressure = event.pressure if event.is_tablet and land_settings(context).use_pressure else 1
    return np.array([place[0], place[1], pressure])
