"""The plugins that share tests among processes, choose what to repeat, and refuse skips in CI."""

import os
import re
import subprocess
import sys

import pytest
from devenv.jobs import run_jobs
from plugins.repeats import to_repeat
from plugins.skips import SAMPLES
from root_package import ROOT

SKIPPING = """
import pytest

@pytest.fixture
def samples(): pass

def test_file(samples): pytest.skip("no spot.obj")
def test_folder(): pytest.skip("no sample files")
def test_engine(): pytest.skip("Godot was not found")
@pytest.mark.gui
def test_window(): pytest.skip("no screen")
def test_other(): pytest.skip("only on Windows")
"""

TRACED = """
import bpy
import pytest
import stonewright as sw

def grow(): sw.LSystem("b", ["b -> ab"]).expand(2)

def test_grow(): grow()
def test_grow_again(): grow()
def test_nothing_of_ours(): pass
def test_skipped(): pytest.skip("only in Blender 4.5")
def test_after_opening(tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "file.blend"))
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    grow()
def test_another_python():
    import subprocess, sys
    subprocess.run([sys.executable, "-c", ""])
"""


def command(folder, *arguments):
    """Pytest with the project's settings, on the tests in another folder."""
    settings = ["-c", ROOT / "pyproject.toml", f"--rootdir={folder}", "-p", "no:cacheprovider"]
    return [sys.executable, "-m", "pytest", *settings, "-v", folder, *arguments]


def outcomes(folder, *arguments):
    options = {"capture_output": True, "text": True, "env": os.environ | {"CI": "true"}}
    done = subprocess.run(command(folder, *arguments), timeout=120, **options)
    return dict(re.findall(r"::test_(\w+) (PASSED|FAILED|SKIPPED)", done.stdout))


def test_ci_fails_a_skip_for_want_of_what_it_has(tmp_path):
    (tmp_path / "test_skipping.py").write_text(SKIPPING)
    with_samples = "FAILED" if SAMPLES.is_dir() else "SKIPPED"
    assert outcomes(tmp_path) == {
        "file": with_samples,
        "folder": with_samples,
        "engine": "FAILED",
        "window": "FAILED",
        "other": "SKIPPED",
    }


def test_jobs_run_each_test_once_and_fail_together(tmp_path):
    for number in range(4):
        mark = f"print({number}, file=open({str(tmp_path / 'ran')!r}, 'a'), flush=True)"
        (tmp_path / f"test_{number}.py").write_text(f"def test_it(): {mark}; assert {number} < 3")
    assert run_jobs(command(tmp_path), 2) == 1
    assert sorted((tmp_path / "ran").read_text().split()) == ["0", "1", "2", "3"]


def test_the_cheapest_tests_that_reach_every_line_are_repeated():
    tests = {"slow": ("abc", 9), "quick": ("ab", 1), "rest": ("c", 1), "fixed": ("d", 9)}
    tests["covered"] = ("d", 1)
    traces = {
        name: {"lines": lines, "seconds": seconds, "is_always_repeated": name == "fixed"}
        for name, (lines, seconds) in tests.items()
    }
    assert to_repeat(traces) == {"quick", "rest", "fixed"}


@pytest.mark.skipif(sys.version_info < (3, 12), reason="traces with sys.monitoring")
def test_a_traced_run_spares_only_what_adds_nothing(tmp_path):
    (tmp_path / "test_traced.py").write_text(TRACED)
    assert len(outcomes(tmp_path, f"--trace-into={tmp_path / 'lines'}")) == 6
    (tmp_path / "test_new.py").write_text("def test_never_traced(): pass")
    repeated = outcomes(tmp_path, f"--repeat-from={tmp_path / 'lines'}").keys()
    assert len(repeated & {"grow", "grow_again"}) == 1
    others = {"after_opening", "another_python", "skipped", "never_traced"}
    assert repeated - {"grow", "grow_again"} == others
