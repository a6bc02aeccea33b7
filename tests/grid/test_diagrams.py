import numpy as np
import pytest
import shapely
import stonewright as sw
from stonewright.geometry.grid.diagrams import deformation, marching_triangles, shell_edges


@pytest.fixture(scope="module")
def grid():
    return sw.make_grid([(0, 0), (40, 0), (45, 30), (0, 35)])


def enclosed(segments):
    return shapely.get_parts(shapely.polygonize(shapely.linestrings(segments.round(6))))


def test_deformation_tells_area_from_angle():
    ideal = np.array([(0, 0), (4, 0), (2, 12**0.5)])
    sharp = ideal * (0.5, 2)
    vertices = np.concatenate([ideal, ideal * 2**0.25, sharp])
    by_area, by_angle = deformation(vertices, np.arange(9).reshape(3, 3), 4)
    assert by_area == pytest.approx([0, 0.5, 0], abs=1e-9)
    assert by_angle == pytest.approx([0, 0, 1], abs=1e-9)


def test_marching_triangles_enclose_just_the_filled_vertices(grid):
    filled = ~grid.outer & (grid.vertices[:, 0] < 20)
    land = shapely.union_all(enclosed(marching_triangles(grid.vertices, grid.triangles, filled)))
    assert np.array_equal(shapely.contains_xy(land, *grid.vertices.T), filled)


def test_each_inner_vertex_has_one_shell(grid):
    shells = enclosed(shell_edges(grid.vertices, grid.triangles))
    holds = shapely.contains_xy(shells[:, None], *grid.vertices.T)
    assert (holds.sum(axis=1) == 1).all()
    assert np.array_equal(holds.sum(axis=0), ~grid.outer)
