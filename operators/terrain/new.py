"""New terrains, from noise and from a heightmap file."""

from functools import partial
from pathlib import Path
from typing import Any

import bpy

from ...geometry.core.errors import StonewrightError
from ...geometry.terrain.heightmaps.files import SUFFIXES, is_raw
from ...geometry.terrain.heightmaps.raster import MAX_SIDE
from ...scene.look import apply_look, has_look
from ...scene.store.root import RootSettings
from ...scene.store.schema import field, hidden
from ...scene.store.terrain import TRUE_SIZE
from ...scene.terrain import Terrain
from ...scene.world.first_town import has_own_lighting
from ...scene.world.landscapes import add_terrain
from ...scene.world.placement import place
from ...scene.world.visible import visible_buildings
from ..building.tool import configure_viewport
from ..common import framing
from ..common.base import Operator, Result, select_only

DESCRIPTIONS = {
    "VALLEY": "Lakes and meadows in a ring of mountains",
    "ISLAND": "Mountains that rise from the sea",
    "HILLS": "Rolling, wooded country",
}
# A default is promised to scripts, so the browser is given the whole list as it opens.
_FIRST_FILES = "*.png;*.tif;*.tiff;*.exr;*.jpg;*.jpeg;*.bmp;*.tga;*.webp;*.hdr;*.raw;*.r16"
_AUTO = "AUTO", "Auto", "Tell it from the file"
_BITS = {"8": "One byte for each height", "16": "Two bytes, as game engines write"}
_BITS |= {"32": "Four bytes, which are nearly always floats"}
_for_this_file = partial(field, options={"SKIP_SAVE"})
_WEATHERED = {"erosion": 0.6, "relief": True}
_LAKE = (0.36, 0.69, 0.8)  # paler than the backdrop, or a lake would look like a hole
_VIEW_UNIT = 0.04  # of the size; the view clips by it, or a distant road would flicker


class _NewTerrainOperator(Operator):
    is_slow = True

    look: bool = field("Apply Look", "Give the scene a sky, a sun and haze, if it has none")

    def show(self, context: bpy.types.Context, terrain: Terrain) -> None:
        """Make a new terrain active, and frame it."""
        if visible_buildings(context):
            self.report({"INFO"}, "Move a town or a house over it, and press Stand on Terrain")
        select_only(context, terrain.object)
        terrain.object.select_set(False)  # Blender would outline every tree in orange.
        if context.area is None or context.area.type != "VIEW_3D":
            return
        framing.hide_default_cube(context)
        if not self.properties.is_property_set("look"):
            self.look = not (bpy.data.filepath or has_own_lighting(context.scene))
        if self.look and not has_look(context.scene):
            apply_look(context.scene)
        if not self.options.is_repeat:
            framing.frame(context, terrain.object.location, 0.6 * terrain.size)
            configure_viewport(context.space_data, terrain.size / 2, _VIEW_UNIT * terrain.size)


class STONEWRIGHT_OT_add_terrain(_NewTerrainOperator):
    """Make a landscape from noise, with a road and a forest"""

    bl_label = "Add Terrain"

    landscape: str = field(
        "Landscape",
        "The kind of country",
        items=[(key, key.title(), words) for key, words in DESCRIPTIONS.items()],
    )
    seed: int = field("Seed", "Another number gives other mountains")
    road: bool = field("Road", "Lay a loop through the valleys", default=True)
    trees: bool = field("Trees", "Plant a forest", default=True)
    weathered: bool = field("Weathered", "Add gullies, scree and ledges, and paler lakes")

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return f"{DESCRIPTIONS[properties.landscape]}, with a road and a forest"

    def run(self, context: bpy.types.Context) -> None:
        options: dict[str, Any] = _WEATHERED if self.weathered else {}
        terrain = add_terrain(
            self.landscape, seed=self.seed, road=self.road, trees=self.trees, **options
        )
        if self.weathered and terrain.settings.water == "LAKES":
            RootSettings.of(terrain.object).palette.set_quietly(water=_LAKE)
            terrain.repaint()
        self.show(context, terrain)


class STONEWRIGHT_OT_terrain_from_file(_NewTerrainOperator):
    """Make a terrain from a gray image, a survey (GeoTIFF, .hgt or .asc) or a RAW file"""

    bl_label = "Terrain from Heightmap"
    bl_options = {"UNDO"}

    filepath: str = hidden(subtype="FILE_PATH")
    filter_glob: str = hidden(default=_FIRST_FILES)
    terrain_rgb: bool = _for_this_file(
        "Terrain-RGB", "The image is a map tile that holds heights in its colors"
    )
    true_size: bool = _for_this_file("True Size", TRUE_SIZE)
    raw_width: int = _for_this_file(
        "Width", "Heights in each row of a RAW file. 0 is for a square", min=0, max=MAX_SIDE
    )
    raw_bits: str = _for_this_file(
        "Depth",
        "The size of each number in a RAW file",
        items=[_AUTO, *((bits, f"{bits}-bit", words) for bits, words in _BITS.items())],
    )
    raw_sign: str = _for_this_file(
        "Sign",
        "Whether a RAW file's numbers can be negative",
        items=[
            _AUTO,
            ("UNSIGNED", "Unsigned", "From zero up, as in a picture"),
            ("SIGNED", "Signed", "Above and below zero, as in a survey"),
        ],
    )
    raw_byte_order: str = _for_this_file(
        "Byte Order",
        "Which byte of a RAW file's numbers comes first",
        items=[
            _AUTO,
            ("LITTLE", "Little-Endian", 'The lowest first, which Unity calls "Windows"'),
            ("BIG", "Big-Endian", 'The highest first, which Unity calls "Mac"'),
        ],
    )

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        for name in ("true_size", "terrain_rgb", "look"):
            layout.prop(self, name)
        layout.separator()
        column = layout.column()
        column.active = is_raw(Path(self.filepath))
        column.label(text="RAW Files")
        for name in ("raw_width", "raw_bits", "raw_sign", "raw_byte_order"):
            column.prop(self, name)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        self.filter_glob = ";".join(f"*{suffix}" for suffix in SUFFIXES)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: bpy.types.Context) -> None:
        if not self.filepath:
            raise StonewrightError("No file was chosen. Choose a heightmap.")
        settings: dict[str, Any] = {"terrain_rgb": self.terrain_rgb, "true_size": self.true_size}
        if is_raw(Path(self.filepath)):
            settings |= {
                "raw_width": self.raw_width or None,
                "raw_bits": None if self.raw_bits == "AUTO" else int(self.raw_bits),
                "raw_signed": None if self.raw_sign == "AUTO" else self.raw_sign == "SIGNED",
                "raw_byte_order": None if self.raw_byte_order == "AUTO" else self.raw_byte_order,
            }
        self.show(context, place(Terrain.create(self.filepath, **settings)))
