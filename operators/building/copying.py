"""The buttons that make a new object from a town or a house, and may hide it."""

from typing import Any

import bpy

from ...scene.building.api import Building
from ...scene.building.timelapse import MAX_FRAMES
from ...scene.store.schema import field
from ...scene.town.api import Town
from ..common.base import Operator, select_only
from .base import BuildingOperator
from .current import current_building, set_hidden

_HIDE_ORIGINAL = field(
    "Hide Original", "Hide the town or house in the viewport and in renders", default=True
)
_SEPARATE_ITEMS = [
    ("NOTHING", "Nothing", "Make one object"),
    ("BUILDINGS", "Buildings", "Make an object of each building of a town, with its props in it"),
    (
        "PROPS",
        "Buildings and Props",
        "Make an object of each building of a town, with its windows, doors and other props as "
        "linked duplicates",
    ),
]


class CopyOperator(BuildingOperator):
    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        # The redo panel asks too, when the original is already hidden behind its copy.
        last: list[Any] = context.window_manager.operators[-1:]
        was_last = any(each.bl_rna.identifier == cls.__name__ for each in last)
        building = current_building(context)
        if building is None and not was_last:
            return "Start a town or a house first"
        if building and not building.cells:
            return "Build something first"
        return Operator.disabled_reason(context)

    def present(
        self, context: bpy.types.Context, copy: bpy.types.Object, hidden: Building | None
    ) -> None:
        """Select the copy, and hide the original if one is given."""
        select_only(context, copy)
        if hidden:
            set_hidden(hidden.object, True)


class STONEWRIGHT_OT_convert_to_mesh(CopyOperator):
    """Make ordinary meshes of the town or house, to edit or export. The original is kept"""

    bl_label = "Convert to Mesh"
    is_slow = True

    details: bool = field(
        "Details",
        "Include trim, windows and doors. Without them the mesh is watertight",
        default=True,
    )
    hide_town: bool = _HIDE_ORIGINAL
    separate: str = field("Separate", "What becomes an object of its own", items=_SEPARATE_ITEMS)

    def run(self, context: bpy.types.Context) -> None:
        building = self.building(context)
        hidden = building if self.hide_town else None
        if self.separate != "NOTHING" and isinstance(building, Town):
            linked = self.separate == "PROPS"
            made = building.to_objects(details=self.details, linked_props=linked).all_objects[:]
            self.present(context, next(obj for obj in made if not obj.parent), hidden)
            self.report({"INFO"}, f"Made {len(made):,} objects")
        else:  # A house is one building.
            self.present(context, building.to_mesh(details=self.details), hidden)


class STONEWRIGHT_OT_bake_timelapse(CopyOperator):
    """Make an animated copy that grows in the order of building. It renders without Stonewright"""

    bl_label = "Bake Time-lapse"

    frames: int = field(
        "Frames",
        "How long the building takes. At 0 it suits the number of cells",
        min=0,
        max=MAX_FRAMES,
        soft_max=1000,
    )
    ripples: bool = field("Ripples", "Send a ring out from the cells as they come", default=True)
    hide_original: bool = _HIDE_ORIGINAL

    def run(self, context: bpy.types.Context) -> None:
        building = self.building(context)
        copy = building.bake_timelapse(frames=self.frames or None, ripples=self.ripples)
        self.present(context, copy, building if self.hide_original else None)
        context.scene.frame_set(context.scene.frame_end)  # The first frame is empty.
        self.report({"INFO"}, "Press Space to play the time-lapse")
