"""Towns and houses on a terrain."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from mathutils import Vector
from mathutils.bvhtree import BVHTree
from promises.facts import positions
from stonewright.geometry.core import palette
from towns import round_grid, shown

X = np.linspace(-1, 1, 33)
SLOPE = np.tile(0.5 + 0.5 * X, (33, 1))  # 20 m higher for each 100 m eastward
ACROSS = [(-85, 3), (-40, -2), (0, 4), (40, 0), (85, -4), (80, 75), (0, 80), (-80, 75)]


def hillside():
    return sw.Terrain.create(SLOPE, size=200, height=40, resolution=64, water="NONE")


def generated(seed=0, radius=30.0):
    town = sw.Town.create(round_grid(radius), seed=seed)
    town.generate()
    return town


def world_points(obj):
    points = positions(obj.data)
    matrix = np.array(obj.matrix_world)
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def tree_of(building):
    obj = building.to_mesh()
    faces = [face.vertices[:] for face in obj.data.polygons]
    return BVHTree.FromPolygons(world_points(obj).tolist(), faces)


def paints_of(town):
    mesh = town.to_mesh().data
    uvs = np.empty((len(mesh.loops), 2), np.float32)
    mesh.uv_layers[0].uv.foreach_get("vector", uvs.ravel())
    return set(np.unique(palette.paints_at(uvs.astype(float))))


def test_foundations_reach_a_slope_and_the_hill_keeps_off_the_streets(scene):
    terrain, town = hillside(), generated()
    town.object.location, town.object.rotation_euler.z = (10, -20, 300), 0.7
    cells = town.cells
    terrain.settle(town)
    assert town.cells == cells and town.object.location[:2] == (10, -20)
    shell = town.to_mesh(details=False)
    points = world_points(shell)
    over_ground = points[:, 2] - terrain.height_at(points[:, :2])
    local = np.array([vertex.co.z for vertex in shell.data.vertices])
    assert (over_ground[local < 0] < 0).all() and (over_ground[local > 1.7] > 0.5).all()
    assert over_ground[np.isclose(local, 1.8, atol=0.01)].max() > 5
    assert not {palette.SAND, palette.FOAM} & paints_of(town)
    town.remove(next(iter(cells)))
    clicked, town.object.instance_collection = shown(town), None
    town.refresh()
    assert np.array_equal(shown(town), clicked)


def test_a_town_by_a_lake_has_its_quay_and_beach_at_the_water(scene):
    terrain, town = hillside(), generated()
    terrain.water_level = 18
    terrain.settle(town)
    assert town.object.location.z == pytest.approx(18) and town.settings.water == "NONE"
    assert terrain.height_at([(-25, 0)])[0] == pytest.approx(15, abs=0.1)
    assert 18 < terrain.height_at([(25, 0)])[0] < 18 + town.layer_height / 2
    assert palette.SAND in paints_of(town)


def test_a_house_gets_a_level_yard_and_trees_keep_clear_of_both(scene):
    terrain, town, house = hillside(), generated(radius=20.0), sw.House.create(wobble=0)
    house.fill([(x, y, 0) for x in range(3) for y in range(2)])
    house.object.location = (50, 40, 0)
    terrain.plant_trees(250, near_road=False)
    for building in (town, house):
        terrain.settle(building)
    corners = [(50, 40), (59, 40), (59, 46), (50, 46)]
    assert terrain.height_at(corners) == pytest.approx(house.object.location.z, abs=1e-3)
    trees = terrain.trees[:, :2]
    assert len(trees) > 200 and np.hypot(*trees.T).min() > 20
    assert np.hypot(*(trees - (54.5, 43)).T).min() > 6


@pytest.mark.parametrize(("seed", "road_first"), [(0, True), (1, False), (2, True)])
def test_a_road_passes_under_gates_and_touches_nothing(scene, seed, road_first):
    terrain, town = hillside(), generated(seed)
    town.object.rotation_euler.z = seed
    steps = [lambda: terrain.set_road(ACROSS), lambda: terrain.settle(town)]
    for step in steps if road_first else steps[::-1]:
        step()
    for again in (False, True):
        if again:
            town.generate(seed=seed + 10)
        tree, road = tree_of(town), terrain.road
        riders = [Vector(point) + Vector((0, 0, up)) for point in road for up in (0.5, 2.2)]
        assert min(tree.find_nearest(rider)[3] for rider in riders) > 1.2
        covered = np.array(
            [tree.ray_cast(Vector(p), Vector((0, 0, 1)))[0] is not None for p in road]
        )
        assert (covered & ~np.roll(covered, 1)).sum() >= 2


def test_settling_again_changes_nothing_and_moving_restores_the_hill(scene):
    terrain, town = hillside(), generated(radius=20.0)
    terrain.set_road(ACROSS)
    natural = terrain.height_at([(12, -14)])
    terrain.settle(town)
    cells, height = town.cells, town.object.location.z
    terrain.settle(town)
    assert town.cells == cells and town.object.location.z == pytest.approx(height)
    assert terrain.height_at([(12, -14)]) < natural - 1
    town.object.location.y = -70
    terrain.settle(town)
    assert terrain.height_at([(12, -14)]) == pytest.approx(natural) and len(terrain.clearings) == 1


def test_a_copy_gets_a_clearing_of_its_own(scene):
    terrain, town = hillside(), generated(radius=14.0)
    terrain.settle(town)
    twin = town.object.copy()
    scene.collection.objects.link(twin)
    twin.location.x = 60
    terrain.settle(sw.Town(twin))
    assert len(terrain.clearings) == 2 and twin.location.z > town.object.location.z + 10


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [("location", (900, 0, 0), "off the terrain"), ("rotation_euler", (0.4, 0, 0), "tilted")],
)
def test_a_town_that_cannot_stand_is_refused(scene, name, value, cause):
    terrain, town = hillside(), generated(radius=14.0)
    setattr(town.object, name, value)
    with pytest.raises(sw.StonewrightError, match=cause):
        terrain.settle(town)
    assert not terrain.clearings and town.settings.water == "POOL"


def test_a_road_through_a_house_is_warned_of(scene):
    terrain, house = hillside(), sw.House.create()
    house.add((0, 1, 0))
    terrain.set_road(ACROSS)
    with pytest.warns(sw.StonewrightWarning, match="runs through"):
        terrain.settle(house)


def test_the_buttons_settle_a_town_and_share_its_palette(scene):
    terrain, house, town = hillside(), sw.House.create(), generated(radius=14.0)
    town.settings.palette.preset = "FJORD"
    bpy.context.view_layer.update()
    bpy.context.view_layer.objects.active = town.object
    assert bpy.ops.stonewright.settle() == bpy.ops.stonewright.share_palette() == {"FINISHED"}
    assert len(terrain.clearings) == 1
    assert house.palette == town.palette and house.settings.palette.preset == "FJORD"
