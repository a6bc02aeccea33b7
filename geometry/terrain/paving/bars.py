"""Roads as closed solids, for a print."""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from ...core import solids
from ...core.arrays import Floats, cross_2d, lengths
from ...core.mesh import Mesh
from ...core.sketch import disc
from ..paths.path import LaidRoad
from .cobbles import CURB

# In road widths. A printed road stands proud of the ground, or it could not be seen.
_RAISED, _BURIED = 0.1, 0.22
_STRETCH = 12  # points; too few for a road to come back and cross itself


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
