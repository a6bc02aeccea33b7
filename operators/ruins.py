"""Makes a ruin of a town or a house."""

from typing import TYPE_CHECKING

import bpy

from ..scene.carve.settings import carve_settings
from ..scene.ruins.api import make_ruin
from .building.copying import CopyOperator

BLOW = 0.7  # cells across


class STONEWRIGHT_OT_make_ruin(CopyOperator):
    """Make a weathered copy that can be carved, with masonry inside. The original is kept"""

    bl_idname = "stonewright.make_ruin"
    bl_label = "Make Ruin"
    is_slow = True

    if TYPE_CHECKING:
        weathering: float
        seed: int
        overgrowth: bool
        hide_original: bool
    else:
        weathering: bpy.props.FloatProperty(
            name="Weathering",
            description="From a whole, solid shell at 0 to the stumps of walls at 1",
            subtype="FACTOR",
            default=0.5,
            min=0,
            max=1,
        )
        seed: bpy.props.IntProperty(name="Seed", description="Another number fells other walls")
        overgrowth: bpy.props.BoolProperty(
            name="Overgrowth", description="Add rubble, ivy, bushes and trees", default=True
        )
        hide_original: bpy.props.BoolProperty(
            name="Hide Original",
            description="Hide the town or house in the viewport and in renders, but keep its water",
            default=True,
        )

    def run(self, context: bpy.types.Context) -> None:
        building = self.building(context)
        ruin = make_ruin(
            building,
            weathering=self.weathering,
            seed=self.seed,
            overgrowth=self.overgrowth,
            water=self.hide_original,
        )
        self.present(context, ruin, building if self.hide_original else None)
        tools = carve_settings(context.scene)
        if not tools.is_property_set("size"):  # The usual share of a whole town is a street.
            tools.size = min(tools.size, 100 * BLOW * building.cell_size / max(ruin.dimensions[:]))
        self.report({"INFO"}, "Carve it further with the tools in the Carve panel")


CLASSES = (STONEWRIGHT_OT_make_ruin,)
