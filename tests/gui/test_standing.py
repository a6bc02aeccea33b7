"""Stand on Terrain, as a button."""

import bpy
import numpy as np
import stonewright as sw
from towns import round_grid
from worlds import SLOPE, select


def test_the_button_lets_a_town_follow_the_slope(ui):
    terrain = sw.Terrain.create(SLOPE, size=120, height=30, resolution=24)
    town, heights = sw.Town.create(round_grid(15.0)), terrain.ground.heights.copy()
    select(town.object)
    with ui.in_viewport():
        bpy.ops.stonewright.settle("INVOKE_DEFAULT")
    yield from ui.wait(2)
    assert town.follows_terrain and np.array_equal(terrain.ground.heights, heights)
