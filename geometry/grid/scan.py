"""Winding numbers along horizontal lines. The cost follows the rings' length, not their box."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints, owners, ranges
from ..core.plane import Points


class Scan(NamedTuple):
    """Every place where a line y = row * pitch crosses an edge, by row and then from the left."""

    row: Ints
    x: Floats
    edge: Ints
    winding: Ints  # from this crossing to the next; zero after the last of a row


def scan(starts: Points, ends: Points, pitch: float, weights: Ints | int = 1) -> Scan:
    """Scan the edges of closed rings. A counter-clockwise ring adds its weight to its inside."""
    from_row = np.ceil(starts.imag / pitch).astype(np.int64)
    to_row = np.ceil(ends.imag / pitch).astype(np.int64)
    counts = np.abs(to_row - from_row)
    edge = owners(counts)
    row = ranges(np.minimum(from_row, to_row), counts)
    start, step = starts[edge], (ends - starts)[edge]
    x = start.real + step.real * np.clip((row * pitch - start.imag) / step.imag, 0, 1)
    order = np.lexsort((x, row))
    edge = edge[order]
    return Scan(row[order], x[order], edge, np.cumsum((np.sign(from_row - to_row) * weights)[edge]))
