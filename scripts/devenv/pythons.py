"""Finds or obtains a given version of Python, and makes virtual environments with it."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from . import DOWNLOADS, WINDOWS, SetupError, answer_of, say, succeeds
from .system import apt_line, install

DESCRIBE = "import sys; print(sys.implementation.name, '%d.%d' % sys.version_info[:2])"
BINARY = "python.exe" if WINDOWS else "bin/python3"


def find_python(version: str) -> str | None:
    """An installed CPython of a version such as "3.11"."""
    for candidate in _candidates(version):
        if candidate and answer_of(candidate, "-c", DESCRIBE) == f"cpython {version}":
            return str(candidate)
    return None


def obtain_python(version: str) -> str:
    """An installed CPython of that version, or else a private one from conda or uv."""
    found = find_python(version) or _from_conda(version) or _from_uv(version)
    if found is None:
        raise SetupError(
            f"This needs Python {version}, which is not installed and could not be downloaded. "
            f"Install it from python.org, or with `pyenv install {version}` or your system's "
            f"python{version} package, then try again."
        )
    return found


def make_venv(python: str, folder: Path) -> Path:
    """Make an empty environment in place of whatever is in the folder, and return its Python."""
    if answer_of(python, "-c", "import ensurepip") is None and shutil.which("apt-get"):
        version = str(answer_of(python, "-c", DESCRIBE)).split()[-1]
        install(apt_line(f"python{version}-venv"))  # Debian ships this part of Python separately
    if not succeeds(python, "-m", "venv", "--clear", folder):
        raise SetupError(f"{python} could not make an environment in {folder}: see above.")
    return venv_python(folder)


def venv_python(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if WINDOWS else "bin/python")


def _candidates(version: str) -> Iterator[str | Path | None]:
    yield sys.executable
    yield shutil.which(f"python{version}")
    yield answer_of("py", f"-{version}", "-c", "import sys; print(sys.executable)")
    pyenv = Path(os.environ.get("PYENV_ROOT", "~/.pyenv")).expanduser()
    yield from sorted(pyenv.glob(f"versions/{version}.*/{BINARY}"), reverse=True)
    yield from DOWNLOADS.glob(f"pythons/*{version}*/{BINARY}")
    yield answer_of("uv", "python", "find", "--system", version)


def _from_conda(version: str) -> str | None:
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda is None:
        return None
    say(f"Fetching Python {version} from conda-forge")
    folder = DOWNLOADS / "pythons" / f"conda-{version}"
    shutil.rmtree(folder, ignore_errors=True)
    channel = ("--override-channels", "--channel", "conda-forge")
    succeeds(conda, "create", "--yes", "--quiet", "--prefix", folder, *channel, f"python={version}")
    return find_python(version)


def _from_uv(version: str) -> str | None:
    say(f"Fetching Python {version} with uv")
    python = make_venv(sys.executable, DOWNLOADS / "uv")
    where = ("--no-bin", "--no-registry", "--install-dir", DOWNLOADS / "pythons")
    if succeeds(python, "-m", "pip", "install", "--quiet", "--only-binary=:all:", "uv"):
        succeeds(python, "-m", "uv", "python", "install", *where, version)
    return find_python(version)
