"""Remake docs/images/ruins.jpg: one town at three stages of weathering.

python3 scripts/dev.py python scripts/make_ruin_picture.py [--draft]
"""

import sys
import tempfile
from math import radians
from pathlib import Path

import bpy
import numpy as np
import stonewright as sw
from PIL import Image
from stonewright.demos import rendering
from stonewright.geometry.outlines.shapes import ready_made
from stonewright.scene.common.meshes import read_triangles

PICTURE = Path(__file__).resolve().parent.parent / "docs" / "images" / "ruins.jpg"
PLACES = {0.2: (-36, 6, 0), 0.5: (0, -16, 0), 0.85: (36, 6, 0)}


def main() -> None:
    sw.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    town = sw.Town.create(sw.make_grid(ready_made("CIRCLE", 40, seed=1), seed=1), seed=1)
    town.generate(density=0.7, height=3)
    points = []
    for weathering, place in PLACES.items():
        ruin = sw.make_ruin(town, weathering=weathering, seed=1)
        ruin.location = place
        points.append(read_triangles(ruin.data)[0] + place)
    town.clear(town.cells)
    town.settings.water = "SEA"
    rendering.add_daylight(hour=15)
    rendering.add_camera(np.concatenate(points), tilt=radians(27), margin=1.02)
    rendering.prepare_render(draft=True)
    if "--draft" not in sys.argv:
        render = bpy.context.scene.render
        render.resolution_x, render.resolution_y = 1440, 900
    with tempfile.TemporaryDirectory() as folder:
        rendering.render(path := Path(folder, "ruins.png"))
        picture = Image.open(path).convert("RGB")
        width, height = picture.size
        picture.crop((0, height // 8, width, height - height // 12)).save(PICTURE, quality=86)


if __name__ == "__main__":
    main()
