"""What the three carving operators share: their targets, their settings and their debris."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

import bpy
from mathutils import Vector

from ...geometry.core.errors import StonewrightError
from ...scene.carve import Cut, let_fall
from ...scene.carve.debris import CHIP_MARK, discard
from ...scene.carve.settings import carve_settings, pieces_property
from ..common.modal import ModalOperator
from . import debug

Outcome = tuple[bpy.types.Object, Cut]

# Each stroke starts from the tools' settings, not from the last stroke's redo panel.
FRESH: Any = {"SKIP_SAVE"}
UNSEEN = {"SKIP_SAVE", "HIDDEN"}
MESHES_ONLY = "Convert a town, house, curve or text to a mesh first."


def vector_property(name: str, description: str, default: tuple[float, ...] = (0, 0, 0)) -> Any:
    return bpy.props.FloatVectorProperty(
        name=name, description=description, subtype="XYZ", default=default, options=FRESH
    )


class CarveOperator(ModalOperator):
    """The stroke fills in the operator's properties, so that the redo panel can replay it."""

    cancel_keys = frozenset({"ESC", "RIGHTMOUSE"})
    from_settings: tuple[str, ...] = ("pieces",)
    in_redo_panel: tuple[str, ...] = ()

    if TYPE_CHECKING:
        targets: Any
        pieces: str
    else:
        targets: bpy.props.CollectionProperty(
            name="Targets",
            description="The objects to cut, by name; without any, the active object",
            type=bpy.types.PropertyGroup,
            options=UNSEEN,
        )
        pieces: pieces_property(options=FRESH)

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        layout.use_property_split = True
        for name in self.in_redo_panel:
            (layout.row() if name in ("pieces", "chips") else layout).prop(
                self, name, expand=name in ("pieces", "chips")
            )

    def adopt_settings(self, context: bpy.types.Context) -> None:
        for name in self.from_settings:
            if not self.properties.is_property_set(name):
                setattr(self, name, getattr(carve_settings(context.scene), name))

    def target_objects(self, context: bpy.types.Context) -> list[bpy.types.Object]:
        found = [context.scene.objects.get(item.name) for item in self.targets] or [context.object]
        if not all(found):
            raise StonewrightError("There is nothing to cut. Select a mesh first.")
        return [obj for obj in found if obj]

    def collect(self, obj: bpy.types.Object, cut: Cut, lift: Vector | None = None) -> Outcome:
        """Chips are moved by `lift`, since in their place they would hide the mark."""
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
        if not any(cut.changed for _, cut in outcomes):
            self.report({"WARNING"}, "The cut missed. It acts on the mesh beneath any modifiers.")
