"""Packing charts into a square light map, on whole texels and with margins."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from .charts import Charts

MAX_SIDE = 4096  # texels
MAX_CHARTS = 1_200_000  # With its margin, the smallest takes 9 texels.
MARGIN = 2  # texels between two charts

_LEAST_ACROSS = 64  # texels that the charts' area gets, however small the mesh


class Atlas(NamedTuple):
    side: int  # in texels, as the others are
    origins: Ints  # (k, 2), of each chart
    spans: Ints  # (k, 2)
    is_turned: Bools  # (k,), by a quarter

    def uvs(self, charts: Charts, first: int) -> Floats:
        """The UVs of the corners of some charts, which are the atlas's from `first` on."""
        numbers = charts.numbers + first
        places = np.where(
            self.is_turned[numbers, None], charts.places[:, ::-1] * (-1, 1) + (1, 0), charts.places
        )
        return (self.origins[numbers] + places * self.spans[numbers]) / self.side


def packed(sizes: Floats, texel: float) -> Atlas:
    """An atlas of up to MAX_CHARTS (k, 2) boxes. Its texels are larger if they would not fit."""
    is_turned, sizes = sizes[:, 1] > sizes[:, 0], -np.sort(-sizes, axis=1)
    across = np.sqrt(sizes.prod(axis=1).sum())
    texel = max(min(texel, across / _LEAST_ACROSS), max(across, sizes.max()) / MAX_SIDE)
    while True:
        spans = np.maximum(np.rint(sizes / texel), 1).astype(np.int64)
        rooms = spans + MARGIN
        width = int(max(1.02 * np.sqrt(rooms.prod(axis=1).sum()), rooms.max()))
        origins = _on_shelves(rooms, width)
        if (side := -(-int((origins + rooms).max()) // 4) * 4) <= MAX_SIDE:
            return Atlas(side, origins + MARGIN // 2, spans, is_turned)
        texel *= max(side / MAX_SIDE, 1.1)


def _on_shelves(rooms: Ints, width: int) -> Ints:
    """The corner of each (k, 2) box, when they fill rows of a width, the tallest first."""
    order = np.lexsort(-rooms.T)
    starts = np.append(0, np.cumsum(rooms[order, 0]))
    origins, first, y = np.zeros_like(rooms), 0, 0
    while first < len(order):
        end = int(np.searchsorted(starts, starts[first] + width, side="right")) - 1
        origins[order[first:end], 0] = starts[first:end] - starts[first]
        origins[order[first:end], 1] = y
        first, y = end, y + rooms[order[first], 1]
    return origins
