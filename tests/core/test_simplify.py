"""The simplifier, measured with trimesh."""

import numpy as np
import pytest
import trimesh
from stonewright.geometry.core.mesh import Mesh
from stonewright.geometry.core.simplify import simplified


def painted(shape):
    corners = shape.faces.ravel()
    sizes, uvs = np.full(len(shape.faces), 3), np.zeros((len(corners), 2))
    return Mesh.painted(np.array(shape.vertices), corners, sizes, uvs)


def shape_of(mesh):
    return trimesh.Trimesh(mesh.points, mesh.corners.reshape(-1, 3), process=False)


def test_a_finely_cut_box_comes_back_whole():
    box = trimesh.creation.box((2, 3, 5)).subdivide().subdivide().subdivide()
    simple = shape_of(simplified(painted(box), 20))
    assert len(simple.faces) <= 20 and simple.is_watertight
    assert (simple.volume, simple.area) == pytest.approx((box.volume, box.area))


@pytest.mark.parametrize("count", [2000, 500, 120])
def test_a_ball_stays_round_and_no_face_turns_over(count):
    simple = shape_of(simplified(painted(trimesh.creation.icosphere(4)), count))
    assert 0.9 * count < len(simple.faces) <= count
    assert (np.sum(simple.face_normals * simple.triangles_center, axis=1) > 0).all()
    assert simple.volume > 4 / 3 * np.pi * (1 - 20 / count)  # An even mesh loses 11 / count.


def test_a_seam_keeps_every_point():
    ball = trimesh.creation.icosphere(4)
    ball.update_faces(ball.triangles_center[:, 2] > 0.1)
    ball.remove_unreferenced_vertices()
    rim = ball.vertices[np.unique(ball.edges[trimesh.grouping.group_rows(ball.edges_sorted, 1)])]
    simple = simplified(painted(ball), 2 * len(rim), np.ones(len(ball.vertices), bool))
    assert np.linalg.norm(rim[:, None] - simple.points, axis=2).min(axis=1).max() < 1e-6
