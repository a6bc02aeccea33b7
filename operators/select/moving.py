"""Moving, turning, copying and pasting cells, with a preview that follows the mouse."""

import math

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.cells.table import Cells
from ...geometry.core.arrays import Floats, lengths
from ...geometry.core.errors import StonewrightError
from ...geometry.town.cells import MAX_LAYERS
from ...geometry.town.regions.landing import Landing
from ...scene.store.schema import field
from ...scene.town import regions
from ...scene.town.api import Town
from ...scene.town.regions import PickedCells
from ...scene.town.stored import style_of
from ...scene.world.visible import visible_towns
from ...shaders import overlay
from ..building.aim import Action, aim_in_view
from ..building.current import current_town, make_current
from ..common import notice
from ..common.base import Result
from ..common.controls import CANCEL_OR_RIGHT_CLICK, Control
from ..common.modal import ModalOperator
from ..common.typed import NUMPAD_VIEWS, TypedNumber
from ..common.viewport import is_over_view, mouse_position, mouse_ray
from .base import SelectionOperator
from .pointing import GroundPointer
from .preview import CellDrawing, draw_grid, ghost_of, is_tool_active, obstacles_of
from .selection import select_keys

CONFIRM = Control("Confirm", "LEFTMOUSE", "RET", "NUMPAD_ENTER", "SPACE")
MOVE, TURN = Control("Move", "G"), Control("Turn", "R")
AXIS = Control("Axis", "X Y")
LIFT = Control("Up, Down", "PAGE_UP PAGE_DOWN")
TURN_STEP = math.radians(15)

_clipboard: list[PickedCells] = []  # at most one


class LandingOperator(ModalOperator, SelectionOperator):
    """An operator that puts cells down. Until a click, they are only drawn."""

    cursor = "SCROLL_XY"
    cancel_control = CANCEL_OR_RIGHT_CLICK
    ignored_modifiers = ("shift", "ctrl")  # which may still be down from the key that began it
    replaced_navigation = NUMPAD_VIEWS
    MOVES = False  # whether the cells leave their old place

    offset: tuple[float, float] = field(
        "Offset",
        "How far the cells go, along the town's own axes. They land on the nearest vertices",
        size=2,
        subtype="TRANSLATION",
        options={"SKIP_SAVE"},
    )
    layers: int = field(
        "Layers",
        "How far the cells rise over the ground that they come to",
        min=-MAX_LAYERS,
        max=MAX_LAYERS,
        options={"SKIP_SAVE"},
    )
    turn: float = field(
        "Turn", "How far the cells turn about their middle", subtype="ANGLE", options={"SKIP_SAVE"}
    )
    starts_turning: bool = field(options={"HIDDEN", "SKIP_SAVE"})

    def pick_up(self, context: bpy.types.Context) -> PickedCells:
        return regions.pick_up(*self.selection(context))

    def run(self, context: bpy.types.Context) -> None:
        self._put_down(context, current_town(context), self.pick_up(context))

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        if result := self.without_cells(context, event):
            return result
        self._picked = self.pick_up(context)
        self._anchor = int(lengths(self._picked.region.places).argmin())  # It snaps to vertices.
        self._axis: int | None = None  # to which a move is held
        self._first_angle = 0.0
        self.bind(context, CONFIRM, MOVE, TURN, AXIS, LIFT)
        self.enter(current_town(context))
        self._take_hold(context, event, turns=self.starts_turning)
        self.follow(context, event)
        return None

    def handle(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        control, variant = self.bindings.pressed(event)
        if control is CONFIRM:
            return self._confirm(context)
        if control is LIFT:
            self.layers += -1 if variant else 1
        elif control is AXIS and not self._turns:
            self._axis = None if self._axis == variant else variant
        elif control in (MOVE, TURN):
            self._take_hold(context, event, turns=control is TURN)
        if control or event.type == "MOUSEMOVE" or self._typed.take(event):
            self.follow(context, event)
        return None

    def draw_view(self, context: bpy.types.Context) -> None:
        if not (is_tool_active(context) and self._town.object == current_town(context).object):
            draw_grid(self._town)
        if self._obstacles:
            self._obstacles.draw(context, self._town)
        if self._ghost:
            shift = (self._middle - self._ghost_middle) * self._town.cell_size
            self._ghost.draw(context, self._town, (*shift, 0))

    def draw_screen(self, context: bpy.types.Context) -> None:
        pivot = self._pixel_of(context, self._middle) or self._mouse
        if self._turns:
            overlay.draw([overlay.polyline([pivot[:], self._mouse[:]], overlay.WHITE, 1.0)])
        if words := self.caption:  # under the cells, which it would hide
            notice.draw_beside(context, Vector((self._mouse.x, min(self._mouse.y, pivot.y))), words)

    @property
    def caption(self) -> str:
        """Why the cells cannot land, or else how they are moved, turned and lifted."""
        if self._landing.refusal:
            return f"{self._landing.refusal}."
        along = ""
        if not self._turns and (self._typed or self._axis is not None):
            axis = self._axis or 0
            along = f"Along {'XY'[axis]} {self._typed or format(self.offset[axis], '.1f')} m"
        turn = f"Turn {math.degrees(self.turn):.4g}\N{DEGREE SIGN}" * bool(self.turn or self._turns)
        layers = f"Layers {self.layers:+}" * bool(self.layers)
        road = "On the road" * self._landing.blocks_road
        return ", ".join(filter(None, (along, turn, layers, road)))

    def enter(self, town: Town) -> None:
        """Make a town the one in which the cells are to land."""
        self._town, self._pointer = town, GroundPointer(town)
        self._ground = regions.ground_for(town, self._picked, moves=self.MOVES)
        self._ghost: CellDrawing | None = None
        self._obstacles: CellDrawing | None = None
        self._shown: object = None  # the values that the preview is of
        self._grip: tuple[Vector, Floats] | None = None

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        """Set the offset or the turn by the mouse or the keys, and bring the preview up to date."""
        self._mouse = mouse_position(context, event)
        if self._turns:
            steps = round((self._mouse_angle(context) - self._first_angle) / TURN_STEP)
            turn = math.radians(self._typed.value) if self._typed else steps * TURN_STEP
            self.turn = math.remainder(turn, math.tau)
        elif self._typed:
            self.offset = tuple(self._typed.value * np.eye(2)[self._axis or 0])
        else:
            self._move_with_mouse(context)
        if self._shown != (values := (*self.offset, self.layers, self.turn)):
            self._shown = values
            self._preview(context)

    def _move_with_mouse(self, context: bpy.types.Context) -> None:
        pixels, edges = self._grip or (Vector((0, 0)), np.zeros(2))
        if (place := self._pointer.place_under(context, self._mouse + pixels)) is None:
            return
        size, offset = self._town.cell_size, np.array(self.offset)
        start, place = self._anchor_place - offset / size, place + edges
        if self._axis is None:
            wanted = (self._pointer.snapped(place) - start) * size
        else:
            wanted = np.round(place - start) * np.eye(2)[self._axis] * size
        if np.abs(wanted - offset).max() > 1e-3 * size:
            self.offset = tuple(wanted)

    @property
    def _middle(self) -> Floats:
        return self._picked.middle(np.array(self.offset), self._town)

    @property
    def _anchor_place(self) -> Floats:
        return self._picked.region.placed(self._middle, self.turn)[self._anchor]

    def _pixel_of(self, context: bpy.types.Context, place: Floats) -> Vector | None:
        """The pixel of a place that is level with the anchor's foot."""
        region = self._picked.region
        keys = self._landing.keys if self._shown and len(self._landing.keys) else region.cells.keys
        under = keys[max(region.grounds[self._anchor], region.feet[self._anchor])] % MAX_LAYERS
        under -= region.grounds[self._anchor] < 0
        height = max(float(style_of(self._town.settings).measures.flat_top(under)), 0)
        return self._pointer.pixel_of(context, place, height * self._town.layer_height)

    def _take_hold(
        self, context: bpy.types.Context, event: bpy.types.Event, *, turns: bool
    ) -> None:
        """Note how the mouse lies to the cells, so that they do not jump."""
        self._mouse, self._turns, self._grip = mouse_position(context, event), turns, None
        self._typed = TypedNumber()
        self._axis = None
        self._first_angle = self._mouse_angle(context) - self.turn
        pixel = is_over_view(context, event) and self._pixel_of(context, self._anchor_place)
        if pixel and (place := self._pointer.place_under(context, pixel)) is not None:
            self._grip = pixel - self._mouse, self._anchor_place - place

    def _mouse_angle(self, context: bpy.types.Context) -> float:
        """The mouse's angle round the cells on the screen, the way in which the grid counts it."""
        arm = self._mouse - (self._pixel_of(context, self._middle) or Vector((0, 0)))
        is_mirrored = self._town.object.matrix_world.is_negative
        return math.atan2(arm.y, arm.x) * (-1 if is_mirrored else 1)

    def _preview(self, context: bpy.types.Context) -> None:
        region, middle = self._picked.region, self._middle
        self._landing: Landing = self._ground.land(region, middle, self.turn, self.layers)
        if len(keys := self._landing.keys):
            rows = Cells.of(keys, region.cells.colors, region.cells.kinds)
            self._drawn, self._ghost_middle = self._landing.filled.with_rows(rows), middle
        if len(keys) or self._ghost:  # Off the grid, the last shape goes on in red.
            self._ghost = ghost_of(context, self._town, self._drawn, fits=not self._landing.refusal)
        obstacles = self._landing.obstacles
        self._obstacles = obstacles_of(self._town, obstacles) if len(obstacles) else None

    def _confirm(self, context: bpy.types.Context) -> Result | None:
        if self._landing.refusal:
            self.report({"WARNING"}, self.caption)
            return None
        if self.MOVES and not (any(self.offset) or self.layers or self.turn):
            return {"CANCELLED"}
        town, picked = self._town, self._picked
        return self.work(context, lambda: self._put_down(context, town, picked))

    def _put_down(self, context: bpy.types.Context, town: Town, picked: PickedCells) -> Result:
        middle = picked.middle(np.array(self.offset), town)
        landing = regions.put_down(town, picked, middle, self.turn, self.layers, moves=self.MOVES)
        # Ground that is moved takes what was added to it along, the next time.
        has_ground = (picked.region.grounds >= 0).any()
        select_keys(town, landing.filled.keys if has_ground else landing.keys)
        make_current(context, town)
        return {"FINISHED"}


class STONEWRIGHT_OT_move_cells(LandingOperator):
    """Move or turn the selected cells. They stand on the ground that they come to"""

    bl_label = "Move Cells"
    MOVES = True


class STONEWRIGHT_OT_duplicate_cells(LandingOperator):
    """Make a copy of the selected cells, and move it"""

    bl_label = "Duplicate Cells"


class STONEWRIGHT_OT_copy_cells(SelectionOperator):
    """Keep the selected cells, to paste them into this town or another"""

    bl_label = "Copy Cells"
    bl_options = set()

    def run(self, context: bpy.types.Context) -> None:
        town, keys = self.selection(context)
        _clipboard[:] = [regions.pick_up(town, keys)]
        self.report({"INFO"}, f"Copied {len(keys):,} cell{'s' * (len(keys) > 1)}")


class STONEWRIGHT_OT_paste_cells(LandingOperator):
    """Put the cells that were copied into the town under the mouse"""

    bl_label = "Paste Cells"

    town: str = field(
        "Town",
        "Name of the town to paste into; empty for the active one",
        options={"HIDDEN", "SKIP_SAVE"},
    )

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        return super().disabled_reason(context) if _clipboard else "Copy some cells first"

    def without_cells(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        return None

    def pick_up(self, context: bpy.types.Context) -> PickedCells:
        return _clipboard[0]

    def run(self, context: bpy.types.Context) -> None:
        towns = [each for each in visible_towns(context) if self.town in ("", each.object.name)]
        if not towns:
            raise StonewrightError(f'No town named "{self.town}" is in sight. Give another name.')
        self._put_down(context, towns[0], self.pick_up(context))

    def enter(self, town: Town) -> None:
        super().enter(town)
        self.town = town.object.name  # for the redo panel, whose undo makes the last town active

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        aimed = not self._turns and aim_in_view(context, mouse_ray(context, event), Action.ADD)
        if aimed and isinstance(town := aimed.building, Town) and town.object != self._town.object:
            self.enter(town)
        if not self._shown:
            self._grip = None  # The cells come to the mouse.
        super().follow(context, event)
