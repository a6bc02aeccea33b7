"""Ways of looking at a grid: its deformation, marching triangles and the picking shells."""

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.plane import to_points
from . import quality
from .quality import IDEAL_ANGLE, IDEAL_AREA, MIN_ANGLE, NEXT, PREVIOUS


def deformation(vertices: Floats, triangles: Ints, edge_length: float) -> tuple[Floats, Floats]:
    """How wrong each triangle's area is, and how sharp its smallest angle, from 0 to 1.

    They reach 1 at half or twice the ideal area, and at the smallest angle that a grid may have.
    """
    sides = quality.sides_of(to_points(vertices) / edge_length, triangles)
    by_area = np.abs(np.log2(np.clip(quality.areas(sides) / IDEAL_AREA, 0.5, 2)))
    by_angle = (IDEAL_ANGLE - quality.smallest_angles(sides)) / (IDEAL_ANGLE - MIN_ANGLE)
    return by_area, by_angle.clip(0, 1)


def marching_triangles(vertices: Floats, triangles: Ints, filled: Bools) -> Floats:
    """(k, 2, 2) segments that part the filled vertices from the others, halfway between them."""
    states = filled[triangles]
    face, corner = np.nonzero((states != states[:, NEXT]) & (states != states[:, PREVIOUS]))
    odd_one = vertices[triangles[face, corner]]
    others = [vertices[triangles[:, order][face, corner]] for order in (NEXT, PREVIOUS)]
    return (odd_one[:, None] + np.stack(others, axis=1)) / 2


def shell_edges(vertices: Floats, triangles: Ints) -> Floats:
    """(k, 2, 2) segments of the polygons through the triangle centers round each inner vertex."""
    quads = quality.inner_edges(triangles, len(vertices))
    fans = np.bincount(triangles.ravel(), minlength=len(vertices))
    inner = np.bincount(quads[:2].ravel(), minlength=len(vertices)) == fans
    start, end, left, right = vertices[quads[:, inner[quads[:2]].any(axis=0)]]
    return np.stack([start + end + left, start + end + right], axis=1) / 3
