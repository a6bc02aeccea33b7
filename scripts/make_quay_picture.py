"""Remake docs/images/river-towns.jpg: a town on a slope and a flat one, each on a river.

python3 scripts/dev.py python scripts/make_quay_picture.py
"""

import tempfile
from pathlib import Path

import bpy
import numpy as np
import stonewright as sw
from mathutils import Vector
from PIL import Image
from stonewright.demos import rendering

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
RIVER = [(128, 24), (75, 4), (30, 9), (0, -2), (-30, -8), (-70, 2), (-128, -8)]


def river_town(slope: float, *, follow: bool, layout: str) -> sw.Terrain:
    bpy.ops.wm.read_homefile(use_empty=True)
    x, y = np.meshgrid(np.linspace(-1, 1, 65), np.linspace(1, -1, 65))
    levels = 0.3 + slope * x + 0.02 * np.sin(6 * y) + 0.4 * y**2
    terrain = sw.Terrain.create(levels, size=260, height=50, resolution=160, water="NONE")
    terrain.change(snow_line=1.5, heath_line=1)
    terrain.add_river(RIVER, width=8)
    angles = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    outline = np.column_stack([46 * np.cos(angles), 38 * np.sin(angles)])
    town = sw.Town.create(sw.make_grid(outline))
    terrain.settle(town, follow=follow)
    town.generate(layout=layout, height=3)
    terrain.find_road((-75, -85), town)
    terrain.plant_trees(300, near_road=False)
    return terrain


def view(terrain: sw.Terrain, eye: Vector, target: Vector, lens: float) -> np.ndarray:
    """A render between two places, whose heights count from the river in the town's middle."""
    water = terrain.rivers[0].points
    up = Vector((0, 0, water[np.abs(water[:, 0]).argmin(), 2]))
    rendering.add_daylight(hour=14)
    scene = bpy.context.scene
    scene.camera = rendering.add_object(bpy.data.cameras.new("Camera"))
    scene.camera.location, scene.camera.data.lens = eye + up, lens
    scene.camera.rotation_euler = (target - eye).to_track_quat("-Z", "Y").to_euler()
    rendering.prepare_render(draft=True)
    scene.render.resolution_x, scene.render.resolution_y, scene.cycles.samples = 800, 600, 8
    with tempfile.TemporaryDirectory() as folder:
        rendering.render(Path(folder) / "picture.png")
        return np.array(Image.open(Path(folder) / "picture.png").convert("RGB"))


def main() -> None:
    sw.register()
    terrain = river_town(0.16, follow=True, layout="HILL_TOWN")
    above = view(terrain, Vector((-88, -36, 62)), Vector((-8, -6, 0)), 34)
    terrain = river_town(0.01, follow=False, layout="HARBOR")
    quay = view(terrain, Vector((-13, -7, 4.2)), Vector((20, 7, 3.5)), 24)
    Image.fromarray(np.hstack([above, quay])).save(IMAGES / "river-towns.jpg", quality=82)


if __name__ == "__main__":
    main()
