"""Casting rays at a house's bent triangles, and telling which cell a hit belongs to."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Floats, Ints, cross_2d, normalized
from . import lattice
from .lattice import Occupancy
from .shell import SIDES

_ON_EDGE = 1e-6  # of a triangle's size, so that a ray cannot slip between two


class TriangleHit(NamedTuple):
    distance: float  # in lengths of the ray's direction
    triangle: int
    weights: Floats  # of its three corners


def first_hit(
    origin: Floats, direction: Floats, points: Floats, triangles: Ints
) -> TriangleHit | None:
    """The nearest that faces the ray, of (t, 3) triangles that index (n, 3) points."""
    aside = np.eye(3)[np.abs(direction).argmin()]
    forward = direction / (direction @ direction)
    right = normalized(aside - forward * (aside @ direction))
    axes = np.stack([right, np.cross(right, normalized(direction)), forward])
    # A bit for each side of the ray. Few triangles have corners on all four.
    x, y = axes[:2] @ points.T - (axes[:2] @ origin)[:, None]
    bits = (x >= 0, x <= 0, y >= 0, y <= 0)
    sides = reduce(lambda high, low: high + high + low, (each.view(np.uint8) for each in bits))
    a, b, c = sides.take(triangles).T
    near = np.flatnonzero(a | b | c == 0b1111)
    corners = (points[triangles[near]] - origin) @ axes.T
    areas = cross_2d(corners[:, [1, 2, 0]], corners[:, [2, 0, 1]])
    whole = areas.sum(axis=1, keepdims=True)
    weights = areas / np.where(whole > 0, whole, np.nan)
    distances = (weights * corners[..., 2]).sum(axis=1)
    hits = np.flatnonzero((weights >= -_ON_EDGE).all(axis=1) & (distances >= 0))
    if not len(hits):
        return None
    best = hits[distances[hits].argmin()]
    return TriangleHit(float(distances[best]), int(near[best]), weights[best])


def cells_at(cells: Cells, rest: Floats, owners: Ints) -> tuple[int, int | None]:
    """The nearest of a piece's filled cells to an unbent point, and the empty cell beyond it."""
    empty = lattice.occupancy(cells, owners[:, None] + 2 * lattice.steps(SIDES)) == Occupancy.EMPTY
    offsets = rest - lattice.cells_of(owners) - 0.5
    nearest = (np.linalg.norm(offsets, axis=1) + ~empty.any(axis=1)).argmin()
    side = np.where(empty[nearest], SIDES @ offsets[nearest], -np.inf).argmax()
    beyond = owners[nearest] + 2 * lattice.steps(SIDES[side])
    can_build = empty[nearest, side] and lattice.in_bounds(lattice.cells_of(beyond))
    return int(owners[nearest]), int(beyond) if can_build else None
