"""The Export Godot Project button, which writes a playable project to a folder."""

from pathlib import Path

import bpy

from ..scene.export.godot_project import export_godot_project, is_our_project
from ..scene.store.export import ExportSettings
from ..scene.store.schema import field, hidden
from .common.base import Operator, Result
from .export import STONEWRIGHT_OT_export, chosen_objects, draw_options, options_in, options_of

_NOT_FROM_THE_PANEL = ("engine", "collision", "markers", "water")


class STONEWRIGHT_OT_export_godot_project(Operator):
    """Write a folder that Godot opens and plays: the level, its sky and a first-person walker"""

    bl_label = "Export Godot Project"
    bl_options = set()
    is_slow = True

    filepath: str = field("Folder", "The project's folder, which is created", subtype="FILE_PATH")
    filter_folder: bool = hidden(default=True)

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        return STONEWRIGHT_OT_export.disabled_reason(context)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        name = bpy.data.filepath.removesuffix(".blend") or chosen_objects(context)[0].name
        self.filepath = ExportSettings.of(context.scene).project_path or f"{name}_godot"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, context: bpy.types.Context) -> None:
        names = [
            name for name in options_of(".glb") if name not in (*_NOT_FROM_THE_PANEL, "tile_size")
        ]
        draw_options(self.layout, context, names)

    def run(self, context: bpy.types.Context) -> None:
        # The file browser keeps the name in its field when the user opens the project's folder.
        opened = Path(bpy.path.abspath(self.filepath)).parent
        folder = opened if self.filepath and is_our_project(opened) else self.filepath
        settings = ExportSettings.of(context.scene)
        options = options_in(settings, ".glb")
        options = {name: options[name] for name in options if name not in _NOT_FROM_THE_PANEL}
        project, *_ = export_godot_project(chosen_objects(context), folder, **options)
        settings.project_path = str(project.parent)
        self.report({"INFO"}, f"Exported. Open {project} in Godot, and press F5")
