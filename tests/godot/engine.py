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

    def run(self, script, question=None, *, renderer=None):
        """The answer of a script of this folder, which extends `question.gd`.

        Without a renderer it draws nothing.
        """
        for name in (script, "question.gd"):
            shutil.copy(Path(__file__).with_name(name), self.folder)
        asked, answer = self.folder / "question.txt", self.folder / "answer.txt"
        asked.write_text(json.dumps(question))
        answer.unlink(missing_ok=True)
        display = ("--audio-driver", "Dummy", *renderer) if renderer else ("--headless",)
        self.start(*display, "--fixed-fps", "60", "-s", script)
        return json.loads(answer.read_text())

    def start(self, *arguments):
        command = [self._godot, "--path", self.folder, *arguments]
        done = subprocess.run(command, timeout=900, capture_output=True, text=True, check=False)
        printed = done.stdout + done.stderr
        complaints = re.findall(r"(?m)^.*(?:ERROR|WARNING):.*\n?.*", printed)
        complaints = [each for each in complaints if "V-Sync" not in each]  # a virtual screen's
        assert not (done.returncode or complaints), "\n".join(complaints) or printed
