"""What the operators share that act on the selected cells."""

import bpy

from ...geometry.core.arrays import Ints
from ...geometry.core.errors import StonewrightError
from ...scene.building.api import is_building
from ...scene.town.api import Town
from ..building.base import CurrentTownOperator
from ..building.current import current_town
from ..common import notice
from ..common.base import Result
from ..common.toolbar import ToolKeys
from ..common.viewport import in_viewport
from .selection import selected_keys

NOTHING_SELECTED = "No cell is selected. Click a building with the Select Cells tool first."


class SelectToolOperator(CurrentTownOperator):
    """An operator that may be called by a key of the Select tool."""

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        if ToolKeys(context).yields(self, event):
            return {"PASS_THROUGH"}
        return self.without_cells(context, event) or self.execute(context)

    def without_cells(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        """The result of a key or a button that has no cells to act on; None if it has some."""
        return None


class SelectionOperator(SelectToolOperator):
    """It is not grayed without a selection: its key would go on to delete or move the town."""

    def selection(self, context: bpy.types.Context) -> tuple[Town, Ints]:
        if not len(keys := selected_keys(town := current_town(context))):
            raise StonewrightError(NOTHING_SELECTED)
        return town, keys

    def without_cells(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        if len(selected_keys(current_town(context))) or not in_viewport(context):
            return None
        objects = context.selected_objects
        if objects and not any(map(is_building, objects)) and "MOUSE" not in event.type:
            return {"PASS_THROUGH"}  # The key is meant for the user's own objects.
        notice.show(context, event, NOTHING_SELECTED)
        return {"CANCELLED"}
