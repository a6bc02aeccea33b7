"""What the three carving operators share: their targets, their settings and their debris."""

from collections import defaultdict
from functools import partial
from typing import Any

import bpy
from mathutils import Vector

from ...geometry.core.errors import StonewrightError
from ...scene.carve import Cut, let_fall
from ...scene.carve.debris import CHIP_MARK, discard
from ...scene.store.carve import CarveSettings, pieces_field
from ...scene.store.schema import Items, field
from ..common.controls import CANCEL_OR_RIGHT_CLICK
from ..common.keys import MODIFIERS
from ..common.modal import ModalOperator
from . import debug

Outcome = tuple[bpy.types.Object, Cut]

# Each stroke starts from the tools' settings, not from the last stroke's redo panel.
NOT_SAVED = {"SKIP_SAVE"}
HIDDEN = {"SKIP_SAVE", "HIDDEN"}

vector_field = partial(field, subtype="XYZ", options=NOT_SAVED)
distance_field = partial(field, subtype="DISTANCE", options=NOT_SAVED)


class CarveOperator(ModalOperator):
    """A tool whose stroke fills in its properties, so that the redo panel can replay it."""

    cancel_control = CANCEL_OR_RIGHT_CLICK
    ignored_modifiers = MODIFIERS
    ends_with_stopped_work = True
    from_settings: tuple[str, ...] = ("pieces",)
    in_redo_panel: tuple[str, ...] = ()

    targets: Items[bpy.types.PropertyGroup] = field(
        "Targets", "The objects to cut, by name; without any, the active object", options=HIDDEN
    )
    pieces: str = pieces_field(options=NOT_SAVED)

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        layout.use_property_split = True
        for name in self.in_redo_panel:
            self.draw_setting(layout, name)

    def draw_setting(self, layout: Any, name: str) -> None:
        is_expanded = name in ("pieces", "chips")
        (layout.row() if is_expanded else layout).prop(self, name, expand=is_expanded)

    def adopt_settings(self, context: bpy.types.Context) -> None:
        for name in self.from_settings:
            if not self.properties.is_property_set(name):
                setattr(self, name, getattr(CarveSettings.of(context.scene), name))

    def target_objects(self, context: bpy.types.Context) -> list[bpy.types.Object]:
        found = [context.scene.objects.get(item.name) for item in self.targets] or [context.object]
        if not all(found):
            raise StonewrightError("There is nothing to cut. Select a mesh first.")
        return [obj for obj in dict.fromkeys(found) if obj]

    def collect(self, obj: bpy.types.Object, cut: Cut, lift: Vector | None = None) -> Outcome:
        """Deal with a cut's debris. Chips move by `lift`, since they would hide the mark."""
        debug.remember(cut)
        for chip in cut.chips:
            chip[CHIP_MARK] = True
            chip.matrix_world.translation += lift or Vector()
        if self.pieces == "DELETE":
            discard(cut.pieces)
            cut.pieces = []
        return obj, cut

    def conclude(self, outcomes: list[Outcome], chips: str = "KEEP") -> None:
        """Let debris fall, and say what the artist should know."""
        falling: defaultdict[bpy.types.Object, list[bpy.types.Object]] = defaultdict(list)
        for obj, cut in outcomes:
            falling[obj] += cut.pieces * (self.pieces == "FALL") + cut.chips * (chips == "FALL")
        for obj, debris in falling.items():
            let_fall(debris, against=obj)
        applied = [f'{", ".join(cut.applied)} on "{o.name}"' for o, cut in outcomes if cut.applied]
        if applied:
            self.report({"INFO"}, f"Applied {'; '.join(applied)}, to cut the shape that you see.")
        if not any(cut.changed for _, cut in outcomes):
            self.report({"WARNING"}, "The cut missed, and nothing has changed.")
