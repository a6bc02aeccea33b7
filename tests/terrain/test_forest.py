"""Where trees are planted, as the evaluated scene shows them."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from terrain_checks import RING, census, distances_to_road, heights_by_ray, part, tree_instances

POST = "steps = 1, height = 5\naxiom: F\nF -> FF"


@pytest.fixture
def terrain(scene):
    terrain = sw.Terrain.create(resolution=96, water="LAKES", roadside=False)
    terrain.set_road(RING)
    return terrain


def feet():
    return np.array([matrix[:3, 3] for _, matrix in tree_instances()])


def assert_well_planted(terrain, count):
    places = feet()
    assert len(places) == count == terrain.tree_count
    assert distances_to_road(terrain, places).min() > 3
    sunk = heights_by_ray(terrain, places) - places[:, 2]
    assert sunk.min() > -1e-3 and sunk.max() < 0.4
    assert places[:, 2].min() > terrain.water_level
    gaps = np.linalg.norm(places[:, None, :2] - places[:, :2], axis=2) + 99 * np.eye(count)
    assert gaps.min() > 1.5


def test_trees_stand_by_the_road_turned_and_scaled(terrain):
    terrain.plant_trees(400)
    assert_well_planted(terrain, 400)
    assert distances_to_road(terrain, feet()).max() < 31
    assert feet()[:, 2].mean() < terrain.ground.heights.mean()
    names, matrices = zip(*tree_instances(), strict=True)
    across = np.array(matrices)[:, :2, 0]
    assert len({name.split()[0] for name in names}) >= 4
    assert np.ptp(np.hypot(*across.T)) > 0.3 and np.ptp(np.arctan2(*across.T)) > 6


def test_planting_again_replaces_the_forest_and_adds_no_data(terrain):
    terrain.plant_trees(300, species="pine", near_road=False)
    first, before = feet(), census()
    assert distances_to_road(terrain, first).max() > 60
    terrain.plant_trees(900, species="pine", seed=1)
    assert len(feet()) == 900 and census() == before
    assert len(part(terrain, "forest").data.vertices) == 900
    terrain.plant_trees(300, species="pine", near_road=False)
    assert (feet() == first).all()
    terrain.remove_trees()
    assert not tree_instances()


def test_road_and_trees_follow_size_height_and_resolution(terrain):
    terrain.plant_trees(200, species=["oak", "pine"])
    terrain.size = 800
    terrain.settings.height = 140
    terrain.resolution = 64
    assert np.hypot(*terrain.road[:, :2].T) == pytest.approx(240, abs=2)
    assert len(part(terrain, "ground").data.polygons) == 64 * 64
    assert_well_planted(terrain, 200)


def test_adding_or_editing_a_path_leaves_the_far_forest_standing(scene):
    ramp = np.tile(np.linspace(0, 1, 9), (9, 1))
    terrain = sw.Terrain.create(ramp, height=20, resolution=48, roadside=False)
    road = terrain.add_road([(-200, -200), (0, -190), (100, -180), (200, -200)])
    terrain.plant_trees(200, species="pine")
    west = {tuple(tree) for tree in terrain.trees[:, :2].round(2) if tree[0] < -60}
    for edit in (
        lambda: terrain.add_road([(100, 200), (150, -220)]),
        lambda: road.change(points=[(-200, -200), (0, -190), (100, -180), (200, -190)]),
        lambda: terrain.add_river([(-200, 230), (-245, 220)]),
    ):
        edit()
        # A few may give way, to keep the count, where a road has left room for better ones.
        assert len(west) > 50 and len(west - set(map(tuple, terrain.trees[:, :2].round(2)))) <= 3
        assert terrain.tree_count == 200 and terrain.trees[:, 1].max() < -100
    for each in terrain.roads:
        assert np.linalg.norm(terrain.trees[:, None] - each.points, axis=2).min() > 2.5
    terrain.replant()
    assert terrain.trees[:, 1].max() > 0


def test_trees_keep_out_of_a_clearing(terrain):
    terrain.plant_trees(600, species="pine")
    center = np.median(terrain.trees[:1], axis=0)[:2]
    terrain.set_clearing("Town", [center], radius=40)
    assert np.hypot(*(feet()[:, :2] - center).T).min() > 41


def test_own_rules_and_a_forest_that_does_not_fit(scene):
    terrain = sw.Terrain.create(np.zeros((2, 2)), size=30, resolution=4)
    text = bpy.data.texts.new("Post")
    text.from_string(POST)
    terrain.plant_trees(5, species=text)
    assert [name.split()[0] for name, _ in tree_instances()] == ["Post"] * 5
    with pytest.warns(sw.StonewrightWarning, match="room for only"):
        terrain.plant_trees(5000, species="oak")
    assert 5 < len(feet()) < 200
