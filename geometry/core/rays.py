"""Where a ray passes through boxes."""

import numpy as np

from .arrays import Floats


def box_spans(origin: Floats, direction: Floats, boxes: Floats) -> tuple[Floats, Floats]:
    """The distances at which a ray enters and leaves (..., 2, 3) boxes. A miss enters at inf."""
    ends = (boxes - origin) / np.where(direction == 0, 1e-30, direction)
    entry, leave = np.maximum(ends.min(axis=-2).max(axis=-1), 0), ends.max(axis=-2).min(axis=-1)
    return np.where(entry <= leave, entry, np.inf), leave
