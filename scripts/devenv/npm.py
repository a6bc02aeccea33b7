"""The JavaScript packages that check exports. Each is installed on first use."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path

from . import DOWNLOADS, SetupError, succeeds

VERSIONS = {"gltf-validator": "2.0.0-dev.3.10", "three": "0.188.0"}


def package(name: str) -> Path:
    """The folder of one of `VERSIONS`."""
    folder = DOWNLOADS / "npm" / f"{name}-{VERSIONS[name]}"
    if not folder.exists():
        npm = shutil.which("npm")
        if npm is None:
            raise SetupError(f"{name} comes from npm. Install Node.js, and try again.")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            wanted = f"{name}@{VERSIONS[name]}"
            if not succeeds(npm, "install", "--no-audit", "--no-fund", "--prefix", scratch, wanted):
                raise SetupError("npm failed, for the reason above. Put that right and try again.")
            if not folder.exists():  # Another test run may have been quicker.
                Path(scratch, "node_modules", name).rename(folder)
    return folder
