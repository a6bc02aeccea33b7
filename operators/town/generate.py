"""The button that lays out a whole town at one press."""

from typing import NamedTuple

import bpy
import numpy as np

from ...geometry.core.errors import StonewrightError
from ...geometry.town.cells import MAX_LAYERS
from ...geometry.town.layouts.land import HIGHEST_GROUND
from ...scene.store.schema import field
from ...scene.town.api import MAX_GENERATED_HEIGHT, Town
from ...scene.town.infill import new_land_to_fill
from ...scene.world import first_town
from ..building.current import current_town
from ..common.base import FACTOR, Result, SeededOperator
from ..select.preview import vertices_on_show
from ..select.selection import select_keys, selected_vertices


class LayoutPreset(NamedTuple):
    """The settings that a layout starts with."""

    description: str
    density: float
    height: int
    hill: float  # a share of the hill that suits the grid
    walls: bool


PRESETS = {
    "HARBOR": LayoutPreset("Quays, rows of houses, towers and bridges", 0.6, 4, 0, False),
    "HILL_TOWN": LayoutPreset("A walled town that climbs to a church on a square", 0.6, 3, 1, True),
    "CASTLE": LayoutPreset("A keep and a hall inside a rampart, on a hill", 0.6, 3, 1, True),
    "VILLAGE": LayoutPreset("Low houses and gardens along a few lanes", 0.35, 2, 0.3, False),
}


class STONEWRIGHT_OT_generate_town(SeededOperator):
    """Replace what is built, or only what is selected, by a town that can be edited"""

    bl_label = "Generate Town"
    is_slow = True

    # Not `layout`, which is where an operator draws.
    preset: str = field(
        "Layout",
        "What to generate. Choosing one also sets its density, height, hill and walls",
        items=[
            (name, name.replace("_", " ").title(), each.description)
            for name, each in PRESETS.items()
        ],
        options={"SKIP_SAVE"},
    )
    seed: int = field("Seed", "Another number gives another town")
    density: float = field(
        "Density", "From bare quays at 0 to a warren of alleys at 1", default=0.6, **FACTOR
    )
    height: int = field(
        "Height",
        "The most floors that a house has. Towers rise higher",
        default=4,
        min=1,
        max=MAX_GENERATED_HEIGHT,
        soft_max=10,
    )
    hill: int = field(
        "Hill", "The layers that the ground rises", min=0, max=HIGHEST_GROUND, soft_max=16
    )
    walls: bool = field("Walls", "Ring the town with a rampart, towers and gates")
    only_selected: bool = field(
        "Only Selected",
        "Put lanes and new houses on the ground of the selected cells, and leave the rest alone",
        options={"SKIP_SAVE"},
    )
    only_new: bool = field(
        "Only New Land",
        "Fill the land that was last added, lead a lane to it, and leave the rest alone",
        options={"SKIP_SAVE"},
    )
    set_for: str = field(options={"HIDDEN"})  # the layout and the grid that these were last set for

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        if current_town(context) is None:
            return "Make or select a town first"
        return super().disabled_reason(context)

    def draw(self, context: bpy.types.Context) -> None:
        layout, town = self.layout, current_town(context)
        layout.use_property_split, layout.use_property_decorate = True, False
        for name in ("preset", "seed", "density", "height"):
            layout.prop(self, name)
        if self.only_selected or (town and len(vertices_on_show(context, town))):
            layout.prop(self, "only_selected")
        if town and town.grid.new_land:
            layout.prop(self, "only_new")
        if self.only_selected or self.only_new:
            return
        if not (town and town.follows_terrain):
            layout.prop(self, "hill")
        if self.preset != "CASTLE":
            layout.prop(self, "walls")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        self.count_on()
        town = current_town(context)
        if not (self.only_new or self.properties.is_property_set("only_selected")):
            self.only_selected = len(vertices_on_show(context, town)) > 0  # A script must ask.
        if self.only_selected or self.only_new or not town.has_hand_work:
            return self.execute(context)
        return context.window_manager.invoke_confirm(
            self,
            event,
            title=f'Replace all of "{town.object.name}"?',
            message="What you built, painted or removed by hand will be lost.",
            confirm_text="Generate",
            icon="WARNING",
        )

    def run(self, context: bpy.types.Context) -> None:
        town = current_town(context)
        self._take_preset(town)
        if self.only_selected or self.only_new:
            self._generate_part(town)
        else:
            self._generate_all(town)
        first_town.reframe(context)

    def _generate_part(self, town: Town) -> None:
        selected = selected_vertices(town)[: None if self.only_selected else 0]
        if self.only_selected and not len(selected):
            raise StonewrightError("No cell is selected. Select some with the Select tool first.")
        if self.only_new and not town.grid.new_land:
            raise StonewrightError("The town has no new land. Add some with Extend Outline first.")
        new = new_land_to_fill(town) if self.only_new else []
        only = [*((vertex, 0) for vertex in selected.tolist()), *new]
        town.generate(
            seed=self.seed, density=self.density, height=self.height, layout=self.preset, only=only
        )
        if len(selected):  # The new houses take the old ones' place, ready for another press.
            keys = town.settings.cell_table.read().keys
            select_keys(town, keys[np.isin(keys // MAX_LAYERS, selected)], selected)

    def _generate_all(self, town: Town) -> None:
        if self.hill and self.hill > (most := town.highest_hill):
            if not town.follows_terrain:
                note = f"The hill is lowered to {most}, the most that this grid has room for"
                self.report({"WARNING"}, note)
            self.hill = most
        town.generate(
            seed=self.seed,
            density=self.density,
            height=self.height,
            hill=self.hill,
            walls=self.walls,
            layout=self.preset,
        )

    def _take_preset(self, town: Town) -> None:
        """Start another layout or grid from its preset, apart from what a script has given."""
        set_for = f"{self.preset} {town.settings.town_grid.digest}"
        if set_for == self.set_for:
            return
        preset, self.set_for = PRESETS[self.preset], set_for
        values = preset._asdict() | {"hill": preset.hill and round(preset.hill * town.default_hill)}
        for name in ("density", "height", "hill", "walls"):
            if self.options.is_repeat or not self.properties.is_property_set(name):
                setattr(self, name, values[name])
