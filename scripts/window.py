"""Plays a picture script's scenario in a real window, as the GUI tests do."""

import runpy
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WINDOW_SIZE = (1600, 1000)


def play(script: str, timeout: float) -> None:
    """Run the script's `scenario` inside Blender. Its screenshots go to out/gui/."""
    sys.path.insert(0, str(ROOT / "tests"))
    from gui.application import Application, find_blender

    blender = find_blender() or sys.exit("Set STONEWRIGHT_BLENDER to Blender's executable.")
    with tempfile.TemporaryDirectory() as folder:
        archive = runpy.run_path(str(ROOT / "scripts" / "build.py"))["build"](Path(folder))
        application = Application(blender, archive, Path(folder), WINDOW_SIZE)
        failure, _ = application.play(Path(script).resolve(), "scenario", timeout)
        application.stop()
    if failure:
        sys.exit(failure)
