"""The Draw Outline tool: click a shore on the ground, and a town starts inside it."""

import bpy
from mathutils import Vector

from ...scene.store.schema import Items, field
from ..common import framing
from ..common.base import Result
from ..common.controls import Control
from .base import NewTownOperator
from .outline_pen import OutlinePen

ROOM = 30  # edge lengths that the view shows, at least, when drawing starts
RESIZES = (0.8, 1.25)
RESIZE = Control("Cell Size", "DOWN_ARROW UP_ARROW", "LEFT_BRACKET RIGHT_BRACKET")


class STONEWRIGHT_OT_draw_outline(OutlinePen, NewTownOperator):
    """Click the corners of a shore on the ground, and start a town inside it"""

    bl_label = "Draw Outline"

    ground: Items[bpy.types.PropertyGroup] = field(
        "Ground", "The objects that the town stands on, by name", options={"HIDDEN", "SKIP_SAVE"}
    )

    def cell_size(self, context: bpy.types.Context) -> float:
        return self.edge_length

    def run(self, context: bpy.types.Context) -> None:
        names = self.ground.keys()
        ground = [obj for obj in context.scene.objects if obj.name in names]
        self.add_town(context, self.outline(), ground=ground)

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        first = self.begin(context, event, RESIZE)
        framing.make_room(context, ROOM * self.edge_length, first and Vector(first.position))
        return None

    def press(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        control, variant = self.bindings.pressed(event)
        if control is RESIZE:
            self.edge_length *= RESIZES[variant]
            return None
        return super().press(context, event)

    def _fill_in(self) -> None:
        super()._fill_in()
        self.ground.clear()
        shore = self._drawn.loops[0]
        names = [name for point in shore if (name := self._spots[point].ground)]
        if 2 * len(names) >= len(shore):  # A corner that strayed onto a prop does not count.
            for name in dict.fromkeys(names):
                self.ground.add().name = name
