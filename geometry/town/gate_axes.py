"""The straight line out of each gate in a town's wall. Lengths are in grid edges."""

from typing import Any, NamedTuple

import numpy as np

from ..cells.table import CellKind
from ..core.arrays import Floats, Ints
from .grid_cache import GridCache
from .ground_plan import GroundPlan
from .layouts.distances import parts_of
from .stairs import seen_from

GATEHOUSE = 2.3  # from a gate to its farthest post or tower

_WAYS = np.exp(1j * np.radians(np.arange(0, 360, 3)))[:, None]
_WIDEST = 1.7  # from the middle of a gate to a post
_OFF_CENTER = 0.5  # the cost of an edge aside, beside 1 for each edge of width
_LONGEST, _STEP = 14.0, 0.1


class GateAxis(NamedTuple):
    place: complex  # in the middle of the opening
    heading: complex  # out of the town
    layer: int
    runs: Floats  # of close points, up to the grid's rim or the next wall
    under: Ints  # the vertex whose cell each of those is in

    def seen(self, points: Any) -> Any:
        """How far points are before the gate, and to the left."""
        return seen_from(points, self.place, self.heading)

    def place_in(self, vertex: int) -> complex:
        """The middle of its way through a cell."""
        return self.place + self.heading * float(self.runs[self.under == vertex].mean())


def gate_axes(cache: GridCache, plan: GroundPlan) -> list[GateAxis]:
    """For each gate, the middle of the widest straight way between its posts and towers."""
    axes, is_wall = [], plan.buildings == CellKind.RAMPART
    if not (is_wall.any() and plan.is_gateway.any()):
        return []
    places, is_stone = np.array(cache.places), is_wall | (plan.buildings == CellKind.HALL)
    for gate in parts_of(cache.rings, np.flatnonzero(plan.is_gateway & plan.is_street).tolist()):
        middle = places[gate].mean()
        aside = seen_from(places[is_wall & (abs(places - middle) < GATEHOUSE)], middle, _WAYS).imag
        left, right = (np.where(a > 0, a, _WIDEST).min(1, initial=_WIDEST) for a in (aside, -aside))
        is_out = ((middle - places[is_wall].mean()) / _WAYS[:, 0]).real >= 0
        is_between = is_out & (np.maximum(left, right) < _WIDEST)
        if not is_between.any():
            continue
        best = np.where(is_between, left + right - _OFF_CENTER * abs(left - right), 0).argmax()
        heading = complex(_WAYS[best, 0])
        place = complex(middle + 1j * heading * (left[best] - right[best]) / 2)
        runs, near = (
            np.arange(0, _LONGEST, _STEP),
            np.flatnonzero(abs(places - place) < _LONGEST + 1),
        )
        under = near[abs(place + heading * runs[:, None] - places[near]).argmin(axis=1)]
        is_open = np.logical_and.accumulate(~(cache.grid.outer | is_stone)[under])
        axes.append(
            GateAxis(place, heading, int(plan.floors[gate[0]]), runs[is_open], under[is_open])
        )
    return axes


def axis_through(cache: GridCache, plan: GroundPlan, vertex: int) -> GateAxis | None:
    """The axis of the nearest gate that faces a cell."""
    axes = (each for each in gate_axes(cache, plan) if vertex in each.under)
    return min(axes, key=lambda each: abs(each.place - cache.places[vertex]), default=None)
