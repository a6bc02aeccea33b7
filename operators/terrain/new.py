"""New terrains, from noise and from a heightmap file."""

from typing import TYPE_CHECKING, Any

import bpy

from ...geometry.core.errors import StonewrightError
from ...scene.look import apply_look, has_look
from ...scene.terrain import Terrain
from ...scene.terrain.settings import plant_as_set
from ...scene.world.placement import place
from ...scene.world.visible import visible_buildings
from ..building import welcome
from ..building.tool import dress_view
from ..common.base import Operator, Result, select_only
from .base import TerrainOperator

LANDSCAPES = {
    "VALLEY": ("Valley", "Lakes and meadows in a ring of mountains", {"water": "LAKES"}),
    "ISLAND": (
        "Island",
        "Mountains that rise from the sea",
        {"water": "SEA", "rim": -1, "contrast": 0.95},
    ),
    "HILLS": (
        "Hills",
        "Rolling, wooded country",
        {"height": 36, "contrast": 0.35, "detail": 2, "ledges": 0, "rim": 0.2, "snow_line": 1.5},
    ),
}
HEIGHTMAP_FILES = "*.png;*.tif;*.tiff;*.exr;*.jpg;*.jpeg;*.bmp;*.tga;*.webp;*.hdr;*.raw;*.r16"
_VIEW_UNIT = 0.04  # of the size; the view clips by it, or a distant road would flicker


class _NewTerrainOperator(Operator):
    is_slow = True

    if TYPE_CHECKING:
        look: bool
    else:
        look: bpy.props.BoolProperty(
            name="Apply Look", description="Give the scene a sky, a sun and haze, if it has none"
        )

    def settle(self, context: bpy.types.Context, terrain: Terrain) -> None:
        """Put a new terrain at the 3D cursor or beside what it would bury, and show it."""
        place(terrain)
        if visible_buildings(context):
            self.report({"INFO"}, "Move a town or a house over it, and press Stand on Terrain")
        select_only(context, terrain.object)
        terrain.object.select_set(False)  # Blender would outline every tree in orange.
        if context.area is None or context.area.type != "VIEW_3D":
            return
        welcome.hide_default_cube(context)
        if not self.properties.is_property_set("look"):
            self.look = not bpy.data.filepath  # A saved file may have lighting of its own.
        if self.look and not has_look(context.scene):
            apply_look(context.scene)
        if not self.options.is_repeat:
            welcome.frame(context, terrain.object.location, 0.6 * terrain.size)
            dress_view(context.space_data, terrain.size / 2, _VIEW_UNIT * terrain.size)


class STONEWRIGHT_OT_add_terrain(_NewTerrainOperator):
    """Make a landscape from noise, with a road and a forest"""

    bl_idname = "stonewright.add_terrain"
    bl_label = "Add Terrain"

    if TYPE_CHECKING:
        landscape: str
        seed: int
        road: bool
        trees: bool
    else:
        landscape: bpy.props.EnumProperty(
            name="Landscape",
            description="The kind of country",
            items=[(key, name, words) for key, (name, words, _) in LANDSCAPES.items()],
        )
        seed: bpy.props.IntProperty(name="Seed", description="Another number gives other mountains")
        road: bpy.props.BoolProperty(
            name="Road", description="Lay a loop through the valleys", default=True
        )
        trees: bpy.props.BoolProperty(name="Trees", description="Plant a forest", default=True)

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return f"{LANDSCAPES[properties.landscape][1]}, with a road and a forest"

    def run(self, context: bpy.types.Context) -> None:
        settings: Any = LANDSCAPES[self.landscape][2]
        terrain = Terrain.create(seed=self.seed, spread="ALL", **settings)
        if self.road:
            terrain.set_road(seed=self.seed)
        if self.trees:
            plant_as_set(terrain)
        self.settle(context, terrain)


class STONEWRIGHT_OT_terrain_from_file(_NewTerrainOperator):
    """Make a terrain from a gray image or a 16-bit RAW file: black is low and white is high"""

    bl_idname = "stonewright.terrain_from_file"
    bl_label = "Terrain from Heightmap"
    bl_options = {"UNDO"}

    if TYPE_CHECKING:
        filepath: str
        terrain_rgb: bool
    else:
        filepath: bpy.props.StringProperty(subtype="FILE_PATH", options={"HIDDEN"})
        filter_glob: bpy.props.StringProperty(default=HEIGHTMAP_FILES, options={"HIDDEN"})
        terrain_rgb: bpy.props.BoolProperty(
            name="Terrain-RGB",
            description="The image is a map tile that holds heights in its colors",
            options={"SKIP_SAVE"},
        )

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: bpy.types.Context) -> None:
        if not self.filepath:
            raise StonewrightError("No file was chosen. Choose a heightmap.")
        self.settle(context, Terrain.create(self.filepath, terrain_rgb=self.terrain_rgb))


class STONEWRIGHT_OT_refresh_terrain(TerrainOperator):
    """Read the heightmap again, as after painting on it, and rebuild the road and the forest"""

    bl_idname = "stonewright.refresh_terrain"
    bl_label = "Refresh Terrain"

    def change(self, context: bpy.types.Context, terrain: Terrain) -> None:
        terrain.refresh()


CLASSES = (
    STONEWRIGHT_OT_add_terrain,
    STONEWRIGHT_OT_terrain_from_file,
    STONEWRIGHT_OT_refresh_terrain,
)
