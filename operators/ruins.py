"""Makes a ruin of a town or a house."""

import bpy

from ..scene.ruins.api import make_ruin
from ..scene.store.carve import CarveSettings
from ..scene.store.schema import field
from .building.copying import CopyOperator

BLOW = 0.7  # cells across


class STONEWRIGHT_OT_make_ruin(CopyOperator):
    """Make a weathered copy that can be carved, with masonry inside. The original is kept"""

    bl_label = "Make Ruin"
    is_slow = True

    weathering: float = field(
        "Weathering",
        "From a whole, solid shell at 0 to the stumps of walls at 1",
        subtype="FACTOR",
        default=0.5,
        min=0,
        max=1,
    )
    seed: int = field("Seed", "Another number fells other walls")
    overgrowth: bool = field("Overgrowth", "Add rubble, ivy, bushes and trees", default=True)
    hide_original: bool = field(
        "Hide Original",
        "Hide the town or house in the viewport and in renders, but keep its water",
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
        tools = CarveSettings.of(context.scene)
        if not tools.is_property_set("size"):  # The usual share of a whole town is a street.
            tools.size = min(tools.size, 100 * BLOW * building.cell_size / max(ruin.dimensions[:]))
        self.report({"INFO"}, "Carve it further with the tools in the Carve panel")
