"""Godot judges whether a person can walk a town, on the collision that an export gives it."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from godot.navigation import OFF_THE_MESH, Navigation
from hills import ground, largest_share, stairs_of, street_rows, terraces, town_of, walled
from stonewright.demos import hilltown
from stonewright.geometry.town.stairs import StairForm
from towns import inner, round_grid

pytestmark = pytest.mark.godot


def agreement(ours, theirs):
    """The share of all pairs of points on which two ways to part them agree."""
    return ((ours[:, None] == ours) == (theirs[:, None] == theirs)).mean()


@pytest.mark.parametrize(
    "settings",
    [
        {"seed": 0},
        {"seed": 1, "density": 1},
        {"seed": 2, "hill": None, "walls": True},
        {"seed": 3, "hill": 9},
        {"seed": 4, "hill": None, "layout": "CASTLE"},
        {"seed": 5, "hill": 2, "layout": "VILLAGE", "density": 0.35},
    ],
    ids=str,
)
def test_a_generated_town_is_one_part_as_its_graph_says(scene, tmp_path, settings):
    seed = settings["seed"]
    town = sw.Town.create(round_grid(52.0, irregularity=(0.5, 1.0)[seed % 2], seed=seed), seed=seed)
    town.generate(**settings)
    graph = town.walk_graph()
    parts, streets = Navigation(town, tmp_path).parts_at(graph.points), street_rows(town, graph)
    assert (parts[streets] != OFF_THE_MESH).all() and largest_share(parts[streets]) >= 0.95
    assert agreement(graph.parts[streets], parts[streets]) >= 0.97
    assert agreement(graph.parts, parts) >= 0.95


@pytest.mark.parametrize("storeys", [2, 3, 5])
def test_a_wall_parts_a_quay_and_its_walk_is_reached_where_the_graph_says(scene, tmp_path, storeys):
    town = town_of(*walled(storeys)[::2])
    graph = town.walk_graph()
    assert agreement(graph.parts, Navigation(town, tmp_path).parts_at(graph.points)) == 1


def test_every_flight_and_most_spirals_can_be_climbed(scene, tmp_path):
    grid, random = round_grid(40.0, seed=1), np.random.default_rng(0)
    town = town_of(grid, ground({v: (random.random(2) < 0.4).sum() for v in inner(grid)}))
    graph = town.walk_graph()
    parts = Navigation(town, tmp_path).parts_at(graph.points)
    climbed = {form: [] for form in StairForm}
    for cell, stairs in stairs_of(town).items():
        rows = (graph.cells[graph.edges] == cell).all(axis=2).any(axis=1)
        climbed[stairs.form].append(len(set(parts[graph.edges[rows]].ravel())) == 1)
    assert np.mean(climbed.pop(StairForm.SPIRAL)) > 0.7
    assert all(each and all(each) for each in climbed.values())


def test_parapets_cannot_be_climbed(scene, tmp_path):
    grid = round_grid(36.0, seed=1)
    town = town_of(grid, terraces(grid, 8, houses=0.2))
    for skipped in (set(), {"STAIRS"}):
        town.settings.skipped_rules = skipped
        graph = town.walk_graph()
        parts = Navigation(town, tmp_path).parts_at(graph.points)
        assert agreement(graph.parts, parts) >= 0.99


def test_in_the_demo_the_road_leads_to_the_hall(scene, tmp_path):
    hilltown.build()
    town, terrain = sw.Town(bpy.data.objects["Hill Town"]), sw.Terrain(bpy.data.objects["Terrain"])
    graph, road = town.walk_graph(), terrain.road
    # Only the land round the town is baked, which is far quicker.
    navigation = Navigation([town, terrain], tmp_path, reach=100)
    outside = road[(abs(road[:, 0]) > 75) & (abs(road[:, 0]) < 95) & (road[:, 1] < 20)]
    (part,) = set(navigation.parts_at(outside))
    assert (navigation.parts_at(graph.points[street_rows(town, graph)]) == part).mean() >= 0.95
    hall = town.cell_centers([cell for cell, kind in town.kinds.items() if kind == "hall"])
    door = np.linalg.norm(graph.points - town.object.location - hall[0], axis=1).argmin()
    assert navigation.parts_at(graph.points[[door]]) == [part]
