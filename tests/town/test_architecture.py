"""Each thing that the manual says a pattern of clicks gives."""

from collections import Counter

import bpy
import numpy as np
import pytest
import stonewright as sw
from kind_samples import builder_of_kinds, clustered_kinds, scattered_kinds
from mathutils import Vector
from mathutils.bvhtree import BVHTree
from stonewright.geometry.core import palette
from stonewright.geometry.styles.harbor import HARBOR
from stonewright.geometry.styles.harbor.site import WHITE
from stonewright.geometry.town.planner import REACH
from stonewright.geometry.town.whole import shell_of
from towns import (
    builder_of,
    column_cells,
    generated_cells,
    inner,
    is_whole,
    neighbors,
    plants_of,
    round_grid,
    tree_of,
)

GRID = round_grid(40.0)
MIDDLE = GRID.nearest((0, 0))
RING = neighbors(GRID, MIDDLE)
LAYER = 3.6


def column(vertex, storeys, color=0, lowest=0):
    return {(vertex, layer): color for layer in range(lowest, storeys + 1)}


def columns(vertices, storeys, color=0):
    return {cell: color for vertex in vertices for cell in column(vertex, storeys)}


QUAY = columns(inner(GRID), 0)


def props_of(cells, grid=GRID, **options):
    props = builder_of(grid, cells, **options).plan().props
    return Counter(HARBOR.props.names[prop] for prop in props.prop)


def over_seeds(cells, seeds=12):
    return sum((props_of(cells, seed=seed) for seed in range(seeds)), Counter())


def height_over(model, xy, from_below=False):
    way = Vector((0, 0, 1 if from_below else -1))
    return tree_of(model).ray_cast(Vector((*xy, 0)) - way * 99, way)[0].z / LAYER


@pytest.mark.parametrize("degree", [5, 6, 7, 8])
def test_a_row_ends_in_a_gable_whatever_its_neighbors(degree):
    grid = round_grid(70.0, irregularity=1.0)
    degrees = np.bincount(grid.triangles.ravel())
    ends = [
        v for v in inner(grid) if degrees[v] == degree and not grid.outer[neighbors(grid, v)].any()
    ]
    assert ends
    for back in neighbors(grid, end := ends[0]):
        points = shell_of(builder_of(grid, columns((end, back), 1))).points
        along = grid.vertices[end] - grid.vertices[back]
        beyond = (points[:, :2] - grid.vertices[end]) @ along / np.hypot(*along)
        on_the_ridge = points[:, 2] > points[:, 2].max() - 1e-3
        # A hip would end the ridge at the vertex.
        assert beyond[on_the_ridge].max() > 0.25 * grid.edge_length


def test_a_wide_roof_rises_to_its_middle():
    near = [v for v in inner(GRID) if np.hypot(*GRID.vertices[v]) < 14]
    shell = shell_of(builder_of(GRID, columns(near, 1)))
    heights = [height_over(shell, (x, 0)) for x in (0, 8, 11.5)]
    assert heights[0] > heights[1] > heights[2] > 1.4 and heights[0] > 2.5


def test_a_lone_tower_tapers_to_a_cone_with_something_on_top():
    cells = QUAY | column(MIDDLE, 6)
    points = shell_of(builder_of(GRID, cells)).points
    radii = np.hypot(*(points[:, :2] - GRID.vertices[MIDDLE]).T)
    low, high = (radii[np.isclose(points[:, 2], layer * LAYER)].mean() for layer in (1, 6))
    assert 0.7 < high / low < 0.9
    assert radii[points[:, 2].argmax()] < 1e-3 and points[:, 2].max() > 7.1 * LAYER
    assert set(over_seeds(cells)) >= {"finial", "weathervane", "pennant", "clock"}


def test_a_span_is_an_arch_and_needs_no_stilts():
    left, right = RING[0], RING[len(RING) // 2]
    cells = columns((left, right), 2) | {(MIDDLE, 2): 0}
    shell = shell_of(builder_of(GRID, cells))
    toward = GRID.vertices[left] - GRID.vertices[MIDDLE]
    heights = [
        height_over(shell, GRID.vertices[MIDDLE] + toward * s, True) for s in (0, 0.25, 0.45)
    ]
    assert heights[0] > heights[1] > heights[2] > 1
    assert "trestle" not in over_seeds(cells)


def test_a_cell_in_the_air_stands_on_a_trestle_for_each_empty_layer():
    assert props_of({(MIDDLE, 3): 0})["trestle"] == 3
    assert props_of({(MIDDLE, 0): 0, (MIDDLE, 3): 0})["trestle"] == 2


def test_a_tall_lone_tower_by_the_water_is_a_striped_lighthouse():
    assert props_of(column(MIDDLE, 5))["lantern"] == 1
    assert not props_of(column(MIDDLE, 4))["lantern"]
    assert not props_of(QUAY | column(MIDDLE, 5))["lantern"]
    paints = set(shell_of(builder_of(GRID, column(MIDDLE, 5))).paints())
    assert {palette.WALL, int(palette.hue_of(palette.WALL, WHITE))} <= paints


def test_a_white_tower_is_a_windmill():
    assert props_of(column(MIDDLE, 3, WHITE))["windmill sails"] == 1
    assert not props_of(column(MIDDLE, 3))["windmill sails"]


def test_a_courtyard_is_a_garden_only_while_it_is_closed():
    closed = QUAY | columns(RING, 1)
    assert palette.LAWN in shell_of(builder_of(GRID, closed)).paints()
    assert {"tree", "blossom tree"} <= set(over_seeds(closed))
    del closed[RING[0], 1]
    assert palette.LAWN not in shell_of(builder_of(GRID, closed)).paints()


def test_opening_a_large_garden_at_one_end_paves_the_other(scene):
    garden = {
        v for v in inner(GRID) if abs(GRID.vertices[v, 0]) < 28 and abs(GRID.vertices[v, 1]) < 4
    }
    walls = {n for v in garden for n in neighbors(GRID, v)} - garden
    town = sw.Town.create(GRID)
    town.fill(QUAY | columns(walls, 1))
    gate = min(walls, key=lambda v: GRID.vertices[v, 0]), 1
    assert np.ptp(GRID.vertices[list(garden), 0]) > 3 * REACH * GRID.edge_length
    assert plants_of(town)
    town.remove(gate)
    assert not plants_of(town) and is_whole(town)
    town.add(gate)
    assert is_whole(town)


def test_grass_and_flowers_stand_on_the_lawn_and_follow_their_settings(scene):
    garden = {MIDDLE, *RING}
    town = sw.Town.create(GRID)
    town.fill(QUAY | columns({n for v in garden for n in neighbors(GRID, v)} - garden, 1))
    grass, flowers = plants_of(town)
    assert len(flowers) / len(grass + flowers) == pytest.approx(0.15, abs=0.04)
    shell = town.to_mesh(details=False)
    tree = BVHTree.FromObject(shell, bpy.context.evaluated_depsgraph_get())
    for position in grass + flowers:
        assert (
            position.z == pytest.approx(LAYER / 2, abs=1e-4)
            and tree.find_nearest(position)[3] < 0.15
        )
        assert town.cell_at(position - Vector((0, 0, 1))) in QUAY
    town.settings.grass_density, town.settings.flower_share = 2, 0.5
    assert [len(kind) for kind in plants_of(town)] == pytest.approx(
        [len(grass + flowers)] * 2, rel=0.12
    )
    town.settings.grass_density = 0
    assert not plants_of(town)


def test_a_low_wing_can_be_a_terrace_with_a_door_and_stairs():
    cells = QUAY | column(MIDDLE, 3) | columns(RING[:2], 1)
    heights = {
        round(height_over(shell_of(builder_of(GRID, cells, seed=seed)), GRID.vertices[RING[0]]), 2)
        for seed in range(8)
    }
    assert heights == {1.42, 1.86}
    seen = over_seeds(cells)
    assert seen["stairs"] + seen["spiral stairs"] > 0


def test_doors_open_only_onto_somewhere_to_walk():
    assert not [name for name in over_seeds(column(MIDDLE, 3)) if "door" in name]
    assert over_seeds(QUAY | column(MIDDLE, 3))["door"] > 0


def test_generated_towns_use_every_prop():
    seen = Counter()
    for seed in range(3):
        seen += props_of(generated_cells(round_grid(60.0), seed), round_grid(60.0), seed=seed)
    grid = round_grid(60.0)
    hanging_tower = {(grid.nearest((0, 0)), 2): "rampart"}
    for kinds in (
        *(clustered_kinds(grid, seed) for seed in (0, 1)),
        scattered_kinds(grid, 2),
        hanging_tower,
    ):
        props = builder_of_kinds(grid, kinds).plan().props
        seen.update(HARBOR.props.names[prop] for prop in props.prop)
    over_rivers = {"bridge", "long bridge", "climbing bridge"}
    unseen = set(HARBOR.props.names) - set(seen) - over_rivers
    assert unseen <= {"well", HARBOR.recess, *HARBOR.plants}


@pytest.mark.parametrize("rule", ["OPENINGS", "LIFE", "TRIM", "GABLES"])
def test_a_rule_can_be_turned_off(scene, rule):
    town = sw.Town.create(round_grid())
    town.fill(column_cells(town.grid, 0))
    with_rule = town.to_mesh().data
    setattr(town.settings, f"use_{rule.lower()}", False)
    assert town.settings.skipped_rules == {rule}
    assert len(town.to_mesh().data.polygons) != len(with_rule.polygons)


def test_windows_and_lamps_can_glow(scene):
    town = sw.Town.create(GRID)
    town.fill(column(MIDDLE, 2))
    town.settings.glow = 3
    mesh = town.to_mesh().data
    assert {face.material_index for face in mesh.polygons} == {0, 1}
    nodes = mesh.materials[1].node_tree.nodes
    assert [node.outputs[0].default_value for node in nodes if node.type == "VALUE"] == [3]
