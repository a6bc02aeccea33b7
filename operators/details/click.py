"""The operators behind the Detail tool's clicks and drags."""

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.core.errors import StonewrightError
from ...scene.store.schema import field
from ...scene.town.api import Town
from ...scene.town.details import Detail
from ...shaders.overlay import ui_scale
from ..building.base import RayOperator
from ..building.click import JITTER
from ..common import notice
from ..common.base import Result
from ..common.controls import CANCEL_OR_RIGHT_CLICK, Control
from ..common.hints import Hint
from ..common.keys import Key
from ..common.modal import ModalOperator
from ..common.viewport import Ray, mouse_position, mouse_ray, ray_through, to_screen
from . import preview, roofs
from .aim import detail_under, surface_under
from .chosen import detail_settings, require_in_scene
from .ghosts import placing
from .keys import NOTHING_THERE, TURN_STEP, MouseOperator, shown_detail

TURN = Control("Turn", "R")
TURN_BACK = Control("Turn Back", "shift+R")
NO_SURFACE = "There is no town here. Point at one of its walls, floors or roofs."
_FOR_SCRIPTS = {"options": {"HIDDEN", "SKIP_SAVE"}}


class STONEWRIGHT_OT_place_detail(MouseOperator):
    """Put the chosen prop or object on the wall, floor or roof under the mouse"""

    bl_label = "Place Detail"

    prop: str = field("Prop", "For scripts: a prop's name, or else the chosen one", **_FOR_SCRIPTS)
    object: str = field("Object", "For scripts: an object's name", **_FOR_SCRIPTS)
    turn: float = field("Turn", "For scripts: how far it is turned", **_FOR_SCRIPTS)

    def applies(self, context: bpy.types.Context) -> bool:
        return bool(detail_settings(context).chosen)

    def run(self, context: bpy.types.Context) -> None:
        context.view_layer.update()
        settings = detail_settings(context)
        what, turn = settings.chosen, settings.turn
        if self.object or self.prop:
            what, turn = bpy.data.objects.get(self.object) or self.prop, self.turn
        if not what:
            why = f'There is no object "{self.object}"' if self.object else "Nothing is chosen"
            raise StonewrightError(f"{why}. Choose a prop or an object in the tool's header.")
        require_in_scene(what)
        if (surface := surface_under(context, self.ray)) is None:
            raise StonewrightError(NO_SURFACE)
        surface.town.place(what, *self.ray, turn=turn)


class STONEWRIGHT_OT_slide_detail(ModalOperator, RayOperator):
    """Drag a detail along its wall or floor. A click on a roof offers its forms"""

    bl_label = "Slide Detail"
    bl_options = {"UNDO"}
    cancel_control = CANCEL_OR_RIGHT_CLICK

    offset: Vector = field(
        "Offset", "For scripts: how far the ray is moved", subtype="XYZ", **_FOR_SCRIPTS
    )

    def run(self, context: bpy.types.Context) -> None:
        context.view_layer.update()
        if (aimed := detail_under(context, self.ray)) is None:
            raise StonewrightError(NOTHING_THERE)
        aimed.town.slide(shown_detail(aimed), self.origin + self.offset, self.direction)

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        if detail_settings(context).chosen:
            return {"CANCELLED", "PASS_THROUGH"}
        self._button, self._pressed_at = event.type, mouse_position(context, event)
        self.origin, self.direction = ray = mouse_ray(context, event)
        aimed = detail_under(context, ray)
        self._roof = None if aimed else roofs.roof_under(context, ray)
        if self._roof:
            self.bind(context)
            return None
        try:
            if aimed is None:
                raise StonewrightError(f"{NOTHING_THERE} To add one, choose it in the header.")
            self._town, self._detail = aimed.town, shown_detail(aimed)
        except StonewrightError as refusal:
            self.refuse(context, event, str(refusal))
            return {"CANCELLED"}
        self._grip: Vector | None = None  # from the mouse to where the ray goes, once it is a drag
        self._turn = 0.0
        self.on_exit(preview.forget)
        self.bind(context, Hint("Slide", (Key(event.type),), drag=True), TURN, TURN_BACK)
        return None

    def handle(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        if event.type == "WINDOW_DEACTIVATE":
            return {"CANCELLED"}
        is_released = event.type == self._button and event.value == "RELEASE"
        if self._roof:
            if is_released:  # Opened any sooner, the menu would take this release as a choice.
                roofs.open_menu(context, self.ray, self._roof)
            return {"CANCELLED"} if is_released else None  # The menu's operator is the undo step.
        mouse, (control, _) = mouse_position(context, event), self.bindings.pressed(event)
        if control:
            self._turn += TURN_STEP if control is TURN else -TURN_STEP
        has_moved = (mouse - self._pressed_at).length > JITTER * ui_scale()
        if self._grip is None and (has_moved or control):
            self._grip = _grip_on(context, self._town, self._detail, self._pressed_at)
        if self._grip is None:
            if is_released:
                notice.show(context, event, f"Drag the {self._detail.name} to slide it.")
            return {"CANCELLED"} if is_released else None
        ray = ray_through(context, mouse + self._grip)
        if is_released:
            return self._drop(context, event, ray)
        if control or event.type == "MOUSEMOVE":
            preview.show(context, event, placing(context, ray, self._detail, self._turn))
        return None

    def _drop(self, context: bpy.types.Context, event: bpy.types.Event, ray: Ray) -> Result:
        try:
            self._town.slide(self._detail, *ray, turn=self._turn)
        except StonewrightError as refusal:
            self.refuse(context, event, str(refusal))
            return {"CANCELLED"}
        return {"FINISHED"}


def _grip_on(context: bpy.types.Context, town: Town, detail: Detail, mouse: Vector) -> Vector:
    """The pixels from the mouse to a ray that leaves a detail where it is.

    Without them, a tree that is taken by its crown would jump to the ground behind that.
    """
    origin, middle = detail.matrix.translation, Vector(detail.corners.mean(axis=0))

    def jump(pixel: Vector) -> float:
        try:
            moved = town.preview(detail, *ray_through(context, pixel))
        except StonewrightError:
            return np.inf
        return float((Vector(moved.corners.mean(axis=0)) - middle).length)

    pixels = (mouse, to_screen(context, origin), to_screen(context, middle))
    return min(filter(None, pixels), key=jump) - mouse
