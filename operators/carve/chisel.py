"""The Chisel: a click or a drag of blows, and the sizing of its brush."""

import math
from typing import Any

import bpy
from mathutils import Vector

from ...geometry.core.errors import StonewrightError
from ...scene.carve import carve_dent
from ...scene.carve.checks import check_target
from ...scene.carve.debris import discard
from ...scene.common.ownership import delete_temporary
from ...scene.store.carve import CarveSettings, brush_field, chips_field
from ...scene.store.schema import Items, Schema, field
from ..common.base import Result, select_only
from ..common.controls import CANCEL_OR_RIGHT_CLICK, Control
from ..common.hints import Hint
from ..common.keys import MODIFIERS, Key
from ..common.modal import ModalOperator
from ..common.viewport import mouse_position, ray_through
from . import preview
from .aim import FrozenSurface, SurfaceHit, share_of, spot_under, why_no_spot
from .base import HIDDEN, NOT_SAVED, CarveOperator, Outcome, distance_field, vector_field

SPACING = 0.4  # between the blows of a drag, in brush widths
PIXELS_A_STEP = 4
MAX_STEPS = 64
CHIP_LIFT = 0.75  # brush widths
PIXELS_TO_DOUBLE = 150
NOTHING_THERE = "There is no surface under the mouse. Click a mesh to chip it."
CONFIRM = Control("Confirm", "LEFTMOUSE", "RET", "F")


class CarveBlow(Schema):
    point: Vector = vector_field("Point", "Where the blow lands")
    direction: Vector = vector_field("Direction", "The way that it travels", default=(0, 0, -1))


class STONEWRIGHT_OT_chisel(CarveOperator):
    """Chip the mesh under the mouse. Drag to strike along a path"""

    bl_label = "Chisel"
    from_settings = ("brush", "pieces", "chips")
    in_redo_panel = ("brush", "size", "seed", "pieces", "chips")

    blows: Items[CarveBlow] = field("Blows", "Where the stroke struck", options=HIDDEN)
    brush: str = brush_field(options=NOT_SAVED)
    size: float = distance_field("Size", "The brush's width", default=0.4, min=1e-6, step=1)
    seed: int = field("Seed", "Turns the brush another way", min=0, options=NOT_SAVED)
    chips: str = chips_field(options=NOT_SAVED)

    _backup: Any = None
    _button, _is_released = "", False

    def run(self, context: bpy.types.Context) -> None:
        self.adopt_settings(context)
        if not self.blows:
            raise StonewrightError("There is no blow to strike. Click a mesh with the Chisel tool.")
        obj = self.target_objects(context)[0]
        self.conclude([self._strike(context, obj, i) for i in range(len(self.blows))], self.chips)

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        self._button, self._pixel = event.type, mouse_position(context, event)
        ray = ray_through(context, self._pixel)
        if (spot := spot_under(context, ray)) is None:
            self.refuse(context, event, why_no_spot(context, [ray]) or NOTHING_THERE)
            return {"CANCELLED"}
        check_target(spot.obj)
        self.adopt_settings(context)
        self.targets.add().name = spot.obj.name
        self.size = share_of(spot.obj, CarveSettings.of(context.scene).size)
        self.seed = preview.seed()
        self._obj: Any = spot.obj
        self._mesh, self._backup = self._obj.data, self._obj.data.copy()
        self._outcomes: list[Outcome] = []
        self._surface: FrozenSurface | None = None
        self.bind(context, Hint("Chip More", (Key(event.type),), drag=True))
        return self._add_blow(context, spot)

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        # Noted here, since `handle` gets no events during a long blow.
        self._is_released |= event.type == self._button and event.value == "RELEASE"
        self._is_released |= event.type == "WINDOW_DEACTIVATE"
        return super().modal(context, event)

    def handle(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        if event.type == "MOUSEMOVE":
            self._follow(context, mouse_position(context, event))
        return self._end_if_released(context)

    def _end_if_released(self, context: bpy.types.Context) -> Result:
        if not self._is_released:
            return {"RUNNING_MODAL"}
        delete_temporary(self._backup)
        self._backup = None
        select_only(context, self._obj)
        preview.advance_seed(len(self.blows))
        self.conclude(self._outcomes, self.chips)
        return {"FINISHED"}

    def roll_back(self, context: bpy.types.Context) -> None:
        if self._backup is None:
            return
        discard([made for _, cut in self._outcomes for made in cut.pieces + cut.chips])
        carved, name = self._obj.data, self._mesh.name
        if carved != self._mesh:  # It was shared, so the cuts went to a copy.
            self._obj.data = self._mesh
            delete_temporary(carved, self._backup)
        else:
            carved.user_remap(self._backup)
            delete_temporary(carved)
            self._backup.name = name

    def _follow(self, context: bpy.types.Context, pixel: Vector) -> None:
        last, self._pixel = self._pixel, pixel
        steps = min(math.ceil((pixel - last).length / PIXELS_A_STEP), MAX_STEPS)
        for step in range(1, steps + 1):
            ray = ray_through(context, last.lerp(pixel, step / steps))
            # Measured across the view, since the last blow has changed the depth there.
            aside: Any = (self.blows[-1].point - ray.origin).cross(ray.direction)
            if aside.length > SPACING * self.size:
                self._surface = self._surface or FrozenSurface(context, self._obj)
                if spot := self._surface.spot_under(ray):
                    self._add_blow(context, spot)
            if self._wait:
                return

    def _add_blow(self, context: bpy.types.Context, spot: SurfaceHit) -> Result:
        def strike() -> Result:
            self._outcomes.append(self._strike(context, spot.obj, len(self.blows) - 1))
            return self._end_if_released(context)

        blow = self.blows.add()
        blow.point, blow.direction = spot.point, spot.direction
        return self.work(context, strike)

    def _strike(self, context: bpy.types.Context, obj: bpy.types.Object, index: int) -> Outcome:
        blow = self.blows[index]
        cut = carve_dent(
            obj,
            blow.point,
            blow.direction,
            self.size,
            brush=preview.chosen_brush(context, self.brush),
            seed=self.seed + index,
            chips=self.chips != "DELETE",
            interior=CarveSettings.of(context.scene).interior,
        )
        return self.collect(obj, cut, -blow.direction * self.size * CHIP_LIFT)


class STONEWRIGHT_OT_chisel_size(ModalOperator):
    """Move the mouse sideways to size the Chisel's brush"""

    bl_label = "Size Brush"
    bl_options = {"INTERNAL"}
    cancel_control = CANCEL_OR_RIGHT_CLICK
    ignored_modifiers = MODIFIERS
    cursor = "MOVE_X"

    def run(self, context: bpy.types.Context) -> None:
        raise StonewrightError(
            "This needs the mouse. In a script, set the size in the Carve panel."
        )

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        self._x, self._size = event.mouse_x, CarveSettings.of(context.scene).size
        self._pixel = mouse_position(context, event)
        self.bind(context, CONFIRM)
        return None

    def handle(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        pixels = (event.mouse_x - self._x) / context.preferences.system.ui_scale
        CarveSettings.of(context.scene).size = self._size * 2 ** (pixels / PIXELS_TO_DOUBLE)
        is_confirmed = self.bindings.pressed(event)[0] is CONFIRM
        return {"FINISHED"} if is_confirmed and not event.is_repeat else None

    def roll_back(self, context: bpy.types.Context) -> None:
        CarveSettings.of(context.scene).size = self._size

    def draw_screen(self, context: bpy.types.Context) -> None:
        preview.label(f"Size {CarveSettings.of(context.scene).size:.1f}%", self._pixel)
