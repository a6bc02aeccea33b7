"""Several roads on one terrain: open and closed ones, their junctions, and changing them."""

from itertools import permutations

import bpy
import numpy as np
import pytest
import shapely
import stonewright as sw
from releases import PROMISES
from stonewright.geometry.terrain.paths.path import MAX_ROADS
from terrain_checks import census, write_svg

WEST_EAST = [(-120, -60), (-10, -20), (120, 10)]
SOUTH_NORTH = [(30, -120), (45, 0), (20, 120)]
SQUARE = [(-90, -90), (90, -90), (90, 90), (-90, 90)]


@pytest.fixture
def terrain(scene):
    return sw.Terrain.create(size=300, height=40, resolution=64, roadside=False)


def line_of(road):
    return (shapely.LinearRing if road.closed else shapely.LineString)(road.points)


def state(terrain):
    roads = [(r.name, r.width, r.closed, r.surface, r.points.tolist()) for r in terrain.roads]
    return roads, len(terrain.rivers), terrain.ground.heights.tobytes(), census()


def test_an_open_road_runs_through_its_points_and_stops_at_its_ends(terrain):
    road = terrain.add_road(WEST_EAST, width=5)
    assert (road.closed, road.width, road.surface) == (False, 5, "cobbles")
    assert road.points[[0, -1], :2] == pytest.approx(np.array(WEST_EAST)[[0, -1]], abs=0.01)
    assert shapely.distance(line_of(road), shapely.points(WEST_EAST)).max() < 0.2
    assert road.control_points[:, :2] == pytest.approx(np.array(WEST_EAST))
    assert terrain.roads == [road] and np.array_equal(terrain.road, road.points)
    assert len(terrain.add_road([(-100, 100), (0, 100)]).points) > 2


@pytest.mark.parametrize(
    ("points", "closed", "expected"),
    [
        (SQUARE, None, False),
        ([*SQUARE, SQUARE[0]], None, True),
        (SQUARE, True, True),
        ([*SQUARE, SQUARE[0]], False, False),
    ],
)
def test_a_road_is_closed_as_drawn_unless_told(terrain, points, closed, expected):
    assert terrain.add_road(points, closed=closed).closed == expected


def test_an_svgs_and_a_curves_lines_stay_open_or_closed(terrain, tmp_path):
    lines = '<path d="M10 10C30 40 70 40 90 10"/><circle cx="50" cy="70" r="9"/>'
    path = write_svg(tmp_path, lines)
    arc, ring = terrain.add_road(path), terrain.add_road(path, route=2)
    assert (arc.closed, ring.closed) == (False, True)
    assert arc.points[[0, -1], :2] == pytest.approx(np.array([(-120, 120), (120, 120)]), abs=0.1)
    before = line_of(arc)
    arc.change(points=arc.control_points)
    assert len(arc.control_points) < 20 and shapely.hausdorff_distance(before, line_of(arc)) < 2
    bpy.ops.curve.primitive_bezier_curve_add(radius=50)
    assert not terrain.add_road(bpy.context.object).closed


@pytest.mark.parametrize("seed", range(4))
def test_roads_keep_their_grade_and_are_level_with_each_other_where_they_meet(scene, seed):
    random = np.random.default_rng(seed)
    terrain = sw.Terrain.create(size=300, height=45, resolution=96, seed=seed, roadside=False)
    for _ in range(3):
        terrain.add_road(random.uniform(-130, 130, (3, 2)), width=random.uniform(2, 7))
    fork = terrain.add_road([terrain.road[100, :2] + 1, *random.uniform(-130, 130, (2, 2))])
    assert line_of(terrain.roads[0]).distance(shapely.Point(fork.points[0])) < 0.1
    for one, other in permutations(terrain.roads, 2):
        line, places = line_of(other), shapely.points(one.points)
        is_on = shapely.distance(line, places) < (one.width + other.width) / 2
        nearest = shapely.line_locate_point(line, places)
        beside = shapely.get_z(shapely.line_interpolate_point(line, nearest))
        is_on &= (nearest > 0) & (nearest < line.length - 1e-6)  # and not past its end
        # Two roads that part slowly go on climbing, each along its own line.
        is_alongside = np.abs(np.gradient(nearest)) > 0.9 * line_of(one).length / len(places)
        misfits = np.abs(beside - one.points[:, 2]) / np.where(is_alongside, 0.12, 0.03)
        assert misfits[is_on].max(initial=0) < 1
    for road in terrain.roads:
        steps = np.diff(road.points, axis=0)
        assert np.abs(steps[:, 2] / np.hypot(*steps[:, :2].T)).max() < 0.125
        above = road.points[:, 2] - terrain.height_at(road.points)
        assert above.min() > 0 and above.max() < 0.4


def test_two_roads_that_share_a_stretch_climb_together_and_a_footpath_climbs_faster(scene):
    ramp = np.array([[0.0, 1.0], [0.0, 1.0]])
    terrain = sw.Terrain.create(ramp, size=200, height=20, resolution=64, roadside=False)
    roads = [terrain.add_road([(-80, y), (80, y)]) for y in (0, 6.5)]
    assert [np.ptp(road.points[:, 2]) for road in roads] == pytest.approx([16, 16], abs=1)
    terrain.height = 40
    path = terrain.add_road([(-80, 70), (80, 70)], width=1.5, surface="footpath")
    assert np.ptp(path.points[:, 2]) == pytest.approx(32, abs=0.5)
    assert np.ptp(roads[0].points[:, 2]) < 0.12 * 160 + 0.01


@pytest.mark.parametrize(("surface", "is_wet"), [("footpath", True), ("cobbles", False)])
def test_a_road_spans_a_gorge_from_rim_to_rim(scene, surface, is_wet):
    gorge = np.tile(np.clip(np.abs(np.linspace(-8, 8, 65)) - 0.6, 0, 1), (65, 1))
    terrain = sw.Terrain.create(gorge + 0.2, size=120, height=14, resolution=64, roadside=False)
    if is_wet:
        terrain.add_river([(0, 59), (0, -59)], width=5)
    road = terrain.add_road([(-55, 0), (55, 0)], width=3, surface=surface)
    assert np.ptp(road.points[:, 2]) < 0.3
    assert road.points[:, 2].min() - terrain.height_at([(0, 0)])[0] > 10


def test_a_far_road_changes_no_other_and_removing_it_brings_the_ground_back(terrain):
    first = terrain.add_road(WEST_EAST)
    before, points = state(terrain), first.points
    second = terrain.add_road([(-100, 120), (100, 120)], surface="dirt")
    assert first.points == pytest.approx(points, abs=1e-6)
    terrain.remove(second)
    assert state(terrain)[:3] == before[:3]
    terrain.add_road(SOUTH_NORTH)
    with pytest.raises(sw.StonewrightError, match="was removed"):
        terrain.remove(second)
    assert len(terrain.roads) == 2


def test_set_road_and_its_settings_mean_the_first_road(terrain):
    first, second = terrain.add_road(WEST_EAST), terrain.add_road(SOUTH_NORTH, width=3)
    terrain.set_road(SQUARE, width=6)
    assert terrain.roads == [first, second] and first.closed and not second.closed
    assert np.array_equal(terrain.road, first.points) and (first.width, second.width) == (6, 3)
    terrain.settings.road_width = 5
    assert first.width == terrain.settings.drawn_roads[0].width == 5
    terrain.remove_road()
    assert terrain.roads == [second] and terrain.settings.road_width == second.width == 3


def test_a_road_is_changed_by_a_script_or_by_its_fields_and_follows_the_size(terrain):
    terrain.add_road(WEST_EAST)
    road = terrain.add_road(SQUARE)
    road.change(width=2, surface="dirt")
    road.name = "Lane"
    terrain.settings.drawn_roads["Lane"].closed = True
    laid = terrain.settings.read_roads()[1]
    assert (laid.width, laid.surface, laid.closed) == (2, "DIRT", True)
    assert shapely.LinearRing(road.points).distance(shapely.Point(-90, 0)) < 25
    terrain.size = 600
    assert road.control_points[:, :2] == pytest.approx(2 * np.array(SQUARE)) and road.width == 2
    terrain.object.location, terrain.object.rotation_euler.z = (500, 0, 9), 1
    road.change(points=[(450, 0), (450, 40)], closed=False)
    assert road.points[[0, -1], :2] == pytest.approx(np.array([(450, 0), (450, 40)]), abs=0.01)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda t: t.add_road([(5, 5)]), "only one point"),
        (lambda t: t.add_road([(5, 5), (5, 5)]), "only one point"),
        (lambda t: t.add_road([]), "sequence of finite"),
        (lambda t: t.add_road([(0, 0), (np.nan, 1)]), "sequence of finite"),
        (lambda t: t.add_road([(0, 0), (400, 0)]), "runs off the terrain"),
        (lambda t: t.add_road([(0, 0), (1.5, 0)]), "Make it longer"),
        (lambda t: t.add_road([(0, 0), (50, 0)], closed=True), "makes no loop"),
        (lambda t: t.add_road(SQUARE, width=0), "width"),
        (lambda t: t.add_road(SQUARE, surface="tar"), '"footpath"'),
        (lambda t: t.add_road(SQUARE, route=0), "route"),
        (lambda t: t.add_river([(0, 0), (0, 400)]), "river runs off the terrain"),
        (lambda t: t.roads[0].change(points=[(0, 0), (0, 400)], width=9), "runs off"),
        (lambda t: t.remove("Road"), "Only a Road or a River"),
    ],
)
def test_bad_input_is_refused_and_leaves_the_terrain_as_it_was(terrain, call, cause):
    terrain.add_road(WEST_EAST)
    before = state(terrain)
    with pytest.raises(sw.StonewrightError, match=cause):
        call(terrain)
    assert state(terrain) == before


def test_a_road_past_the_limit_or_of_another_terrain_is_refused(terrain):
    road, other = terrain.add_road(WEST_EAST), sw.Terrain.create(resolution=8, name="Other")
    with pytest.raises(sw.StonewrightError, match='belongs to "Terrain"'):
        other.remove(road)
    with terrain._changing():
        terrain.settings.write_drawn_roads(terrain.settings.read_drawn_roads() * MAX_ROADS)
    with pytest.raises(sw.StonewrightError, match=f"{MAX_ROADS} roads, which is the limit"):
        terrain.add_road(SOUTH_NORTH)


def test_the_road_of_the_first_release_is_the_first_of_several_after_saving_again(tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(PROMISES / "0.1" / "terrain.blend"))
    name = next(obj.name for obj in bpy.data.objects if obj.stonewright_terrain.drawn_roads)
    terrain = sw.Terrain(bpy.data.objects[name])
    (road,), before = terrain.roads, line_of(terrain.roads[0])
    assert road.closed and road.surface == "cobbles" and road.width == terrain.settings.road_width
    terrain.add_road([road.points[0], terrain.object.location], surface="dirt")
    assert shapely.hausdorff_distance(before, line_of(road)) < 0.1
    saved = state(terrain)[:3]
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "roads.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "roads.blend"))
    terrain = sw.Terrain(bpy.data.objects[name])
    terrain.refresh()
    assert state(terrain)[:3] == saved
