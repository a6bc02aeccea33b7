"""What the operators share that work on a town or a house alike."""

import bpy
from mathutils import Vector

from ...geometry.core.errors import StonewrightError
from ...scene.building.api import Building
from ...scene.store.schema import field
from ..common.base import KindOperator, Operator
from ..common.viewport import Ray
from .current import current_building, current_town

_RAY = {"subtype": "XYZ", "options": {"HIDDEN", "SKIP_SAVE"}}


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


class CurrentTownOperator(Operator):
    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        return super().disabled_reason(context) if current_town(context) else "Start a town first"


class RayOperator(Operator):
    """An operator that works under the mouse, or along a ray that a script gives."""

    origin: Vector = field("Origin", "For scripts: where the ray starts", **_RAY)
    direction: Vector = field(
        "Direction", "For scripts: where the ray points", default=(0.0, 0.0, -1.0), **_RAY
    )

    @property
    def ray(self) -> Ray:
        return Ray(self.origin.copy(), self.direction.normalized())
