"""Where Blender writes for us: the path that a user gives, and folders for unfinished files."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

import bpy

from ...geometry.core.errors import StonewrightError


def output_path(path: object, example: str) -> Path:
    """A path that may start with ~ or with Blender's //, checked and made absolute."""
    text = os.fspath(path) if isinstance(path, str | os.PathLike) else None
    if not isinstance(text, str) or "\0" in text:
        raise StonewrightError(f'The path is {path!r:.60}. Give a file name, such as "{example}".')
    if text.startswith("//") and not bpy.data.filepath:
        raise StonewrightError(
            f'"{text}" is relative to a .blend file that is not saved yet. Save, or give a folder.'
        )
    full = Path(os.path.expanduser(bpy.path.abspath(text))).absolute()  # noqa: PTH111 (no raise)
    if "\\" in full.as_posix():
        raise StonewrightError(
            f'"{full}" has a \\ in a name, which Blender takes for a /. Choose a path without one.'
        )
    return full


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A new folder in `parent`, which is deleted afterwards. It raises `OSError` at once.

    On Windows, `tempfile` retries for ever where it cannot write, and files that are moved out of
    its folders can be read only by their owner.
    """
    folder = parent / f".stonewright-{token_hex(4)}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def created_folder(folder: Path) -> Iterator[None]:
    """Create a folder and its parents. If the block fails, those that are still empty go again."""
    missing = [each for each in (folder, *folder.parents) if not os.path.lexists(each)]
    try:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as fault:
            raise StonewrightError(
                f'The folder "{folder}" cannot be created: {fault.strerror}. Choose another.'
            ) from None
        yield
    except BaseException:
        for each in missing:
            with suppress(OSError):
                each.rmdir()
        raise
