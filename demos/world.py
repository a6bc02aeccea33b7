"""All the parts in one scene: a harbor town under wooded mountains."""

from math import radians
from typing import Any

import numpy as np
from mathutils import Vector

from ..geometry.core.steps import Steps, stepwise
from ..scene.boss import Boss
from ..scene.common.ownership import delete_temporary
from ..scene.grid.api import make_grid
from ..scene.house.api import House
from ..scene.ruins.api import make_ruin
from ..scene.terrain import Terrain
from ..scene.town.api import Town
from .rendering import add_camera, add_daylight

SIZE, HEIGHT, SEA_LEVEL = 560.0, 125.0, 6.0
HARBOR, CASTLE, HEADLAND, BEACH = (16.0, -104.0), (56.0, -44.0), (38.0, -170.0), (-37.0, -160.0)
# x, y, storeys, seed and color
HOUSES = ((-38, -178, 5, 3, 4), (-70, -108, 6, 8, 6), (-46, -88, 6, 5, 2))
WHITE = 9
ROAD = [
    *((-130, -175), (-75, -176), (-54, -150), (-40, -122), (-8, -106), (30, -98), (76, -104)),
    *((130, -110), (150, -70), (100, -20), (30, -8), (-36, -50), (-120, -64), (-165, -120)),
]


@stepwise
def build() -> Steps[None]:
    terrain = Terrain.create(_coast(), size=SIZE, height=HEIGHT, resolution=280, water="SEA")
    terrain.water_level = SEA_LEVEL
    terrain.change(snow_line=0.72, heath_line=0.35, erosion=0.6)
    yield 0.1

    town = Town.create(make_grid(_oval(46, 34), seed=4), name="Harbor", seed=4)
    town.object.location.xy = HARBOR
    town.generate(seed=21, density=0.55, height=3)
    terrain.settle(town)
    for done, (x, y, storeys, seed, color) in enumerate(HOUSES):
        yield 0.2 + 0.2 * done / len(HOUSES)
        house = House.create(wobble=0.6, seed=seed)
        house.generate(floors=storeys)
        house.fill([cell for cell, paint in house.cells.items() if paint != WHITE], color)
        house.object.location.xy, house.object.rotation_euler.z = (x, y), seed
        terrain.settle(house)
    yield 0.4
    _ruined_castle(terrain)
    yield 0.6

    ground = terrain.set_clearing("Headland", [HEADLAND], radius=15, shoulder=6)
    golem: Any = Boss.create_golem(location=(*HEADLAND, ground))
    golem.rig.scale, golem.rig.rotation_euler.z = (1.9,) * 3, radians(-30)

    terrain.set_clearing("Beach", [BEACH], radius=9, shoulder=4)  # for a view of the bridge
    yield 0.7
    terrain.set_road(ROAD)
    yield 0.8
    terrain.change(relief=True)
    terrain.plant_trees(3200, near_road=False)
    add_daylight(hour=15, sun_bearing=radians(-42))
    camera: Any = add_camera([(0, 0, 0), (1, 1, 1)], lens=33)
    camera.data.clip_start, camera.data.clip_end = 2.0, 20_000.0
    camera.location = Vector((0, -276, 52))
    camera.rotation_euler = (radians(83.5), 0, 0)


def _coast() -> np.ndarray:
    """A heightmap, north at the top: noise mountains that step down to meadows round a bay."""
    noise = Terrain.create(size=SIZE, height=1, resolution=280, seed=6, contrast=0.25, rim=0)
    mountains = noise.ground.heights[::-1]
    delete_temporary(noise.object)
    x, y = np.meshgrid(*np.linspace(-SIZE / 2, SIZE / 2, len(mountains))[None] * [[1], [-1]])

    def hill(center: tuple[float, float], radius: float) -> np.ndarray:
        return np.exp(-((x - center[0]) ** 2 + (y - center[1]) ** 2) / radius**2)

    inland = y + 108 + 62 * (1 - np.exp(-(((x - 20) / 85) ** 2))) + 4 * np.sin(x / 13)
    meters = np.interp(inland, (-40, 0, 8, 60, 170), (0, SEA_LEVEL, 8, 12, 26))
    meters += mountains * np.interp(inland, (10, 90, 230), (0, 16, 105))
    meters += 8 * hill(CASTLE, 32) + 9.5 * hill(HEADLAND, 18)
    meters += 9 * hill((-44, -168), 24) - 9 * hill((-58, -126), 17)
    shore = np.clip((SIZE / 2 - np.maximum(abs(x), abs(y))) / 30, 0, 1)
    return np.clip(meters * shore / HEIGHT, 0, 1)


def _ruined_castle(terrain: Terrain) -> None:
    castle = Town.create(make_grid(_oval(22, 16), seed=2), name="Castle", seed=2)
    castle.generate(density=0.8, height=5)
    ground = terrain.set_clearing("Castle", _oval(17, 13) + CASTLE, radius=7, shoulder=10)
    castle.object.location = (*CASTLE, ground)
    make_ruin(castle, weathering=0.4, seed=1)
    delete_temporary(castle.object)


def _oval(x: float, y: float) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    return np.column_stack([x * np.cos(angles), y * np.sin(angles)])
