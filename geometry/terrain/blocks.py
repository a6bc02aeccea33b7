"""The ground and the roads as closed solids, for a print."""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from ..core import solids
from ..core.arrays import Floats, cross_2d, lengths
from ..core.mesh import Mesh
from ..core.sketch import disc
from ..core.triangles import boundary
from . import lattice
from .heightfield import Heightfield
from .paths import LaidRoad
from .paving import CURB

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


def road_bars(roads: Sequence[LaidRoad]) -> Iterator[Mesh]:
    """Roads as short bars that overlap, and discs at their ends."""
    scales = (1 + number * 0.618 % 1 / 100 for number in count())  # so that no faces coincide
    for road in roads:
        size, half = len(road.points), (0.5 + CURB) * road.width
        levels = np.array([-_BURIED, _RAISED]) * road.width
        offsets = _unfolded(road, np.array([half, -half, -half, half]))
        heights = np.broadcast_to(levels.repeat(2), offsets.shape)
        sections = np.dstack([offsets[..., None] * road.lefts[:, None], heights])
        for first in range(0, size - (not road.closed), _STRETCH):
            rows = np.arange(first, min(first + _STRETCH, size) + 2)
            rows = rows % size if road.closed else rows[rows < size]
            yield solids.swept(
                road.points[rows, None] + next(scales) * sections[rows], solids.fan(4)
            )
        for end in () if road.closed else road.points[[0, -1]]:
            scale = 0.98 * next(scales)
            yield solids.upright(end[:2] + disc(scale * half, sides=16), *(end[2] + scale * levels))


def _unfolded(road: LaidRoad, offsets: Floats) -> Floats:
    """Offsets to the left of each point, held short of the center of a tight bend."""
    tangents = np.pad(road.tangents, ((1, 1), (0, 0)), "wrap" if road.closed else "edge")
    before, after = tangents[:-2], tangents[2:]
    turn = np.copysign(lengths(after - before), cross_2d(before, after))
    return offsets / np.maximum(offsets * turn[:, None] / (2 * road.spacing) / 0.9, 1)
