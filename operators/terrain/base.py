"""The current terrain, and the bases of the operators that need one."""

import bpy

from ...scene.terrain import Terrain
from ...scene.world.visible import visible_terrains
from ..common.base import Operator


def current_terrain(context: bpy.types.Context) -> Terrain | None:
    return next(iter(visible_terrains(context)), None)


class TerrainOperator(Operator):
    """An operator that changes the current terrain."""

    is_slow = True

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        if (terrain := current_terrain(context)) is None:
            return "Add a terrain first"
        if not terrain.object.is_editable or terrain.object.override_library:
            return "The terrain is linked from another file. Make it local to change it"
        return super().disabled_reason(context)


class RideOperator(Operator):
    """An operator that needs a terrain with a road."""

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        if (terrain := current_terrain(context)) is None:
            return "Add a terrain first"
        if not len(terrain.road):
            return "Give the terrain a road first"
        if bpy.app.is_job_running("RENDER"):
            return "Wait for the render to end, or stop it with Esc"
        return super().disabled_reason(context)
