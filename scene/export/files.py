"""Writing an export: first beside its place, and moved there only once it is whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

from ...geometry.core.errors import StonewrightError
from ..common.paths import scratch_folder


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
        with scratch_folder(target.parent) as folder:
            # Some of Blender's exporters would add a lower-case extension of their own.
            draft = folder / (target.stem + target.suffix.lower())
            yield draft, written
            companions = sorted(p for p in folder.iterdir() if p.is_file() and p != draft)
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


def run_exporter(operator: Any, collection: Any, path: Path, **settings: Any) -> None:
    """Have one of Blender's exporters write a collection."""
    try:
        with redirect_stdout(StringIO()):  # They print of our stand-ins, not of the user's things.
            result = operator(filepath=str(path), collection=collection.name, **settings)
    except AttributeError:
        raise StonewrightError(
            f"Blender's {path.suffix} exporter is off. Enable it in Preferences > Add-ons."
        ) from None
    except RuntimeError as fault:
        cause = [line for line in str(fault).splitlines() if line and "Location:" not in line][-1]
        raise StonewrightError(f'Blender could not write "{path.name}": {cause}') from fault
    if result != {"FINISHED"} or not path.is_file():
        raise cut_short(path)


def cut_short(path: Path) -> StonewrightError:
    return StonewrightError(
        f'Blender could not write all of "{path.name}". Check that the disk has room.'
    )


def _require_replaceable(path: Path) -> None:
    if path.is_dir():
        raise StonewrightError(f'"{path}" is a folder. Choose another name.')
    if path.exists() and not os.access(path, os.W_OK):
        raise StonewrightError(f'"{path}" is read-only. Unlock it, or choose another name.')
