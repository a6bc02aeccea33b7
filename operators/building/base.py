"""What the buttons share that work on a town or a house alike."""

import bpy

from ...geometry.core.errors import StonewrightError
from ...scene.building.api import Building
from ..common.base import KindOperator
from .current import current_building


class BuildingOperator(KindOperator):
    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        if current_building(context) is None:
            return "Make or select a town or a house first"
        return super().disabled_reason(context)

    def building(self, context: bpy.types.Context) -> Building:
        if (building := current_building(context, self.kind)) is None:
            raise StonewrightError("No town or house is in sight. Reveal one, or build one first.")
        return building
