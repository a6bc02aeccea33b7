"""`export_godot_project`, which writes a level with all that Godot needs to play it."""

import os
import re
import warnings
from hashlib import sha256
from pathlib import Path
from typing import Any

from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.core.jobs import as_steps
from ...geometry.core.steps import Steps
from ..common.paths import created_folder, output_path
from ..common.progress import Progress, run_steps
from .api import export
from .choosing import listed_things, scene_to_export
from .engines import ANY_ENGINE, GODOT, engine_named
from .files import atomic_write
from .godot.sky import sky_scene

PROJECT_FILE, LEVEL, SKY = "project.godot", "level/level.glb", "level/sky.tscn"
LEVEL_OPTIONS = {"collision": True, "markers": True, "water": True, "tile_size": 64.0}

_FINGERPRINTS = "level/.fingerprints"  # of the editable files there, as they were exported
_EDITABLE = (".gd", ".gdshader", ".gdshaderinc", ".tres", ".tscn")
_TEMPLATES = Path(__file__).parent / "godot" / "project"
_TEMPLATE_NAME = "Stonewright Level"
_OUR_SECTION = b"[stonewright]"  # Godot keeps it when it saves the project's settings.


def export_godot_project(
    objects: Any,
    folder: str | os.PathLike[str],
    *,
    progress: Progress | None = None,
    **options: Any,
) -> list[Path]:
    """Write a Godot project that plays at once. Gives its project.godot, then the files written.

    `objects`, `progress` and the options are those of `export`, but collision, markers, water and
    tiles are on. The folder is created. In a project from an earlier call the level and its sky
    are replaced, and whatever was edited or added there is kept.
    """
    if engine_named(options.pop("engine", None)) not in (ANY_ENGINE, GODOT):
        raise StonewrightError("A Godot project is for no other engine. Leave that option out.")
    options, root, things = LEVEL_OPTIONS | options, project_folder(folder), listed_things(objects)
    return run_steps(_project_steps(things, root, options), progress)


def project_folder(folder: Any) -> Path:
    """The absolute path of a folder, which must hold no project but one of ours."""
    if folder == "":
        raise StonewrightError('The project has no folder. Give one, such as "harbor_godot".')
    root = output_path(folder, "harbor_godot")
    if os.path.lexists(root / PROJECT_FILE) and not is_our_project(root):
        raise StonewrightError(
            f'"{root}" holds another Godot project. Choose a new folder, or export a .glb into '
            "that one with the Godot preset."
        )
    return root


def is_our_project(folder: Path) -> bool:
    return _OUR_SECTION in _contents(folder / PROJECT_FILE)


def _project_steps(things: list[Any], root: Path, options: dict[str, Any]) -> Steps[list[Path]]:
    level = root / LEVEL
    with created_folder(level.parent):
        before = {file: _contents(file) for file in level.parent.glob("*") if _is_editable(file)}
        written = yield from as_steps(lambda: export(things, level, engine="godot", **options))
    exported = {file: _contents(file) for file in written if _is_editable(file)}
    exported[root / SKY] = sky_scene(scene_to_export(things)).encode()
    kept = _write_unless_edited(exported, before, root / _FINGERPRINTS)
    files = [root / PROJECT_FILE, *written, root / SKY, *_add_missing_templates(root)]
    for file in kept:
        message = f'"{file.name}" was edited, so it is kept. Delete it to have it exported again.'
        warnings.warn(message, StonewrightWarning, stacklevel=2)
    return [file for file in dict.fromkeys(files) if file not in kept]


def _write_unless_edited(
    exported: dict[Path, bytes], before: dict[Path, bytes], record: Path
) -> list[Path]:
    """Give files their exported contents, or those from before if edited. Gives the edited ones."""
    prints = [_fingerprint(data) for data in exported.values()]
    ours = {*prints, *_contents(record).split()}
    edited = [
        file for file in exported if file in before and _fingerprint(before[file]) not in ours
    ]
    for file, data in exported.items():
        _write(file, before[file] if file in edited else data)
    _write(record, b"\n".join(prints))
    return edited


def _add_missing_templates(root: Path) -> list[Path]:
    name = re.sub(r'["\\\n]', " ", root.resolve().name).encode(errors="replace")
    missing = [each for each in sorted(_TEMPLATES.iterdir()) if not (root / each.name).exists()]
    for template in missing:
        _write(root / template.name, template.read_bytes().replace(_TEMPLATE_NAME.encode(), name))
    return [root / template.name for template in missing]


def _is_editable(file: Path) -> bool:
    return file.suffix in _EDITABLE


def _fingerprint(data: bytes) -> bytes:
    """It is the same for both line endings, which git may swap."""
    return sha256(data.replace(b"\r\n", b"\n")).hexdigest().encode()


def _contents(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:
        return b""


def _write(file: Path, data: bytes) -> None:
    if _contents(file) != data:
        with atomic_write(file) as (draft, _):
            draft.write_bytes(data)
