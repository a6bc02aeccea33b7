"""Overruling the roof under the mouse: the operator, and the menu that a click opens."""

from typing import Any, NamedTuple

import bpy

from ...geometry.core.errors import StonewrightError
from ...scene.building.api import Cell
from ...scene.store.schema import field
from ...scene.town.api import Town
from ...scene.town.roofs import Roof
from ..building.base import RayOperator
from ..common.viewport import Ray
from .aim import surface_under

FORMS = {
    "gable": "A ridge that ends in upright walls",
    "hip": "A ridge that slopes down at its ends",
    "flat": "A terrace to walk on",
    "cone": "A low point",
    "spire": "A tall point",
    "lighthouse": "A gallery with a lantern",
    "windmill": "A cap with sails",
}
AUTOMATIC, TURN = "AUTOMATIC", "TURN"
CHANGES = [
    (AUTOMATIC, "Automatic", "Let the rules decide again"),
    (TURN, "Turn Ridge", "Run the ridge in the next direction"),
    *((form.upper(), form.title(), tip) for form, tip in FORMS.items()),
]


class AimedRoof(NamedTuple):
    town: Town
    cell: Cell
    roof: Roof

    @property
    def name(self) -> str:
        is_tower = self.roof.form in ("lighthouse", "windmill", "spire")
        return self.roof.form.title() + ("" if is_tower else " Roof")

    def cells(self) -> list[Cell]:
        """The cells of its building that are roofed at the same height."""
        level = (cell for cell in self.town.building_at(self.cell) if cell[1] == self.cell[1])
        return [cell for cell in level if _is_top(self.town, cell)]

    def try_next(self) -> None:
        form, forms = self.roof.form, list(self.roof.forms)
        if forms in ([], [form]):
            raise StonewrightError(f"Only a {self.name.lower()} fits here.")
        following = forms.index(form) + 1 if form in forms else 0
        self.town.set_roof(self.cells(), forms[following % len(forms)])


def roof_under(context: bpy.types.Context, ray: Ray) -> AimedRoof | None:
    surface = surface_under(context, ray)
    if not (surface and surface.cell and surface.faces_up and _is_top(surface.town, surface.cell)):
        return None
    roof = surface.town.roof_at(surface.cell)
    return roof and AimedRoof(surface.town, surface.cell, roof)


def _is_top(town: Town, cell: Cell) -> bool:
    (vertex, layer), filled = cell, town.cells
    return not any((vertex, over) in filled for over in range(layer + 1, town.top_layer + 1))


class STONEWRIGHT_OT_set_roof(RayOperator):
    """Overrule the form of a roof, or the way its ridge runs"""

    bl_label = "Set Roof"
    bl_options = {"UNDO"}

    form: str = field("Form", "What becomes of the roof", items=CHANGES, options={"SKIP_SAVE"})
    one_cell: bool = field(
        "One Cell", "Leave the rest of the building's roof as it is", options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return next(tip for name, _, tip in CHANGES if name == properties.form)

    def run(self, context: bpy.types.Context) -> None:
        context.view_layer.update()
        if (aimed := roof_under(context, self.ray)) is None:
            raise StonewrightError("The ray meets no roof. Aim it at the top of a town's house.")
        cells = [aimed.cell] if self.one_cell else aimed.cells()
        if self.form == TURN:
            aimed.town.turn_ridge(cells)
        else:
            aimed.town.set_roof(cells, None if self.form == AUTOMATIC else self.form.lower())


def open_menu(context: bpy.types.Context, ray: Ray, aimed: AimedRoof) -> None:
    """Offer the forms that a roof can take, for its building and for the one cell."""
    roof, is_single = aimed.roof, len(aimed.cells()) == 1

    def draw_column(layout: Any, *, one_cell: bool) -> None:
        def button(form: str, text: str, icon: str) -> None:
            pressed = layout.operator("stonewright.set_roof", text=text, icon=icon)
            pressed.origin, pressed.direction = ray
            pressed.form, pressed.one_cell = form, one_cell

        if not is_single:
            layout.label(text="This Cell" if one_cell else "Building")
            layout.separator()
        for form in roof.forms:
            button(form.upper(), form.title(), f"RADIOBUT_{'ON' if form == roof.form else 'OFF'}")
        layout.separator()
        if "gable" in roof.forms:
            button(TURN, "Turn Ridge", "FILE_REFRESH")
        button(AUTOMATIC, "Automatic", "SHADERFX")

    def draw(menu: Any, _: bpy.types.Context) -> None:
        menu.layout.operator_context = "EXEC_DEFAULT"
        row = menu.layout.row()
        for one_cell in (False, True)[: 2 - is_single]:
            draw_column(row.column(), one_cell=one_cell)

    context.window_manager.popup_menu(draw, title="Roof")
