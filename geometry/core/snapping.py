"""Snap rounding: edges between whole numbers, divided until they meet only at their ends.

Each end and each crossing marks the pixel that it lies in, and an edge is led through every marked
pixel that it touches. That moves it by less than a pixel, and cannot make a new crossing.
"""

from collections.abc import Iterator

import numpy as np

from .arrays import Ints
from .errors import StonewrightError
from .plane import Points, cross, dot
from .slabs import pairs_that_may_cross, pairs_within
from .steps import Steps

# Within this distance of the origin, cross products of whole numbers are exact.
MAX_PIXEL = 2**24
MAX_CROSSINGS = 500_000
MAX_PAIRS = 50_000_000
# From a whole number to its pixel's center. It is odd, so that no edge just grazes a corner.
PIXEL_SHIFT = 0.0137035999 + 0.0271828183j


def snapped(starts: Points, ends: Points) -> Steps[tuple[Points, Points, Ints]]:
    """The starts and ends of the edges' pieces, and the ascending edge that each is part of.

    The edges run from left to right, or straight up.
    """
    pixels = np.unique(np.r_[starts, ends, (yield from _crossings(starts, ends))])
    steps = ends - starts
    is_steep = np.abs(steps.imag) > steps.real
    touches = []
    for turn, chosen in (
        (1, ~is_steep),
        (-1j, is_steep & (steps.imag > 0)),
        (1j, is_steep & (steps.imag < 0)),
    ):
        edges = np.flatnonzero(chosen)
        near = pairs_within(pixels * turn, starts[edges] * turn, ends[edges] * turn, 1.1)
        for p, e in _limited(near):
            touches.append(_touching(pixels, p, starts, ends, edges[e]))
            yield 0.5
    pixel, edge = np.concatenate(touches, axis=1)
    # An edge never turns back in x or in y, so this is the order in which it meets its pixels.
    heading = np.sign(steps.real) + 1j * np.sign(steps.imag)
    order = np.lexsort((dot(pixels[pixel], heading[edge]), edge))
    points, edge = pixels[pixel[order]], edge[order]
    goes_on = edge[1:] == edge[:-1]
    return points[:-1][goes_on], points[1:][goes_on], edge[1:][goes_on]


def _crossings(starts: Points, ends: Points) -> Steps[Points]:
    """The pixels in which edges cross."""
    steps, found, count = ends - starts, [np.zeros(0, dtype=complex)], 0
    for i, j in _limited(pairs_that_may_cross(starts, ends)):
        yield 0
        a, u, v = starts[i], steps[i], steps[j]
        gap, turn = starts[j] - a, cross(u, v)
        along_u, along_v = cross(gap, v), cross(gap, u)
        meet = (along_u * (turn - along_u) > 0) & (along_v * (turn - along_v) > 0)
        places = a[meet] + u[meet] * (along_u[meet] / turn[meet])
        found.append(np.unique(np.round(places - PIXEL_SHIFT)))
        if (count := count + len(found[-1])) > 2 * MAX_CROSSINGS:  # most are found twice
            found = [np.unique(np.concatenate(found))]
            _check_crossings(count := len(found[0]))
    pixels = np.unique(np.concatenate(found))
    _check_crossings(len(pixels))
    return pixels


def _touching(pixels: Points, pixel: Ints, starts: Points, ends: Points, edge: Ints) -> Ints:
    """(2, n): those pairs of pixel and edge in which the edge passes through the pixel."""
    step = ends[edge] - starts[edge]
    offset = pixels[pixel] - starts[edge]
    beside = np.abs(cross(step, offset + PIXEL_SHIFT))
    touches = 2 * beside < np.abs(step.real) + np.abs(step.imag)
    rest = step - offset
    touches &= (offset.real * rest.real >= 0) & (offset.imag * rest.imag >= 0)
    return np.array([pixel[touches], edge[touches]])


def _limited(batches: Iterator[tuple[Ints, Ints]]) -> Iterator[tuple[Ints, Ints]]:
    count = 0
    for batch in batches:
        if (count := count + len(batch[0])) > MAX_PAIRS:
            raise StonewrightError(
                "Thousands of edges meet or cross in one place. Simplify the shapes."
            )
        yield batch


def _check_crossings(count: int) -> None:
    if count > MAX_CROSSINGS:
        raise StonewrightError(
            f"The shapes' edges cross more than {MAX_CROSSINGS:,} times. Simplify the shapes."
        )
