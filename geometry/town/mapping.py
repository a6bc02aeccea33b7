"""How a module's barycentric points follow the control points of a prism.

The map is linear in the controls, so each point is turned once into a row of weights. Prisms that
share a side share its controls, and a point on that side weighs no others: seams cannot open.
With no control moved, this is the plain barycentric map onto the triangle.
"""

import numpy as np

from ..core.arrays import Floats, Ints, lengths
from .cases import ABOVE, MIDPOINTS, SOFT_SHARE
from .measures import MeasuredCase

# Controls in plan, in threes: one for each corner or side. Pairs are the lower and upper layer.
CORNER = 0
MIDPOINT = (3, 6)
SOFTENING = (9, 12)  # pulls the wall's edge at a midpoint in, to round it
MITRE = (15, 18)  # one unit out of both walls that meet at a midpoint
SHORE = 21  # from a midpoint to the edge of the beach
SHORE_BEND = 24  # rounds that edge
PLAN_CONTROLS = 27

# Controls that lift roofs, in threes: the corners, the midpoints, and the peaks between midpoints.
LIFT_CONTROLS = 9

# A row of weights holds the plan controls, the lifts, and a height.
LIFTS = slice(PLAN_CONTROLS, PLAN_CONTROLS + LIFT_CONTROLS)
HEIGHT = PLAN_CONTROLS + LIFT_CONTROLS

# The reference prism, in which modules are drawn: unit edges, and centered on the origin.
_ANGLES = np.pi / 2 + np.arange(3) * 2 * np.pi / 3
REFERENCE_TRIANGLE = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1) / np.sqrt(3)

_LIFT_FADE_IN = 0.3  # walls stretch up to this height, and above it ride with the roof
_NEAR_UPPER_WALL = (0.3, 0.45)
_PEAK_AT_CENTROID = 4 / 9  # continues the three slopes of a pyramid to their apex


def to_reference(points: Floats, layer_height: float) -> Floats:
    """Turn (n, 4) barycentric coordinates and heights into x, y, z in the reference prism."""
    return np.column_stack([points[:, :3] @ REFERENCE_TRIANGLE, points[:, 3] * layer_height])


def from_reference(points: Floats, layer_height: float) -> Floats:
    """The inverse of `to_reference`."""
    barycentric = 1 / 3 + 2 * points[:, :2] @ REFERENCE_TRIANGLE.T
    return np.column_stack([barycentric, points[:, 2] / layer_height])


def weights(points: Floats, case: MeasuredCase) -> Floats:
    """A row of weights for each of (n, 4) barycentric coordinates and heights."""
    barycentric, height = points[:, :3], points[:, 3]
    corners, midpoints = _quarter_weights(barycentric)
    apart = lengths((barycentric[:, None] - MIDPOINTS) @ REFERENCE_TRIANGLE)
    at_wall_edge = np.maximum(1 - apart / (SOFT_SHARE / 2), 0)
    upper = np.clip(height, 0, 1)[:, None]

    rows = np.zeros((len(points), HEIGHT + 1), np.float32)
    rows[:, CORNER : CORNER + 3] = corners
    for layer, share in enumerate((1 - upper, upper)):
        rows[:, MIDPOINT[layer] : MIDPOINT[layer] + 3] = midpoints * share
        rows[:, SOFTENING[layer] : SOFTENING[layer] + 3] = at_wall_edge * share
    lifts = np.hstack([corners, midpoints, _peak_weights(barycentric)])
    rows[:, LIFTS] = lifts * _liftable(barycentric, height, case)[:, None]
    rows[:, HEIGHT] = height
    return rows


def unmoved(rows: Floats) -> Floats:
    """The (n, 4) barycentric coordinates and heights of rows, in a prism that is not shaped."""
    midpoints = sum(rows[:, first : first + 3] for first in MIDPOINT) @ MIDPOINTS
    return np.column_stack([rows[:, CORNER : CORNER + 3] + midpoints, rows[:, HEIGHT]])


def mapped(rows: Floats, prism_of_row: Ints, plan: Floats, lifts: Floats) -> Floats:
    """The (n, 3) points of rows of weights. `plan` is (p, 2, controls), `lifts` (p, controls)."""
    points = np.empty((len(rows), 3), np.float32)
    points[:, :2] = np.einsum("nk,ndk->nd", rows[:, :PLAN_CONTROLS], plan.take(prism_of_row, 0))
    points[:, 2] = np.einsum("nk,nk->n", rows[:, LIFTS], lifts.take(prism_of_row, 0))
    points[:, 2] += rows[:, HEIGHT]
    return points


def _quarter_weights(barycentric: Floats) -> tuple[Floats, Floats]:
    """Barycentric coordinates within whichever of the four quarters holds each point."""
    corners = np.maximum(2 * barycentric - 1, 0)
    # What a corner takes, the two midpoints beside it give up and the one opposite never had.
    return corners, 1 - 2 * barycentric + 2 * corners - corners.sum(axis=1, keepdims=True)


def _peak_weights(barycentric: Floats) -> Floats:
    """Tents that are 1 in the middle of each corner's cut and 0 on the triangle's sides."""
    least = np.maximum(barycentric.min(axis=1, keepdims=True), 0)
    in_corner = barycentric >= 0.5
    # Inside the center: the share of the way to the centroid, and of the nearest cut's middle.
    to_centroid = np.maximum(6 * (0.5 - barycentric.max(axis=1, keepdims=True)), 0)
    nearest = np.arange(3) == barycentric.argmax(axis=1)[:, None]
    to_middle = np.maximum(4 * (least - to_centroid / 3), 0)
    return (in_corner | nearest) * to_middle + to_centroid * _PEAK_AT_CENTROID


def _liftable(barycentric: Floats, height: Floats, case: MeasuredCase) -> Floats:
    """The share of a lift that points take: 1 on roofs, and 0 where a wall leaves the prism."""
    under_upper = barycentric[:, [bool(column & ABOVE) for column in case.columns]].sum(axis=1)
    pinned = np.interp(under_upper, _NEAR_UPPER_WALL, (0, 1)) * np.interp(
        height, (case.measures.ridge, 1), (0, 1)
    )
    return np.clip(height / _LIFT_FADE_IN, 0, 1) * (1 - pinned)
