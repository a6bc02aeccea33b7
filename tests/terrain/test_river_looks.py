"""What keeps a river from looking built: broken falls, uneven banks, and a still lake."""

import numpy as np
import stonewright as sw
from mathutils.bvhtree import BVHTree
from stonewright.geometry.core import palette
from stonewright.geometry.terrain.rivers.foam import CHURN
from stonewright.scene.common.meshes import read_attribute
from stonewright.scene.common.model_meshes import read_model
from terrain_checks import part, vertices

X, Y = np.meshgrid(np.linspace(-100, 100, 81), np.linspace(100, -100, 81))


def land(heights):
    relief = float(np.ptp(heights))
    levels = (heights - heights.min()) / relief
    return sw.Terrain.create(levels, size=200, height=relief, resolution=100)


def test_a_fall_has_an_uneven_face_that_whitens_downward(scene):
    terrain = land(X / 50 + np.abs(Y) / 20 + 12 * (X > 0))
    terrain.add_river([(95, 0), (-95, 0)], width=8)
    obj = part(terrain, "rivers")
    water = read_model(obj.data)
    faces = [face.tolist() for face in np.split(water.corners, water.starts[1:])]
    tree, is_foam = (
        BVHTree.FromPolygons(vertices(obj).tolist(), faces),
        water.paints() == palette.FOAM,
    )
    foot = terrain.rivers[0].points[:, 2][terrain.rivers[0].points[:, 0] < -8].max()
    lip, low = (
        [tree.ray_cast((-20, y, foot + z), (1, 0, 0)) for y in np.linspace(-2.5, 2.5, 60)]
        for z in (9.5, 2)
    )
    whites = [is_foam[[hit[2] for hit in hits]].mean() for hits in (lip, low)]
    assert 0 < whites[0] < whites[1]
    assert np.ptp([hit[0].x for hit in lip]) > 0.5


def test_sand_narrows_a_river_on_the_inside_of_a_bend(scene):
    terrain = land(X / 50)
    line = [(95, 40), (30, 30), (0, -10), (-30, 30), (-95, 40)]
    points = terrain.add_river(line, width=10).points
    x, y, z = points[points[:, 1].argmin()]
    away = np.arange(100) / 10
    inner, outer = (
        away[(terrain.height_at(np.c_[0 * away + x, y + side * away]) > z).argmax()]
        for side in (1, -1)
    )
    assert 0 < inner < 0.8 * outer


def test_a_river_drawn_on_past_an_island_leaves_the_lake_still(scene):
    islands = 6 * (np.abs(X + 50) < 15) * (np.abs(Y) > 4) * (np.abs(Y) < 20)
    terrain = land(np.clip(X / 10, -2, 4) + islands)
    terrain.change(water="LAKES")
    terrain.water_level = 2.0
    terrain.add_river([(95, 0), (-85, 0)], width=6)
    obj = part(terrain, "rivers")
    flowing = vertices(obj)[read_attribute(obj.data, CHURN)[:, 2] > 0.05]
    assert -15 < flowing[:, 0].min() < 15
