"""scripts/dev.py, short of downloading anything."""

import subprocess
import sys

import pytest
from root_package import ROOT


@pytest.fixture(autouse=True)
def scripts_importable(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")


def dev(*arguments):
    command = [sys.executable, ROOT / "scripts" / "dev.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [(["--bpy", "3.6", "test"], "4.5"), (["bench", "nothing"], "Name one"), ([], "COMMAND")],
)
def test_a_wrong_command_is_refused_before_any_set_up(arguments, remedy):
    done = dev(*arguments)
    assert done.returncode != 0
    assert remedy in done.stderr
    assert "==>" not in done.stderr


def test_a_python_is_found_only_if_its_version_fits():
    from devenv.pythons import find_python

    assert find_python("{}.{}".format(*sys.version_info)) == sys.executable
    assert find_python("3.999") is None


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system packages")
def test_without_the_rights_the_install_line_is_printed(monkeypatch, tmp_path):
    from devenv import SetupError, system

    (tmp_path / "apt-get").touch(mode=0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    monkeypatch.setattr(system, "LIBRARIES", {"libabsent.so.1": ("libabsent1", "absent")})
    with pytest.raises(SetupError, match=r"sudo apt-get update.* sudo apt-get install.*libabsent1"):
        system.ensure_libraries()
