"""The operators that raise, lower, repaint and delete the selected cells."""

import bpy

from ...geometry.cells.table import CellKind
from ...scene.store.building import KIND_ITEMS
from ...scene.store.schema import field
from ...scene.town import regions
from ..building.colors import SwatchOperator
from .base import SelectionOperator
from .selection import select_keys


class STONEWRIGHT_OT_raise_cells(SelectionOperator):
    """Add a floor to every selected building. Streets stay as they are"""

    bl_label = "Raise"

    def run(self, context: bpy.types.Context) -> None:
        town, keys = self.selection(context)
        select_keys(town, regions.raise_storey(town, keys))


class STONEWRIGHT_OT_lower_cells(SelectionOperator):
    """Take a floor off every selected building that has more than one"""

    bl_label = "Lower"

    def run(self, context: bpy.types.Context) -> None:
        town, keys = self.selection(context)
        select_keys(town, regions.lower_storey(town, keys))


class STONEWRIGHT_OT_delete_cells(SelectionOperator):
    """Remove the selected cells. Ground stays where a building still stands on it"""

    bl_label = "Delete Cells"

    def run(self, context: bpy.types.Context) -> None:
        town, keys = self.selection(context)
        regions.delete(town, keys)
        select_keys(town, keys[:0])


class STONEWRIGHT_OT_recolor_cells(SelectionOperator, SwatchOperator):
    """Give every selected building this wall color"""

    bl_label = "Recolor"

    def run(self, context: bpy.types.Context) -> None:
        regions.recolor(*self.selection(context), self.color)


class STONEWRIGHT_OT_set_cells_kind(SelectionOperator):
    """Turn the selection into this kind. If it has both, buildings and ground each stay so"""

    bl_label = "Change Kind"

    kind: str = field("Kind", "What the selected cells build", items=KIND_ITEMS[1:])

    def run(self, context: bpy.types.Context) -> None:
        regions.change_kind(*self.selection(context), CellKind[self.kind])
