"""The kernel on plain arrays."""

import numpy as np
import pytest
import shapely
from carve_checks import add
from pytest import approx
from stonewright.geometry.carve import shapes
from stonewright.geometry.carve.boxes import overlapping_pairs
from stonewright.geometry.carve.carved_mesh import CarvedMesh
from stonewright.geometry.carve.cuts import plan_carve
from stonewright.geometry.carve.mesh_patch import Interior
from stonewright.geometry.carve.polygons import ring_neighbors, triangulate, turn
from stonewright.geometry.carve.posing import with_pose
from stonewright.geometry.carve.solid import solid_of
from stonewright.geometry.core.triangles import boundary
from stonewright.scene.carve.mesh_data import read_mesh
from stonewright.scene.common.meshes import read_tessellation


@pytest.mark.parametrize("counts", [(0, 5), (30, 40), (2500, 1500)])
def test_no_overlapping_pair_of_boxes_is_missed(counts):
    random = np.random.default_rng(0)
    lows = [random.uniform(0, 1, (3, count)) for count in counts]
    a, b = (np.array([low, low + random.exponential(0.04, low.shape)]) for low in lows)
    expected = ((a[0, :, :, None] <= b[1, :, None]) & (a[1, :, :, None] >= b[0, :, None])).all(0)
    found = np.zeros_like(expected)
    found[overlapping_pairs(a, b)] = True
    assert (found >= expected).all() and found.sum() <= 1.5 * expected.sum() + 5


def triangulated(rings):
    points, sizes = np.concatenate(rings), np.array([len(ring) for ring in rings])
    corners = np.arange(len(points))
    found = triangulate(points, corners, sizes, np.zeros(len(rings), int), 1e-9)
    sides = np.column_stack([corners, ring_neighbors(sizes)[1]])
    assert sorted(boundary(found).tolist()) == sorted(sides.tolist())
    a, b, c = points[found].T
    return turn(b - a, c - a) / 2


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("twins", [False, True])
def test_polygons_with_holes_are_covered_once(seed, twins):
    random = np.random.default_rng(seed)
    discs = shapely.buffer(shapely.points(random.uniform(0, 10, (40, 2))), 0.9, quad_segs=2)
    land = shapely.box(1, 1, 9, 9).difference(shapely.union_all(discs))
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(land)))
    rings = [shapely.get_coordinates(ring)[:-1] @ (1, 1j) for ring in rings]
    if twins:  # Corners that float32 cannot tell apart rule out Blender's triangulator.
        rings = [np.insert(ring, 1, ring[0] + 1e-11 * (ring[1] - ring[0])) for ring in rings]
    assert np.abs(triangulated(rings)).sum() == approx(land.area)


@pytest.mark.parametrize("count", [4, 9, 60, 300])
def test_a_ring_that_crosses_itself_is_still_closed(count):
    scribble = np.random.default_rng(0).normal(size=(count, 2)) @ (1, 1j)
    assert len(triangulated([scribble])) == count - 2


def test_a_mesh_is_cut_in_a_pose_and_keeps_its_rest_positions(scene):
    obj = add("cube")
    rest, turn = read_mesh(obj.data), np.array([[0, -2.0, 0], [1, 0, 0], [0, 0, 1]])
    solid, seen = solid_of(rest, read_tessellation(obj.data)), rest.points @ turn.T + (5, 0, 0)
    solid.move_to(seen)
    carved = CarvedMesh(with_pose(rest, seen, np.tile(turn, (8, 1, 1))), solid)
    for seed in range(3):
        blow = shapes.blow_matrix(np.array([5, 0.2 * seed, 1]), np.array([0, 0, -1.0]), 0.4, seed)
        plan = plan_carve(solid, shapes.named_brush("shard", seed).placed(blow))
        carved.replace(*plan.change(solid), Interior(0))
        assert plan.removed_volume > 0
    mesh, alive = carved.result().mesh, solid.triangles.values[solid.alive.values]
    posed = mesh.points[solid.vertices_in(mesh, np.flatnonzero(solid.alive.values))] @ turn.T
    assert np.allclose((posed + (5, 0, 0))[alive], solid.points.values[alive], atol=1e-5)
    assert len(boundary(alive)) == 0
