"""How roads are paved and bridged, seen through shapely and through rays."""

from itertools import pairwise

import numpy as np
import pytest
import shapely
import stonewright as sw
from export_checks import one_solid
from mathutils.bvhtree import BVHTree
from stonewright.geometry.core import palette
from stonewright.geometry.core.windings import windings
from stonewright.geometry.terrain.paving.meshes import RoadMeshes
from stonewright.scene.common.model_meshes import read_model
from terrain_checks import heights_by_ray, part, vertices

SLOPE = np.tile(np.linspace(0.4, 0.6, 9), (9, 1))
MAIN = [(-40, 0), (0, 2), (40, 0)]
# (points, width, surface) of a crossing, an acute fork, lesser roads, a loop and a continuation.
NETWORK = [
    (MAIN, 4, "cobbles"),
    ([(-25, -30), (-22, 0), (-25, 25)], 2.5, "cobbles"),
    ([(-10, 2), (10, 6), (38, 14)], 5, "cobbles"),
    ([(-5, 2), (5, -15), (30, -25), (25, -38), (10, -30), (25, -10)], 3, "dirt"),
    ([(-40, -20), (-10, -18), (8, -12)], 1.2, "footpath"),
    ([(-25, 25), (-20, 40)], 3, "dirt"),
]


def with_roads(terrain, roads):
    for points, width, surface in roads:
        terrain.add_road(points, width=width, closed=False, surface=surface)
    return terrain


def tree_of(*meshes):
    points, faces = [], []
    for mesh in meshes:
        faces += [(f + len(points)).tolist() for f in np.split(mesh.corners, mesh.starts[1:])]
        points += mesh.points.tolist()
    return BVHTree.FromPolygons(points, [face for face in faces if face])


def shown(terrain, name):
    obj = part(terrain, name)
    return read_model(obj.data).at(vertices(obj))


def lanes(terrain):
    """Lines along each road, on its middle and to either side, short of its ends."""
    for road in terrain.settings.read_roads():
        for share in (-0.25, 0.013, 0.25):
            yield (road.points + np.pad(road.lefts, ((0, 0), (0, 1))) * share * road.width)[1:-1]


def assert_walkable(terrain, tree):
    for lane in lanes(terrain):
        for here, there in pairwise(lane + (0, 0, 0.3)):
            assert tree.ray_cast(here, there - here, np.linalg.norm(there - here))[0] is None
            _, normal, _, drop = tree.ray_cast(here + (0, 0, 2), (0, 0, -1))
            assert drop == pytest.approx(2.3, abs=0.15)
            assert normal.z > -0.5  # a blade of grass leans, and no floor is upside down


@pytest.fixture(params=["land", "lake"])
def network(scene, request):
    terrain = sw.Terrain.create(SLOPE, size=100, height=10, resolution=48)
    if request.param == "lake":
        terrain.water_level = 8
    return with_roads(terrain, NETWORK)


def test_junctions_are_paved_once_and_nothing_stands_on_them(network):
    road = shown(network, "road")
    surface = road.only((road.sizes == 3) & (road.smooth | (road.paints() == palette.PAVING)))
    faces = shapely.polygons(surface.points[surface.triangles][..., :2])
    covered = shapely.union_all(faces)
    assert shapely.area(faces).sum() == pytest.approx(covered.area, abs=0.01)

    lines = [(shapely.LineString(each.points[:, :2]), each.width) for each in network.roads]
    assert shapely.union_all([line.buffer(w) for line, w in lines]).buffer(1).contains(covered)
    cobbles = shapely.union_all(faces[surface.paints() == palette.PAVING]).buffer(1e-3)
    assert all(cobbles.contains(line.buffer(0.48 * width)) for line, width in lines[:3])
    assert min(shapely.Polygon(hole).area for hole in cobbles.interiors or [cobbles.exterior]) > 1

    tree = tree_of(road, shown(network, "roadside"))
    assert_walkable(network, tree)
    for lane in lanes(network):
        assert (heights_by_ray(network, lane, "road") > network.height_at(lane)).all()
    meshes = RoadMeshes(network._land())
    sides = (mesh for side in meshes.roadsides() for mesh in side.colliders())
    assert_walkable(network, tree_of(*meshes.colliders(), *sides))


def test_a_print_of_bridges_that_meet_is_one_solid_with_open_roads(scene, tmp_path):
    terrain = sw.Terrain.create(SLOPE, size=100, height=10, resolution=16, roadside=False)
    terrain.water_level = 8
    with_roads(terrain, [NETWORK[0], (NETWORK[1][0], 4, "dirt"), NETWORK[4]])
    mesh, _ = one_solid(*sw.export(terrain, tmp_path / "roads.stl"))
    tree = BVHTree.FromPolygons(mesh.vertices.tolist(), mesh.faces.tolist())
    for point in np.vstack([road.points for road in terrain.roads]):
        assert 0 < tree.ray_cast(point + (0, 0, 5), (0, 0, -1))[0].z - point[2] < 0.5


def test_curbs_run_all_round_and_are_flush_where_a_track_comes_in(scene):
    terrain = sw.Terrain.create(np.zeros((2, 2)), size=100, resolution=8, roadside=False)
    roads = [([(-40, 0), (40, 0)], 4, "cobbles"), ([(0, -40), (0, 40)], 4, "cobbles")]
    with_roads(terrain, [*roads, ([(20, 0), (20, 30)], 3, "dirt")])
    cross = shapely.MultiLineString([road.points[:, :2] for road in terrain.roads[:2]])
    ring = cross.buffer(3).buffer(-0.86).exterior
    xy = shapely.get_coordinates(ring.segmentize(0.2))
    rise = heights_by_ray(terrain, xy, "road") - terrain.roads[0].points[0, 2]
    to_track = np.hypot(*(xy - (20, 2)).T)
    assert rise[to_track > 4] == pytest.approx(0.048, abs=0.005)
    assert rise[to_track < 1.2].max() < 0


@pytest.mark.parametrize(("surface", "width"), [("cobbles", 4), ("footpath", 1.5)])
@pytest.mark.parametrize(("slant", "depth"), [(0, 1), (30, 1), (0, 30)])
def test_a_river_has_one_arch_and_nothing_in_its_stream(scene, surface, width, slant, depth):
    x = np.linspace(-1, 1, 65)
    gorge = np.clip(np.abs(x) * 8 - 0.6, 0, 1) + 0.1 * x[:, None] / depth + 0.2
    terrain = sw.Terrain.create(gorge / 1.4, size=100, height=1.4 * depth + 2, resolution=64)
    river = terrain.add_river([(0, 49), (0, -49)], width=5)
    banks = river.points[:, :2] + (4, 0)
    before = terrain.height_at(banks)
    with_roads(terrain, [([(-40, -slant), (40, slant)], width, surface)])
    assert terrain.water_level is None
    assert (terrain.height_at(banks) - before).max() < 3  # no embankment fills the valley
    tree = tree_of(shown(terrain, "road"), shown(terrain, "roadside"))
    water = river.points[np.abs(river.points[:, 1]) < 15]
    for side in (-1.5, 0, 1.5):
        for here, there in pairwise(water):
            step = there - here
            assert tree.ray_cast(here + (side, 0, 0.15), step, np.linalg.norm(step))[0] is None
    stone = vertices(part(terrain, "road"))
    low = stone[np.abs(stone[:, 0]) < 9]
    assert (low[:, 2] - terrain.height_at(low)).min() < -0.1  # it stands on the ground
    assert_walkable(terrain, tree)


def test_editing_one_road_leaves_another_as_it_was(scene):
    terrain = sw.Terrain.create(np.zeros((2, 2)), size=100, resolution=32)
    with_roads(terrain, [([(-40, -30), (40, -30)], 6, "cobbles")])

    def look():
        nodes = part(terrain, "road").data.materials[0].node_tree.nodes
        points = np.vstack([vertices(part(terrain, name)) for name in ("road", "roadside")])
        scale = next(node for node in nodes if node.type == "VALUE").outputs[0].default_value
        return scale, np.unique(points[points[:, 1] > 10].round(2), axis=0)

    assert look()[0] == 6
    with_roads(terrain, [([(-40, 30), (0, 33), (40, 30)], 1.5, "cobbles")])
    scale, points = look()
    terrain.roads[0].change(width=3)
    assert scale == look()[0] == 6 and points == pytest.approx(look()[1], abs=0.011)
    assert points[:, 2].max() > 1.8  # a lamp that is no toy


def test_windings_count_rings_that_cross():
    rings = np.random.default_rng(0).uniform(-9, 9, (12, 3, 3))
    cover = windings([rings[:7], rings[7:]])
    middles = cover.points[cover.triangles].mean(axis=1)[:, :2]
    shapes = shapely.polygons(rings[..., :2])
    turns = np.where(shapely.is_ccw(shapely.get_exterior_ring(shapes)), 1, -1)[:, None]
    counts = turns * shapely.contains_xy(shapes[:, None], *middles.T)
    assert (cover.counts == [counts[:7].sum(axis=0), counts[7:].sum(axis=0)]).all()


def test_a_steep_footpath_has_short_flights_of_steps_and_no_fence_on_its_embankment(scene):
    ramp = np.tile([0, 0, 0, 0, 0.25, 0.5, 0.75, 1, 1], (9, 1))
    terrain = sw.Terrain.create(ramp, size=100, height=14, resolution=64)
    terrain.add_road([(-45, 0), (45, 0)], width=1.5, surface="footpath")
    assert palette.WOOD not in shown(terrain, "roadside").paints()
    road = shown(terrain, "road")
    stone = road.only(road.paints() == palette.ROCK)
    corners = np.split(stone.points[stone.corners], stone.starts[1:])
    treads = np.sort(
        [face[:, 0].mean() for face in corners if len(face) > 4 and np.ptp(face[:, 1]) > 0.85]
    )
    flights = [len(each) for each in np.split(treads, np.flatnonzero(np.diff(treads) > 2) + 1)]
    assert treads.min() > -25 and len(flights) > 2 and min(flights) < max(flights) <= 7
