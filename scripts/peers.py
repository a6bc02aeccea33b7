"""Runs a benchmark's function in a fresh process, with this checkout or with release 0.1.

The function may use only what both have, and its arguments and results must be plain values.
"""

import io
import multiprocessing
import os
import resource
import subprocess
import sys
import tarfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import bpy
import stonewright as sw
from devenv import DOWNLOADS, ROOT

RELEASE = "7878f02"
MEMORY_CAP = 8 * 10**9  # bytes of address space


def timed(action: Callable[[], object]) -> float:
    """The milliseconds of processor time that an action takes, with the view layer's update."""
    started = time.process_time()
    action()
    bpy.context.view_layer.update()
    return (time.process_time() - started) * 1000


def waited(action: Callable[[], object]) -> tuple[float, float]:
    """The milliseconds that an action takes by the clock, and of processor time on all cores."""
    started = time.perf_counter()
    used = timed(action)
    return (time.perf_counter() - started) * 1000, used


def peak_megabytes() -> float:
    """The most memory that this process has held."""
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1000


def rows(generator: Callable[..., Iterator[Any]], *arguments: Any, release: bool = False) -> Any:
    """What a generator yields in a process of its own, which works only while a row is awaited.

    So `zip` runs several in turns, and a busy machine slows them all alike.
    """
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(
        target=_serve, args=(theirs, generator, arguments), daemon=True
    )
    _start(process, _release_folder() if release else None)
    theirs.close()
    try:
        while True:
            ours.send(True)
            if not (row := ours.recv()):
                return
            yield row[0]
    finally:
        process.kill()


def result(function: Callable[..., Any], *arguments: Any, release: bool = False) -> Any:
    """What a function returns in a process of its own. None if that fails, as out of memory."""
    try:
        return next(rows(_called, function, *arguments, release=release))
    except (EOFError, ConnectionError):
        return None


def _called(function: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
    yield function(*arguments)


def _serve(pipe: Any, generator: Callable[..., Iterator[Any]], arguments: tuple[Any, ...]) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Blender's logs would break up the tables.
    sw.register()
    made = generator(*arguments)
    while pipe.recv():
        pipe.send(next(([row] for row in made), None))


def _start(process: Any, first_folder: Path | None) -> None:
    """Start a process, which inherits the folders that this one imports from."""
    before = sys.path[:]
    # Not bpy's own, which hold a package of the same name that works only once bpy is loaded.
    sys.path[:] = [each for each in before if not each.startswith(bpy.utils.resource_path("LOCAL"))]
    sys.path[:0] = [str(first_folder)] if first_folder else []
    try:
        process.start()
    finally:
        sys.path[:] = before


def _release_folder() -> Path:
    """A folder from which the release is imported as `stonewright`."""
    folder = DOWNLOADS / f"release-{RELEASE}"
    if not folder.exists():
        command = ["git", "archive", "--prefix=stonewright/", RELEASE]
        with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(command, cwd=ROOT))) as files:
            files.extractall(folder)
    return folder
