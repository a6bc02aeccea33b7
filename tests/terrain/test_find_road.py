"""Find Road, and forks that follow the road that they are joined to."""

import heapq

import numpy as np
import pytest
import stonewright as sw
from shapely import LineString, Point, Polygon
from stonewright.geometry.core.steps import finish
from stonewright.geometry.terrain.roads.climbing import Climbing
from stonewright.geometry.terrain.roads.least_cost import MoveCosts, WayEnds, cheapest_way
from stonewright.scene.terrain.gates import gates_of

X, Y = np.meshgrid(*[np.linspace(-1, 1, 33)] * 2)
TILTED = 0.5 + Y / 20


def terrain_of(heights=TILTED, **settings):
    small = {"size": 200, "height": 20, "resolution": 48, "roadside": False}
    return sw.Terrain.create(heights, **small | settings)


def line_of(path):
    return LineString(path.points[:, :2])


def steepest(road):
    steps = np.diff(road.points, axis=0)
    return (np.abs(steps[:, 2]) / np.linalg.norm(steps[:, :2], axis=1)).max()


def settled(terrain, building, at):
    building.object.location = (*at, 0)
    terrain.settle(building)
    return building


def test_the_search_costs_what_dijkstras_does(monkeypatch):
    monkeypatch.setattr("stonewright.geometry.terrain.roads.least_cost._BATCH", 20)
    random, side, strides = np.random.default_rng(1), 14, np.array([1, -1, 14, -14])
    moves, turns = random.uniform(1, 30, (side, side, 4)), random.uniform(0, 9, (4, 4))
    moves[:, -1, 0] = moves[:, 0, 1] = moves[-1, :, 2] = moves[0, :, 3] = np.inf
    level = np.zeros(side * side)
    flat = Climbing(level + 0j, level, np.zeros((side * side, 4)), np.ones(4), 0.1, 1, 1)
    costs = MoveCosts(strides, moves.reshape(-1, 4).astype("f4"), turns.astype("f4"), flat)
    best, heap = {}, [(0.0, 0, 0)]
    while heap:
        total, node, last = heapq.heappop(heap)
        if np.isfinite(total) and best.setdefault((node, last), total) == total:
            for move, stride in enumerate(strides):
                cost = turns[last, move] + costs.moves[node, move]
                heapq.heappush(heap, (total + cost, node + stride, move))
    for goal in range(5, side * side, 9):
        starts, ends = np.full((2, side * side, 4), np.inf)
        starts[0, 0] = ends[goal] = 0
        nodes, way = finish(cheapest_way(costs, WayEnds(starts, level), WayEnds(ends, level)))
        total = (turns[way[:-1], way[1:]] + costs.moves[nodes[:-1], way[1:]]).sum()
        assert total == pytest.approx(min(best.get((goal, m), np.inf) for m in range(4)), rel=1e-5)


def test_a_steep_slope_is_climbed_by_switchbacks_and_not_by_a_cutting(scene):
    terrain = terrain_of(np.clip(0.5 + 0.9 * Y, 0, 1), height=36)
    natural = terrain.ground
    (road,) = terrain.find_road((0, -80), (0, 80), width=3, surface="dirt")
    points = road.points
    assert (road.width, road.surface, road.closed) == (3, "dirt", False)
    assert points[[0, -1], :2] == pytest.approx(np.array([(0, -80), (0, 80)]), abs=0.5)
    assert line_of(road).length > 36 / 0.12 and line_of(road).is_simple
    assert np.abs(points[:, 2] - natural.height_at(points[:, :2])).max() < 3


@pytest.mark.filterwarnings("error")
def test_a_road_arrives_on_a_steep_hill_with_modest_earthworks(scene):
    terrain = terrain_of(np.clip(1.15 - 2 * np.hypot(X, Y), 0, 1), height=36)
    natural = terrain.ground
    (road,) = terrain.find_road((-85, -60), (0, 0), width=3)
    rises = road.points[:, 2] - natural.height_at(road.points[:, :2])
    assert np.abs(rises[[0, -1]]).max() < 0.2 and np.abs(rises).max() < 5
    assert steepest(road) < 0.13


def test_a_drawn_road_ends_on_the_ground_or_says_by_how_much_it_cannot(scene):
    terrain = terrain_of(np.clip(3 * X - 1, 0, 1), height=15, ledges=0)
    road = terrain.add_road([(-90, 0), (80, 0)])
    assert road.points[[0, -1], 2] == pytest.approx((0, 15), abs=0.1)
    with pytest.warns(sw.StonewrightWarning, match="ends 5 m under the ground.*12%.*footpath"):
        road.change(points=[(0, 0), (80, 0)])
    assert road.points[[0, -1], 2] == pytest.approx((0, 0.12 * 80), abs=0.1)


def test_a_branch_that_cannot_climb_to_its_end_does_not_lift_its_trunk(scene):
    terrain = terrain_of(np.clip(6 * Y - 2, 0, 1), ledges=0)
    trunk = terrain.add_road([(-90, 0), (90, 0)])
    with pytest.warns(sw.StonewrightWarning, match="under the ground"):
        terrain.add_road([(0, 0), (0, 60 * np.sign(terrain.height_at([(0, 90)])[0] - 1))])
    assert trunk.points[:, 2].max() < 0.3 * 20


def test_a_low_clearing_does_not_draw_a_road_into_a_river(scene):
    terrain = terrain_of(0.5 + X / 20, height=40)
    river = terrain.add_river([(95, 30), (-95, 30)], width=3)
    terrain.set_clearing("pit", [(-9, -9), (9, -9), (9, 9), (-9, 9)], level=5)
    points = terrain.add_road([(0, -80), (0, 80)], width=2).points
    over, under = points[np.abs(points[:, 1] - 30).argmin()], np.abs(river.points[:, 0]).argmin()
    assert over[2] > river.points[under, 2] + 0.5


def test_a_river_is_crossed_once_and_squarely_on_a_turned_terrain(scene):
    terrain = terrain_of()
    terrain.object.location, terrain.object.rotation_euler.z = (500, 40, 3), 0.3
    river = terrain.add_river([(500, -62), (500, 142)])
    (road,) = terrain.find_road((480, -20), (520, 100))
    assert road.points[0, :2] == pytest.approx((480, -20), abs=0.5)
    assert line_of(road).intersection(line_of(river)).geom_type == "Point"
    assert line_of(road).intersection(line_of(river).buffer(3)).length < 6 / np.cos(np.radians(30))


def test_a_road_keeps_off_a_lake_and_a_house_and_ends_at_a_door(scene):
    terrain = terrain_of(np.where(np.hypot(X + 0.3, Y) < 0.2, 0, 0.5))
    terrain.water_level = 8
    houses = [sw.House.create(floors=1) for _ in range(2)]
    for house, x in zip(houses, (25, 75), strict=True):
        settled(terrain, house, (x, 0))
    (road,) = terrain.find_road((-80, 0), houses[1])
    plots = [Polygon(terrain.clearings[each.settings.clearing].outline) for each in houses]
    assert line_of(road).distance(Point(-30, 0)) > 18
    assert min(line_of(road).distance(plot) for plot in plots) > road.width / 2
    assert Point(road.points[-1, :2]).distance(plots[1]) < road.width


def test_a_road_between_two_towns_ends_at_their_gates_and_goes_round_a_third(scene):
    terrain = terrain_of()
    grid = sw.make_grid([(-14, -14), (14, -14), (14, 14), (-14, 14)])
    west, between, east = (settled(terrain, sw.Town.create(grid), (x, 0)) for x in (-70, 0, 70))
    for town in (west, east):
        town.generate(seed=1)
    gates = [[gate.position[:2] for gate in gates_of(terrain, town)] for town in (west, east)]
    (road,) = terrain.find_road(west, east)
    for end, places in zip(road.points[[0, -1], :2], gates, strict=True):
        assert np.linalg.norm(places - end, axis=1).min() < 0.5
    plot = Polygon(terrain.clearings[between.settings.clearing].outline)
    assert line_of(road).distance(plot) > road.width / 2
    with pytest.raises(sw.StonewrightError, match="already"):
        terrain.find_road(east, west)
    assert steepest(road) < 0.125
    ends = road.points[[0, -1], :2]
    terrain.size = 260
    assert road.points[[0, -1], :2] == pytest.approx(ends, abs=0.1)


def test_a_second_road_forks_from_the_first_and_follows_it(scene):
    terrain = terrain_of()
    trunk = terrain.add_road([(-85, 0), (0, 0), (85, 0)])
    (fork,) = terrain.find_road((-85, 0), (40, 60))
    twig = terrain.add_road([fork.points[8, :2], (-50, 70)])
    assert line_of(fork).intersection(line_of(trunk).buffer(12)).length < 25
    with pytest.raises(sw.StonewrightError, match="already"):
        terrain.find_road((85, 0), (40, 60))
    far_end = fork.points[-1, :2]
    trunk.change(points=[(-85, 0), (0, -50), (85, 0)])
    assert line_of(trunk).distance(Point(fork.points[0, :2])) < 0.5
    assert line_of(fork).distance(Point(twig.points[0, :2])) < 0.5
    assert fork.points[-1, :2] == pytest.approx(far_end, abs=0.01)


def test_of_two_roads_that_meet_end_to_end_the_later_follows(scene):
    terrain = terrain_of()
    first, second = terrain.add_road([(-80, 0), (0, 0)]), terrain.add_road([(0, 0), (80, 0)])
    first.change(points=[(-80, 0), (0, 30)])
    assert second.points[0, :2] == pytest.approx((0, 30), abs=0.5)
    second.change(points=[(20, -40), (80, 0)])
    assert first.points[-1, :2] == pytest.approx((0, 30), abs=0.5)


def test_bad_places_are_refused_and_nothing_changes(scene):
    terrain = terrain_of(np.clip(X + 1, 0, 1))
    terrain.water_level = 5
    heights = terrain.ground.heights.copy()
    for place, cause in [
        ((500, 0), "off the terrain"),
        ((-95, 0), "under water"),
        ((np.nan, 0), "finite"),
        ("Town", "a Town or a House"),
        ([(0, 0), (9, 9)], "a Town or a House"),
        ((51, 50), "one place"),
        (sw.House.create(), "Settle it first"),
    ]:
        with pytest.raises(sw.StonewrightError, match=cause):
            terrain.find_road((50, 50), place)
    with pytest.raises(sw.StonewrightError, match="surface"):
        terrain.find_road((50, 50), (0, 0), surface="tar")
    assert not terrain.roads and np.array_equal(terrain.ground.heights, heights)
