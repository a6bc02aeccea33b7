"""Equilateral triangles over the land."""

from math import ceil, floor

import numpy as np

from ..core.arrays import Ints
from ..core.plane import Points
from .shore import ScaledOutline

MAX_BOX_PLACES = 1_500_000
ROW_HEIGHT = np.sqrt(3) / 2
# A lattice place is (column, level), in half edges across and thirds of a row up. Vertices and
# triangle centers both fall on such places. These lead from a center to its triangle's corners.
UPRIGHT = np.array([-1 - 1j, 1 - 1j, 2j])


def lattice_on_land(land: ScaledOutline, side: float, shift: complex) -> tuple[Points, Ints]:
    """The triangles whose centers the outline winds round. One vertex would lie at `shift`."""
    across, up = side / 2, side * ROW_HEIGHT / 3
    # Water too narrow to keep is found by the lines that run across it, so both ways are scanned.
    column, level = land.spans(up, 1, shift).multiples(across)
    level_up, minus_column = land.spans(across, 1j, shift).multiples(up)
    places = np.unique(np.r_[level + 1j * column, level_up - 1j * minus_column])
    return _triangles(places.imag + 1j * places.real, side, shift)


def lattice_in_box(land: ScaledOutline, side: float, shift: complex) -> tuple[Points, Ints] | None:
    """The same lattice over the outline's bounding box, to look at; None if that is vast."""
    local = (land.starts - shift) / side
    across, up = local.real * 2, local.imag * 3 / ROW_HEIGHT
    columns, levels = (range(floor(at.min()) - 1, ceil(at.max()) + 2) for at in (across, up))
    if len(columns) * len(levels) > MAX_BOX_PLACES:
        return None
    return _triangles(np.add.outer(1j * np.array(levels), columns).ravel(), side, shift)


def _triangles(places: Points, side: float, shift: complex) -> tuple[Points, Ints]:
    """The triangles centered on any of the places."""
    row, third = np.divmod(places.imag.astype(np.int64), 3)
    is_center = third == 2 - (places.real.astype(np.int64) + row) % 2
    corners = places[is_center, None] + np.where(third[is_center, None] == 1, UPRIGHT, -UPRIGHT)
    used, triangles = np.unique(corners.ravel(), return_inverse=True)
    points = used.real / 2 + 1j * used.imag * ROW_HEIGHT / 3
    return points * side + shift, triangles.reshape(-1, 3)
