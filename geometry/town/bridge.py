"""A bridge from quay to quay, which a style builds from its props. Lengths are in grid edges."""

from typing import Any, NamedTuple

import numpy as np

from ..cells.table import NO_KIND, Cells
from ..core.arrays import Floats
from .cells import keys_of
from .stairs import seen_from, unit

HALF_WIDTH = 0.42  # with its parapets
_HUMP = 0.26


class TownBridge(NamedTuple):
    vertex: int  # with `layer`, the quay that it starts from
    layer: int
    far_vertex: int
    far_layer: int  # the same as `layer`, or one higher
    start: complex  # the middles of its ends
    end: complex

    @property
    def heading(self) -> complex:
        return unit(self.end - self.start)

    @property
    def length(self) -> float:
        return abs(self.end - self.start)

    def distance_to(self, points: Any) -> Any:
        """The distance in plan from its center line to one point or to many."""
        seen = seen_from(points, self.start, self.heading)
        return abs(seen - np.clip(seen.real, 0, self.length))

    def stands_in(self, cells: Cells) -> bool:
        """Whether both of its quays are there, with nothing built on them."""
        keys = keys_of([self.vertex, self.far_vertex], [self.layer, self.far_layer])
        return bool((cells.has(keys) & (cells.kinds_at(keys + 1) == NO_KIND)).all())


def deck_heights(shares: Floats, climb: float) -> Floats:
    """A deck's heights over its start, at shares of its length. Its end is higher by `climb`."""
    return climb * shares + _HUMP * np.sin(np.pi * shares)
