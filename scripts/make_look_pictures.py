"""Remake the pictures of docs/look.md.

python3 scripts/dev.py python scripts/make_look_pictures.py [viewport] [--draft]
"""

import sys
from collections.abc import Iterator
from math import radians
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import stonewright as sw
from stonewright.demos import rendering
from stonewright.demos import town as town_demo

ROOT = Path(__file__).resolve().parent.parent
IMAGES, OUT = ROOT / "docs" / "images", ROOT / "out"
PRESETS = ("noon", "sunset", "night", "ink")
TIMEOUT = 600


def picture_presets(draft: bool) -> None:
    from PIL import Image

    sw.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    town_demo.build()
    rendering.prepare_render(draft=True)
    scene = bpy.context.scene
    scene.render.resolution_percentage, scene.cycles.samples = (100, 4) if draft else (150, 8)
    look = sw.Look(scene)
    look.frame_camera(tilt=radians(9), lens=30).data.shift_y = 0.06
    for name in PRESETS:
        look.use_preset(name)
        rendering.render(OUT / f"look-{name}.png")
        if not draft:
            picture = Image.open(OUT / f"look-{name}.png").convert("RGB")
            picture.save(IMAGES / f"look-{name}.jpg", quality=86)


def scenario(ui: Any) -> Iterator[None]:
    """Runs inside Blender."""
    from stonewright.operators.building.tool import activate_build_tool
    from stonewright.panels import look

    ui.unfold(
        [cls for name, cls in vars(look).items() if name.startswith("STONEWRIGHT_PT")],
        look.STONEWRIGHT_PT_look,
    )
    town_demo.build()
    with ui.in_viewport():
        activate_build_tool(bpy.context, sw.Town(bpy.data.objects["Town"]))
        bpy.ops.screen.screen_full_area()
    yield from ui.redraw()
    ui.area.spaces.active.overlay.show_overlays = False
    yield from ui.open_sidebar()
    yield from ui.look_at((13, 0, 16), distance=122, tilt=81, turn=4)
    yield from ui.screenshot("look-viewport")
    for step in "012":
        bpy.context.window_manager.stonewright_look_view.cloud_pass = step
        yield from ui.screenshot(f"look-pass-{step}")


def picture_viewport() -> None:
    from PIL import Image
    from window import play

    play(__file__, TIMEOUT)
    window, *passes = (
        Image.open(OUT / "gui" / f"look-{name}.png").convert("RGB")
        for name in ("viewport", "pass-0", "pass-1", "pass-2")
    )
    window.save(IMAGES / "look-viewport.jpg", quality=80)
    details = [picture.crop((590, 115, 830, 305)).resize((480, 380), 0) for picture in passes]
    Image.fromarray(np.hstack(details)).save(IMAGES / "look-cloud-passes.jpg", quality=90)


if __name__ == "__main__":
    picture_viewport() if "viewport" in sys.argv else picture_presets("--draft" in sys.argv)
