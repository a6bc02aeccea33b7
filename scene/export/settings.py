"""What the Export panel is set to. It is kept with the scene, and the API does not read it."""

from typing import TYPE_CHECKING, Any

import bpy

from .options import GLTF, PALETTE, VERTEX

_FORMATS = (
    (".glb", "glTF Binary (.glb)", "One file for Godot, Unity, Unreal and the web"),
    (".gltf", "glTF (.gltf)", "The same, with meshes and images as files beside it"),
    (".fbx", "FBX (.fbx)", "One file, with its images inside"),
    (".obj", "Wavefront (.obj)", "Still meshes, with materials and images as files beside them"),
    (".stl", "3D Print (.stl)", "Each town, house or terrain as one closed solid"),
)
_SCOPES = (
    ("VISIBLE", "Visible", "Everything in sight, and the scene's camera"),
    ("SELECTED", "Selected", "The selected objects and the active one"),
)
_COLORS = (
    ("AUTO", "Automatic", "Vertex colors for glTF, and the palette otherwise"),
    (VERTEX, "Vertex Colors", "With bricks and tiles in glTF. The engine's shader must read them"),
    (PALETTE, "Palette Texture", "Flat colors from one small image, which every shader can show"),
)


def _switch(name: str, description: str, default: bool = False) -> Any:
    return bpy.props.BoolProperty(name=name, description=description, default=default)


class ExportSettings(bpy.types.PropertyGroup):
    if TYPE_CHECKING:
        format: str
        scope: str
        colors: str
        details: bool
        instances: bool
        collision: bool
        water: bool
        animation: bool
        center: bool
        base: bool
        size: float
        path: str
    else:
        format: bpy.props.EnumProperty(name="Format", description="Kind of file", items=_FORMATS)
        scope: bpy.props.EnumProperty(name="Objects", description="What to export", items=_SCOPES)
        colors: bpy.props.EnumProperty(
            name="Colors", description="How towns, houses and trees are colored", items=_COLORS
        )
        details: _switch("Details", "Include trim, windows, props and trees", True)
        instances: _switch("Instances", "Store each prop, tuft and tree once, as GPU instances")
        collision: _switch("Collision", "Add a plain, unseen mesh for physics to each object")
        water: _switch("Town Water", "Include the pool or sea around a town")
        animation: _switch("Animation", "Include rides, fights and whatever else moves", True)
        center: _switch("Center", "Move everything, so that the active object is at the origin")
        base: _switch("Base Plate", "Stand a building on a plate, even if it is one piece", True)
        size: bpy.props.FloatProperty(
            name="Size (mm)",
            description="The print's longest side, in millimeters",
            default=150,
            min=1,
            max=10_000,
            precision=0,
            step=100,
        )
        path: bpy.props.StringProperty(description="The file that was last written")

    def keywords(self, suffix: str) -> dict[str, Any]:
        """Those arguments of `export` that apply to a format."""
        if suffix == ".stl":
            return {"details": self.details, "base": self.base, "size": self.size, "center": True}
        names = ("details", "collision", "water", "animation", "center")
        return {name: getattr(self, name) for name in names} | {
            "colors": None if self.colors == "AUTO" or suffix == ".obj" else self.colors,
            "instances": self.instances and suffix in GLTF,
        }


def export_settings(scene: Any) -> ExportSettings:
    return scene.stonewright_export


def register() -> None:
    scene: Any = bpy.types.Scene
    props: Any = bpy.props
    scene.stonewright_export = props.PointerProperty(type=ExportSettings)


def unregister() -> None:
    scene: Any = bpy.types.Scene
    del scene.stonewright_export


CLASSES = (ExportSettings,)
