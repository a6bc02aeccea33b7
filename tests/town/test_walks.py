"""What a person finds along the walk graph. The oracle is Blender's BVH tree on what is shown."""

from collections import Counter

import bpy
import numpy as np
import pytest
import stonewright as sw
from hills import (
    builder_in,
    ground,
    part_at,
    row_along,
    stairs_of,
    street_rows,
    terraces,
    town_of,
    walled,
)
from mathutils import Vector
from mathutils.bvhtree import BVHTree
from stonewright.geometry.styles.harbor import HARBOR
from stonewright.geometry.town.stairs import StairForm
from towns import inner, neighbors, round_grid

UP = Vector((0, 0, 1))


def tree_of(town):
    town.settings.grass_density = 0
    return BVHTree.FromObject(town.to_mesh(), bpy.context.evaluated_depsgraph_get())


def distance(tree, start, direction):
    found = tree.ray_cast(start, direction)[3]
    return np.inf if found is None else found


def hill_town():
    town = sw.Town.create(round_grid(48.0))
    town.generate(seed=1, hill=None, walls=True)
    return town


def terraced_town():
    grid = round_grid(36.0, seed=1)
    return town_of(grid, terraces(grid, 8, houses=0.2))


def steep_town():
    grid = round_grid(20.0, seed=1)
    return town_of(grid, terraces(grid, 3.2))


def test_all_forms_of_stairs_are_used(scene):
    stairs = [*stairs_of(terraced_town()).values(), *stairs_of(steep_town()).values()]
    assert {each.form for each in stairs} == set(StairForm)


@pytest.mark.parametrize(
    "make", [hill_town, terraced_town, steep_town, lambda: town_of(*walled(3)[::2])]
)
def test_stairs_are_gentle_wide_and_have_headroom(scene, make):
    town = make()
    graph, tree, faults, climbs = town.walk_graph(), tree_of(town), [], 0
    for start, end in ([Vector(each) for each in pair] for pair in graph.points[graph.edges]):
        if (rise := abs(end.z - start.z)) < 0.01:
            continue
        climbs += 1
        assert np.degrees(np.arctan2(rise, (end - start).xy.length)) <= 38
        across = (end - start).cross(UP).normalized()
        for share in (0.2, 0.5, 0.8):
            knee = start.lerp(end, share) + UP * 0.55
            step, room = distance(tree, knee, -UP), distance(tree, knee, UP)
            width = sum(distance(tree, knee, way * across) for way in (1, -1))
            if not (0.25 < step < 0.8 and step + room >= 2.1 and width >= 1.2):
                faults.append((knee, step, room, width))
    assert climbs and not faults


@pytest.mark.parametrize("depth", [4.2, 8, 14])
def test_streets_one_layer_apart_are_joined(scene, depth):
    grid = round_grid(30.0)
    town = town_of(grid, terraces(grid, depth))
    graph = town.walk_graph()
    assert (graph.parts[street_rows(town, graph)] == 0).mean() > 0.97
    assert len(stairs_of(town)) < 5 * town.top_layer


def test_a_lane_one_cell_wide_climbs_and_a_cliff_parts_it(scene):
    grid = round_grid(30.0, irregularity=0.2)
    row = row_along(grid, 0)
    town = town_of(grid, ground({vertex: index // 4 for index, vertex in enumerate(row)}))
    assert not town.walk_graph().parts.any()
    town.fill(list(ground(dict.fromkeys(row[-3:], 6))), kind="street")
    assert town.walk_graph().parts.max() == 1
    town.settings.skipped_rules = {"STAIRS"}
    assert town.walk_graph().parts.max() == 3


@pytest.mark.parametrize("storeys", [1, 2, 3])
def test_a_wall_walk_has_a_way_up(scene, storeys):
    grid, wall, kinds = walled(storeys)
    graph = town_of(grid, kinds).walk_graph()
    top = graph.parts == part_at(graph, (wall[len(wall) // 2], storeys))
    assert (graph.cells[top, 1] == 0).sum() > 30


@pytest.mark.parametrize("kind", ["rampart", "house"])
@pytest.mark.parametrize("how", ["removed", "painted"])
def test_a_street_through_a_wall_is_a_gate(scene, kind, how):
    grid, wall, kinds = walled(4, kind)
    town, gate = town_of(grid, kinds | {(each, 0): kind for each in wall}), wall[len(wall) // 2]
    sides = [(grid.nearest((0, y)), 0) for y in (-15, 15)]
    assert len({part_at(town.walk_graph(), side) for side in sides}) == 2
    town.remove((gate, 1)) if how == "removed" else town.add((gate, 1), kind="street")
    assert len({part_at(town.walk_graph(), side) for side in sides}) == 1
    under = Vector((*grid.vertices[gate], town.layer_height / 2 + 0.1))
    assert 2.1 < distance(tree_of(town), under, UP) < 2 * town.layer_height


def test_a_street_over_a_gap_is_a_bridge_with_a_way_under_it(scene):
    grid, wall, kinds = walled(2, "street")
    gap = wall[len(wall) // 2]
    del kinds[gap, 1]
    graph = town_of(grid, kinds).walk_graph()
    assert part_at(graph, (wall[0], 2)) == part_at(graph, (wall[-1], 2)) == part_at(graph, (gap, 2))
    assert part_at(graph, (grid.nearest((0, -15)), 0)) == part_at(graph, (grid.nearest((0, 15)), 0))
    assert part_at(graph, (gap, 0)) != part_at(graph, (gap, 2))


def flat_town():
    town = sw.Town.create(round_grid(48.0))
    town.generate(seed=3, density=0.9)
    return town


@pytest.mark.parametrize("make", [hill_town, flat_town])
def test_every_house_on_a_street_has_a_door(scene, make):
    town = make()
    kinds, colors, props = town.kinds, town.cells, builder_in(town).plan().props
    names = np.array(HARBOR.props.names)[props.prop]
    is_door = (np.char.find(names, "door") >= 0) | (names == "porch")
    doors = set(zip(props.vertex[is_door].tolist(), props.layer[is_door].tolist(), strict=True))
    graph = town.walk_graph()
    points = Counter(map(tuple, graph.cells.tolist()))
    streets = {cell for cell in points if points[cell] == 1 and kinds[cell] == "street"}
    fronts = [
        (vertex, layer + 1)
        for street, layer in streets
        for vertex in neighbors(town.grid, street)
        if kinds.get((vertex, layer + 1)) == "house" and (vertex, layer) in kinds
    ]

    def has_a_door(cell):
        house = [cell]
        for vertex, layer in house:
            beside = [(each, layer) for each in neighbors(town.grid, vertex)]
            beside += [(vertex, layer - 1), (vertex, layer + 1)]
            same = (c for c in beside if kinds.get(c) == "house" and colors[c] == colors[cell])
            house += [each for each in same if each not in house]
        return not doors.isdisjoint(house)

    assert len(fronts) > 100 and not [cell for cell in set(fronts) - doors if not has_a_door(cell)]


@pytest.mark.parametrize("make", [hill_town, flat_town])
def test_props_leave_a_lane_open(scene, make):
    """Across each step between two streets, there is a gap that a person fits through."""
    town = make()
    graph, tree, narrow = town.walk_graph(), tree_of(town), []
    is_street = np.isin(np.arange(len(graph.points)), street_rows(town, graph))
    level = np.ptp(graph.points[graph.edges, 2], axis=1) < 0.01
    for pair in graph.points[graph.edges[level & is_street[graph.edges].all(axis=1)]]:
        start, end = map(Vector, pair)
        across = (end - start).cross(UP).normalized()
        for share in (0.25, 0.5, 0.75):
            places = (
                start.lerp(end, share) + across * aside for aside in np.arange(-1.6, 1.7, 0.2)
            )
            if not any(fits(tree, place) for place in places):
                narrow.append(start.lerp(end, share))
    assert not narrow


def fits(tree, foot):
    is_clear = not any(tree.find_nearest(foot + UP * z, 0.3)[0] for z in (0.62, 1.0, 1.5))
    return is_clear and distance(tree, foot + UP, -UP) < 1.3


def test_the_graph_follows_the_object_and_its_wobble(scene):
    town = terraced_town()
    town.settings.wobble = 0.5
    town.object.location, town.object.rotation_euler.z = (100, 20, 5), 1
    graph, mesh = town.walk_graph(), town.to_mesh(details=False)
    tree = BVHTree.FromObject(mesh, bpy.context.evaluated_depsgraph_get())
    floors = (
        mesh.matrix_world.inverted() @ Vector(p) for p in graph.points[street_rows(town, graph)]
    )
    assert max(tree.find_nearest(each)[3] for each in floors) < 0.05
    assert (graph.parts[graph.edges[:, 0]] == graph.parts[graph.edges[:, 1]]).all()
    assert (np.diff(np.bincount(graph.parts)) <= 0).all()


def test_a_town_with_no_floor_has_an_empty_graph(scene):
    town = sw.Town.create(round_grid())
    for _ in range(2):
        graph = town.walk_graph()
        assert (graph.points.shape, graph.edges.shape, graph.parts.shape) == ((0, 3), (0, 2), (0,))
        town.add((inner(town.grid)[0], 0), kind="rock")
