"""What all ways of starting a town share: the grid's settings, and the making of the town."""

from typing import Any

import bpy
from mathutils import Vector

from ...geometry.core.arrays import lengths
from ...scene.outlines.reading import Source
from ...scene.store.schema import field
from ...scene.terrain import is_terrain
from ...scene.town.api import Town, is_town
from ...scene.world import first_town
from ...scene.world.towns import add_town
from ..building import preview
from ..building.tool import activate_build_tool
from ..common import framing
from ..common.base import FACTOR, Operator, select_only
from ..common.viewport import in_viewport

TOWN_FIELDS = ("edge_length", "irregularity", "seed", "generate")  # named as in `add_town`


class NewTownOperator(Operator):
    """An operator that ends by calling `add_town`. Its redo panel holds the grid's settings."""

    SOURCE_FIELDS: tuple[str, ...] = ()  # those that the panel shows first

    edge_length: float = field(
        "Edge Length",
        "Distance between neighboring cells. At 4 m, a door fits a person",
        subtype="DISTANCE",
        default=4.0,
        min=0.001,
        soft_min=0.5,
        soft_max=20.0,
    )
    irregularity: float = field(
        "Irregularity", "From straight streets at 0 to crooked ones at 1", default=0.5, **FACTOR
    )
    seed: int = field("Seed", "Another number gives another grid", min=0)
    generate: bool = field(
        "Generate Houses", "Start with a generated town to build on, instead of open water"
    )
    follow: bool = field(
        "Follow Slope",
        "Step the town up a terrain's slope. Otherwise the ground is cut level for it",
    )
    look: bool = field(
        "Look and Camera",
        "Bring a sky, a sun and a framed camera, ready to render. Your own world and camera stay",
        options={"SKIP_SAVE"},
    )

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        on_terrain = ("follow",) * any(map(is_terrain, context.scene.objects))
        for name in (*self.SOURCE_FIELDS, *TOWN_FIELDS, *on_terrain, "look"):
            self.layout.prop(self, name)

    def add_town(
        self, context: bpy.types.Context, outline: Source, size: float | None = None, **options: Any
    ) -> Town:
        """Make the town, select it and show it."""
        settings: dict[str, Any] = {name: getattr(self, name) for name in TOWN_FIELDS} | options
        if not self.properties.is_property_set("follow"):
            self.follow = self.options.is_invoke  # A script must ask for it.
        town = add_town(outline, size=size, follow=self.follow, **settings)
        select_only(context, town.object)
        self._set_up_scene(context)
        if in_viewport(context):
            if not self.options.is_repeat:
                _show(context, town)
            activate_build_tool(context, town)
        return town

    def _set_up_scene(self, context: bpy.types.Context) -> None:
        scene = context.scene
        if not self.properties.is_property_set("look"):
            is_first = not bpy.data.filepath and sum(map(is_town, scene.objects)) == 1
            self.look = is_first and self.options.is_invoke  # A script must ask for it.
        if (self.look or in_viewport(context)) and framing.hide_default_cube(context):
            self.report({"INFO"}, framing.CUBE_IS_HIDDEN)
        if not self.look:
            first_town.reframe(context)
            return
        if first_town.has_own_lighting(scene):
            self.report({"INFO"}, "Your own lighting stays. For a sky, press Apply Look")
        if first_town.has_own_camera(scene):
            self.report({"INFO"}, "Your own camera stays. For another, press Frame Camera")
        first_town.add_look(scene)
        first_town.add_camera(context)


def _show(context: bpy.types.Context, town: Town) -> None:
    """Frame a new town in the viewport, and play the making of its grid."""
    grid, center = town.grid, town.object.location
    shore = (town.object.matrix_basis @ Vector(xy).to_3d() for xy in grid.vertices[grid.outer])
    if not framing.is_well_framed(context, shore):
        framing.frame(context, center, float(lengths(grid.vertices).max()) * town.object.scale.x)
    preview.play(town)
