"""Strokes that shape the ground."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from stonewright.scene.store import cache
from terrain_checks import RING, heights_by_ray, part

LINE = [(-60, 10), (70, -25)]


def level(**settings):
    return sw.Terrain.create(np.full((2, 2), 0.5), **{"resolution": 50, "height": 40} | settings)


def places(terrain):
    return np.dstack(np.meshgrid(terrain.ground.xs, terrain.ground.ys))


@pytest.mark.parametrize("count", [1, 2, 7, 3000])
def test_raise_lifts_the_line_by_the_amount_however_dense_its_points(scene, count):
    terrain, line = sw.Terrain.create(resolution=64), np.linspace(*LINE, count)
    before, heights = heights_by_ray(terrain, line[:50]), terrain.ground.heights
    terrain.sculpt(line, radius=30, amount=12)
    assert heights_by_ray(terrain, line[:50]) - before == pytest.approx(12, abs=1e-3)
    rise = terrain.ground.heights - heights
    gaps = np.linalg.norm(places(terrain)[:, :, None] - np.linspace(*line[[0, -1]], 200), axis=-1)
    assert rise.min() == 0 and rise.max() < 12.001 and not rise[gaps.min(axis=2) > 30.1].any()
    terrain.sculpt(line, radius=30, amount=12, brush="lower")
    assert terrain.ground.heights == pytest.approx(heights, abs=1e-4)


def test_strokes_are_in_world_space_and_go_by_pressure(scene):
    terrain = level(resolution=100)
    root = terrain.object
    root.location, root.rotation_euler.z, root.scale = (900, -40, 7), 1.0, (2, 2, 3)
    line = np.array([(800, 0), (1000, 0)])
    terrain.sculpt(line, radius=40, amount=10, pressures=[0.2, 1])
    rise = terrain.height_at([(900, 0), (1000, 0), (900, 20), (900, 55)]) - 67
    assert rise[[0, 1, 3]] == pytest.approx([6, 10, 0], abs=0.2) and 2 < rise[2] < 5


def test_smooth_flatten_and_terrace(scene):
    ramp = np.tile(np.linspace(0.1, 0.9, 101), (101, 1))
    bumps = np.random.default_rng(0).uniform(-0.02, 0.02, ramp.shape)
    terrain = sw.Terrain.create(ramp + bumps, size=200, height=50, resolution=100)
    middle, before = np.s_[42:59, 42:59], terrain.ground.heights
    terrain.sculpt([(0, 0)], radius=50, amount=1, brush="smooth")
    assert np.abs(terrain.ground.heights - 50 * ramp)[middle].max() < 0.15
    terrain.sculpt([(-8, 0), (8, 0)], radius=50, amount=1, brush="flatten")
    assert terrain.ground.heights[middle] == pytest.approx(25 - 8 * 0.2, abs=0.15)
    terrain.clear_strokes()
    assert (terrain.ground.heights == before).all()
    terrain.sculpt([(-60, 0), (60, 0)], radius=50, amount=4, brush="terrace")
    steps = terrain.ground.heights[42:59, 20:81] / 4
    assert np.mean(np.abs(steps - steps.round()) < 1e-4) > 0.6 and len(np.unique(steps.round())) > 5


def test_a_hill_outlasts_other_changes_a_copy_and_reopening(scene, tmp_path):
    terrain, plain = (sw.Terrain.create(resolution=48, roadside=False) for _ in range(2))
    terrain.sculpt([(40, -30)], radius=50, amount=20)
    for each in (terrain, plain):
        each.change(size=1000, resolution=64, seed=3)
        each.set_road(RING)
    rise = terrain.height_at([(80, -60), (-40, 30)]) - plain.height_at([(80, -60), (-40, 30)])
    assert rise == pytest.approx([20, 0], abs=1e-3)
    heights, copy = terrain.ground.heights, sw.Terrain(terrain.object.copy())
    copy.clear_strokes("sculpt")
    assert (copy.ground.heights == plain.ground.heights).all()
    name, path = terrain.object.name, str(tmp_path / "hill.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    bpy.ops.wm.open_mainfile(filepath=path)
    terrain = sw.Terrain(bpy.data.objects[name])
    terrain.refresh()
    assert (terrain.ground.heights == heights).all()


def test_many_strokes_come_out_the_same_from_the_start_as_one_by_one(scene):
    terrain, random = sw.Terrain.create(resolution=24), np.random.default_rng(1)
    for brush in ["raise", "smooth", "lower", "flatten", "terrace"] * 8:
        terrain.sculpt(random.uniform(-250, 250, (3, 2)), radius=70, amount=3, brush=brush)
    heights = terrain.ground.heights
    cache._clear_all()
    terrain.refresh()
    assert (terrain.ground.heights == heights).all()


def test_a_high_hill_and_a_deep_pit_change_no_layer_and_no_tree_elsewhere(scene):
    terrain = sw.Terrain.create(resolution=64, roadside=False)
    terrain.set_road(RING)
    terrain.plant_trees(300, species="pine", near_road=False)
    weights, trees = terrain.splat_weights(), terrain.trees
    terrain.sculpt([(-30, 0)], radius=40, amount=150)
    terrain.sculpt([(40, 0)], radius=30, amount=90, brush="lower")
    is_far = np.linalg.norm(places(terrain), axis=-1) > 85
    for name, shares in terrain.splat_weights().items():
        assert (shares == weights[name])[is_far].all()
    far = [each[np.hypot(*each[:, :2].T) > 85] for each in (trees, terrain.trees)]
    assert np.array_equal(*far) and len(far[0]) > 200
    floor = min(vertex.co.z for vertex in part(terrain, "sides").data.vertices)
    assert floor < terrain.ground.heights.min() - 1 < -10


def test_road_trees_and_a_house_follow_and_a_new_forest_takes_new_land(scene):
    terrain = level(water="SEA", water_share=0.6, roadside=False)
    terrain.sculpt([(0, 0)], radius=240, amount=30)
    terrain.plant_trees(60, species="pine")
    terrain.set_road(np.array(RING) / 2)
    house = sw.House.create()
    house.add((0, 0, 0))
    terrain.settle(house)
    road, floor = terrain.road[:, 2], house.object.location.z
    terrain.sculpt([(-250, 0), (250, 0)], radius=5000, amount=-3)
    assert terrain.road[:, 2] - road == pytest.approx(-3, abs=0.05)
    assert house.object.location.z - floor == pytest.approx(-3, abs=0.01)
    assert terrain.tree_count > 40
    assert terrain.trees[:, 2] == pytest.approx(heights_by_ray(terrain, terrain.trees), abs=0.3)


def test_bad_strokes_are_refused_and_change_nothing(scene):
    terrain = level(resolution=16)
    terrain.sculpt(LINE, radius=60, amount=5)
    heights = terrain.ground.heights
    for words, change in [
        ("finite", {"stroke": [(0, 0), (np.nan, 1)]}),
        ("one or more", {"stroke": []}),
        ("off the terrain", {"stroke": [(400, 0), (400, 90)]}),
        ("off the terrain", {"stroke": [(1e300, 0)]}),
        ("raise, lower, smooth", {"brush": "paint"}),
        *(("radius", {"radius": bad}) for bad in (0, -1, np.inf, "big")),
        ("amount", {"amount": np.nan}),
        ("amount", {"amount": 0, "brush": "terrace"}),
        *(("pressures", {"pressures": bad}) for bad in ([1, 1, 1], [1, np.nan], [2, 1])),
    ]:
        with pytest.raises(sw.StonewrightError, match=words):
            terrain.sculpt(**{"stroke": LINE, "radius": 40, "amount": 5} | change)
    terrain.settings.species = set()
    with pytest.raises(sw.StonewrightError, match="No species"):
        terrain.paint_trees(LINE, radius=40)
    terrain.refresh()
    assert (terrain.ground.heights == heights).all() and len(terrain.settings.strokes.rows) == 1
    with pytest.warns(sw.StonewrightWarning, match="smaller than"):
        terrain.sculpt([(10, 10)], radius=1, amount=5)
