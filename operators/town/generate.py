"""Lays out a whole town at one press."""

from typing import TYPE_CHECKING, Any

import bpy

from ...scene.town.api import MAX_GENERATED_HEIGHT
from ..building.aim import current_town
from ..common.base import Operator


class STONEWRIGHT_OT_generate_town(Operator):
    """Replace what is built by quays, streets, squares, rows, towers and bridges"""

    bl_idname = "stonewright.generate_town"
    bl_label = "Generate Town"
    is_slow = True

    if TYPE_CHECKING:
        seed: int
        density: float
        height: int
    else:
        seed: bpy.props.IntProperty(name="Seed", description="Another number gives another town")
        density: bpy.props.FloatProperty(
            name="Density",
            description="From bare quays at 0 to a warren of alleys at 1",
            subtype="FACTOR",
            default=0.6,
            min=0,
            max=1,
        )
        height: bpy.props.IntProperty(
            name="Height",
            description="The most floors that a house has. Towers rise higher",
            default=4,
            min=1,
            max=MAX_GENERATED_HEIGHT,
            soft_max=10,
        )

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        return (
            super().disabled_reason(context)
            if current_town(context)
            else "Make or select a town first"
        )

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if not self.properties.is_property_set("seed", ghost=False):
            self.seed += 1  # from the last press, so that each press gives another town
        return self.execute(context)

    def run(self, context: bpy.types.Context) -> None:
        town: Any = current_town(context)
        town.generate(seed=self.seed, density=self.density, height=self.height)


CLASSES = (STONEWRIGHT_OT_generate_town,)
