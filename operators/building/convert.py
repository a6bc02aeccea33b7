"""The button that turns a town or a house into one ordinary mesh."""

import bpy

from ...scene.store.schema import field
from .copying import CopyOperator


class STONEWRIGHT_OT_convert_to_mesh(CopyOperator):
    """Make one ordinary mesh of the town or house, to edit or export. The original is kept"""

    bl_idname = "stonewright.convert_to_mesh"
    bl_label = "Convert to Mesh"
    is_slow = True

    details: bool = field(
        "Details",
        "Include trim, windows and doors. Without them the mesh is watertight",
        default=True,
    )
    hide_town: bool = field(
        "Hide Original", "Hide the town or house in the viewport and in renders", default=True
    )

    def run(self, context: bpy.types.Context) -> None:
        building = self.building(context)
        copy = building.to_mesh(details=self.details)
        self.present(context, copy, building if self.hide_town else None)


CLASSES = (STONEWRIGHT_OT_convert_to_mesh,)
