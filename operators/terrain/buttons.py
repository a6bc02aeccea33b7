"""The buttons that change the current terrain: its forest and its ground."""

import bpy

from .base import TerrainOperator, current_terrain


class STONEWRIGHT_OT_plant_trees(TerrainOperator):
    """Plant the trees that are set here, in place of any that stand"""

    bl_label = "Plant Trees"

    def run(self, context: bpy.types.Context) -> None:
        current_terrain(context).replant()


class STONEWRIGHT_OT_remove_trees(TerrainOperator):
    """Take the whole forest away"""

    bl_label = "Remove Trees"

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        if reason := super().disabled_reason(context):
            return reason
        return None if current_terrain(context).settings.has_forest else "There are no trees"

    def run(self, context: bpy.types.Context) -> None:
        current_terrain(context).remove_trees()


class STONEWRIGHT_OT_refresh_terrain(TerrainOperator):
    """Read the heightmap again, as after painting on it, and rebuild the roads and the forest"""

    bl_label = "Refresh Terrain"

    def run(self, context: bpy.types.Context) -> None:
        current_terrain(context).refresh()
