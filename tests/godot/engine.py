"""Running Godot on a project folder."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

COMPATIBILITY = ("--rendering-method", "gl_compatibility")
FORWARD_PLUS = ("--rendering-method", "forward_plus", "--rendering-driver", "vulkan")
_WINDOW = ("--audio-driver", "Dummy", "--resolution", "64x64")  # Scripts draw in a viewport.
# Warnings about the machine: it has a virtual screen, or is so busy that Jolt waits for a thread.
_HARMLESS = re.compile("V-Sync|Jolt Physics job system exceeded")


class Project:
    """A folder in which exports are imported and scripts are run. Any complaint fails the test."""

    def __init__(self, folder):
        self.folder = folder
        self._godot = os.environ.get("STONEWRIGHT_GODOT") or shutil.which("godot")
        if not self._godot:
            pytest.skip("Godot was not found: set STONEWRIGHT_GODOT to its executable")
        if not (folder / "project.godot").exists():
            (folder / "project.godot").write_text("config_version=5\n")

    def import_files(self):
        self.start("--headless", "--import")

    def run(self, script, question=None, *, renderer=None, has_pixels=True):
        """The answer of a script of this folder, which extends `question.gd`.

        Without a renderer it draws nothing. Without pixels, Mesa drops the renderer's calls.
        """
        for name in (script, "question.gd"):
            shutil.copy(Path(__file__).with_name(name), self.folder)
        asked, answer = self.folder / "question.txt", self.folder / "answer.txt"
        asked.write_text(json.dumps(question))
        answer.unlink(missing_ok=True)
        display = (*_WINDOW, *renderer) if renderer else ("--headless",)
        variables = {} if has_pixels else {"GALLIUM_NOOP": "1"}
        self.start(*display, "--fixed-fps", "60", "-s", script, **variables)
        return json.loads(answer.read_text())

    def start(self, *arguments, **variables):
        command = [self._godot, "--path", self.folder, *arguments]
        variables["GALLIVM_PERF"] = "nopt"  # Optimizing a shader takes Mesa longer than it saves.
        # Its own shader cache, since Godot warns of one that was filled with other settings.
        variables["XDG_DATA_HOME"] = str(self.folder / ".data")
        done = subprocess.run(
            command, env=os.environ | variables, timeout=900, capture_output=True, text=True
        )
        printed = done.stdout + done.stderr
        complaints = re.findall(r"(?m)^.*(?:ERROR|WARNING):.*\n?.*", printed)
        complaints = [each for each in complaints if not _HARMLESS.search(each)]
        assert not (done.returncode or complaints), "\n".join(complaints) or printed
