"""Stones that are piled without Blender's simulation."""

import numpy as np
from pytest import approx
from stonewright.geometry.carve.falling import pile
from stonewright.geometry.carve.shapes import hull
from stonewright.geometry.core.arrays import transformed
from stonewright.geometry.core.mesh import Mesh


def test_stones_come_to_lie_flat_on_the_floor_and_on_each_other():
    slab = hull((np.array(list(np.ndindex(2, 2, 2))) - 0.5) * (0.2, 1, 1))
    stones = [Mesh.of_triangles(slab.points, slab.triangles)] * 3
    places = np.array([(0, 0), (5, 0), (0, 0.05)])
    matrices = pile(stones, places, np.empty((0, 3, 3)), np.random.default_rng(0))
    heights = np.array([transformed(slab.points, np.array(each))[:, 2] for each in matrices])
    assert heights.min(axis=1) == approx([0, 0, 0.2], abs=0.02)
    assert heights.max(axis=1) == approx([0.2, 0.2, 0.4], abs=0.03)
