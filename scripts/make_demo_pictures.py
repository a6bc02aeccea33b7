"""Remake the pictures that are just a demo: docs/images/NAME.jpg.

python3 scripts/dev.py python scripts/make_demo_pictures.py [statue] [shatter] [world] [hilltown]
"""

import sys
from pathlib import Path

import bpy
import stonewright as sw
from PIL import Image
from stonewright.demos import DEMOS, rendering

ROOT = Path(__file__).resolve().parent.parent
PERCENT_OF_DRAFT = {"statue": 200, "shatter": 200, "world": 250, "hilltown": 250}


def main() -> None:
    sw.register()
    for name in sys.argv[1:] or PERCENT_OF_DRAFT:
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        DEMOS[name]()
        rendering.prepare_render(draft=True)
        bpy.context.scene.render.resolution_percentage = PERCENT_OF_DRAFT[name]
        bpy.context.scene.cycles.denoising_prefilter = "ACCURATE"
        rendering.render(render := ROOT / "out" / f"{name}.png")
        Image.open(render).convert("RGB").save(ROOT / "docs" / "images" / f"{name}.jpg", quality=86)


if __name__ == "__main__":
    main()
