"""Buttons that join the parts into one world."""

import bpy

from ..scene.store.schema import field
from ..scene.world.palettes import share_palette
from .building.base import BuildingOperator
from .building.current import hidden_root, set_hidden
from .common.base import KindOperator
from .terrain.base import current_terrain


class STONEWRIGHT_OT_reveal(KindOperator):
    """Show the town or house that a ruin, a time-lapse or a mesh was made from, to build on it"""

    bl_label = "Show Original"

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        return super().disabled_reason(context) if hidden_root(context) else "Nothing is hidden"

    def run(self, context: bpy.types.Context) -> None:
        if root := hidden_root(context, self.kind):
            set_hidden(root, False)
            context.view_layer.objects.active = root


class STONEWRIGHT_OT_settle(BuildingOperator):
    """Set this down on the terrain under it. Trees keep clear, and a road leads through"""

    bl_label = "Stand on Terrain"
    is_slow = True

    follow: bool = field(
        "Follow Slope",
        "Step a town up the slope, which keeps its shape. Otherwise the ground is cut level for it",
        default=True,
    )

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        has_terrain = current_terrain(context) is not None
        return super().disabled_reason(context) if has_terrain else "Add a terrain first"

    def run(self, context: bpy.types.Context) -> None:
        if not self.properties.is_property_set("follow"):
            self.follow = self.options.is_invoke  # A script must ask for it.
        current_terrain(context).settle(self.building(context), follow=self.follow)


class STONEWRIGHT_OT_update_lane(BuildingOperator):
    """Bring back what a road cleared, after you have moved the town or deleted its terrain"""

    bl_label = "Update Road Lane"
    is_slow = True

    def run(self, context: bpy.types.Context) -> None:
        town = self.building(context)
        before = town.cells
        town.refresh()
        if town.cells == before:
            self.report({"INFO"}, "Nothing came back: the road still runs through here")


class STONEWRIGHT_OT_share_palette(BuildingOperator):
    """Give these colors to every town, house, terrain and tree in the scene"""

    bl_label = "Use Everywhere"

    def run(self, context: bpy.types.Context) -> None:
        share_palette(self.building(context))
