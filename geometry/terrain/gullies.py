"""The large gullies, which fork as they climb, and the fans of scree that spread from their mouths.

Water alone seldom gathers on a cliff that bulges, so they are traced up from the mountains' feet.
Lengths are in cells of their grid, and places are (row, column).
"""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints, lengths, normalized, smoothstep
from ..core.hashing import hash01
from .heightfield import softened

_FOOT = 0.5  # the slope at which a gully drops what it carries
_BEHIND, _LEAST_RISE = 14, 10.5  # how far behind a mouth the ground must be so much higher
_APART = 24.0  # of two mouths
_LENGTH, _TOP = 44, 0.38  # of the longest gully, and the slope at which one ends
# The step at which each branch leaves the stem, its angle off the way up, and its length.
_BRANCHES = ((0, 0.0, 44), (8, 0.9, 22), (14, -0.9, 27), (24, 0.9, 36))
_RADII = (12.0, 19.0)  # of the least fan and the largest
_HEAD = 0.55  # of the radius: how far up its gully a fan begins
_SPREAD = (0.7, 0.97)  # the cosines, off a fan's middle, at which it ends and at which it is whole
_REST, _DEEPEST = 0.62, 0.6  # the slope of a fan, and its greatest depth as a share of its radius


class GullyMouths(NamedTuple):
    places: Ints  # (n, 2)
    ups: Floats  # (rows, columns, 2), the gradient of the ground without its crags
    luck: Floats  # (n,), in 0..1


def gully_mouths(heights: Floats, worn: Floats) -> GullyMouths:
    """Places well apart at the feet of tall slopes, first where rain has `worn` them deepest."""
    broad = softened(heights, 14)
    ups = np.moveaxis(np.array(np.gradient(broad)), 0, -1)
    slopes = lengths(ups)
    places = np.argwhere(np.abs(slopes - _FOOT) < 0.06)
    ways = normalized(_at(ups, places))
    rises = _at(broad, places + _BEHIND * ways) - _at(broad, places)
    is_foot = (rises > _LEAST_RISE) & (_at(slopes, places - 4 * ways) < 0.7 * _FOOT)
    merits = _at(softened(worn, 4), places + 4 * ways) + 0.15 * rises
    left, chosen = places[is_foot][np.argsort(-merits[is_foot], kind="stable")], places[:0]
    while len(left):
        chosen, left = np.vstack([chosen, left[:1]]), left[lengths(left - left[0]) > _APART]
    return GullyMouths(chosen, ups, hash01(0, "mouth", chosen @ (len(heights), 1)))


def gullies_from(mouths: GullyMouths) -> Floats:
    """A share at each vertex that is about 1 on a gully's floor, and less toward its heads."""
    forks, angles, ends = np.array(_BRANCHES).T
    luck, lines = mouths.luck[:, None], np.zeros(mouths.ups.shape[:2], np.float32)
    places = mouths.places[:, None].repeat(len(forks), axis=1).astype(float)
    goes_on, way = np.ones(places.shape[:2], bool), normalized(_at(mouths.ups, places))
    for step in range(_LENGTH):
        up, age = _at(mouths.ups, places), step - forks * (0.8 + 0.5 * luck)
        goes_on &= ((up * way).sum(axis=-1) > _TOP) & (step < ends)
        strength = np.where(age > 0, 1 - 0.35 * step / ends, 0) * min(0.6 + step / 12, 1)
        np.maximum.at(lines, _nearest(lines, places[goes_on]), strength[goes_on])
        turn = 0.35 * np.sin(0.55 * step + 40 * luck) * min(step / 14, 1) ** 2
        turn = turn + angles * np.sign(luck - 0.5) * (age > 0)
        along = normalized(normalized(up) + 6 * way)
        across = along[..., ::-1] * (1, -1)
        places += along * np.cos(turn)[..., None] + across * np.sin(turn)[..., None]
        way = along
    return np.minimum(2.3 * softened(lines), 1)


def fans_at(mouths: GullyMouths, heights: Floats) -> tuple[Floats, Floats]:
    """The depth of scree at each vertex, and a share that falls to 0 at the rim of its fan."""
    depths, shares = np.zeros((2, *heights.shape), np.float32)
    cells = np.moveaxis(np.indices(heights.shape), 0, -1)
    for mouth, luck in zip(mouths.places, mouths.luck, strict=True):
        radius, way = np.interp(luck, (0, 1), _RADII), -normalized(_at(mouths.ups, mouth))
        head = mouth - way * _HEAD * radius
        window = tuple(slice(max(int(at - radius), 0), int(at + radius) + 2) for at in head)
        spokes = cells[window] - head
        far = lengths(spokes)
        share = np.maximum(1 - far / radius, 0) * smoothstep(normalized(spokes) @ way, *_SPREAD)
        top = min(_at(heights, head + way * radius) + _REST * radius, _at(heights, head) + 1.5)
        cone = top - _REST * far - heights[window]
        depths[window] = np.maximum(depths[window], np.clip(cone, 0, _DEEPEST * radius * share))
        shares[window] = np.maximum(shares[window], share)
    return softened(depths), softened(shares)


def _nearest(grid: Floats, places: Floats | Ints) -> tuple[Ints, Ints]:
    cells = np.clip(np.rint(places).astype(np.int64), 0, np.array(grid.shape[:2]) - 1)
    return cells[..., 0], cells[..., 1]


def _at(grid: Floats, places: Floats | Ints) -> Floats:
    return grid[_nearest(grid, places)]
