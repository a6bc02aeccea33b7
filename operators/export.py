"""The Export button, which writes what its panel says to a file chosen in the file browser."""

from itertools import chain
from pathlib import Path
from typing import Any

import bpy

from ..scene.boss import Boss
from ..scene.export import FORMATS, export, is_exportable, objects_in_sight
from ..scene.export.options import has_option
from ..scene.store.export import ExportSettings
from ..scene.store.schema import field, hidden
from ..scene.store.wrapper import kind_of
from .common.base import Operator, Result

_PRINT_OPTIONS = ("size", "details", "base")
_TICK_BOXES = {
    "Include": ("details", "water", "animation"),
    "Add": ("collision", "markers", "occlusion", "lightmap_uvs", "base"),
    "Arrange": ("center", "instances", "boss_parts"),
}
_SCENE_OPTIONS = {"engine", "colors", "tile_size", *chain(*_TICK_BOXES.values())}


def chosen_objects(context: bpy.types.Context) -> list[bpy.types.Object]:
    """The objects to export, active first. A town being built on is active, but not selected."""
    if ExportSettings.of(context.scene).scope != "SELECTED":
        return objects_in_sight(context.scene)
    objects = [context.view_layer.objects.active, *context.view_layer.objects.selected]
    chosen = dict.fromkeys(filter(None, objects))
    return [obj for obj in chosen if is_exportable(obj) or obj.type == "ARMATURE"]


class STONEWRIGHT_OT_export(Operator):
    """Write a file for a game engine or a 3D printer, with colors that arrive as they look here"""

    bl_label = "Export"
    bl_options = set()
    is_slow = True

    filepath: str = field("File", "Its extension decides the format", subtype="FILE_PATH")
    filter_glob: str = hidden(default=";".join(f"*{suffix}" for suffix in FORMATS))
    check_existing: bool = hidden(default=True)

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        if chosen_objects(context):
            return super().disabled_reason(context)
        if ExportSettings.of(context.scene).scope == "SELECTED":
            return "Select a town, a house, a terrain or a mesh first"
        return "There is nothing in sight to export. Build something first"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        settings = ExportSettings.of(context.scene)
        last = settings.path or bpy.data.filepath or f"{chosen_objects(context)[0].name}.blend"
        self.filepath = last.removesuffix(Path(last).suffix) + settings.format
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: bpy.types.Context) -> bool:
        """A name typed without an extension gets the panel's."""
        is_bare = bool(bpy.path.basename(self.filepath)) and not Path(self.filepath).suffix
        if is_bare:
            self.filepath += ExportSettings.of(context.scene).format
        return is_bare

    def draw(self, context: bpy.types.Context) -> None:
        draw_options(self.layout, context, options_of(Path(self.filepath).suffix.lower()))

    def run(self, context: bpy.types.Context) -> None:
        settings, objects = ExportSettings.of(context.scene), chosen_objects(context)
        options = options_in(settings, Path(self.filepath).suffix.lower())
        file, *others = export(objects, self.filepath, **options)
        settings.path = str(file)
        megabytes = sum(path.stat().st_size for path in (file, *others)) / 1e6
        beside = f" and {len(others)} more" if others else ""
        self.report({"INFO"}, f"Exported {file.name}{beside} ({megabytes:.1f} MB)")


def options_in(settings: ExportSettings, suffix: str) -> dict[str, Any]:
    """The keywords of `export` that the panel's settings come to, for a format."""
    options = {name: getattr(settings, name) for name in options_of(suffix)}
    if not settings.tiles:
        options.pop("tile_size", None)
    options.setdefault("center", True)  # A print is always centered.
    return {name: value for name, value in options.items() if value not in ("AUTO", "NONE")}


def draw_options(layout: Any, context: bpy.types.Context, names: list[str]) -> None:
    settings = ExportSettings.of(context.scene)
    layout.use_property_split, layout.use_property_decorate = True, False
    column = layout.column()
    for name in ("engine", "format", "scope", "colors", "size"):
        if name in ("scope", *names):
            column.prop(settings, name)
    if "tile_size" in names:
        row = column.row(heading="Tiles")
        row.prop(settings, "tiles", text="")
        size = row.row()
        size.active = settings.tiles
        size.prop(settings, "tile_size", text="")
    if "boss_parts" in names and not any(kind_of(o) == Boss.KIND for o in context.scene.objects):
        names = [name for name in names if name != "boss_parts"]
    for heading, group in _TICK_BOXES.items():
        boxes = layout.column(heading=heading, align=True)
        for name in filter(names.__contains__, group):
            boxes.prop(settings, name)


def options_of(suffix: str) -> list[str]:
    """The names of the options that a format has."""
    names = _PRINT_OPTIONS if suffix == ".stl" else _SCENE_OPTIONS
    known = suffix if suffix in FORMATS else FORMATS[0]  # A name may still lack its extension.
    return [name for name in names if has_option(known, name)]
