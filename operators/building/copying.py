"""What the buttons share that make a new object from a town or a house, and may hide it."""

from typing import Any

import bpy

from ...scene.building.api import Building
from ..common.base import Operator, select_only
from .base import BuildingOperator
from .current import current_building, set_hidden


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
