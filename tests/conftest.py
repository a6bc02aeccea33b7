import gc
import runpy
import subprocess
import sys

import bpy
import pytest
import stonewright as sw
from devenv.extension_zip import build_zip
from plugins.skips import SAMPLES
from root_package import ROOT


def pytest_collection_finish():
    gc.freeze()  # Or each full collection would go through all the modules and tests again.


@pytest.fixture(scope="session", autouse=True)
def registered():
    sw.register()
    yield
    sw.unregister()


@pytest.fixture(scope="session")
def empty_file(tmp_path_factory):
    """Blender's empty file as this version saves it, which it reads three times as fast."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    path = str(tmp_path_factory.mktemp("empty") / "empty.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path, compress=False)
    return path


@pytest.fixture
def scene(empty_file):
    """A new, empty file's scene."""
    bpy.ops.wm.read_homefile(filepath=empty_file)
    return bpy.context.scene


@pytest.fixture(scope="session")
def samples():
    """The folder of real files made by other people, which is not part of the project."""
    if not SAMPLES.is_dir():
        pytest.skip("no sample files beside the checkout")
    return SAMPLES


@pytest.fixture(scope="session")
def extension_zip(tmp_path_factory):
    """The zip that users install, built from the working tree."""
    return build_zip(tmp_path_factory.mktemp("dist"))


@pytest.fixture(scope="session")
def graphics():
    """Lets the gpu module and EEVEE draw without a window."""
    # Without a driver the attempt crashes, so another process makes it first.
    script = ROOT / "scripts" / "headless_graphics.py"
    if subprocess.run([sys.executable, script], capture_output=True).returncode:
        pytest.skip("no graphics driver: install Mesa")
    runpy.run_path(str(script))["start_graphics"]()
