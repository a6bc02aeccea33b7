"""A terrain's properties, as `object.stonewright_terrain`. Changing one takes effect at once."""

import warnings
from collections.abc import Callable
from math import radians
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.terrain.forest import MAX_TREES
from ...geometry.terrain.mountains import MAX_DETAIL
from ...geometry.terrain.routes import MAX_ROUTES
from ..store.root import RootSettings, colors_changed
from ..trees.api import SPECIES
from .api import Terrain, is_terrain
from .changes import is_changing

MAX_RESOLUTION = 4096
LAYER_COLORS = {
    "sand": "E2C59C",
    "grass": "86B25C",
    "heath": "58935A",
    "rock": "9C9692",
    "snow": "F6F6F2",
}
WATER_ITEMS = [
    ("NONE", "Dry", "No water", 0),
    ("LAKES", "Lakes", "Water fills the hollows, and the road crosses it on bridges", 1),
    ("SEA", "Sea", "Water as far as the horizon", 2),
]
SPREAD_ITEMS = [
    ("ROAD", "By the Road", "Near the road, on low and gentle ground", 0),
    ("ALL", "All Over", "Wherever a tree can grow", 1),
]
SPECIES_ITEMS = [
    (name.upper(), name.title(), f"Plant {name} trees. Shift-click to mix species", 1 << place)
    for place, name in enumerate(SPECIES)
]


def plant_as_set(terrain: Terrain) -> None:
    """Plant the forest that the panel describes."""
    settings = terrain.settings
    species = [name for name in SPECIES if name.upper() in settings.species]
    terrain.plant_trees(
        settings.tree_count,
        species=species + ([settings.rules] if settings.rules else []),
        seed=settings.tree_seed,
        near_road=settings.spread == "ROAD",
    )


@colors_changed.connect
def _follow_palette(settings: RootSettings) -> None:
    if is_terrain(settings.id_data):
        Terrain(settings.id_data).repaint()


def _updating(action: Callable[[Terrain], None]) -> Callable[[Any, Any], None]:
    def update(settings: Any, _context: bpy.types.Context) -> None:
        if is_changing() or not is_terrain(settings.id_data):
            return
        # Blender lets nothing be reported from here, so the panel shows what went wrong.
        try:
            with warnings.catch_warnings(action="ignore", category=StonewrightWarning):
                action(Terrain(settings.id_data))
        except StonewrightError as refusal:
            settings.problem = str(refusal)

    return update


_rebuild = _updating(Terrain.refresh)
_repaint = _updating(Terrain.repaint)
_replant = _updating(lambda terrain: plant_as_set(terrain) if terrain.settings.nursery else None)


def _field(kind: Any, name: str, description: str, update: Any = _rebuild, **more: Any) -> Any:
    # No keyframes: nothing may rebuild a mesh during a render.
    return kind(name=name, description=description, update=update, **{"options": set(), **more})


def _length(name: str, description: str, default: float, least: float, **more: Any) -> Any:
    limits = {"min": least, "max": 1e5, "step": 100, "precision": 1}
    return _field(
        FloatProperty, name, description, subtype="DISTANCE", default=default, **limits | more
    )


def _share(name: str, description: str, default: float, **more: Any) -> Any:
    limits = {"min": 0, "max": 1} | more
    return _field(FloatProperty, name, description, subtype="FACTOR", default=default, **limits)


def _layer(name: str, code: str) -> dict[str, Any]:
    color = [part / 255 for part in bytes.fromhex(code)]
    return {
        f"{name}_color": _field(
            FloatVectorProperty, name.title(), f"The color of the {name}", _repaint,
            subtype="COLOR_GAMMA", min=0, max=1, default=color,
        ),
        f"{name}_image": _field(
            PointerProperty, f"{name.title()} Image",
            f"A seamless image of your own, in place of the painted {name}", _repaint,
            type=bpy.types.Image,
        ),
    }  # fmt: skip


class TerrainTree(bpy.types.PropertyGroup):
    """One of the meshes that a forest is made of."""

    __annotations__ = {"tree": PointerProperty(type=bpy.types.Object), "species": StringProperty()}


# fmt: off
_GROUND = {
    "heightmap": _field(PointerProperty, "Heightmap",
        "A gray image: black is low and white is high. Without one, the ground is made from noise",
        type=bpy.types.Image),
    "terrain_rgb": _field(BoolProperty, "Terrain-RGB",
        "The image is a map tile that holds heights in its colors"),
    "size": _length("Size", "Length of the longer side", 500, 1, soft_min=50, soft_max=5000),
    "height": _length("Height", "Height of white, or of the highest peak", 80, 0, soft_max=1000),
    "resolution": _field(IntProperty, "Resolution", "Quads along the longer side",
        default=256, min=2, max=MAX_RESOLUTION, soft_min=32, soft_max=1024),
    "seed": _field(IntProperty, "Seed", "Another number gives other mountains"),
    "ranges": _field(FloatProperty, "Mountains", "About how many mountains stand along one side",
        default=3.6, min=0.5, max=12),
    "detail": _field(IntProperty, "Detail", "From smooth domes to craggy peaks",
        default=4, min=0, max=MAX_DETAIL),
    "contrast": _share("Contrast", "From hills everywhere to peaks between flat valleys", 0.6),
    "ledges": _share("Ledges", "Break the slopes into cliffs with grassy shelves between", 0.7),
    "rim": _share("Rim", "Raise a ring of mountains round the edge, or sink it for an island", 0.4,
        min=-1),
    "water": _field(EnumProperty, "Water", "The water that lies on the ground", items=WATER_ITEMS),
    "water_share": _share("Water Level", "The water's level, as a share of the height", 0.07),
}
_LAYERS = {
    "heath_line": _share("Heath Line", "How far up the mountains grass gives way to heath", 0.22),
    "snow_line": _share("Snow Line", "How far up the mountains snow lies. Trees stop below it",
        0.68, max=1.5),
    "cliff_angle": _field(FloatProperty, "Cliff Angle", "Ground that is steeper is bare rock",
        subtype="ANGLE", default=radians(42), min=radians(5), max=radians(85), step=100),
    "tile_size": _length("Image Size", "The length after which a layer's image repeats", 8, 0.01),
    **{key: field for item in LAYER_COLORS.items() for key, field in _layer(*item).items()},
}
_ROAD = {
    "road_width": _length("Width", "The road's width between its curbs", 4, 0.1, max=200, step=10),
    "grade": _field(FloatProperty, "Steepest Grade",
        "The most that the road climbs. A lower grade makes deeper cuttings",
        subtype="PERCENTAGE", default=12, min=1, max=100, soft_max=40, precision=0),
    "roadside": _field(BoolProperty, "Roadside", "Grass, flowers, boulders, lamps and fences",
        default=True),
    "route": _field(IntProperty, "Path", "Which of the drawing's paths to follow: 1 is the longest",
        default=1, min=1, max=MAX_ROUTES),
}
_FOREST = {
    "tree_count": _field(IntProperty, "Trees", "How many trees to plant", _replant,
        default=1500, min=0, max=MAX_TREES, soft_max=10_000),
    "spread": _field(EnumProperty, "Where", "Where to plant", _replant, items=SPREAD_ITEMS),
    "species": _field(EnumProperty, "Species", "Which trees to plant", _replant,
        items=SPECIES_ITEMS, default={name for name, *_ in SPECIES_ITEMS}, options={"ENUM_FLAG"}),
    "rules": _field(PointerProperty, "Own Rules", "A text block with the L-system of another tree",
        _replant, type=bpy.types.Text),
    "tree_seed": _field(IntProperty, "Seed", "Another number gives another forest", _replant),
}
# fmt: on


class TerrainSettings(bpy.types.PropertyGroup):
    __annotations__ = {
        **_GROUND,
        **_LAYERS,
        **_ROAD,
        **_FOREST,
        "nursery": CollectionProperty(type=TerrainTree, options={"HIDDEN"}),
        "problem": StringProperty(options={"HIDDEN"}),  # why the last change had no effect
    }


CLASSES = (TerrainTree, TerrainSettings)


def register() -> None:
    bpy.types.Object.stonewright_terrain = PointerProperty(type=TerrainSettings)  # type: ignore[attr-defined]


def unregister() -> None:
    del bpy.types.Object.stonewright_terrain  # type: ignore[attr-defined]
