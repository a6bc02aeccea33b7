"""The kind of cell that the Build tool gives a town, and the buttons and keys that choose it."""

import bpy
import numpy as np

from ...geometry.town.cells import keys_of, new_cells
from ...scene.building.api import Cell
from ...scene.store.building import AUTOMATIC, KIND_ITEMS, BuildSettings
from ...scene.store.schema import field
from ...scene.town.api import KINDS, Town
from ...scene.town.stored import read_foundation
from ...shaders.overlay import redraw_viewports
from ..common.base import Operator, Result
from ..common.toolbar import ToolKeys
from .aim import Action, AimedCell
from .current import current_building

GROWING = ("rampart", "hall")  # An automatic click on one of these adds more of it.


def settings_of(context: bpy.types.Context) -> BuildSettings:
    return BuildSettings.of(context.window_manager)


def stroke_kind(start: AimedCell, action: Action, choice: str) -> str | None:
    """The `kind` that a whole stroke fills with, for one of `KIND_ITEMS`."""
    if not isinstance(start.building, Town) or action is Action.REMOVE:
        return None
    if choice != AUTOMATIC:
        return choice.lower()
    clicked = start.building.kinds.get(start.clicked)
    return clicked if action is Action.ADD and clicked in GROWING else None


def kind_after(town: Town, cell: Cell, kind: str | None) -> str:
    """The kind that a cell has once a stroke of some kind has passed over it."""
    if kind in ("house", "hall") and cell[1] == 0:  # There, they would only look like a street.
        return "street"
    return kind or town.kinds.get(cell) or _automatic_kind(town, cell)


def sample_kind(context: bpy.types.Context, town: Town, cell: Cell) -> None:
    """Choose a cell's kind. Automatic stays if it builds that kind there anyway."""
    settings, kind = settings_of(context), town.kinds[cell]
    if settings.kind != AUTOMATIC or kind != _automatic_kind(town, cell):
        settings.kind = kind.upper()


def draw_kinds(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    """Draw a button for each kind, under one for Automatic."""
    column = layout.column(align=True)
    column.prop_enum(settings_of(context), "kind", AUTOMATIC)
    grid = kind_grid(column)
    for kind in KINDS:
        grid.prop_enum(settings_of(context), "kind", kind.upper())


def kind_grid(layout: bpy.types.UILayout) -> bpy.types.UILayout:
    return layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)


class STONEWRIGHT_OT_cycle_kind(Operator):
    """Build and paint with the next kind of cell"""

    bl_label = "Next Kind"
    bl_options = {"INTERNAL"}

    step: int = field("Step", "How far to go in the list. Below zero goes back", default=1)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        if ToolKeys(context).yields(self, event) or not isinstance(current_building(context), Town):
            return {"PASS_THROUGH"}
        return self.execute(context)

    def run(self, context: bpy.types.Context) -> None:
        settings, choices = settings_of(context), [choice for choice, *_ in KIND_ITEMS]
        settings.kind = choices[(choices.index(settings.kind) + self.step) % len(choices)]
        redraw_viewports()


def _automatic_kind(town: Town, cell: Cell) -> str:
    vertices, layers = np.transpose([cell])
    levels = read_foundation(town.settings).levels_at(vertices)
    return KINDS[int(new_cells(keys_of(vertices, layers), 0, levels).kinds[0])]
