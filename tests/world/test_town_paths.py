"""Several roads in a town, roads that end at its gates, and rivers between its quays."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from godot.navigation import OFF_THE_MESH, Navigation
from hills import street_rows
from mathutils import Vector
from mathutils.bvhtree import BVHTree
from stonewright.geometry.core.arrays import lengths, transformed
from stonewright.geometry.core.steps import finish
from stonewright.scene.export.level.spawn import find_spawn
from stonewright.scene.terrain.gates import gates_of
from towns import round_grid

X, Y = np.meshgrid(np.linspace(-1, 1, 17), np.linspace(1, -1, 17))
VALLEY = 0.4 + 0.12 * X + 0.1 * Y**2
RIVER = [(78, 6), (30, 4), (0, -1), (-30, -4), (-78, 0)]
SOUTH_TO_NORTH = [(6, -70), (4, 0), (2, 70)]
UP, DOWN = Vector((0, 0, 1)), Vector((0, 0, -1))

flat_or_following = pytest.mark.parametrize("follow", [False, True], ids=["flat", "following"])


def valley():
    sizes = {"size": 160, "height": 40, "resolution": 64}
    return sw.Terrain.create(VALLEY, water="NONE", roadside=False, **sizes)


def town_on(terrain, *, follow, radius=26.0, **request):
    town = sw.Town.create(round_grid(radius))
    town.object.rotation_euler.z = 0.4
    terrain.settle(town, follow=follow)
    town.generate(height=2, **request)
    return town


def tree_of(thing, *, details):
    obj = thing.to_mesh(details=details)
    points = transformed(np.array([each.co for each in obj.data.vertices]), thing.matrix)
    return BVHTree.FromPolygons(points.tolist(), [face.vertices[:] for face in obj.data.polygons])


def state_of(town):
    return dict(town.cells), dict(town.kinds), town.matrix.round(4).tolist()


def road_to(terrain, gate):
    far = gate.outside[:2] + 22 * gate.heading
    return terrain.add_road([far, gate.outside[:2], gate.position[:2]], closed=False)


@flat_or_following
def test_roads_cross_and_fork_in_a_town_and_their_lanes_close(scene, follow):
    terrain = valley()
    town = town_on(terrain, follow=follow)
    before = state_of(town)
    terrain.add_road(SOUTH_TO_NORTH)
    terrain.add_road([(-70, 12), (0, 10), (70, 8)], width=3)
    terrain.add_road([(-60, -25), (-25, -12), (4, -6)], width=2.5)
    tree = tree_of(town, details=True)
    for road in terrain.roads:
        for point, step in zip(road.points, np.diff(road.points, axis=0), strict=False):
            for lift in (0.5, 2.2):
                assert not tree.ray_cast(Vector(point) + lift * UP, Vector(step), lengths(step))[0]
    for road in terrain.roads:
        terrain.remove(road)
    assert state_of(town) == before


def test_a_flat_town_has_gates_at_its_rim_and_none_at_a_crossing(scene):
    terrain = valley()
    town = town_on(terrain, follow=False, radius=36.0)
    before = town.cells
    terrain.add_road([(0, -70), (0, 70)], width=6)
    terrain.add_road([(-70, 0), (70, 0)], width=6)
    gates = transformed(town.cell_centers(town.cells.keys() - before.keys()), town.matrix)[:, :2]
    assert lengths(gates).min() > 18 and min(gates.max(axis=0).min(), -gates.min(axis=0).max()) > 18


def test_the_ends_of_an_open_road_are_not_joined_through_a_town(scene):
    terrain = valley()
    town = town_on(terrain, follow=False, radius=16.0)
    before = state_of(town)
    terrain.add_road([(-50, 0), (-40, 45), (40, 45), (50, 0)], closed=False)
    assert state_of(town) == before


@flat_or_following
def test_a_road_ends_level_with_an_open_street_and_leaves_the_town_alone(scene, follow):
    terrain = valley()
    town = town_on(terrain, follow=follow)
    before, gate = state_of(town), gates_of(terrain, town)[0]
    road = road_to(terrain, gate)
    buildings = [
        {cell for cell, kind in k.items() if kind != "garden"} for k in (before[1], town.kinds)
    ]
    assert buildings[0] == buildings[1] and state_of(town)[2] == before[2]

    tree, last = tree_of(town, details=True), road.points[::-1]
    last = last[lengths(last - last[0]) < 10]
    floors = [tree.ray_cast(Vector(point) + UP, DOWN)[0] for point in last]
    heights = [max(p[2], floor.z if floor else 0) for p, floor in zip(last, floors, strict=True)]
    assert floors[0].z == pytest.approx(gate.position[2], abs=0.02)
    assert np.abs(np.diff(heights)).max() < 0.12
    for point, step in zip(last, np.diff(last, axis=0), strict=False):
        assert not tree.ray_cast(Vector(point) + 0.4 * UP, Vector(step), lengths(step))[0]
    graph = town.walk_graph()
    assert graph.parts[lengths(graph.points - last[0]).argmin()] == 0
    terrain.remove(road)
    assert state_of(town) == before


def test_a_player_starts_on_whichever_road_leads_into_the_streets(scene):
    terrain = valley()
    town = town_on(terrain, follow=False, radius=16.0)
    terrain.add_road([(-60, 65), (60, 65)])
    gate = gates_of(terrain, town)[0]
    road = road_to(terrain, gate)
    bpy.context.view_layer.update()
    spawn = finish(find_spawn({town.object: [], terrain.object: []}))
    assert lengths(road.points - spawn.position).min() < 0.2 and spawn.facing @ gate.heading < -0.9


def test_a_road_keeps_to_its_street_when_the_ground_changes(scene):
    terrain = valley()
    town = town_on(terrain, follow=True, radius=20.0)
    road = road_to(terrain, gates_of(terrain, town)[0])
    terrain.height = 70
    end = Vector(road.points[-1])
    assert 0 < tree_of(town, details=False).ray_cast(end + UP, DOWN)[0].z - end.z < 0.1


@flat_or_following
@pytest.mark.parametrize("river_first", [False, True])
def test_a_river_runs_between_quays_and_under_a_bridge(scene, follow, river_first):
    terrain = valley()
    river = terrain.add_river(RIVER) if river_first else None
    town = town_on(terrain, follow=follow)
    before = state_of(town)
    river = river or terrain.add_river(RIVER)
    water, tree = river.points, tree_of(town, details=False)
    assert np.diff(water[:, 2]).max() < 1e-6
    walls, is_bridged, whole = [], False, tree_of(town, details=True)
    for point, step in zip(water, np.diff(water, axis=0), strict=False):
        start = Vector(point) + 0.3 * UP
        assert not tree.ray_cast(start, Vector(step), lengths(step))[0]
        is_bridged |= whole.ray_cast(start, UP)[0] is not None
        for side in (-1, 1) if lengths(point[:2]) < 15 else ():
            walls.append(tree.ray_cast(start, Vector((0, side, 0)), 7)[0] or start + 99 * UP)
            assert terrain.height_at(walls[-1].xy) < point[2] + 0.1, "The wall stands in the water"
    assert is_bridged and max(wall.z for wall in walls) < water[0, 2] + 1
    graph = town.walk_graph()
    main = graph.points[graph.parts == 0]
    assert min((main[:, 1] > 10).sum(), (main[:, 1] < -10).sum()) > 5

    terrain.remove(river)
    if river_first:
        before = state_of(town_on(terrain := valley(), follow=follow))
    assert state_of(town) == before


def rampart_town(follow, layout, seed):
    terrain = valley()
    return terrain, town_on(
        terrain, follow=follow, radius=38.0, layout=layout, seed=seed, walls=True
    )


def pieces_of(town, vertices):
    pieces = [{each} for each in vertices]
    for corners in map(set, town.grid.triangles.tolist()):
        joined = [each for each in pieces if each & corners]
        pieces = [each for each in pieces if not each & corners] + [set().union(*joined)]
    return sum(map(bool, pieces))


@pytest.mark.parametrize(
    ("follow", "layout", "seed"),
    [(False, "HARBOR", 2), (True, "HILL_TOWN", 2), (True, "CASTLE", 1)],
)
def test_a_river_leaves_nothing_hanging_and_cuts_nothing_off(scene, follow, layout, seed):
    terrain, town = rampart_town(follow, layout, seed)

    def halls():
        return pieces_of(town, {v for (v, _), kind in town.kinds.items() if kind == "hall"})

    before, water = halls(), terrain.add_river(RIVER).points
    cells = list(town.cells)
    centers = transformed(town.cell_centers(cells), town.matrix)
    is_over = lengths(centers[:, None, :2] - water[:, :2]).min(axis=1) < 1.8
    for vertex, layer in (cell for cell, over in zip(cells, is_over, strict=True) if over):
        ring = set(
            town.grid.triangles[(town.grid.triangles == vertex).any(axis=1)].ravel().tolist()
        )
        assert town.kinds[vertex, layer] == "rampart"
        assert sum((each, layer) in town.cells for each in ring - {vertex}) >= 2, "It is a span"
    assert halls() <= before
    graph = town.walk_graph()
    assert (graph.parts[street_rows(town, graph)] == 0).mean() > 0.95


@flat_or_following
def test_a_bridge_is_a_thin_open_arch_and_goes_with_its_quay(scene, follow):
    terrain = valley()
    town = town_on(terrain, follow=follow)
    water = terrain.add_river(RIVER).points
    bridge, tree = town.settings.lane.read_bridges()[0], tree_of(town, details=True)
    xy = (bridge.start + np.linspace(-0.1, 1.1, 25) * (bridge.end - bridge.start)) * town.cell_size
    above = np.full(len(xy), (bridge.layer + 1.4) * town.layer_height)
    line = transformed(np.column_stack([xy.real, xy.imag, above]), town.matrix)
    deck = np.array([tree.ray_cast(Vector(each), DOWN)[0] for each in line])
    assert np.abs(np.diff(deck[:, 2])).max() < 0.25, "No railing or step is in the way"
    under = Vector((*deck[12, :2], water[lengths(water - deck[12]).argmin(), 2]))
    soffit = tree.ray_cast(under, UP)[0].z
    assert deck[12, 2] - soffit < 0.6 and soffit - under.z > 1.4

    town.remove((bridge.far_vertex, bridge.far_layer))
    assert tree_of(town, details=True).ray_cast(under, UP)[0] is None


@pytest.mark.parametrize(("follow", "layout"), [(False, "HARBOR"), (True, "HILL_TOWN")])
def test_a_found_road_runs_straight_through_a_gate(scene, follow, layout):
    terrain, town = rampart_town(follow, layout, 2)
    before = state_of(town)
    road = terrain.find_road((-60, -65), town)[-1]
    tree, end = tree_of(town, details=True), Vector(road.points[-1])
    heading = Vector((*(road.points[-1] - road.points[-3])[:2], 0)).normalized()
    arches = [
        c
        for c, kind in town.kinds.items()
        if kind == "rampart"
        and (c[0], c[1] - 2) in town.cells
        and (c[0], c[1] - 1) not in town.cells
    ]
    gates = transformed(town.cell_centers(arches), town.matrix)[:, :2] - end.xy
    gate = gates[lengths(gates).argmin()]
    assert abs(gate @ heading.cross(UP).xy) < 1.0
    for aside in (-0.5, 0, 0.5):
        eye = end + 1.2 * UP + aside * heading.cross(UP) - 3 * heading
        assert tree.ray_cast(eye, heading, 3 + gate @ heading.xy)[0] is None
    terrain.remove(road)
    assert state_of(town) == before


def test_a_house_built_on_a_quay_outlasts_saving_and_a_new_road(scene, tmp_path):
    terrain = valley()
    town = town_on(terrain, follow=False)
    whole = dict(town.cells)
    terrain.add_river(RIVER)
    cell = next(c for c in whole if c[1] == 1 and c not in town.cells and (c[0], 0) in town.cells)
    town.add(cell, 3)
    names, path = (terrain.object.name, town.object.name), str(tmp_path / "river.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    bpy.ops.wm.open_mainfile(filepath=path)
    terrain, town = sw.Terrain(bpy.data.objects[names[0]]), sw.Town(bpy.data.objects[names[1]])
    road = road_to(terrain, gates_of(terrain, town)[0])
    assert town.cells[cell] == 3
    terrain.remove(road)
    terrain.remove(terrain.rivers[0])
    assert town.cells == whole | {cell: 3}


def test_any_road_or_river_through_a_house_is_warned_of(scene):
    terrain, house = valley(), sw.House.create()
    house.add((0, 0, 0))
    terrain.settle(house)
    terrain.add_road([(-60, 50), (60, 50)])
    with pytest.warns(sw.StonewrightWarning, match='The road "Road 2" runs through "House"'):
        road = terrain.add_road(SOUTH_TO_NORTH)
    terrain.remove(road)
    with pytest.warns(sw.StonewrightWarning, match='The river runs through "House"'):
        terrain.add_river(RIVER)


def test_in_godot_a_walk_from_a_road_to_a_flat_town_reaches_both_banks(scene, tmp_path):
    terrain = valley()
    town = town_on(terrain, follow=False)
    terrain.add_river(RIVER)
    road = road_to(terrain, gates_of(terrain, town)[0])
    graph, navigation = town.walk_graph(), Navigation([town, terrain], tmp_path)
    (part,) = set(navigation.parts_at(road.points).tolist())
    streets = navigation.parts_at(graph.points[street_rows(town, graph)])
    assert part != OFF_THE_MESH and (streets == part).mean() >= 0.9
