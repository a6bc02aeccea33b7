"""Remake the pictures of docs/trees.md and docs/ride.md.

python3 scripts/dev.py python scripts/make_tree_pictures.py [trees-species] [ride-view]
"""

import sys
import tempfile
from math import radians
from pathlib import Path

import bpy
import stonewright as sw
from PIL import Image
from stonewright.demos import rendering
from stonewright.scene.trees.api import SPECIES

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
SAMPLES = 10


def species() -> tuple[int, int]:
    sw.Terrain.create([[0, 0], [0, 0]], size=1500, resolution=8)
    for name, x in zip(SPECIES, (-17.5, -8.3, -1.8, 3.4, 10.2, 18.4), strict=True):
        sw.add_tree(name, location=(x, 0, 0), seed=2)
    rendering.add_daylight()
    camera = rendering.add_camera([(0, 0, 0), (1, 1, 1)], lens=45)
    camera.location, camera.rotation_euler = (-0.3, -60, 5), (radians(91.3), 0, 0)
    return 1280, 500


def view_from_the_road() -> tuple[int, int]:
    terrain = sw.Terrain.create(seed=1)
    terrain.set_road()
    terrain.plant_trees(1800)
    rendering.add_daylight()
    terrain.ride()
    bpy.context.scene.frame_set(bpy.context.scene.frame_end * 11 // 12)
    return 1120, 630


PICTURES = {"trees-species": species, "ride-view": view_from_the_road}


def main() -> None:
    sw.register()
    for name in sys.argv[1:] or PICTURES:
        bpy.ops.wm.read_homefile(use_empty=True)
        size, scene = PICTURES[name](), bpy.context.scene
        rendering.prepare_render(draft=True)
        (scene.render.resolution_x, scene.render.resolution_y), scene.cycles.samples = size, SAMPLES
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "render.png"
            rendering.render(path)
            Image.open(path).convert("RGB").save(IMAGES / f"{name}.jpg", quality=86)


if __name__ == "__main__":
    main()
