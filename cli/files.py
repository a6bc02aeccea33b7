"""Starting, opening, saving and rendering a Blender file for a command."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from ..demos import rendering
from ..geometry.core.errors import StonewrightError
from .console import Console


def full_path(text: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(text)))  # noqa: PTH100, PTH111 (no raise)


def start_file() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def open_file(path: Path) -> None:
    """Open a .blend file without running its scripts."""
    if not path.is_file():
        raise StonewrightError(f'There is no file "{path}". Give the path of a .blend file.')
    with _as_refusal(f'open "{path}"'):
        bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)


def save_file(path: Path) -> None:
    preferences: Any = bpy.context.preferences
    preferences.filepaths.save_version = 0
    with _as_refusal(f'write "{path}"'):
        bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=True)


def render_picture(path: Path, console: Console) -> None:
    def count_tiles(statistics: str) -> None:
        if tiles := re.search(r"(\d+)/(\d+) Tiles", statistics):
            console.progress(int(tiles[1]) / int(tiles[2]))

    console.say(f"Rendering {path.name}")
    listeners: Any = bpy.app.handlers.render_stats
    listeners.append(count_tiles)
    try:
        with _as_refusal(f'write "{path}"'):
            rendering.render(path)
    finally:
        listeners.remove(count_tiles)  # The bpy 4.5 module would hang at exit.


@contextmanager
def _as_refusal(action: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError as fault:
        cause = str(fault).strip().removeprefix("Error: ")
        raise StonewrightError(f"Blender could not {action}: {cause}") from None
