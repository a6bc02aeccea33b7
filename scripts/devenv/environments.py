"""One virtual environment for each version of bpy, and a small one for the linters."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from . import DOWNLOADS, LOCAL, ROOT, WINDOWS, SetupError, answer_of, say, succeeds
from .pythons import find_python, make_venv, obtain_python, venv_python
from .system import ensure_libraries

# Each bpy wheel works with exactly one version of Python. The newest comes first.
PYTHON_FOR_BPY = {"5.2": "3.13", "4.5": "3.11"}

# Run by the environment's Python, since the one running this file may have no tomllib.
LIST_GROUP = """
import sys, tomllib
with open(sys.argv[1], "rb") as file:
    print(*tomllib.load(file)["dependency-groups"][sys.argv[2]], sep="\\n")
"""


def bpy_python(version: str | None) -> Path:
    """The Python of an environment with bpy and everything that tests and benchmarks use."""
    version = version or _default_bpy()
    ensure_libraries()
    return _environment(f"bpy-{version}", PYTHON_FOR_BPY[version], "test", f"bpy=={version}.*")


def lint_python() -> Path:
    return _environment("lint", PYTHON_FOR_BPY[_default_bpy()], "lint")


def child_variables() -> dict[str, str]:
    """Variables that make the checkout importable as `stonewright`, with a scratch profile."""
    folder = str(_import_folder())
    return {
        **os.environ,
        "PYTHONPATH": folder,
        "MYPYPATH": folder,
        "BLENDER_USER_RESOURCES": str(LOCAL / "profile"),
    }


def _default_bpy() -> str:
    """The version that takes least setting up."""
    running = "{}.{}".format(*sys.version_info)
    for is_at_hand in (
        lambda bpy: PYTHON_FOR_BPY[bpy] == running,
        lambda bpy: find_python(PYTHON_FOR_BPY[bpy]),
    ):
        for bpy in filter(is_at_hand, PYTHON_FOR_BPY):
            return bpy
    return next(iter(PYTHON_FOR_BPY))


def _environment(name: str, python_version: str, group: str, *extras: str) -> Path:
    folder = DOWNLOADS / name
    python = venv_python(folder)
    # Written last: without it, the folder is the remains of an interrupted set-up.
    receipt = folder / "installed.txt"
    if not receipt.exists() or answer_of(python, "--version") is None:
        base = obtain_python(python_version)
        say(f"Setting up {folder}. This happens once, and can take a few minutes.")
        make_venv(base, folder)
    listed = answer_of(python, "-c", LIST_GROUP, ROOT / "pyproject.toml", group)
    if listed is None:
        raise SetupError(f"Could not read the dependency group {group!r} in pyproject.toml.")
    wanted = [*extras, *listed.splitlines()]
    if not receipt.exists() or receipt.read_text().splitlines() != wanted:
        receipt.unlink(missing_ok=True)
        say(f"Installing {', '.join(wanted)}")
        options = ["--disable-pip-version-check"]
        if not sys.dont_write_bytecode:
            options.append("--no-compile")  # Python compiles the few files that get imported.
        if not succeeds(python, "-m", "pip", "install", *options, *wanted):
            raise SetupError("pip failed, for the reason above. Put that right and try again.")
        receipt.write_text("\n".join(wanted))
    return python


def _import_folder() -> Path:
    """A folder with a link to the checkout, named as the package whatever the checkout's name."""
    link = LOCAL / "import" / "stonewright"
    if link.resolve() != ROOT:
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        if WINDOWS:  # a junction needs no special rights
            answer_of("cmd", "/c", "mklink", "/J", link, ROOT)
        else:
            link.symlink_to(os.path.relpath(ROOT, link.parent))
    return link.parent
