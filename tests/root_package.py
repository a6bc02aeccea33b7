"""A pytest plugin that imports the repository root as `stonewright`, whatever its folder's name."""

import atexit
import importlib.util
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent

# Resetting Blender deletes unpacked wheels, so the user's own profile must be out of reach.
_profile = tempfile.mkdtemp(prefix="stonewright-profile-")
atexit.register(shutil.rmtree, _profile, ignore_errors=True)
os.environ["BLENDER_USER_RESOURCES"] = _profile

_spec = importlib.util.spec_from_file_location("stonewright", ROOT / "__init__.py")
sys.modules["stonewright"] = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(sys.modules["stonewright"])


def pytest_collect_directory(path, parent):
    # As a package, the root would be imported a second time under its folder's name.
    if path == ROOT:
        return pytest.Dir.from_parent(parent, path=path)
    return None
