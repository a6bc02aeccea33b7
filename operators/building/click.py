"""The operator behind each click and drag of the Build tool."""

import math

import bpy
from mathutils import Vector

from ...geometry.core.errors import StonewrightError
from ...scene.building.api import is_building
from ...scene.store.building import KIND_ITEMS
from ...scene.store.schema import field
from ...scene.world.visible import visible_buildings, visible_objects, why_locked
from ..common.base import Result
from ..common.controls import CANCEL_OR_RIGHT_CLICK
from ..common.hints import Hint
from ..common.keys import MODIFIERS, Key
from ..common.modal import ModalOperator
from ..common.viewport import Ray, mouse_position, ray_through
from . import preview
from .aim import Action, AimedCell, aim, aim_in_view
from .base import RayOperator
from .colors import chosen_color
from .current import make_current
from .kinds import settings_of
from .refusals import MAKE_ONE, why_no_building, why_no_change
from .stroke import Stroke

PIXELS_A_STEP = 12  # between the rays that a drag is sampled with
JITTER = 6  # interface pixels that the mouse may slip before a click becomes a drag
ACTIONS = (
    ("ADD", "Add", "Fill the empty cell under the mouse"),
    ("REMOVE", "Remove", "Empty the filled cell under the mouse"),
    ("PAINT", "Paint", "Give the filled cell under the mouse another color or kind"),
)
CHOSEN = ("CHOSEN", "Chosen", "The kind that the Build tool is set to", "NONE", len(KIND_ITEMS))
NO_TOWN = f"There is no town or house to build on. {MAKE_ONE}"


class STONEWRIGHT_OT_build(ModalOperator, RayOperator):
    """Add, remove or paint the cell under the mouse. Drag to do many"""

    bl_label = "Build"
    bl_options = {"UNDO"}
    cancel_control = CANCEL_OR_RIGHT_CLICK
    ignored_modifiers = MODIFIERS

    action: str = field("Action", "What to do to the cell", items=ACTIONS, options={"SKIP_SAVE"})
    color: int = field(
        "Color",
        "Palette index of the walls; -1 takes the chosen swatch",
        default=-1,
        min=-1,
        options={"SKIP_SAVE"},
    )
    kind: str = field(
        "Kind",
        "What to add to a town, or to paint its cell into",
        items=[CHOSEN, *KIND_ITEMS],
        default="CHOSEN",
        options={"SKIP_SAVE"},
    )

    _stroke: Stroke | None = None

    def run(self, context: bpy.types.Context) -> None:
        context.view_layer.update()
        ray = Ray(self.origin.copy(), self.direction.normalized())
        start = self._aim(context, ray)
        if start is None or start.cell is None:
            raise StonewrightError(
                f"The ray meets no cell to {self.action.lower()}. Aim it at a town or a house."
            )
        self._begin(context, start, ray)

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        self._button = event.type
        self._pixel = mouse_position(context, event)
        self._slack = JITTER * context.preferences.system.ui_scale
        ray = ray_through(context, self._pixel)
        self._start = start = aim_in_view(context, ray, Action(self.action))
        if start is None:
            self.refuse(context, event, why_no_building(context, ray))
            return {"CANCELLED"}
        self._stroke = self._begin(context, start, ray)
        self.origin, self.direction = ray  # so that Repeat Last clicks here again
        preview.hide_cell()
        self.bind(context, Hint(f"{self.action.title()} More", (Key(event.type),), drag=True))
        return None

    def handle(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        stroke = self._stroke
        if event.type in {"MOUSEMOVE", self._button}:
            self._follow(context, stroke, mouse_position(context, event))
        is_released = event.type == self._button and event.value == "RELEASE"
        if not (is_released or event.type == "WINDOW_DEACTIVATE"):
            return None
        preview.point_with(context, event)
        if not stroke.changed:
            self.refuse(context, event, why_no_change(self._start, stroke.action, stroke.kind))
            return {"CANCELLED"}
        make_current(context, stroke.building)
        return {"FINISHED"}

    def roll_back(self, context: bpy.types.Context) -> None:
        if self._stroke and self._stroke.changed:
            self._stroke.roll_back()

    def _follow(self, context: bpy.types.Context, stroke: Stroke, pixel: Vector) -> None:
        travel = (pixel - self._pixel).length
        if travel > self._slack:
            self._pixel, self._slack = pixel, 0.0
            stroke.sweep(ray_through(context, pixel), math.ceil(travel / PIXELS_A_STEP))

    def _aim(self, context: bpy.types.Context, ray: Ray) -> AimedCell | None:
        buildings = visible_buildings(context)
        if not buildings:
            locked = (why_locked(root) for root in visible_objects(context, is_building))
            raise StonewrightError(next(locked, NO_TOWN))
        return aim(buildings, ray, Action(self.action))

    def _begin(self, context: bpy.types.Context, start: AimedCell, ray: Ray) -> Stroke:
        color = chosen_color(context) if self.color < 0 else self.color
        kind = settings_of(context).kind if self.kind == "CHOSEN" else self.kind
        return Stroke(start, ray, Action(self.action), color, kind)
