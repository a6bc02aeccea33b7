"""Planting and felling a terrain's forest."""

import bpy

from ...scene.terrain import Terrain
from .base import TerrainOperator, current_terrain


class STONEWRIGHT_OT_plant_trees(TerrainOperator):
    """Plant the trees that are set here, in place of any that stand"""

    bl_idname = "stonewright.plant_trees"
    bl_label = "Plant Trees"

    def change(self, context: bpy.types.Context, terrain: Terrain) -> None:
        terrain.replant()


class STONEWRIGHT_OT_remove_trees(TerrainOperator):
    """Take the whole forest away"""

    bl_idname = "stonewright.remove_trees"
    bl_label = "Remove Trees"

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        return super().disabled_reason(context) or (
            None if current_terrain(context).settings.has_forest else "There are no trees"
        )

    def change(self, context: bpy.types.Context, terrain: Terrain) -> None:
        terrain.remove_trees()
