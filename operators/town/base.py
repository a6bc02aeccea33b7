"""What all ways of starting a town share: the grid's settings, and the making of the town."""

from typing import TYPE_CHECKING, Any

import bpy
from mathutils import Vector

from ...geometry.grid import Outline, Stage, build_grid
from ...scene.town.api import Town
from ...scene.world.placement import place
from ..building import welcome
from ..common.base import Operator, select_only


class NewTownOperator(Operator):
    """An operator that ends by calling `found`. Its redo panel holds the grid's settings."""

    if TYPE_CHECKING:
        edge_length: float
        irregularity: float
        seed: int
        generate: bool
    else:
        edge_length: bpy.props.FloatProperty(
            name="Edge Length",
            description="Distance between neighboring cells. At 4 m, a door fits a person",
            subtype="DISTANCE",
            default=4.0,
            min=0.001,
            soft_min=0.5,
            soft_max=20.0,
        )
        irregularity: bpy.props.FloatProperty(
            name="Irregularity",
            description="From straight streets at 0 to crooked ones at 1",
            subtype="FACTOR",
            default=0.5,
            min=0.0,
            max=1.0,
        )
        seed: bpy.props.IntProperty(
            name="Seed", description="Another number gives another grid", min=0
        )
        generate: bpy.props.BoolProperty(
            name="Generate Houses",
            description="Start with a generated town to build on, instead of open water",
        )

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        layout.use_property_split = True
        layout.use_property_decorate = False
        self.draw_source(layout)
        for name in ("edge_length", "irregularity", "seed", "generate"):
            layout.prop(self, name)

    def draw_source(self, layout: Any) -> None:
        """Draw the settings that belong to this kind of outline."""

    def found(
        self, context: bpy.types.Context, outline: Outline, location: Vector | None = None
    ) -> Town:
        """Make a town on an outline that is centered on the origin, and put it at `location`."""
        is_watched = context.area is not None and context.area.type == "VIEW_3D"
        is_first_run = is_watched and not self.options.is_repeat
        stages: list[Stage] = []
        grid = build_grid(
            outline,
            edge_length=self.edge_length,
            irregularity=self.irregularity,
            seed=self.seed,
            record=stages.append if is_first_run else None,
        )
        town = Town.create(grid, seed=self.seed)
        if self.generate:
            town.generate(seed=self.seed)
        place(town, location)
        select_only(context, town.object)
        if is_watched and welcome.hide_default_cube(context):
            self.report({"INFO"}, "The default cube is hidden. Show it again in the Outliner.")
        for note in grid.notes:
            self.report({"WARNING"}, note)
        if is_first_run:
            welcome.welcome(context, town, stages)
        return town
