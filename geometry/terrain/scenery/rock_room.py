"""Which rocks have room: those that are clear of roads, rivers, clearings and trunks."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, Ints, lengths, to_the_right
from ...core.polylines import kd_tree
from ..land import Land
from ..paths.path import VERGE

_TRUNK = 0.6  # meters that are left round the middle of a tree
_SMALL = 3.0  # meters across a rock whose room is not worth a closer look


class _RockBoxes(NamedTuple):
    """The box round each rock, seen from above."""

    axes: Floats  # (n, 2, 2)
    lows: Floats  # (n, 2), along those axes
    sides: Floats  # (n, 2)

    def discs(self, rows: Ints, count: int) -> tuple[Floats, Floats]:
        """The (k, count * count, 2) middles and the (k,) radii of discs that cover some boxes."""
        shares = (np.argwhere(np.ones((count, count))) + 0.5) / count
        middles = (self.lows[rows, None] + self.sides[rows, None] * shares) @ self.axes[rows]
        return middles, lengths(self.sides[rows]) / (2 * count)


def has_room(rings: Floats, outwards: Floats, land: Land, trunks: Floats) -> Bools:
    """Whether each rock of `Rocks.rings` is in nothing's way. `trunks` are (t, 3) feet of trees."""
    axes = np.stack([to_the_right(outwards), outwards], axis=1)
    own = rings[..., :2] @ axes.swapaxes(1, 2)[:, None]
    boxes = _RockBoxes(axes, own.min(axis=(1, 2)), np.ptp(own, axis=(1, 2)))
    is_clear = _are_free(land, *boxes.discs(np.arange(len(rings)), 1))
    doubtful = np.flatnonzero(~is_clear & (boxes.sides.max(axis=1) > _SMALL))
    is_clear[doubtful] = _are_free(land, *boxes.discs(doubtful, 5))
    if len(trunks):
        tops = rings[..., 2].max(axis=(1, 2)) + 0.1 * boxes.sides.max(axis=1)  # with their turf
        is_clear[_on_trunks(boxes, tops, trunks)] = False
    return is_clear


def _are_free(land: Land, middles: Floats, radii: Floats) -> Bools:
    """Whether no path or clearing touches any of each box's discs."""
    xy, reach = middles.reshape(-1, 2), float(radii.max(initial=0))
    gaps = np.full(len(xy), np.inf)
    for path in (*land.roads, *land.waters.rivers):
        side = path.width * (0.5 + VERGE) + path.spacing / 2
        gaps = np.minimum(gaps, path.nearest(xy, reach + side)[1] - side)
    for clearing in land.clearings:
        low, high = clearing.outline.min(axis=0), clearing.outline.max(axis=0)
        near = np.maximum(low - xy, xy - high).max(axis=1) < reach + clearing.radius
        gaps[near] = np.minimum(gaps[near], clearing.distances(xy[near]))
    return gaps.reshape(middles.shape[:2]).min(axis=1) > radii


def _on_trunks(boxes: _RockBoxes, tops: Floats, trunks: Floats) -> Ints:
    """The rocks that touch a trunk. One that lies under a tree's foot does not."""
    middles, radii = boxes.discs(np.arange(len(tops)), 1)
    tree, discs = kd_tree(trunks), np.column_stack([middles[:, 0], radii + _TRUNK]).tolist()
    pairs = [
        (rock, trunk)
        for rock, (x, y, radius) in enumerate(discs)
        for _, trunk, _ in tree.find_range((x, y, 0), radius)
    ]
    rocks, near = np.array(pairs, np.int64).reshape(-1, 2).T
    own = (boxes.axes[rocks] @ trunks[near, :2, None])[..., 0] - boxes.lows[rocks]
    is_inside = ((own > -_TRUNK) & (own < boxes.sides[rocks] + _TRUNK)).all(axis=1)
    return rocks[is_inside & (trunks[near, 2] < tops[rocks])]
