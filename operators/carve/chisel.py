"""The Chisel: a click or a drag of blows, and the sizing of its brush."""

import math
from functools import partial
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.core.errors import StonewrightError
from ...scene.carve import carve_dent
from ...scene.carve.backup import ObjectBackup
from ...scene.carve.checks import check_target
from ...scene.carve.debris import discard
from ...scene.store.carve import (
    CarveSettings,
    brush_field,
    chips_field,
    chisel_depth_field,
    pressure_field,
)
from ...scene.store.schema import Items, Schema, field
from ..common.base import FACTOR, Result, select_only
from ..common.controls import CANCEL_OR_RIGHT_CLICK, Control
from ..common.hints import Hint
from ..common.keys import MODIFIERS, Key
from ..common.modal import ModalOperator
from ..common.viewport import mouse_position, ray_through
from . import preview
from .aim import FrozenSurface, share_of, spot_under, why_no_spot, with_rig_meshes, world_box
from .base import HIDDEN, NOT_SAVED, CarveOperator, Outcome, distance_field, make_cuts, vector_field

SPACING = 0.4  # between the blows of a drag, in brush widths
PIXELS_A_STEP = 4
MAX_STEPS = 64
CHIP_LIFT = 0.75  # brush widths
LIGHTEST = 0.2  # the size of a blow without pressure, of the full size
PRESSING_HARDER = 0.2  # by so much, a pen strikes again where it is
PIXELS_TO_DOUBLE = 150
NOTHING_THERE = "There is no surface under the mouse. Click a mesh to chip it."
CONFIRM = Control("Confirm", "LEFTMOUSE", "RET", "F")


class CarveBlow(Schema):
    point: Vector = vector_field("Point", "Where the blow lands")
    direction: Vector = vector_field("Direction", "The way that it travels", default=(0, 0, -1))


class PenPressure(Schema):
    """A blow's pressure. It is no field of the blow, since a script must give each of those."""

    value: float = field("Pressure", "How hard the pen was pressed", default=1, **FACTOR)


def draw_size(layout: Any, settings: Any) -> None:
    """The brush's size, with the switch for pen pressure beside it."""
    row = layout.row(align=True)
    row.prop(settings, "size")
    row.prop(settings, "use_pressure", text="", icon="STYLUS_PRESSURE")


class STONEWRIGHT_OT_chisel(CarveOperator):
    """Chip the mesh under the mouse. Drag to strike along a path"""

    bl_label = "Chisel"
    from_settings = ("brush", "use_pressure", "pieces", "chips")
    in_redo_panel = ("brush", "size", "depth", "seed", "pieces", "chips")

    blows: Items[CarveBlow] = field("Blows", "Where the stroke struck", options=HIDDEN)
    pressures: Items[PenPressure] = field(
        "Pressures", "The pen's pressure at each blow; without any, full pressure", options=HIDDEN
    )
    brush: str = brush_field(options=NOT_SAVED)
    size: float = distance_field("Size", "The brush's width", default=0.4, min=1e-6, step=1)
    use_pressure: bool = pressure_field(options=NOT_SAVED)
    depth: float = chisel_depth_field(options=NOT_SAVED)
    seed: int = field("Seed", "Turns the brush another way", min=0, options=NOT_SAVED)
    chips: str = chips_field(options=NOT_SAVED)

    _backups: dict[bpy.types.Object, ObjectBackup] | None = None
    _button, _is_released = "", False

    def draw_setting(self, layout: Any, name: str) -> None:
        if name == "size":
            draw_size(layout, self)
        else:
            super().draw_setting(layout, name)

    def adopt_settings(self, context: bpy.types.Context) -> None:
        super().adopt_settings(context)
        if not self.properties.is_property_set("depth"):
            self.depth = CarveSettings.of(context.scene).chisel_depth

    def run(self, context: bpy.types.Context) -> None:
        self.adopt_settings(context)
        if not self.blows:
            raise StonewrightError("There is no blow to strike. Click a mesh with the Chisel tool.")
        context.view_layer.update()
        reached = self._reached(self.target_objects(context), 0)
        self.conclude(self._strike(context, reached), self.chips)

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        self._button, self._pixel = event.type, mouse_position(context, event)
        ray = ray_through(context, self._pixel)
        if (spot := spot_under(context, ray)) is None:
            self.refuse(context, event, why_no_spot(context, [ray]) or NOTHING_THERE)
            return {"CANCELLED"}
        check_target(spot.obj, "apply")
        self.adopt_settings(context)
        self._objects = with_rig_meshes(spot.obj)
        for obj in self._objects:
            self.targets.add().name = obj.name
        self.size = share_of(spot.obj, CarveSettings.of(context.scene).size)
        self.seed = preview.seed()
        self._backups, self._struck = {}, 0
        self._outcomes: list[Outcome] = []
        self._surface: FrozenSurface | None = None
        self.bind(context, Hint("Chip More", (Key(event.type),), drag=True))
        self._pressure = _pressure_of(event)
        self._add_blow(spot.point, spot.direction, self._pressure)
        return self._strike_new_blows(context)

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        # Noted here, since `handle` gets no events during a long blow.
        self._is_released |= event.type == self._button and event.value == "RELEASE"
        self._is_released |= event.type == "WINDOW_DEACTIVATE"
        return super().modal(context, event)

    def handle(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        if event.type == "MOUSEMOVE":  # Blender sends one for each redraw.
            self._follow(context, mouse_position(context, event), _pressure_of(event))
        if len(self.blows) > self._struck:
            return self._strike_new_blows(context)
        return self._end_if_released(context)

    def _end_if_released(self, context: bpy.types.Context) -> Result:
        if not (self._is_released and self._backups):
            return {"RUNNING_MODAL"}
        while self._backups:
            self._backups.popitem()[1].delete()
        select_only(context, self._objects[0])
        preview.advance_seed(len(self.blows))
        self.conclude(self._outcomes, self.chips)
        return {"FINISHED"}

    def roll_back(self, context: bpy.types.Context) -> None:
        if self._backups:
            discard([made for _, cut in self._outcomes for made in cut.pieces + cut.chips])
            ObjectBackup.restore_all(self._backups.values())

    def _follow(self, context: bpy.types.Context, pixel: Vector, pressure: float) -> None:
        """Add the blows on the way to a pixel."""
        last, self._pixel = self._pixel, pixel
        before, self._pressure = self._pressure, pressure
        steps = min(math.ceil((pixel - last).length / PIXELS_A_STEP), MAX_STEPS)
        for step in range(1, steps + 1):
            ray, blow = ray_through(context, last.lerp(pixel, step / steps)), self.blows[-1]
            # Measured across the view, since the last blow has changed the depth there.
            aside: Any = (blow.point - ray.origin).cross(ray.direction)
            if aside.length > SPACING * self._size_of(len(self.blows) - 1):
                self._surface = self._surface or FrozenSurface(context, self._objects)
                if spot := self._surface.spot_under(ray):
                    pressed = before + (pressure - before) * step / steps
                    self._add_blow(spot.point, spot.direction, pressed)
        # A pen lands lightly, so a tap would otherwise be the weakest blow however hard it is.
        if self.use_pressure and pressure > self.pressures[-1].value + PRESSING_HARDER:
            blow = self.blows[-1]
            self._add_blow(blow.point.copy(), blow.direction.copy(), pressure)

    def _add_blow(self, point: Vector, direction: Vector, pressure: float) -> None:
        blow = self.blows.add()
        blow.point, blow.direction = point, direction
        self.pressures.add().value = pressure

    def _size_of(self, index: int) -> float:
        if not self.use_pressure or index >= len(self.pressures):
            return self.size
        return self.size * (1 - (1 - LIGHTEST) * (1 - self.pressures[index].value))

    def _strike_new_blows(self, context: bpy.types.Context) -> Result:
        assert self._backups is not None
        reached = self._reached(self._objects, self._struck)
        for obj, _ in reached:
            if obj not in self._backups:
                self._backups[obj] = ObjectBackup(obj)

        def strike() -> Result:
            self._outcomes += self._strike(context, reached)
            self._struck = len(self.blows)
            return self._end_if_released(context)

        return self.work(context, strike)

    def _reached(self, objects: list[Any], first: int) -> list[tuple[Any, int]]:
        """Each object with each blow from an index on that may reach it."""
        boxes, found = [world_box(obj) for obj in objects], []
        for index in range(first, len(self.blows)):
            point, reach = self.blows[index].point[:], self._size_of(index) * max(self.depth, 1)
            gaps = [math.dist(point, np.clip(point, *box)) for box in boxes]
            found += [(obj, index) for obj, gap in zip(objects, gaps, strict=True) if gap <= reach]
        return found or [(objects[0], first)]  # A miss is checked like any cut.

    def _strike(self, context: bpy.types.Context, reached: list[tuple[Any, int]]) -> list[Outcome]:
        dent = partial(
            carve_dent,
            brush=preview.chosen_brush(context, self.brush),
            depth=self.depth,
            chips=self.chips != "DELETE",
            **self.cut_options(),
        )
        planned, lifts = [], []
        for obj, index in reached:
            blow, size = self.blows[index], self._size_of(index)
            point, direction = blow.point.copy(), blow.direction.copy()
            planned.append(
                (obj, partial(dent, obj, point, direction, size, seed=self.seed + index))
            )
            lifts.append(-direction * size * CHIP_LIFT * max(self.depth, 1))
        return list(map(self.collect, (obj for obj, _ in reached), make_cuts(planned), lifts))


def _pressure_of(event: bpy.types.Event) -> float:
    return event.pressure if event.is_tablet else 1.0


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
