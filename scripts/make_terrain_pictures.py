"""Remake the pictures of docs/terrain.md: the ride demo, and the three landscapes.

python3 scripts/dev.py python scripts/make_terrain_pictures.py ride|kinds
"""

import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import stonewright as sw
from PIL import Image
from stonewright.demos import rendering, ride
from stonewright.scene.world.landscapes import LANDSCAPES

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs" / "images"


def rendered(width: int, height: int, samples: int) -> Any:
    rendering.prepare_render(draft=True)
    scene = bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y = width, height
    scene.cycles.samples = samples
    with tempfile.TemporaryDirectory() as folder:
        rendering.render(Path(folder) / "picture.png")
        return Image.open(Path(folder) / "picture.png").convert("RGB")


def view_from_the_road() -> None:
    ride.build()
    rendered(1280, 800, 10).save(IMAGES / "terrain-ride.jpg", quality=82)


def kinds() -> None:
    pictures = []
    corners = [(x, y, z) for x in (-250, 250) for y in (-250, 250) for z in (0, 50)]
    for landscape in LANDSCAPES:
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.stonewright.add_terrain(landscape=landscape, weathered=True)
        rendering.add_daylight()
        rendering.add_camera(corners, bearing=0.3, tilt=0.62, margin=1.0)
        pictures.append(rendered(560, 350, 8))
    Image.fromarray(np.hstack(pictures)).save(IMAGES / "terrain-kinds.jpg", quality=85)


def main() -> None:
    sw.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    {"ride": view_from_the_road, "kinds": kinds}[sys.argv[1]]()


if __name__ == "__main__":
    main()
