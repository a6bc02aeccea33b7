"""Plays a picture script's scenario in a real window, as the GUI tests do."""

import sys
import tempfile
from pathlib import Path

from devenv import ROOT
from devenv.extension_zip import build_zip
from PIL import Image

WINDOW_SIZE = (1600, 1000)


def play(script: str, timeout: float) -> None:
    """Run the script's `scenario` inside Blender. Its screenshots go to out/gui/."""
    sys.path.insert(0, str(ROOT / "tests"))
    from gui.application import Application, find_blender

    blender = find_blender() or sys.exit("Set STONEWRIGHT_BLENDER to Blender's executable.")
    with tempfile.TemporaryDirectory() as folder:
        archive = build_zip(Path(folder))
        application = Application(blender, archive, Path(folder), WINDOW_SIZE)
        failure, _ = application.play(Path(script).resolve(), "scenario", timeout)
        application.stop()
    if failure:
        sys.exit(failure)


def take_picture(script: str, timeout: float, picture: Path) -> None:
    """Play a script, and save its screenshot of the picture's name as that JPEG."""
    play(script, timeout)
    Image.open(ROOT / "out" / "gui" / f"{picture.stem}.png").convert("RGB").save(
        picture, quality=85
    )
