"""Which rings lie within which."""

import numpy as np

from ..core.arrays import Bools, Ints, owners, ranges
from ..core.errors import StonewrightError
from ..core.plane import Points, cross, extent, ring_area, to_xy, unit

MAX_NESTING = 50
# A ring is within another if this many points, spread along it, all are.
PROBES = 64
# Probes stand this share of the ring's size inside it, so that it may touch the ring around it.
PROBE_INSET = 1e-3


def nesting_depths(rings: list[Points]) -> Ints:
    """How many others enclose each counter-clockwise ring. Overlapping is not enclosing."""
    areas = np.array([ring_area(ring) for ring in rings])
    probes = np.array([_probes(ring) for ring in rings])
    left, right = probes.real.min(axis=1), probes.real.max(axis=1)
    bottom, top = probes.imag.min(axis=1), probes.imag.max(axis=1)
    depths = np.zeros(len(rings), dtype=int)
    for index in np.argsort(-areas):
        ring, area = rings[index], areas[index]
        if depths[index] > MAX_NESTING:
            raise StonewrightError(
                f"The outline has shapes within shapes more than {MAX_NESTING} deep. "
                "Delete the inner ones."
            )
        (x0, y0), (x1, y1) = to_xy(ring).min(axis=0), to_xy(ring).max(axis=0)
        is_in_box = (left > x0) & (right < x1) & (bottom > y0) & (top < y1)
        if len(boxed := np.flatnonzero(is_in_box & (areas < area))):
            depths[boxed] += _encloses(ring, probes[boxed].ravel()).reshape(-1, PROBES).all(axis=1)
    return depths


def _probes(ring: Points) -> Points:
    steps = np.roll(ring, -1) - ring
    along = np.r_[0, np.cumsum(np.abs(steps))]
    places = (np.arange(PROBES) + 0.5) / PROBES * along[-1]
    edge = np.searchsorted(along, places) - 1
    inward = 1j * PROBE_INSET * extent(ring)
    return ring[edge] + unit(steps[edge]) * (places - along[edge] + inward)


def _encloses(ring: Points, points: Points) -> Bools:
    """Which points a ring encloses. Each edge is tested against only those level with it."""
    order = np.argsort(points.imag)
    below = np.searchsorted(points.imag[order], ring.imag)
    climb = np.roll(below, -1) - below
    edge = owners(np.abs(climb))
    point = order[ranges(below + np.minimum(climb, 0), np.abs(climb))]
    side = cross((np.roll(ring, -1) - ring)[edge], points[point] - ring[edge]) * climb[edge]
    return np.bincount(point[side > 0], minlength=len(points)) % 2 == 1
