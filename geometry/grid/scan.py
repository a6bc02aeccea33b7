"""Winding numbers along horizontal lines. The cost follows the rings' length, not their box."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, owners, ranges
from ..core.plane import Points


@dataclass(frozen=True)
class Scan:
    """Every place where a line y = row * pitch crosses an edge, by row and then from the left."""

    row: Ints
    x: Floats
    edge: Ints
    winding: Ints  # from this crossing to the next; zero after the last of a row

    def spans(self, min_gap: float) -> tuple[Ints, Ints]:
        """The crossings that start and end each stretch of positive winding.

        Stretches less than `min_gap` apart count as one.
        """
        changes = np.flatnonzero(np.diff(self.winding > 0, prepend=False))
        first, last = changes[::2], changes[1::2]
        if len(first) == 0:
            return first, last
        apart = self.row[first[1:]] != self.row[last[:-1]]
        apart |= self.x[first[1:]] - self.x[last[:-1]] >= min_gap
        return first[np.r_[True, apart]], last[np.r_[apart, True]]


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
