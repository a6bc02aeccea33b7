"""Voids: samples that have no height. They are found by their marks, and filled from their rim."""

import numpy as np

from ...core.arrays import Bools, Floats
from ...core.steps import Steps, between, stepwise

# What surveys write where they have no height, even when they do not declare it.
_LOW_MARKS = (-999999, -99999, -32768, -32767, -9999, -999)
_HIGH_MARKS = (65535, 32767)
_GAP = 900  # between a low mark and the deepest real height
_HIGHEST = 10_000  # of real heights under a high mark
_HUGE = 1e19

_SWEEPS = (4, 40)  # the fewest and the most on one grid
_WORK = 20_000_000  # voids times sweeps on one grid


def marked(heights: Floats, known: Bools, *, is_survey: bool) -> Bools:
    """Where the heights are not finite, or hold a customary mark far from all real ones."""
    voids = ~(known & (np.abs(heights) < _HUGE))
    for sign, marks in ((1, _LOW_MARKS), (-1, _HIGH_MARKS if is_survey else ())):
        while (last := _extreme(heights, voids, sign)) in marks:
            more = voids | (heights == last)
            rest = _extreme(heights, more, sign)
            if rest < last + _GAP if sign > 0 else rest > _HIGHEST:
                break
            voids = more
    return voids


def suspected_mark(heights: Floats, gap: float) -> float | None:
    """The lowest or the highest height, if it is `gap` times the others' range away from them."""
    low, high = float(heights.min()), float(heights.max())
    reach = (high - low) / (1 + gap)
    for mark, others in ((low, heights > high - reach), (high, heights < low + reach)):
        if (others | (heights == mark)).all() and others.any() and np.ptp(heights[others]):
            return mark
    return None


@stepwise
def filled(heights: Floats, voids: Bools) -> Steps[Floats]:
    """The heights with a smooth skin over each void, which stays between those of the rims.

    The skin solves Laplace's equation, first on grids that are halved until no void is left.
    """
    if not voids.any():
        return heights
    near = np.pad(voids, 1)
    near = near[:-2] | near[1:-1] | near[2:]
    rim = (near[:, :-2] | near[:, 1:-1] | near[:, 2:]) & ~voids
    # On a coarser grid, each neighbor of a void holds some of the rim, and takes that part's mean.
    counts = _halved(rim.astype(np.float32))
    means = _halved(np.where(rim, heights, np.float32(0))) / np.maximum(counts, 1)
    yield 0.2
    coarse_voids = _halved((~voids).astype(np.uint8)) == 0
    coarse = yield from between(0.2, 0.5, filled.steps(means, coarse_voids))
    rows, columns = heights.shape
    guess = coarse.repeat(2, axis=0).repeat(2, axis=1)[:rows, :columns]
    return (yield from between(0.5, 1, _relaxed(np.where(voids, guess, heights), voids)))


def _extreme(heights: Floats, voids: Bools, sign: int) -> float:
    """The lowest known height, or for a negative `sign` the highest."""
    return float((np.min if sign > 0 else np.max)(heights, where=~voids, initial=sign * np.inf))


def _halved(values: Floats) -> Floats:
    """The sums of blocks of two by two."""
    even = np.pad(values, [(0, count % 2) for count in values.shape])
    pairs = even[::2] + even[1::2]
    return pairs[:, ::2] + pairs[:, 1::2]


def _relaxed(heights: Floats, voids: Bools) -> Steps[Floats]:
    """The heights, after each void has often taken the mean of its four neighbors."""
    padded = np.pad(heights, 1)
    flat, width = padded.ravel(), padded.shape[1]
    rows, columns = np.nonzero(voids)
    above, is_odd = rows * width + columns + 1, (rows + columns) % 2 == 1
    halves = above[is_odd], above[~is_odd]  # as on a chessboard, so that none are neighbors
    sweeps = int(np.clip(min(_WORK // len(above), len(above)), *_SWEEPS))
    for sweep in range(sweeps):
        yield sweep / sweeps
        for half in halves:
            padded[0], padded[-1] = padded[1], padded[-2]
            padded[:, 0], padded[:, -1] = padded[:, 1], padded[:, -2]
            around = (flat[step:].take(half) for step in (0, width - 1, width + 1, 2 * width))
            flat[width:][half] = sum(around) / 4
    return padded[1:-1, 1:-1]
