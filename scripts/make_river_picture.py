"""Remake the picture of docs/rivers.md: a river that falls from a plateau and winds to a lake.

python3 scripts/dev.py python scripts/make_river_picture.py
"""

import tempfile
from pathlib import Path

import bpy
import numpy as np
import stonewright as sw
from mathutils import Vector
from PIL import Image
from stonewright.demos import rendering
from stonewright.geometry.core.arrays import smoothstep
from stonewright.geometry.core.noise import fractal

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"


def valley() -> sw.Terrain:
    xy = np.dstack(np.meshgrid(np.linspace(-150, 150, 257), np.linspace(150, -150, 257)))
    x, y = xy[..., 0], xy[..., 1]
    plateau = smoothstep(y + 30 * fractal(xy / 70, octaves=3) + x * x / 300, 44, 60)
    hills = (1 + fractal(xy / 60, seed=4)) * (0.8 + x * x / 1100)
    heights = (y + 150) * 0.035 + 14 * plateau + hills + 14 * smoothstep(y, 70, 150)
    levels = (heights - heights.min()) / np.ptp(heights)
    terrain = sw.Terrain.create(levels, size=300, height=np.ptp(heights), resolution=256)
    terrain.change(water="LAKES", water_share=0.04, snow_line=1.5)
    terrain.add_river(spring=(5, 125), width=7)
    terrain.add_river(spring=(-85, 25), width=4)
    return terrain


def main() -> None:
    sw.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    terrain = valley()
    terrain.plant_trees(420, near_road=False, seed=3)
    terrain.erase_trees([(-17, 0), (-2, 50)], radius=8)  # They would hide the falls.
    rendering.add_daylight(hour=13)
    scene, eye, target = bpy.context.scene, Vector((-4, -40, 24)), Vector((-6, 24, 8))
    scene.camera = rendering.add_object(bpy.data.cameras.new("Camera"))
    scene.camera.location, scene.camera.data.lens = eye, 30
    scene.camera.rotation_euler = (target - eye).to_track_quat("-Z", "Y").to_euler()
    rendering.prepare_render(draft=True)
    scene.render.resolution_x, scene.render.resolution_y, scene.cycles.samples = 1280, 720, 10
    with tempfile.TemporaryDirectory() as folder:
        rendering.render(Path(folder) / "picture.png")
        picture = Image.open(Path(folder) / "picture.png").convert("RGB")
    picture.save(IMAGES / "river.jpg", quality=82)


if __name__ == "__main__":
    main()
