"""The road's own surface: cobbles between curbs. Lengths are in road widths."""

import numpy as np

from ..core import palette
from ..core.arrays import Bools, Floats, cross_2d, lengths
from ..core.hashing import hash01
from ..core.mesh import Mesh
from ..core.polylines import thinned
from .lines import with_return
from .paths import LaidRoad

CURB = 0.57  # from the center line to a curb's outer edge
GUARD = 0.3  # the height of a parapet's or a fence's collider: too high to step over

# (offset, height) from the left curb's foot to the crown. The camber keeps two stretches that
# cross from lying in one plane.
_HALF_PROFILE = np.array([(CURB, -0.2), (CURB, 0.012), (0.5, 0.012), (0.5, -0.01), (0, 0)])
_IS_CURB = np.array([1, 1, 1, 0, 0, 1, 1, 1], bool)
# The same for a game's strip, whose shoulders slope into the ground.
_HALF_STRIP = np.array([(CURB + 0.15, -0.08), (CURB, 0)])
_STRIP_TOLERANCE = np.array([0.03, 0.03, 0.004])  # of its edges


def pave(road: LaidRoad) -> Mesh:
    """The road's mesh. Curbs give way to a bridge's parapets, and to the road where it crosses."""
    rows = sections_along(road, np.vstack([_HALF_PROFILE, _HALF_PROFILE[-2::-1] * (-1, 1)]))
    on_bridge = road.bridged & np.roll(road.bridged, -1)
    clear = np.column_stack([is_off_road(road, rows[:, side]) for side in (0, -1)])
    curbed = np.repeat(clear & np.roll(clear, -1, axis=0) & ~on_bridge[:, None], 4, axis=1)
    stones = np.arange(len(rows))[:, None] * 2 + np.repeat((0, 1), 4)
    shades = (hash01(0, "curb", stones) * 3).astype(int) - 2
    paints = np.where(_IS_CURB, palette.ASHLAR + shades, palette.PAVING)
    rows = with_return(rows, closed=road.closed)
    return Mesh.sheet(rows, paints[: len(rows) - 1], keep=(curbed | ~_IS_CURB)[: len(rows) - 1])


def road_collider(road: LaidRoad) -> Mesh:
    """A flat strip over the road and its curbs, in long faces where that is straight."""
    rows = sections_along(road, np.vstack([_HALF_STRIP, _HALF_STRIP[::-1] * (-1, 1)]))
    rows, bridged = (with_return(each, closed=road.closed) for each in (rows, road.bridged))
    changes = np.flatnonzero(np.diff(bridged))
    ends = np.union1d([0, len(rows) - 1], changes + bridged[changes + 1])
    kept = thinned((rows[:, 1:3] / _STRIP_TOLERANCE / road.width).reshape(len(rows), -1), ends)
    on_bridge = bridged[kept[:-1]] & bridged[kept[:-1] + 1]
    return Mesh.sheet(rows[kept], palette.PAVING, keep=~on_bridge[:, None] | [False, True, False])


def is_off_road(road: LaidRoad, points: Floats) -> Bools:
    return road.nearest(points[:, :2])[1] > 0.52 * road.width


def sections_along(road: LaidRoad, profile: Floats) -> Floats:
    """The (points, profile, 3) places of some (offset, height) pairs all along the road."""
    offsets = _unfolded(road, profile[:, 0] * road.width)
    sideways = offsets[..., None] * road.lefts[:, None]
    heights = np.broadcast_to(profile[:, 1] * road.width, offsets.shape)
    return road.points[:, None] + np.dstack([sideways, heights])


def _unfolded(road: LaidRoad, offsets: Floats) -> Floats:
    """Offsets to the left of each point, held short of the center of a tight bend."""
    tangents = np.pad(road.tangents, ((1, 1), (0, 0)), "wrap" if road.closed else "edge")
    before, after = tangents[:-2], tangents[2:]
    turn = np.copysign(lengths(after - before), cross_2d(before, after))
    return offsets / np.maximum(offsets * turn[:, None] / (2 * road.spacing) / 0.9, 1)
