"""Which terrain the panels and operators speak of."""

from contextlib import suppress

import bpy

from ...geometry.core.errors import StonewrightError
from ...scene.terrain import Terrain, is_terrain
from ..common.base import Operator


def visible_terrains(context: bpy.types.Context) -> list[Terrain]:
    """The active one first. One from a newer release does not count."""
    terrains = []
    for obj in dict.fromkeys(filter(is_terrain, (context.active_object, *context.visible_objects))):
        with suppress(StonewrightError):
            terrains.append(Terrain(obj))
    return terrains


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
