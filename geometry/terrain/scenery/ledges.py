"""Ledges: bands of rock that run along a cliff, where the top of a bed comes out of it.

A ledge follows a contour of the beds' level, found on a fixed lattice. It has a cross-section at
each joint, where the contour crosses the lattice, which depends only on the ground around it.
"""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, Ints, owners, ranges, smoothstep
from ...core.hashing import hash01
from ...core.noise import perlin
from .. import strata
from .rock_places import Cliffs, lattice_keys

# Lengths are in meters, times the unit.
_STEP = 3.0  # of the lattice
_MOST_BEDS = 6  # between two of its points
_SHORTEST = 3  # the joints that a ledge must have to either side of one of them
_IS_HARD = np.array(strata.THICKNESSES) > 2  # The thin beds make no ledges.
_TOPS = strata.TOPS[_IS_HARD]
_DROPS = np.diff(_TOPS, prepend=_TOPS[-1] - strata.PERIOD)


class Ledges(NamedTuple):
    """Joints, and the spans between them. A ledge ends at a joint that does not stand."""

    keys: Ints  # (n,)
    places: Floats  # (n, 3), on the ground
    outwards: Floats  # (n, 2)
    sections: Floats  # (n, 5, 2): how far out and up the foot, belly, hem, brim and back are
    stands: Bools  # (n,)
    is_turfed: Bools  # (n,)
    spans: Ints  # (s, 2) joints, from left to right as seen from the front

    def points(self) -> Floats:
        """The (n, 5, 3) points of the sections. One that does not stand lies in the cliff."""
        out, up = np.moveaxis(self.sections, -1, 0)
        out = np.where(self.stands[:, None], out, out[:, -1:])
        offsets = np.dstack([out[..., None] * self.outwards[:, None], up])
        return self.places[:, None] + offsets

    def only(self, stands: Bools) -> "Ledges":
        """The ledges of some of the joints, without those that would be too short."""
        count = len(self.keys)
        neighbors = np.full((2, count), count)
        neighbors[0, self.spans[:, 0]], neighbors[1, self.spans[:, 1]] = self.spans.T[::-1]
        stands = np.concatenate([stands & self.stands, [False]])
        for _ in range(_SHORTEST):
            stands[:-1] &= stands[neighbors].all(axis=0)
        for _ in range(_SHORTEST):
            stands[:-1] |= stands[neighbors].any(axis=0)
        stands[:-1] &= (neighbors < count).all(axis=0)
        return self._replace(stands=stands[:-1], spans=self.spans[stands[self.spans].any(axis=1)])


def ledges_of(cliffs: Cliffs) -> Ledges:
    keys, xy, beds, spans = _contours(cliffs)
    unit, places = cliffs.unit, np.column_stack([xy, cliffs.ground.height_at(xy)])
    outwards, slopes = cliffs.fall(xy, 3.0)

    def along(length: float, seed: int) -> Floats:
        """A noise that changes along each bed, and is unrelated from one bed to the next."""
        return perlin(xy / unit / length + beds[:, None] * (7.31, 3.77), seed=seed)

    # Steps in the noise break a ledge into slabs, which jut by different amounts.
    slab = hash01(0, "slab", np.floor(3.5 * along(13, 1)).astype(np.int64) + 16 * beds)
    bold, chip = along(42, 2), hash01(0, "chip", keys) - 0.5
    tallness = cliffs.tallness(xy, outwards)
    drop = np.take(_DROPS, beds, mode="wrap") * (0.85 + tallness**2 * smoothstep(bold, 0.05, 0.35))
    jut = np.minimum(drop / np.maximum(slopes, 1), 5) * (0.55 + 0.35 * slab) + 1.3 * slab + 0.5
    jut += 0.45 * chip
    lift = 0.9 * (hash01(0, "lift", (slab * 999).astype(np.int64)) - 0.4)
    hem = 0.55 + 1.0 * hash01(0, "hem", keys) ** 2
    back = np.full_like(jut, -2.2)
    out = np.column_stack([0.8 * jut, jut + 0.25 - 0.5 * chip, jut + 0.1, jut - 0.15, back])
    up = np.column_stack([-1.5 * drop, -(0.65 + 0.3 * chip) * drop, -hem, 0 * hem, 0.5 - back / 9])
    sections = np.dstack([out, up + lift[:, None]]) * unit
    stands = (slopes > 0.8 * cliffs.steep) & (tallness > 0.06) & (bold > -0.27)
    stands &= (
        cliffs.ground.height_at(xy - outwards * 4 * unit) > places[:, 2] + 0.8 * unit
    )  # no crest
    is_turfed = along(30, 3) + 0.14 * (jut - 3) > -0.12
    return Ledges(keys, places, outwards, sections, stands, is_turfed, spans).only(stands)


def _contours(cliffs: Cliffs) -> tuple[Ints, Floats, Ints, Ints]:
    """The key, point and bed of each joint on steep ground, and the spans between the joints."""
    cells, xy = cliffs.lattice(np.full(2, _STEP))
    levels = cliffs.ground.height_at(xy) / cliffs.unit + strata.fold_at(xy / cliffs.unit)
    repeats, within = np.divmod(levels, strata.PERIOD)
    beds = (repeats.astype(np.int64) * len(_TOPS) + np.searchsorted(_TOPS, within)).ravel()
    ids, levels, xy = (
        np.arange(levels.size).reshape(levels.shape),
        levels.ravel(),
        xy.reshape(-1, 2),
    )
    quads = np.stack([ids[:-1, :-1], ids[:-1, 1:], ids[1:, 1:], ids[1:, :-1]], -1).reshape(-1, 4)
    quads = quads[np.ptp(levels[quads], axis=1) > 0.4 * cliffs.steep * _STEP]
    lowest = beds[quads].min(axis=1)
    counts = np.minimum(beds[quads].max(axis=1) - lowest, _MOST_BEDS)
    quads, bed = quads[owners(counts)], ranges(lowest, counts)
    # Counter-clockwise round its quad, a contour comes in where the ground goes down through it.
    is_over = beds[quads] > bed[:, None]
    is_next_over, rows = np.roll(is_over, -1, axis=1), np.arange(len(quads))[:, None]
    sides = np.column_stack(
        [(is_over > is_next_over).argmax(1), (is_over < is_next_over).argmax(1)]
    )
    ends = quads[rows, sides], quads[rows, (sides + 1) % 4]
    is_simple = (is_over != is_next_over).sum(axis=1) == 2
    first, second = (pick(*ends)[is_simple].ravel() for pick in (np.minimum, np.maximum))
    bed = bed[is_simple].repeat(2)
    keys = lattice_keys(cells.reshape(-1, 2)[first]) * 2 + (second - first > 1) + (bed << 26)
    keys, rows, spans = np.unique(keys, return_index=True, return_inverse=True)
    first, second, bed = first[rows], second[rows], bed[rows]
    top = bed // len(_TOPS) * strata.PERIOD + np.take(_TOPS, bed, mode="wrap")
    shares = (top - levels[first]) / (levels[second] - levels[first])
    joints = xy[first] + (xy[second] - xy[first]) * np.clip(shares, 0.1, 0.9)[:, None]
    return keys, joints, bed, spans.reshape(-1, 2)
