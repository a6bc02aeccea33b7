"""A small town with known walls, and rays at it, for the tests of details and copies."""

from collections import Counter

import numpy as np
import stonewright as sw
from hills import row_along
from mathutils import Vector
from towns import inner, round_grid

DOWN = (0, 0, -1)


def village(seed=0, radius=26.0):
    """A quay with a row of two storeys north of the middle, and a tower south of it."""
    grid = round_grid(radius)
    town = sw.Town.create(grid, seed=seed)
    row, tower = row_along(grid, 8, reach=10), grid.nearest((0, -9))
    cells = {(v, 0): 0 for v in inner(grid)} | {(v, k): 2 for v in row for k in (1, 2)}
    town.fill(cells | {(tower, k): 4 for k in (1, 2, 3, 4)})
    return town, row, tower


def named(town, word):
    return [each for each in town.details if word in each.name.split()]


def listing(town):
    """Each detail's name and transform, by its id."""
    return {d.id: (d.name, np.round(d.matrix, 2).tolist()) for d in town.details}


def same(first, second):
    return first.keys() == second.keys() and all(
        first[key][0] == second[key][0] and np.allclose(first[key][1], second[key][1], atol=0.011)
        for key in first
    )


def facing(detail):
    return detail.matrix.col[1].xyz.normalized()


def ray_at(detail):
    """A ray from just in front of a detail at the middle of its box."""
    return Vector(detail.corners.mean(axis=0)) + facing(detail) * 0.9, -facing(detail)


def ray_at_wall(town, vertex, layer, side=(0, -1)):
    """A level ray at a cell from the vertex beside it."""
    way = Vector((*side, 0)).normalized()
    center = Vector(town.cell_centers([(vertex, layer)])[0])
    return center + way * 3.5, -way


def ray_down(xy):
    return (xy[0], xy[1], 200), DOWN


def names_at(town, vertices):
    return Counter(d.name for d in town.details if d.cell[0] in vertices and d.cell[1] > 0)
