from itertools import product

import bmesh
import manifold3d
import numpy as np
import pytest
import stonewright as sw
from stonewright.geometry.styles.harbor import HARBOR
from stonewright.geometry.town.cases import CASES, CLASSES
from stonewright.geometry.town.whole import shell_of
from towns import (
    builder_of,
    column_cells,
    inner,
    is_closed_and_manifold,
    round_grid,
    scattered_cells,
    tree_of,
)


def test_there_are_twenty_classes_on_land_and_twenty_at_the_water():
    assert [case.index for case in CASES] == list(range(128))
    assert sum(case.water for case in CLASSES) == 20
    assert len(CLASSES) == 40


@pytest.mark.parametrize("lowest", [0, 1])
def test_every_pair_of_prisms_that_share_a_side_closes(lowest):
    grid = round_grid(70.0, irregularity=1.0)
    inside = grid.triangles[~grid.outer[grid.triangles].any(axis=1)]
    patterns, cells, used = list(product((0, 1), repeat=8))[1:], {}, set()
    pairs = []
    for first in inside:
        four = np.union1d(first, inside[np.isin(inside, first).sum(axis=1) == 2][:1]).tolist()
        near = grid.triangles[np.isin(grid.triangles, four).any(axis=1)]
        pairs.append((four, set(near.ravel().tolist())))
    while patterns:
        for four, near in pairs:
            if len(four) == 4 and patterns and not used & set(four):
                places = product(four, (lowest, lowest + 1))
                cells |= {cell: 0 for cell, on in zip(places, patterns.pop(), strict=True) if on}
                used |= near
        assert is_closed_and_manifold(shell_of(builder_of(grid, cells)))
        cells, used = {}, set()


@pytest.mark.parametrize(("seed", "share"), [(0, 0.15), (1, 0.4), (2, 0.6), (3, 0.85), (4, 1.0)])
def test_random_cells_give_a_solid(scene, seed, share):
    grid = round_grid(irregularity=1.0, seed=seed)
    town = sw.Town.create(grid, seed=seed)
    town.fill(scattered_cells(grid, seed, share))
    mesh = town.to_mesh(details=False).data
    assert not mesh.validate()

    solid = bmesh.new()
    solid.from_mesh(mesh)
    assert all(edge.is_contiguous for edge in solid.edges)
    assert all(vertex.is_manifold for vertex in solid.verts)
    assert not bmesh.ops.find_doubles(solid, verts=solid.verts, dist=1e-3)["targetmap"]
    assert min(face.calc_area() for face in solid.faces) > 1e-4

    triangles = np.array([triangle.vertices for triangle in mesh.loop_triangles], np.uint32)
    points = np.array([vertex.co for vertex in mesh.vertices], np.float32)
    oracle = manifold3d.Manifold(manifold3d.Mesh(points, triangles))
    cell_volume = 3**0.5 / 2 * grid.edge_length**2 * town.layer_height
    assert 0.6 < oracle.volume() / (len(town.cells) * cell_volume) < 1.4


@pytest.mark.parametrize("seed", range(4))
def test_the_shell_does_not_cut_through_itself(seed):
    grid = round_grid(irregularity=1.0, seed=seed)
    cells = scattered_cells(grid, seed, 0.35) if seed % 2 else column_cells(grid, seed)
    model = shell_of(builder_of(grid, cells))
    faces = [face.tolist() for face in np.split(model.corners, np.cumsum(model.sizes)[:-1])]
    tree = tree_of(model)
    assert not [(a, b) for a, b in tree.overlap(tree) if not set(faces[a]) & set(faces[b])]


@pytest.mark.parametrize("rule", [*HARBOR.switches, None])
def test_the_shell_closes_with_any_rule_off_and_with_all_off(rule):
    grid = round_grid()
    cells = column_cells(grid, 5) | scattered_cells(grid, 5, 0.1, layers=7)
    skipped = frozenset([rule] if rule else HARBOR.switches)
    assert is_closed_and_manifold(shell_of(builder_of(grid, cells, skipped_rules=skipped)))


def test_with_no_rules_walls_run_between_the_midpoints_of_edges():
    grid = round_grid()
    vertex = grid.nearest((0, 0))
    points = shell_of(
        builder_of(grid, {(vertex, 0): 0}, skipped_rules=frozenset(HARBOR.switches))
    ).points
    ring = np.setdiff1d(grid.triangles[(grid.triangles == vertex).any(axis=1)], [vertex])
    for midpoint in (grid.vertices[ring] + grid.vertices[vertex]) / 2:
        heights = points[np.hypot(*(points[:, :2] - midpoint).T) < 1e-4, 2]
        assert sorted(heights) == pytest.approx([-1.8, 1.8])


def test_a_town_of_several_batches_welds_across_them():
    grid = round_grid(75.0)
    assert is_closed_and_manifold(shell_of(builder_of(grid, {(v, 0): 0 for v in inner(grid)})))


def test_an_empty_town_gives_an_empty_mesh(scene):
    town = sw.Town.create(round_grid())
    assert [len(town.to_mesh(details=d).data.vertices) for d in (False, True)] == [0, 0]
