"""A moment of a ride: onto a stone bridge over a lake, toward a river's falls."""

import bpy
import numpy as np

from ..geometry.core.steps import Steps, stepwise
from ..scene.terrain import Terrain
from .rendering import add_daylight

ROAD = [
    *((-30, 122), (-62, 62), (-56, 20), (-44, -25), (-62, -68), (-100, -102), (-128, -128)),
    *((-70, -165), (30, -160), (130, -125), (150, -40), (172, 30), (165, 120), (70, 160)),
]
RIVER = [(45, -215), (20, -185), (45, -150), (40, -110), (15, -75), (-20, -35)]
FALLS = [(-24, -110), (-28, -98), (-30, -84), (-30, -68), (-36, -52)]
VIEWPOINT = (-58, 28)


def landscape() -> Terrain:
    terrain = Terrain.create(
        height=105,
        resolution=384,
        water="LAKES",
        water_share=0.078,
        cliff_angle=0.86,
        erosion=0.8,
        relief=True,
    )
    terrain.add_river(RIVER, width=9)
    terrain.add_river(FALLS, width=8)
    terrain.set_road(ROAD)
    terrain.plant_trees(2000, near_road=False)
    add_daylight(hour=15, sun_bearing=-1.7)
    return terrain


@stepwise
def build() -> Steps[None]:
    terrain, scene = landscape(), bpy.context.scene
    yield 0.8
    scene.camera = terrain.ride(eye_height=3.2)
    share = np.hypot(*(terrain.road[:, :2] - VIEWPOINT).T).argmin() / len(terrain.road)
    scene.frame_set(round(scene.frame_start + share * (scene.frame_end - scene.frame_start)))
