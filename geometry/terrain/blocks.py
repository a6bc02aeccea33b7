"""The ground and the road as closed solids, for a print."""

from collections.abc import Iterator

import numpy as np

from ..core import solids
from ..core.mesh import Mesh
from ..core.triangles import boundary
from . import lattice
from .heightfield import Heightfield
from .paths import LaidRoad
from .paving import CURB, sections_along

# In road widths. A printed road stands proud of the ground, or it could not be seen.
_RAISED, _BURIED = 0.1, 0.22
_STRETCH = 12  # points; too few for a road to come back and cross itself


def block(ground: Heightfield, water: float | None, bottom: float) -> Mesh:
    """The ground with its lakes and sea filled in, down to a flat bottom."""
    top = lattice.vertices(ground).reshape(-1, 3).astype(float)
    if water is not None:
        top[:, 2] = np.maximum(top[:, 2], water)
    triangles = solids.lattice_triangles(*ground.heights.shape)
    a, b = boundary(triangles).T
    under = np.zeros(len(top), int)
    under[a] = len(top) + np.arange(len(a))
    middle = np.full(len(a), len(top) + len(a))
    rest = [(b, a, under[a]), (b, under[a], under[b]), (under[b], under[a], middle)]
    points = np.vstack([top, top[a] * (1, 1, 0) + (0, 0, bottom), (0, 0, bottom)])
    return Mesh.of_triangles(points, np.vstack([triangles, *map(np.column_stack, rest)]))


def coarser(ground: Heightfield, most: int) -> Heightfield:
    """The same ground with at most so many quads along a side."""
    quads = np.array(ground.heights.shape[::-1]) - 1
    if quads.max() <= most:
        return ground
    counts = np.maximum(quads * most // quads.max(), 1) + 1
    axes = (np.linspace(-half, half, n) for half, n in zip(ground.half, counts, strict=True))
    heights = ground.height_at(np.dstack(np.meshgrid(*axes)))
    return Heightfield(heights.astype(np.float32), ground.extent)


def road_stretches(road: LaidRoad) -> Iterator[Mesh]:
    """The road as short bars that overlap. Each differs a little, so that no faces coincide."""
    count = len(road.points)
    profile = np.array([(CURB, -_BURIED), (-CURB, -_BURIED), (-CURB, _RAISED), (CURB, _RAISED)])
    sections = sections_along(road, profile) - road.points[:, None]
    for number, first in enumerate(range(0, count - (not road.closed), _STRETCH)):
        rows = np.arange(first, min(first + _STRETCH, count) + 2)
        rows = rows % count if road.closed else rows[rows < count]
        scale = 1 + number * 0.618 % 1 / 100
        yield solids.swept(road.points[rows, None] + scale * sections[rows], solids.fan(4))
