"""Rivers: their way down, their water and bed, where they end, bad input, and exports."""

import warnings

import bpy
import numpy as np
import pytest
import shapely
import stonewright as sw
import trimesh
from export_checks import errors_in, holds, one_solid
from mathutils.bvhtree import BVHTree
from stonewright.scene.common.chunks import Chunks
from stonewright.scene.terrain.display import RIVERS
from terrain_checks import census

X, Y = np.meshgrid(np.linspace(-100, 100, 81), np.linspace(100, -100, 81))
SLOPE = (X + 100) / 50 + np.abs(Y) / 20  # a valley that falls to the west
DOWN = [(80, 0), (0, 10), (-95, 0)]


def land(heights, **settings):
    relief = float(np.ptp(heights))
    levels = (heights - heights.min()) / (relief or 1)
    return sw.Terrain.create(levels, size=200, height=relief, resolution=80, **settings)


def water_of(terrain):
    """The points and the faces of the rivers' mesh."""
    obj = Chunks(terrain.object).part(RIVERS)
    points = np.array([vertex.co + obj.location for vertex in obj.data.vertices])
    return points, [face.vertices[:] for face in obj.data.polygons]


def water_at(terrain, xy):
    points, faces = water_of(terrain)
    tree = BVHTree.FromPolygons(points.tolist(), faces)
    hits = [tree.ray_cast((x, y, 999), (0, 0, -1))[0] for x, y in xy]
    return np.array([hit.z if hit else -np.inf for hit in hits])


def wet_width(terrain, x):
    """The width of the water that is seen on a line from south to north."""
    xy = np.column_stack([np.full(300, x), np.arange(-150, 150) / 5])
    return (water_at(terrain, xy) > terrain.height_at(xy)).sum() / 5


@pytest.mark.parametrize("seed", range(6))
def test_water_never_rises_and_lies_over_its_bed_with_no_edge_in_the_air(scene, seed):
    random, resolution = np.random.default_rng(seed), (20, 64, 110)[seed % 3]
    terrain = sw.Terrain.create(size=200, height=30, resolution=resolution, seed=seed)
    terrain.change(water=("NONE", "LAKES")[seed % 2], roadside=False)
    while len(terrain.rivers) < 3:
        line, width = random.uniform(-95, 95, (3, 2)), random.uniform(2, 9)
        how = {"spring": line[0]} if len(terrain.rivers) % 2 else {"path": line}
        try:
            terrain.add_river(width=width, **how)
        except sw.StonewrightError as error:
            assert "no way down" in str(error)
    terrain.add_road(random.uniform(-90, 90, (3, 2)))
    for river in terrain.rivers:
        assert (np.diff(river.points[:, 2]) <= 0).all()
        assert (terrain.height_at(river.points[:, :2]) < river.points[:, 2]).all()
        assert river.points[-1, 2] >= (terrain.water_level or -np.inf) - 1e-4
    points, faces = water_of(terrain)
    points, welded = np.unique(points.round(4), axis=0, return_inverse=True)
    edges = welded.ravel()[[(face[i - 1], face[i]) for face in faces for i in range(4)]]
    edges = np.sort(edges[edges[:, 0] != edges[:, 1]], axis=1)
    edges, uses = np.unique(edges, axis=0, return_counts=True)
    rim = points[edges[uses == 1].ravel()]
    covers = np.maximum(terrain.height_at(rim[:, :2]) + 0.01, water_at(terrain, rim[:, :2]) - 0.01)
    in_the_air = rim[rim[:, 2] > np.maximum(covers, terrain.water_level or -np.inf)]
    assert len(rim) and not in_the_air.tolist()


def test_a_river_follows_its_line_from_the_higher_end_and_begins_small(scene):
    terrain = land(SLOPE)
    before = terrain.ground.heights.copy()
    river = terrain.add_river(DOWN[::-1], width=10)
    points = river.points
    assert points[0, :2] == pytest.approx(DOWN[0], abs=0.1)
    assert shapely.distance(shapely.LineString(points), shapely.points(DOWN)).max() < 1
    assert water_at(terrain, points[1:-1, :2]) == pytest.approx(points[1:-1, 2], abs=0.05)
    widths = [wet_width(terrain, x) for x in range(-90, -10, 10)]
    assert wet_width(terrain, 75) < 6 < 8 < np.mean(widths) < 12.5 and np.ptp(widths) > 2
    terrain.remove(river)
    assert np.array_equal(terrain.ground.heights, before) and RIVERS not in Chunks(terrain.object)


def test_both_banks_hold_the_water_on_a_side_slope(scene):
    terrain = land((X + 100) / 50 + (Y + 100) * 0.6)
    points = terrain.add_river([(80, 0), (-80, 0)]).points[40:-40]
    for side in (-5, 5):
        assert (terrain.height_at(points[:, :2] + (0, side)) > points[:, 2]).all()


def test_a_step_makes_a_fall_with_calm_water_above_and_below(scene):
    terrain = land(SLOPE + 15 * (X > 0))
    x, _, z = terrain.add_river([(80, 0), (-95, 0)]).points.T
    slopes = np.diff(z) / np.diff(x)
    assert np.diff(z)[slopes > 1].sum() < -14
    assert slopes[np.abs(x[1:]) > 8].max() < 0.04


def test_a_river_ends_in_a_lake_at_its_level_and_else_in_a_pond_or_at_the_edge(scene):
    terrain = land(SLOPE)
    river = terrain.add_river([(80, 0), (-20, 0)])
    assert wet_width(terrain, -20) > 2 * wet_width(terrain, 20)
    assert np.ptp(river.points[-8:, 2]) == 0
    river.change(points=DOWN)
    face = water_of(terrain)[0]
    face = face[face[:, 0] < -99.9]
    assert face[:, 0].min() >= -100 and np.ptp(face[:, 1]) > 6 and np.ptp(face[:, 2]) > 0.5
    terrain.water_level = 1.0
    assert river.points[-1, 2] == pytest.approx(1.0) and river.points[0, 2] > 2


@pytest.mark.parametrize("is_drawn_first", [False, True])
def test_a_tributary_ends_in_its_river_at_that_river_s_level(scene, is_drawn_first):
    terrain, lines = land(SLOPE), [DOWN, [(30, 80), (0, 9)]]
    for line in lines[:: -1 if is_drawn_first else 1]:
        terrain.add_river(line)
    main, tributary = (each.points for each in terrain.rivers[:: -1 if is_drawn_first else 1])
    assert main[-1, 0] < -99
    assert np.linalg.norm(main - tributary[-1], axis=1).min() < 0.5
    assert tributary[-1, 2] == pytest.approx(water_at(terrain, tributary[-1:, :2])[0], abs=0.1)


def test_a_line_that_crosses_itself_takes_the_short_way(scene):
    line = [(80, 0), (-20, 0), (-20, 40), (20, 40), (20, -30), (-90, -30)]
    with pytest.warns(sw.StonewrightWarning, match="comes back to itself"):
        assert shapely.LineString(land(SLOPE).add_river(line).points).is_simple


def test_a_spring_finds_the_valley_and_goes_round_a_new_hill(scene):
    terrain = land(SLOPE)
    terrain.object.location, terrain.object.rotation_euler.z = (500, 0, 0), np.pi
    river = terrain.add_river(spring=(420, 40))
    first = river.points
    assert first[0, :2] == pytest.approx((420, 40), abs=0.1) and first[-1, 0] > 599
    assert np.abs(first[first[:, 0] > 530, 1]).max() < 15
    terrain.sculpt([(500, -80)], radius=15, amount=5)
    assert river.points == pytest.approx(first)
    hill = first[len(first) * 2 // 3, :2]
    terrain.sculpt([hill], radius=25, amount=20)
    assert shapely.LineString(river.points).distance(shapely.Point(hill)) > 12
    assert np.linalg.norm(river.control_points[:, :2] - hill, axis=1).min() > 12
    river.change(points=river.control_points)
    assert not river.from_spring


def test_a_drawn_river_cuts_a_gorge_through_a_new_mountain(scene):
    terrain = land(SLOPE)
    river = terrain.add_river(DOWN)
    first = river.points
    terrain.sculpt([(0, 10)], radius=40, amount=60)
    assert river.points[:, :2] == pytest.approx(first[:, :2])
    assert terrain.height_at((0, 10)) < first[0, 2] < terrain.height_at((0, 30)) - 5
    gorge = river.points
    with pytest.warns(sw.StonewrightWarning, match="gorge"):
        river.change(points=river.control_points)
    assert river.points == pytest.approx(gorge)


def test_a_line_over_a_mountain_cuts_a_gorge_and_a_warning_gives_its_depth(scene):
    terrain = land(50 - np.abs(X) / 2)
    with pytest.warns(sw.StonewrightWarning, match="gorge 3[56] m deep"):
        river = terrain.add_river([(-80, 0), (70, 0)])
    assert terrain.height_at((0, 0)) < river.points[0, 2] < 15


def test_a_river_takes_its_own_points_even_under_water(scene):
    terrain = land(SLOPE)
    river = terrain.add_river(DOWN)
    terrain.water_level = 6
    river.change(points=river.control_points)
    with pytest.raises(sw.StonewrightError, match="under water"):
        terrain.add_river(DOWN)


@pytest.mark.parametrize(("how", "water"), [("path", "LAKES"), ("spring", "NONE")])
def test_a_pit_fills_as_a_pool_and_changes_nothing_downstream(scene, how, water):
    terrain = land(SLOPE * 3, water=water, water_share=0.01)
    river = terrain.add_river(**{how: DOWN if how == "path" else DOWN[0]}, width=4)
    before, far = terrain.ground.heights.copy(), terrain.ground.xs < 0
    pit = river.points[np.abs(river.points[:, 0] - 50).argmin()]
    terrain.sculpt([pit], radius=14, amount=25, brush="lower")
    assert np.abs(terrain.ground.heights - before)[:, far].max() < 0.01
    around = pit[:2] + np.array([(0, 0), (0, 7), (0, -7)])
    levels = water_at(terrain, around)
    assert np.ptp(levels) < 0.02 and pit[2] - 2 < levels[0] < pit[2]
    assert (terrain.height_at(around) < levels - 3).all()
    road = terrain.add_road([pit[:2] + (-40, 8), pit[:2] + (40, 8)]).points
    assert road[np.abs(road[:, 0] - 50) < 5, 2].min() > levels[0]


@pytest.mark.parametrize("how", [{"path": DOWN}, {"path": DOWN[::-1]}, {"spring": DOWN[0]}])
def test_sculpting_never_turns_a_river_round(scene, how):
    terrain = land(SLOPE)
    river = terrain.add_river(**how)
    terrain.sculpt(DOWN[:1], radius=15, amount=20, brush="lower")
    terrain.sculpt(DOWN[-1:], radius=15, amount=8)
    assert river.points[0, :2] == pytest.approx(DOWN[0], abs=0.1) and river.points[0, 2] > 2
    points = river.control_points
    points[1:-1, 1] += 2
    river.change(points=points)
    assert river.points[0, :2] == pytest.approx(DOWN[0], abs=0.1)


def test_a_drawn_river_flows_down_a_new_heightmap(scene):
    terrain = land(SLOPE)
    river = terrain.add_river(DOWN)
    terrain.change(heightmap=SLOPE[:, ::-1] / SLOPE.max())
    assert river.points[-1, :2] == pytest.approx(DOWN[0], abs=0.1)


def test_a_brook_yields_to_a_wider_river_and_a_line_drawn_twice_is_one_river(scene):
    terrain = land(SLOPE)
    brook = terrain.add_river([(60, 80), (20, -60)], width=2)
    with pytest.warns(sw.StonewrightWarning, match='"River" flows into "River 2", so 4.% of its'):
        river = terrain.add_river(DOWN, width=12)
    assert river.points[-1, 0] < -99
    assert np.linalg.norm(river.points - brook.points[-1], axis=1).min() < 1
    faces = len(water_of(terrain)[1])
    with pytest.warns(sw.StonewrightWarning, match='"River 3" flows into "River 2"') as told:
        terrain.add_river(DOWN, width=12)
    assert len(told) == 1 and len(water_of(terrain)[1]) == faces


def test_a_high_fall_is_cut_into_its_cliff_and_leaves_the_rock_beside_it(scene):
    terrain = land(SLOPE + 40 * np.clip(X / 15, 0, 1))
    before = terrain.ground.heights.copy()
    with warnings.catch_warnings(action="error", category=sw.StonewrightWarning):
        terrain.add_river([(25, 0), (-95, 0)])
    change = terrain.ground.heights - before
    assert change.max() < 1 and np.abs(change[np.abs(Y) > 12]).max() < 1


@pytest.mark.parametrize(
    ("heights", "how", "message"),
    [
        (np.hypot(X, Y) / 3, {"spring": (0, 0)}, "no way down.*hollow"),
        (0 * X, {"spring": (0, 0)}, "no way down.*flat"),
        (SLOPE, {"path": [(0, 0), (60, 0), (60, 40), (0, 0)]}, "no way down.*where it begins"),
        (SLOPE, {"path": [(0, 0), (60, 0), (1, 0)]}, "no way down.*where it begins"),
        (SLOPE, {"spring": (300, 0)}, "off the terrain"),
        (SLOPE, {"spring": (np.nan, 0)}, "finite"),
        (SLOPE, {"spring": DOWN}, "Give one"),
        (SLOPE, {"path": [(0, 0), (300, 0)]}, "off the terrain"),
        (SLOPE, {"path": [(0, 0)]}, "one point"),
        (SLOPE, {}, "either"),
    ],
)
def test_a_refused_river_leaves_the_terrain_as_it_was(scene, heights, how, message):
    terrain = land(heights)
    before = terrain.ground.heights.tobytes(), census()
    with pytest.raises(sw.StonewrightError, match=message):
        terrain.add_river(**how)
    assert (terrain.ground.heights.tobytes(), census()) == before and not terrain.rivers


def test_a_saved_river_is_the_same_when_it_is_rebuilt(scene, tmp_path):
    terrain = land(SLOPE)
    points, name = terrain.add_river(spring=(80, 40)).points, terrain.object.name
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "river.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "river.blend"))
    terrain = sw.Terrain(bpy.data.objects[name])
    terrain.refresh()
    assert terrain.rivers[0].from_spring and np.array_equal(terrain.rivers[0].points, points)


def test_a_level_has_a_river_s_water_and_falls_and_a_print_has_its_bed_filled(scene, tmp_path):
    terrain = land(SLOPE + 15 * (X > 0))
    points = terrain.add_river([(80, 0), (-95, 0)]).points
    (path,) = sw.export(terrain, tmp_path / "level.glb", engine="unity")
    assert not errors_in(path)
    meshes = trimesh.load_scene(path).geometry.items()
    water = {
        mesh.visual.material.name: mesh
        for name, mesh in meshes
        if "Rivers " in f"{name.replace('_', ' ')} "
    }
    assert set(water) == {"Water", "Falling Water", "White Water"}
    assert water["Falling Water"].extents[0] < 10 < water["Falling Water"].extents[1]
    _, solid = one_solid(*sw.export(terrain, tmp_path / "print.stl"))
    for point in points[[-80, -40]]:
        assert holds(solid, point - (0, 0, 0.1)) and not holds(solid, point + (0, 0, 0.1))
