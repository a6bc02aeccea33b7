"""The operators that change which cells are selected."""

import bpy
import numpy as np

from ...geometry.core.arrays import Floats, Ints
from ...scene.building.api import NO_KEYS
from ...scene.store.schema import field
from ...scene.town.api import Town
from ...scene.world.visible import visible_buildings, visible_towns
from ...shaders import overlay
from ..building.aim import Action, AimedCell, aim, aim_in_view
from ..building.base import RayOperator
from ..building.click import JITTER
from ..building.current import current_town, make_current
from ..common.base import Result
from ..common.controls import CANCEL_OR_RIGHT_CLICK
from ..common.hints import Hint
from ..common.keys import MODIFIERS, Key
from ..common.modal import ModalOperator
from ..common.viewport import mouse_position, ray_through
from .base import SelectToolOperator
from .picks import clicked_keys, enclosed_bare, enclosed_keys
from .selection import select_keys, selected_bare, selected_keys

MODES = (
    ("SET", "Set", "Select only these cells"),
    ("ADD", "Extend", "Select these cells too. A click on selected cells deselects them"),
    ("SUB", "Subtract", "Deselect these cells"),
)
SHAPES = (
    ("BOX", "Box", "A drag selects what is inside a rectangle", "SELECT_SET", 0),
    ("LASSO", "Lasso", "A drag selects what it goes round", "GP_SELECT_STROKES", 1),
)
ONLY_TOWNS = "That is a house, which moves as one object. This tool selects the cells of a town."


class STONEWRIGHT_OT_select_cells(ModalOperator, SelectToolOperator, RayOperator):
    """Select the building or the ground under the mouse. Drag to select many"""

    bl_label = "Select Cells"
    bl_options = {"UNDO"}
    cancel_control = CANCEL_OR_RIGHT_CLICK
    ignored_modifiers = MODIFIERS

    mode: str = field("Mode", "What becomes of the selection", items=MODES, options={"SKIP_SAVE"})
    shape: str = field("Drag", "What a drag draws", items=SHAPES, options={"SKIP_SAVE"})

    def run(self, context: bpy.types.Context) -> None:
        context.view_layer.update()
        self._click(context, aim(visible_buildings(context, Town.KIND), self.ray, Action.PAINT))

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        self._button, self._path = event.type, [mouse_position(context, event)]
        self.bind(context, Hint(f"{self.shape.title()} Select", (Key(event.type),), drag=True))
        return None

    def handle(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        pixel, path = mouse_position(context, event), self._path
        if (pixel - path[-1]).length > JITTER * overlay.ui_scale() or self._is_box:
            path.append(pixel)
        if event.type == "WINDOW_DEACTIVATE":
            return {"CANCELLED"}
        if not (event.type == self._button and event.value == "RELEASE"):
            return None
        if len(path) > 1:
            return self._enclose(context)
        aimed = aim_in_view(context, ray_through(context, path[0]), Action.PAINT)
        if aimed and aimed.cell and not isinstance(aimed.building, Town):
            self.refuse(context, event, ONLY_TOWNS)
            return {"CANCELLED"}
        return self._click(context, aimed)

    def draw_screen(self, context: bpy.types.Context) -> None:
        if len(self._path) > 1:
            outline = self._outline()
            shadow = overlay.polyline(
                outline, overlay.with_alpha(overlay.SHADOW, 0.5), 3, closed=True
            )
            overlay.draw([shadow, overlay.polyline(outline, overlay.WHITE, 1.2, closed=True)])

    @property
    def _is_box(self) -> bool:
        return self.shape == "BOX" and len(self._path) > 1

    def _outline(self) -> Floats:
        (left, top), (right, bottom) = self._path[0][:], self._path[-1][:]
        box = [(left, top), (right, top), (right, bottom), (left, bottom)]
        return np.array(box if self._is_box else self._path)

    def _click(self, context: bpy.types.Context, aimed: AimedCell | None) -> Result:
        if not (aimed and aimed.cell and isinstance(town := aimed.building, Town)):
            return _select(context, current_town(context), NO_KEYS, self.mode)
        keys = clicked_keys(town, aimed.cell)
        toggles = self.mode == "ADD" and np.isin(keys, selected_keys(town)).all()
        return _select(context, town, keys, "SUB" if toggles else self.mode)

    def _enclose(self, context: bpy.types.Context) -> Result:
        """Select in the first town that has cells inside, since a selection is of one town."""
        towns, outline = (
            visible_towns(context)[: None if self.mode == "SET" else 1],
            self._outline(),
        )
        found = [
            (town, enclosed_keys(context, town, outline), enclosed_bare(context, town, outline))
            for town in towns
        ]
        town, keys, bare = max(found, key=lambda each: (len(each[1]) > 0, len(each[2]) > 0))
        return _select(context, town, keys, self.mode, bare)


class STONEWRIGHT_OT_select_all_cells(SelectToolOperator):
    """Select every cell of the town"""

    bl_label = "Select All Cells"
    bl_options = {"UNDO"}

    def run(self, context: bpy.types.Context) -> None:
        town = current_town(context)
        _select(context, town, town.settings.cell_table.read().keys, "SET")


class STONEWRIGHT_OT_deselect_cells(SelectToolOperator):
    """Select no cell of the town"""

    bl_label = "Deselect Cells"
    bl_options = {"UNDO"}

    def run(self, context: bpy.types.Context) -> None:
        _select(context, current_town(context), NO_KEYS, "SET")


class STONEWRIGHT_OT_invert_cell_selection(SelectToolOperator):
    """Select the cells that are not selected, and no others"""

    bl_label = "Invert"
    bl_options = {"UNDO"}

    def run(self, context: bpy.types.Context) -> None:
        town = current_town(context)
        keys = np.setdiff1d(town.settings.cell_table.read().keys, selected_keys(town))
        _select(context, town, keys, "SET")


def _select(
    context: bpy.types.Context, town: Town, keys: Ints, mode: str, bare: Ints = NO_KEYS
) -> Result:
    before, after = (selected_keys(town), selected_bare(town)), [keys, bare]
    is_current = town.object == current_town(context).object
    if mode != "SET" and is_current:
        after = list(map(np.union1d if mode == "ADD" else np.setdiff1d, before, after))
    if all(map(np.array_equal, before, after)) if is_current else mode == "SUB":
        return {"CANCELLED"}  # which leaves no undo step
    select_keys(town, *after)
    make_current(context, town)
    return {"FINISHED"}
