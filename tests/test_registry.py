import subprocess
import sys

import bpy
import pytest
import stonewright as sw
from registry_checks import traces
from root_package import ROOT


def test_unregister_leaves_nothing_and_register_brings_it_back(scene):
    sw.unregister()
    sw.register()
    before = traces()
    assert all(found for kind, found in before.items() if kind not in ("timers", "keys"))
    for _ in range(2):
        sw.unregister()
        try:
            assert not {kind: found for kind, found in traces().items() if found}
        finally:
            sw.register()
        sw.register()
        assert traces() == before
    assert bpy.ops.stonewright.new_house() == {"FINISHED"}


@pytest.mark.parametrize(
    "script", ["import stonewright", "import stonewright as sw; sw.register()"]
)
def test_python_exits_cleanly(script):
    command = [sys.executable, "-c", f"import root_package; {script}"]
    done = subprocess.run(command, cwd=ROOT / "tests", capture_output=True, text=True, timeout=120)
    assert done.returncode == 0 and "Not freed" not in done.stdout + done.stderr
