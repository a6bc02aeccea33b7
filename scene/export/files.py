"""Where an export goes. It is written beside its place, and moved there only once it is whole."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from ...geometry.core.errors import StonewrightError
from .options import FORMATS


def destination(path: Any) -> Path:
    """A path that may start with ~ or with Blender's //, checked and made absolute."""
    text = os.fspath(path) if isinstance(path, str | os.PathLike) else None
    if not isinstance(text, str) or "\0" in text:
        raise StonewrightError(f'The path is {path!r:.60}. Give a file name, such as "town.glb".')
    if text.startswith("//") and not bpy.data.filepath:
        raise StonewrightError(
            f'"{text}" is relative to a .blend file that is not saved yet. Save, or give a folder.'
        )
    target = Path(os.path.expanduser(bpy.path.abspath(text))).absolute()  # noqa: PTH111
    if target.suffix.lower() not in FORMATS:
        fault = f"the unknown extension {target.suffix}" if target.suffix else "no extension"
        raise StonewrightError(f'"{target.name}" has {fault}. End it with {", ".join(FORMATS)}.')
    return target


@contextmanager
def atomic_write(target: Path) -> Iterator[tuple[Path, list[Path]]]:
    """A path to write instead, and a list that ends up with the files, `target` first.

    Every file beside the draft is delivered too. Folders beside it are scratch.
    """
    written: list[Path] = []
    try:
        if not target.parent.is_dir():
            raise StonewrightError(
                f'There is no folder "{target.parent}". Create it, or choose another.'
            )
        _require_replaceable(target)
        with tempfile.TemporaryDirectory(prefix=".stonewright-", dir=target.parent) as folder:
            # Some of Blender's exporters would add a lower-case extension of their own.
            draft = Path(folder, target.stem + target.suffix.lower())
            yield draft, written
            companions = sorted(p for p in Path(folder).iterdir() if p.is_file() and p != draft)
            moves = {file: target.with_name(file.name) for file in companions} | {draft: target}
            for place in moves.values():
                _require_replaceable(place)
            for file, place in moves.items():
                file.replace(place)
            written += reversed(moves.values())
    except OSError as fault:
        raise StonewrightError(
            f'"{target.name}" cannot be written in "{target.parent}": {fault.strerror or fault}. '
            "Choose another folder or name."
        ) from None


def _require_replaceable(path: Path) -> None:
    if path.is_dir():
        raise StonewrightError(f'"{path}" is a folder. Choose another name.')
    if path.exists() and not os.access(path, os.W_OK):
        raise StonewrightError(f'"{path}" is read-only. Unlock it, or choose another name.')
