"""What the Export panel is set to. It is kept with the scene, and the API does not read it."""

from typing import Any

import bpy

from .schema import Schema, field

_FORMATS = (
    (".glb", "glTF Binary (.glb)", "One file for Godot, Unity, Unreal and the web"),
    (".gltf", "glTF (.gltf)", "The same, with meshes and images as files beside it"),
    (".fbx", "FBX (.fbx)", "One file, with its images inside"),
    (".obj", "Wavefront (.obj)", "Still meshes, with materials and images as files beside them"),
    (".stl", "3D Print (.stl)", "Each town, house or terrain as one closed solid"),
)
_ENGINES = (
    ("NONE", "None", "A plain file, with no engine's own names or settings"),
    ("godot", "Godot", "glTF, with a script that sets up forests, far versions and water"),
    ("unity", "Unity", "FBX in meters with Y up, and Unity's names for far versions"),
    ("unreal", "Unreal", "FBX in centimeters with Z up, and Unreal's names for colliders"),
)
_SCOPES = (
    ("VISIBLE", "Visible", "Everything in sight, and the scene's camera"),
    ("SELECTED", "Selected", "The selected objects and the active one"),
)
_COLORS = (
    (
        "AUTO",
        "Automatic",
        "Vertex colors where the format and the engine show them, or the palette",
    ),
    (
        "vertex",
        "Vertex Colors",
        "With bricks and tiles in glTF. The engine's shader must read them",
    ),
    ("palette", "Palette Texture", "Flat colors from one small image, which every shader can show"),
)


def _engine_changed(settings: Any, _context: Any) -> None:
    if settings.engine != "NONE":
        settings.format = ".glb" if settings.engine == "godot" else ".fbx"
        settings.collision = settings.markers = settings.tiles = settings.water = True


class ExportSettings(Schema):
    STORED_AS = bpy.types.Scene, "stonewright_export"

    engine: str = field(
        "Engine",
        "Where the file goes. Choosing one turns on what a level needs",
        items=_ENGINES,
        update=_engine_changed,
    )
    format: str = field("Format", "Kind of file", items=_FORMATS)
    scope: str = field("Objects", "What to export", items=_SCOPES)
    colors: str = field("Colors", "How towns, houses and trees are colored", items=_COLORS)
    details: bool = field("Details", "Include trim, windows, props and trees", default=True)
    instances: bool = field(
        "Instances", "Store each of a town's props once. The file is smaller, with more draw calls"
    )
    collision: bool = field("Collision", "Add a plain, unseen mesh for physics to each object")
    markers: bool = field("Markers", "Add nodes for the spawn point, doors, lamps and the road")
    occlusion: bool = field("Occlusion", "Darken corners and alleys in the vertex colors")
    lightmap_uvs: bool = field(
        "Lightmap UVs", "Add a second UV map, for an engine to bake light on"
    )
    tiles: bool = field("Tiles", "Cut towns, ground and forests into squares, with far versions")
    tile_size: float = field(
        "Tile Size (m)", "The side of a tile", default=64, min=4, max=100_000, precision=0, step=100
    )
    water: bool = field("Town Water", "Include the pool or sea around a town")
    animation: bool = field(
        "Animation", "Include rides, fights and whatever else moves", default=True
    )
    boss_parts: bool = field(
        "Boss Parts", "Export a boss as one mesh for each part, with capped stumps, to detach"
    )
    center: bool = field("Center", "Move everything, so that the active object is at the origin")
    base: bool = field(
        "Base Plate", "Stand the print on a plate, even if it is one piece", default=True
    )
    size: float = field(
        "Size (mm)",
        "The print's longest side, in millimeters",
        default=150,
        min=1,
        max=10_000,
        precision=0,
        step=100,
    )
    path: str = field(description="The file that was last written")
    project_path: str = field(description="The folder of the Godot project that was last written")
