"""The ground as a closed solid, for a print."""

import numpy as np

from ..core import solids
from ..core.mesh import Mesh
from ..core.triangles import boundary
from . import lattice
from .heightfield import Heightfield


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
