"""The base of the operators that lay a road along a line."""

from typing import Any

import bpy

from ...scene.store.schema import field
from ..terrain.base import TerrainOperator, current_terrain
from .active import make_active, next_road


class RoadOperator(TerrainOperator):
    add: bool = field(
        "Add",
        "Add a road. Otherwise a loop takes the place of the first road",
        options={"HIDDEN", "SKIP_SAVE"},
    )

    def lay(
        self, context: bpy.types.Context, source: Any, closed: bool | None = None, **how: Any
    ) -> None:
        terrain = current_terrain(context)
        if self.add:
            make_active(terrain.add_road(source, closed=closed, **next_road(terrain), **how))
        else:
            terrain.set_road(source, width=terrain.settings.road_width, **how)
