"""A walled town that climbs a hill above its harbor, with a church, a keep and a canal."""

from math import radians
from typing import Any

import numpy as np
from mathutils import Vector

from ..geometry.core.noise import perlin
from ..geometry.core.steps import Steps, stepwise
from ..scene.grid.api import make_grid
from ..scene.terrain import Terrain
from ..scene.town.api import Town
from .rendering import add_camera, add_daylight

SIZE, HEIGHT, SEA_LEVEL, RESOLUTION = 640.0, 110.0, 6.0, 300
ROAD = [
    *((-190, 0), (-130, -8), (-75, -12), (-36, -26), (0, -30), (36, -26), (75, -10), (125, 6)),
    *((160, 60), (110, 125), (0, 150), (-110, 130), (-190, 70)),
]


@stepwise
def build() -> Steps[None]:
    terrain = Terrain.create(_coast(), size=SIZE, height=HEIGHT, resolution=RESOLUTION, water="SEA")
    terrain.water_level = SEA_LEVEL
    terrain.change(snow_line=1.5, heath_line=0.6)
    yield 0.15
    terrain.set_road(ROAD)
    yield 0.3

    angles = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    outline = np.column_stack([58 * np.cos(angles), 74 * np.sin(angles) - 12])
    town = Town.create(make_grid(outline, seed=2), name="Hill Town", seed=2)
    terrain.settle(town, follow=True)
    yield 0.5
    town.generate(seed=4, density=0.6, height=3, walls=True, layout="HILL_TOWN")
    # The canal's mouth is opened and bridged farther in, and the island gets a fisherman's house.
    town.remove((town.grid.nearest((-19.8, -68)), 0))
    town.add((town.grid.nearest((-3, -61.6)), 0))
    town.fill([(town.grid.nearest(xy), 1) for xy in ((-12.5, -69.5), (-9, -71.5))], 4)
    yield 0.8

    terrain.plant_trees(3000, near_road=False)
    add_daylight(hour=15, sun_bearing=radians(-50))
    camera: Any = add_camera([(0, 0, 0), (1, 1, 1)], lens=38)
    camera.data.clip_start, camera.data.clip_end = 2.0, 20_000.0
    camera.location = Vector((-18, -196, 104))
    camera.rotation_euler = (radians(65), 0, radians(-5.5))


def _coast() -> np.ndarray:
    """A heightmap, north at the top: a hill over a cove, with mountains behind it."""
    x, y = np.meshgrid(*np.linspace(-SIZE / 2, SIZE / 2, RESOLUTION)[None] * [[1], [-1]])
    places = np.dstack([x, y])
    inland = y + 48 + 26 * np.exp(-((abs(x) - 105) ** 2) / 30**2) + 3 * np.sin(x / 17)
    meters = np.interp(inland, (-45, 0, 6, 40, 150), (0, SEA_LEVEL, 7.5, 11, 13))
    meters += 21 * np.exp(-((np.hypot(x / 1.1, y - 30) / 42) ** 2))
    rough = 0.55 + 0.6 * perlin(places / 110 + 0.3, seed=3) + 0.18 * perlin(places / 37, seed=4)
    meters += rough * np.interp(inland, (30, 190, 330), (0, 8, 55))
    shore = np.clip((SIZE / 2 - np.maximum(abs(x), abs(y))) / 30, 0, 1)
    return np.clip(meters * shore / HEIGHT, 0, 1)
