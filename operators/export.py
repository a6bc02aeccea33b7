"""Exports what the Export panel says, to a file chosen in the file browser."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy

from ..scene.export import FORMATS, baked_fight, export, is_exportable
from ..scene.export.settings import export_settings
from .common.base import Operator, Result


def chosen_objects(context: bpy.types.Context) -> list[bpy.types.Object]:
    """With the active one first. A town that is being built on is active, but not selected."""
    active, scene = context.view_layer.objects.active, context.scene
    if export_settings(scene).scope == "SELECTED":
        objects = [active, *context.view_layer.objects.selected]
    else:
        objects = [
            obj
            for obj in context.view_layer.objects
            if obj and (baked_fight(obj) or (obj.visible_get() and obj.type != "CAMERA"))
        ]
        objects = [*sorted(objects, key=lambda obj: obj != active), objects and scene.camera]
    return [obj for obj in dict.fromkeys(filter(None, objects)) if is_exportable(obj)]


class STONEWRIGHT_OT_export(Operator):
    """Write a file for a game engine or a 3D printer, with colors that arrive as they look here"""

    bl_idname = "stonewright.export"
    bl_label = "Export"
    bl_options = set()
    is_slow = True

    if TYPE_CHECKING:
        filepath: str
        filter_glob: str
    else:
        filepath: bpy.props.StringProperty(
            name="File", description="Its extension decides the format", subtype="FILE_PATH"
        )
        filter_glob: bpy.props.StringProperty(
            default=";".join(f"*{suffix}" for suffix in FORMATS), options={"HIDDEN"}
        )
        check_existing: bpy.props.BoolProperty(default=True, options={"HIDDEN"})

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        if chosen_objects(context):
            return super().disabled_reason(context)
        if export_settings(context.scene).scope == "SELECTED":
            return "Select a town, a house, a terrain or a mesh first"
        return "There is nothing in sight to export. Build something first"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        settings = export_settings(context.scene)
        last = settings.path or bpy.data.filepath or f"{chosen_objects(context)[0].name}.blend"
        self.filepath = last.removesuffix(Path(last).suffix) + settings.format
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: bpy.types.Context) -> bool:
        """A name typed without an extension gets the panel's."""
        is_bare = bool(bpy.path.basename(self.filepath)) and not Path(self.filepath).suffix
        if is_bare:
            self.filepath += export_settings(context.scene).format
        return is_bare

    def draw(self, context: bpy.types.Context) -> None:
        suffix = Path(self.filepath).suffix.lower()
        draw_options(self.layout, export_settings(context.scene), suffix)

    def run(self, context: bpy.types.Context) -> None:
        settings, objects = export_settings(context.scene), chosen_objects(context)
        keywords = settings.keywords(Path(self.filepath).suffix.lower())
        file, *others = export(objects, self.filepath, **keywords)
        settings.path = str(file)
        megabytes = sum(path.stat().st_size for path in (file, *others)) / 1e6
        beside = f" and {len(others)} more" if others else ""
        self.report({"INFO"}, f"Exported {file.name}{beside} ({megabytes:.1f} MB)")


def draw_options(layout: Any, settings: Any, suffix: str) -> None:
    """Those that a format has."""
    layout.use_property_split, layout.use_property_decorate = True, False
    if suffix == ".stl":
        names = ["size", "details", "base"]
    else:
        names = ["colors", "details", "instances", "water", "collision", "animation", "center"]
    lacking = {".obj": ("colors", "instances", "animation"), ".fbx": ("instances",)}
    column = layout.column()
    for name in ("scope", *names):
        if name not in lacking.get(suffix, ()):
            column.prop(settings, name)


CLASSES = (STONEWRIGHT_OT_export,)
