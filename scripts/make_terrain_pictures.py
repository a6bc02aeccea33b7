"""Remake the pictures of docs/terrain.md, docs/roads.md and docs/cliffs.md.

python3 scripts/dev.py python scripts/make_terrain_pictures.py ride|kinds|surfaces|cliffs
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


def cliffs() -> None:
    """One mountain as it comes, then eroded, then with relief too."""
    terrain = sw.Terrain.create(resolution=384)
    rendering.add_daylight(hour=15.5, sun_bearing=-0.9)
    corners = [(x, y, z) for x in (-15, 70) for y in (-5, 60) for z in (8, 68)]
    rendering.add_camera(corners, bearing=0.15, tilt=0.3, lens=50, margin=0.9)
    pictures = []
    for settings in ({}, {"erosion": 0.6}, {"relief": True}):
        terrain.change(**settings)
        pictures.append(rendered(560, 440, 8))
    Image.fromarray(np.hstack(pictures)).save(IMAGES / "terrain-cliffs.jpg", quality=85)


def surfaces() -> None:
    x, y = np.meshgrid(np.linspace(-1, 1, 65), np.linspace(1, -1, 65))
    heights = 0.3 + 0.05 * y + 0.16 * np.tanh(7 * np.abs(x - 0.12)) + 0.4 * y.clip(0) ** 2
    terrain = sw.Terrain.create(heights, size=160, height=18, heath_line=0.9, snow_line=1.5)
    terrain.add_river([(10, 78), (8, 35), (12, 10), (8, -15), (11, -78)], width=5)
    terrain.add_road([(-70, -8), (-20, 2), (10, 9), (40, 8), (70, 25)])
    terrain.add_road([(-14, 4), (-14, 25), (-30, 70)], width=3)
    terrain.add_road([(-7, 5), (-9, -6), (-13, -18), (-10, -60)], width=3.2, surface="dirt")
    path = [(-40, -16), (-22, -9), (-8, -9), (2, -9), (14, -7), (24, -2), (29, 9)]
    terrain.add_road(path, width=1.5, surface="footpath")
    terrain.plant_trees(130, near_road=False, seed=2)
    rendering.add_daylight(hour=13)
    rendering.add_camera(
        [(-19, -13, 7), (22, -10, 7), (20, 14, 10)], bearing=-0.3, tilt=0.5, lens=35
    )
    rendered(1280, 720, 10).save(IMAGES / "road-surfaces.jpg", quality=82)


def main() -> None:
    sw.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    pictures = {"ride": view_from_the_road, "kinds": kinds, "cliffs": cliffs, "surfaces": surfaces}
    pictures[sys.argv[1]]()


if __name__ == "__main__":
    main()
