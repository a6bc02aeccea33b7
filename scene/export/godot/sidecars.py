"""The files beside a level that make Godot run our script when it imports the level."""

import re
from pathlib import Path

_PREFIX = "stonewright_"  # of the files in this folder that every level needs
_SCRIPT = 'import_script/path="stonewright_import.gd"'
# Compression rounds the points of each tile in its own way, which would open cracks.
_NEW_SETTINGS = f"""\
[remap]

importer="scene"
importer_version=1

[params]

meshes/force_disable_compression=true
{_SCRIPT}
"""


def write_sidecars(draft: Path, target: Path) -> None:
    """Write them beside the draft. The user's import settings for the target are kept."""
    for file in Path(__file__).parent.glob(f"{_PREFIX}*"):
        draft.with_name(file.name).write_bytes(file.read_bytes())
    settings = target.with_name(f"{target.name}.import")
    old = settings.read_bytes() if settings.is_file() else b""
    new = re.sub(rb'(?m)^import_script/path=""', _SCRIPT.encode(), old) or _NEW_SETTINGS.encode()
    if new != old:
        draft.with_name(settings.name).write_bytes(new)
