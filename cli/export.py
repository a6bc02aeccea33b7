"""The command `export`, which exports a scene of a .blend file."""

import warnings
from argparse import Namespace
from pathlib import Path
from typing import Any

import bpy

from ..geometry.core.errors import StonewrightError, StonewrightWarning
from ..scene.common.paths import created_folder
from ..scene.export import export
from ..scene.export.godot_project import export_godot_project
from .console import Console
from .export_flags import add_export_flags, export_keywords
from .files import full_path, open_file


def add_command(commands: Any) -> None:
    summary = "export what a scene of a .blend file shows"
    parser = commands.add_parser("export", help=summary, description=summary)
    add = parser.add_argument
    add("file", type=full_path, help="the .blend file, which is not changed")
    add("--out", type=full_path, required=True, help="a file, whose extension names the format")
    add("--scene", metavar="NAME", help="the default is the scene that the file opens with")
    add("--godot-project", action="store_true", help="write a playable project to the folder OUT")
    add_export_flags(parser)
    parser.set_defaults(run=run)


def run(options: Namespace, console: Console) -> None:
    console.say(f"Opening {options.file.name}")
    open_file(options.file)
    for library in bpy.data.libraries:
        if library.is_missing:
            message = f'The linked file "{library.filepath}" is missing, and so is what it holds.'
            warnings.warn(message, StonewrightWarning, stacklevel=1)
    if options.scene is not None:
        _show_scene(options.scene)
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    export_scene(options.out, export_keywords(options), console, as_project=options.godot_project)


def export_scene(
    path: Path, keywords: dict[str, Any], console: Console, *, as_project: bool
) -> None:
    console.say(f"Exporting {path.name}")
    write: Any = export_godot_project if as_project else export
    with created_folder(path.parent):
        file, *others = write(bpy.context.scene, path, progress=console.progress, **keywords)
    console.say(f"Wrote {file}" + (f" and {len(others)} more" if others else ""))


def _show_scene(name: str) -> None:
    if name not in bpy.data.scenes:
        names = ", ".join(f'"{scene.name}"' for scene in bpy.data.scenes)
        raise StonewrightError(f'The file has no scene "{name}". Give one of {names}.')
    window: Any = bpy.context.window
    window.scene = bpy.data.scenes[name]
