"""Ear clipping of many polygons at once. Points are complex numbers."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Floats, Ints, owners, ranges, starts_of
from .boxes import boxes_around, boxes_of, overlapping_pairs

Complexes: TypeAlias = NDArray[np.complexfloating[Any, Any]]

# An ear waits for a later round while its polygon has one that is this much better shaped.
GOOD_ENOUGH = 0.2
ALL_AGAINST_ALL = 50_000
TINY = 1e-300


def turn(a: Complexes, b: Complexes) -> Floats:
    """The cross product: positive when b points to the left of a."""
    return (a.conjugate() * b).imag


def ring_neighbors(sizes: Ints) -> tuple[Ints, Ints]:
    """The corner before and the corner after each corner of rings stored end to end."""
    firsts = starts_of(sizes)
    lasts = firsts + sizes - 1
    before = np.arange(-1, int(sizes.sum()) - 1)
    after = before + 2
    before[firsts], after[lasts] = lasts, firsts
    return before, after


def clip_ears(points: Complexes, nodes: Ints, corners: Ints, sizes: Ints, tolerance: float) -> Ints:
    """Triangles of `corners`, which lists counter-clockwise rings end to end.

    A ring of n corners always gives n - 2 triangles whose boundary is the ring. When it crosses
    itself and has no true ear, the one that does least harm is clipped.
    """
    found = []
    while True:
        done = np.repeat(sizes == 3, sizes)
        found.append(corners[done].reshape(-1, 3))
        corners, sizes = corners[~done], sizes[sizes > 3]
        if len(sizes) == 0:
            return np.vstack(found)
        before, after = ring_neighbors(sizes)
        rings, firsts = owners(sizes), starts_of(sizes)
        scores = _scores(points[corners], nodes[corners], before, after, rings, tolerance)
        ranks = np.empty(len(corners), int)
        ranks[np.argsort(scores)] = np.arange(len(corners))
        fair = scores > GOOD_ENOUGH * np.maximum.reduceat(scores, firsts).clip(0)[rings]
        clipped = fair & (ranks > ranks[before]) & (ranks > ranks[after]) & (sizes > 4)[rings]
        clipped |= ranks == np.maximum.reduceat(ranks, firsts)[rings]
        ears = np.flatnonzero(clipped)
        found.append(corners[np.array([before[ears], ears, after[ears]]).T])
        corners, sizes = corners[~clipped], sizes - np.bincount(rings[ears])


def _scores(
    tips: Complexes, nodes: Ints, before: Ints, after: Ints, rings: Ints, tolerance: float
) -> Floats:
    """Each ear's score: above zero how well shaped a true one is, below how false it is."""
    into = tips - tips[before]
    out = into[after]
    back = -into - out
    areas, spans = turn(into, out), np.abs(back) + TINY
    errors = -areas / spans
    is_reflex = errors > -tolerance
    if is_reflex.any():
        reflexes = np.flatnonzero(is_reflex)
        ear, reflex = _ears_and_reflexes(tips, before, after, rings, reflexes, tolerance)
        a, c, other = before[ear], after[ear], nodes[reflex]
        apart = (other != nodes[a]) & (other != nodes[ear]) & (other != nodes[c])
        ear, c, point = ear[apart], c[apart], tips[reflex[apart]]
        heading = out / (np.abs(out) + TINY)
        from_tip = point - tips[ear]
        depths = np.minimum(turn(heading[before[ear]], from_tip), turn(heading[ear], from_tip))
        depths = np.minimum(depths, turn(back[ear], point - tips[c]) / spans[ear])
        np.maximum.at(errors, ear, depths)
    shapes = areas / (np.abs(into) ** 2 + np.abs(out) ** 2 + spans**2 + TINY)
    # Where the tolerance leaves doubt, an ear without area is the safer one: it can cover nothing.
    margin = np.where(is_reflex, tolerance, 4 * tolerance)
    return np.where(errors < -tolerance, shapes, -errors - margin)


def _ears_and_reflexes(
    tips: Complexes, before: Ints, after: Ints, rings: Ints, reflexes: Ints, tolerance: float
) -> tuple[Ints, Ints]:
    """Each ear with each corner of its ring that is not convex and might lie in it."""
    counts = np.bincount(rings[reflexes], minlength=rings[-1] + 1)
    if counts[rings].sum() < ALL_AGAINST_ALL + 4 * len(tips):
        return owners(counts[rings]), reflexes[ranges(starts_of(counts)[rings], counts[rings])]
    places = np.column_stack([tips.real, tips.imag, rings])
    ears = boxes_of(np.stack([places[before], places, places[after]], axis=1))
    ear, reflex = overlapping_pairs(ears, boxes_around(places[reflexes], tolerance))
    same = rings[ear] == rings[reflexes[reflex]]
    return ear[same], reflexes[reflex[same]]
