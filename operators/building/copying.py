"""What the buttons share that make a new object from a town or a house, and may hide it."""

from typing import Any

import bpy

from ...scene.building.api import Building
from ..common.base import Operator, select_only
from .aim import current_building, hide, why_not_built
from .base import BuildingOperator


class CopyOperator(BuildingOperator):
    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        # The redo panel asks too, when the original is already hidden behind its copy.
        last: list[Any] = context.window_manager.operators[-1:]
        was_last = any(each.bl_rna.identifier == cls.__name__ for each in last)
        is_redo = was_last and current_building(context) is None
        return (None if is_redo else why_not_built(context)) or Operator.disabled_reason(context)

    def present(
        self, context: bpy.types.Context, copy: bpy.types.Object, hidden: Building | None
    ) -> None:
        select_only(context, copy)
        if hidden:
            hide(hidden)
