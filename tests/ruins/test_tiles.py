"""The parts of Make Ruin that work on arrays, against Manifold, Blender's rays and brute force."""

import manifold3d
import numpy as np
import pytest
from stonewright.geometry.carve.rays import first_hits
from stonewright.geometry.core.mesh import Mesh
from stonewright.geometry.core.palette import STONE
from stonewright.geometry.core.solids import bvh_of, spaced_apart
from stonewright.geometry.ruins.carver import Carver
from stonewright.geometry.ruins.columns import house_columns
from stonewright.geometry.ruins.rooms import Rooms
from stonewright.geometry.ruins.skyline import Skyline
from stonewright.geometry.ruins.tiles import TILE
from stonewright.scene.ruins.weathering import _tessellated


def manifold_of(mesh):
    arrays = np.array(mesh.points, np.float32), np.array(mesh.triangles, np.uint32)
    solid = manifold3d.Manifold(manifold3d.Mesh(*arrays))
    assert solid.status() == manifold3d.Error.NoError
    return solid


def mesh_of(solid):
    mesh = solid.to_mesh()
    return Mesh.of_triangles(mesh.vert_properties.astype(float), mesh.tri_verts.astype(int))


def test_cuts_where_four_tiles_meet_equal_manifolds_and_leave_no_fins(scene):
    first, course, sky = int(TILE / 2) - 1, 0.11, 4.0
    cells = {(first + x, first + y, z): x for x, y, z in np.ndindex(3, 3, 3)}
    columns = list(house_columns(cells))
    corner = np.min([column.center for column in columns], axis=0) - 0.5
    block = manifold3d.Manifold.cube((3, 3, 3)).translate((*corner, 0))
    rooms, roofed = Rooms(columns), np.zeros(9, bool)
    skyline = Skyline(columns, roofed, np.zeros((0, 3)), 0.5, 3, course)
    assert len(skyline.tiles) == 4
    mesh, tessellation = _tessellated(mesh_of(block))
    carver = Carver(mesh, tessellation, np.zeros((len(mesh.corners), 2)), STONE)
    fallen = [skyline.fallen(tile, sky) for tile in skyline.tiles]
    for brush in [*rooms.hollows(sky, 2), *fallen, *rooms.openings(3, skyline)]:
        carver.cut(brush)
        block -= manifold_of(brush)
    ruin = carver.model()
    assert manifold_of(ruin).volume() == pytest.approx(block.volume(), rel=1e-4)
    assert manifold_of(ruin).surface_area() == pytest.approx(block.surface_area(), rel=1e-3)
    assert ruin.points[:, 2].max() < 2.99  # A gap between two tiles would leave some of the roof.


def test_first_hits_are_those_of_blenders_rays():
    ball = manifold3d.Manifold.sphere(1, 16)
    mesh = mesh_of(ball + ball.translate((1.2, 0.3, 0.4)) - ball.scale((0.5,) * 3))
    starts, ends = np.random.default_rng(0).normal(size=(2, 300, 3))
    tree, expected = bvh_of(mesh), np.full((2, 300, 3), np.nan)
    for row, (start, step) in enumerate(zip(starts, ends - starts, strict=True)):
        at, normal, *_ = tree.ray_cast(start, step, np.linalg.norm(step))
        if at:
            expected[:, row] = at, normal
    assert 30 < np.isnan(expected[0, :, 0]).sum() < 270
    found = first_hits(starts, ends, mesh.points[mesh.triangles])
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_a_point_is_spaced_apart_unless_an_earlier_one_that_stays_is_near():
    points = np.random.default_rng(0).normal(size=(400, 3))
    kept = spaced_apart(points, 0.5)
    distances = np.linalg.norm(points[:, None] - points[kept], axis=2)
    is_crowded = (distances < 0.5) & (kept < np.arange(400)[:, None])
    assert np.array_equal(np.flatnonzero(~is_crowded.any(axis=1)), kept)
