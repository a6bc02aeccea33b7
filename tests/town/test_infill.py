"""Generating only a part of a town."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from hills import ground, terraces, town_of, walled
from stonewright.geometry.town.cells import keys_of
from stonewright.operators.select.selection import select_keys, selected_keys
from towns import inner, neighbors, round_grid
from worlds import SLOPE, THROUGH

EAST = [(10, -20), (60, -20), (60, 20), (10, 20)]


def outside(town, vertices):
    return {c: (town.cells[c], kind) for c, kind in town.kinds.items() if c[0] not in vertices}


def assert_houses_stand_and_are_reached(town, vertices, at_least):
    graph, kinds = town.walk_graph(), town.kinds
    reached = set(map(tuple, graph.cells[graph.parts == 0].tolist()))
    houses = [cell for cell, kind in kinds.items() if kind == "house" and cell[0] in vertices]
    assert all((vertex, layer - 1) in kinds for vertex, layer in houses)
    doors = {v for v, k in houses if any((n, k - 1) in reached for n in neighbors(town.grid, v))}
    assert doors == {vertex for vertex, _ in houses}
    assert len(doors) >= at_least * len(vertices)


@pytest.mark.parametrize("seed", range(3))
def test_houses_stand_on_the_terraces_that_are_there_and_no_other_cell_changes(scene, seed):
    grid = round_grid(30.0, seed=seed)
    kinds = terraces(grid, 16)
    town = town_of(grid, kinds)
    only = [cell for cell in kinds if abs(grid.vertices[cell[0], 1]) < 17]  # from shore to shore
    vertices = {vertex for vertex, _ in only}
    before, graph = outside(town, vertices), town.walk_graph()
    assert not graph.parts.any()
    town.generate(seed=seed, only=only, density=1)
    assert outside(town, vertices) == before
    assert all(town.kinds[cell] in ("street", "garden") for cell in kinds)
    assert_houses_stand_and_are_reached(town, vertices, 0.25)
    graph = town.walk_graph()
    assert not graph.parts[~np.isin(graph.cells[:, 0], list(vertices))].any()
    assert town.has_hand_work


def test_a_bare_plateau_gets_lanes_of_its_own(scene):
    grid = round_grid(22.0)
    kinds = ground(dict.fromkeys(inner(grid), 5), "rock")
    town = town_of(grid, kinds)
    town.generate(only=kinds, height=2)
    assert_houses_stand_and_are_reached(town, inner(grid), 0.25)
    assert town.top_layer == 7
    assert all(town.kinds[cell] == "rock" for cell in kinds if cell[1] < 5)


def test_another_seed_replaces_the_houses_and_a_rampart_stays(scene):
    grid, wall, kinds = walled(2)
    town = town_of(grid, kinds)
    town.generate(seed=1, only=kinds, height=6)
    town.generate(seed=2, only=kinds, height=1)
    assert town.top_layer == 2
    assert {cell for cell, kind in town.kinds.items() if cell[1] == 2} == {(v, 2) for v in wall}
    for cells, words in (([(wall[0], 1)], "no ground"), ([], "No cells"), ([(-1, 0)], "unknown")):
        with pytest.raises(sw.StonewrightError, match=words):
            town.generate(only=cells)
    with pytest.warns(sw.StonewrightWarning, match="only lanes and houses"):
        town.generate(only=kinds, walls=True)


@pytest.mark.parametrize("on_slope", [False, True])
def test_new_land_is_filled_and_joined_to_the_streets(scene, on_slope):
    town = sw.Town.create(round_grid(26.0))
    if on_slope:
        terrain = sw.Terrain.create(SLOPE, size=140, height=14, resolution=40, roadside=False)
        terrain.set_road(THROUGH)
        terrain.settle(town, follow=True)
    town.generate(height=2)
    before = dict(town.kinds)
    points = [{"name": "", "co": xy, "loop": 0} for xy in EAST]
    bpy.ops.stonewright.extend_outline(points=points, generate=True)
    assert before.items() <= town.kinds.items()
    assert_houses_stand_and_are_reached(town, town.grid.new_land, 0.15)


def test_lanes_that_no_street_leads_to_are_reported(scene):
    grid = round_grid(26.0)
    town = town_of(grid, ground({v: 0 for v in inner(grid) if grid.vertices[v, 0] < -12}))
    with pytest.warns(sw.StonewrightWarning, match="No street of the town"):
        town.generate(only=[(v, 0) for v in inner(grid) if grid.vertices[v, 0] > 0])


def test_a_script_must_ask_the_button_for_the_selection(scene):
    grid = round_grid(22.0)
    town = town_of(grid, ground(dict.fromkeys(inner(grid), 0)))
    for option, words in (("only_selected", "No cell is selected"), ("only_new", "no new land")):
        with pytest.raises(RuntimeError, match=words):
            bpy.ops.stonewright.generate_town(**{option: True})
    vertices = [v for v in inner(grid) if grid.vertices[v, 0] > 0]
    select_keys(town, keys_of(vertices, 0))
    before = outside(town, vertices)
    bpy.ops.stonewright.generate_town(only_selected=True)
    assert outside(town, vertices) == before
    assert len(selected_keys(town)) == len(town.cells) - len(before) > len(vertices)
    bpy.ops.stonewright.generate_town()
    assert outside(town, vertices) != before
