"""The limit on a house's surface. Its pieces lie there, so that is what takes memory."""

import numpy as np

from ...geometry.cells.table import Cells
from ...geometry.core.arrays import Ints
from ...geometry.core.errors import StonewrightError
from ...geometry.house import lattice
from ...geometry.house.shell import SIDES
from ..store.cache import Cache

MAX_OPEN_SIDES = 65_000
MAX_TIMELAPSE_FACES = 8_600_000  # what fits in 8 GB beside the house itself

_TO_NEIGHBORS = 2 * lattice.steps(SIDES)
_counts: Cache[int] = Cache(8)  # by the cells' checksum


def require_surface_in_limit(before: Cells, after: Cells, edited: Ints) -> None:
    """Refuse an edit that takes a house past the limit. One that is past it may lose cells."""
    if len(after) * len(SIDES) <= MAX_OPEN_SIDES:
        return
    old = _counts.get(before.checksum(), lambda: _open_sides(before, before.keys))
    near = np.union1d(edited, edited[:, None] + _TO_NEIGHBORS)
    new = old + _open_sides(after, near) - _open_sides(before, near)
    _counts.put(after.checksum(), new)
    is_being_reduced = old > MAX_OPEN_SIDES and not after.has(edited).any()
    if new > max(old, MAX_OPEN_SIDES) and not is_being_reduced:
        raise StonewrightError(
            f"That would give the house {new:,} open sides (walls, roofs and undersides of cells), "
            f"past the limit of {MAX_OPEN_SIDES:,}. Build a second house beside it."
        )


def _open_sides(cells: Cells, keys: Ints) -> int:
    """How many sides of the filled ones among some cells face an empty cell."""
    beyond = keys[cells.has(keys)] + _TO_NEIGHBORS[:, None]
    return int((lattice.occupancy(cells, beyond) == lattice.Occupancy.EMPTY.value).sum())
