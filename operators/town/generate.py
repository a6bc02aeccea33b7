"""The button that lays out a whole town at one press."""

from typing import NamedTuple

import bpy

from ...geometry.town.layouts.land import HIGHEST_GROUND
from ...scene.store.schema import field
from ...scene.town.api import MAX_GENERATED_HEIGHT, Town
from ...scene.world import first_town
from ..building.current import current_town
from ..common.base import FACTOR, Result, SeededOperator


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
    """Replace what is built by a whole town, which can be edited like any other"""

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
        if not (town and town.follows_terrain):
            layout.prop(self, "hill")
        if self.preset != "CASTLE":
            layout.prop(self, "walls")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        self.count_on()
        town = current_town(context)
        if not town.has_hand_work:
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
        first_town.reframe(context)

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
