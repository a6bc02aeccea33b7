"""Which terrain the panels and operators speak of."""

import bpy

from ...scene.terrain import Terrain
from ...scene.world.visible import visible_terrains
from ..common.base import Operator


def current_terrain(context: bpy.types.Context) -> Terrain | None:
    return next(iter(visible_terrains(context)), None)


class TerrainOperator(Operator):
    """An operator that changes the current terrain in `change`."""

    is_slow = True

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        terrain = current_terrain(context)
        if terrain is None:
            return "Add a terrain first"
        if not terrain.object.is_editable or terrain.object.override_library:
            return "The terrain is linked from another file. Make it local to change it"
        return super().disabled_reason(context)

    def change(self, context: bpy.types.Context, terrain: Terrain) -> None:
        raise NotImplementedError

    def run(self, context: bpy.types.Context) -> None:
        self.change(context, current_terrain(context))
