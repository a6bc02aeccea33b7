"""Seeded grids and outlines to grow them by, at an edge length of one."""

import numpy as np
import shapely
import stonewright as sw
from grid_checks import clicked_outline, footprint, ragged_outline
from shapely import affinity
from stonewright.geometry.grid import Outline


def grid_of(land, rng):
    parts = shapely.get_parts(land)
    rings = [np.array(ring.coords) for part in parts for ring in (part.exterior, *part.interiors)]
    return sw.make_grid(
        Outline.from_rings(rings),
        edge_length=1,
        irregularity=rng.choice([0, 0.5, 1]),
        seed=int(rng.integers(1000)),
    )


def blob(rng, triangles, at=(0, 0)):
    return shapely.Polygon(clicked_outline(rng, triangles) + at)


def on_the_shore(grid, rng):
    """A concave shape round a point of a grid's shore."""
    return blob(rng, rng.uniform(80, 300), rng.choice(grid.vertices[grid.outer]))


def overlapping(rng):
    grid = grid_of(blob(rng, 300), rng)
    return grid, on_the_shore(grid, rng)


def abutting(rng):
    turn, width, shift = rng.uniform(0, 360), rng.uniform(2.5, 9), rng.uniform(-3, 3)
    boxes = (
        shapely.box(-9, -5, 0, 5),
        shapely.box(rng.choice([0, 0.2]), shift - 4, width, shift + 4),
    )
    old, new = (affinity.rotate(each, turn, (0, 0)) for each in boxes)
    return grid_of(old, rng), new


def at_a_corner(rng):
    return grid_of(shapely.box(-8, -8, 0, 0), rng), shapely.box(0, 0, *rng.uniform(4, 8, 2))


def surrounding(rng):
    grid = grid_of(blob(rng, 250), rng)
    return grid, footprint(grid).convex_hull.buffer(rng.uniform(1, 4))


def in_a_bay(rng):
    bay = shapely.box(0, 0, 9, rng.uniform(1, 5))
    return grid_of(shapely.box(-4, -4, 7, 9) - bay, rng), bay


def in_a_hole(rng):
    hole = blob(rng, rng.uniform(12, 80))
    return grid_of(hole.convex_hull.buffer(4) - hole, rng), hole.buffer(rng.choice([0, 1]))


def between_islands(rng):
    left, right = (shapely.Point(x, 0).buffer(5) for x in (0, rng.uniform(11, 16)))
    return grid_of(left | right, rng), shapely.box(2, -3, right.centroid.x - 2, 3)


def over_straits(rng):
    """All of a ragged grid, which has straits, spits and ponds of every width."""
    grid = grid_of(shapely.Polygon(*ragged_outline(rng)), rng)
    return grid, footprint(grid).convex_hull.buffer(2)


CASES = (
    overlapping,
    abutting,
    at_a_corner,
    surrounding,
    in_a_bay,
    in_a_hole,
    between_islands,
    over_straits,
)
