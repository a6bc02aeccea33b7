"""A town seen from above: the floor at each vertex, and whether a building stands on it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..cells.table import NO_KIND, CellKind, Cells
from ..core.arrays import Bools, Ints, ranges
from .cells import BUILT_KINDS, MAX_LAYERS, ROOFED_KINDS, keys_of
from .foundation import Foundation

NO_FLOOR = -1
GATEWAY = 2  # layers from a street to the lowest cell of a rampart that spans it


class GroundPlan(NamedTuple):
    """Each field has a value for every vertex of the grid."""

    floors: Ints  # the layer of the highest street, garden or rock under any building
    kinds: Ints  # of that cell, or NO_KIND
    buildings: Ints  # the kind of the building that stands there, or NO_KIND
    is_gateway: Bools  # whether a rampart spans the floor

    @staticmethod
    def of(cells: Cells, count: int) -> "GroundPlan":
        vertices, layers = np.divmod(cells.keys, MAX_LAYERS)
        is_quay = (layers == 0) & np.isin(cells.kinds, ROOFED_KINDS)
        kinds = np.where(is_quay, CellKind.STREET, cells.kinds)
        is_built = np.isin(kinds, BUILT_KINDS)
        lowest, floors = np.full(count, MAX_LAYERS - 1), np.full(count, NO_FLOOR)
        np.minimum.at(lowest, vertices[is_built], layers[is_built])
        is_ground = layers < lowest[vertices]
        np.maximum.at(floors, vertices[is_ground], layers[is_ground])
        floor_kinds, is_floor = np.full(count, NO_KIND), layers == floors[vertices]
        floor_kinds[vertices[is_floor]] = kinds[is_floor]
        over = cells.kinds_at(keys_of(np.arange(count), lowest))
        is_clear = (floors != NO_FLOOR) & (lowest > floors + 1)
        buildings = np.where(is_clear, NO_KIND, over)
        return GroundPlan(floors, floor_kinds, buildings, is_clear & (over == CellKind.RAMPART))

    @property
    def is_street(self) -> Bools:
        return (self.kinds == CellKind.STREET) & (self.buildings == NO_KIND)

    def floors_or(self, foundation: Foundation) -> Ints:
        """The floors, and where there is none, the layer of a street on the ground."""
        levels = foundation.levels_at(np.arange(len(self.floors)))
        return np.where(self.floors == NO_FLOOR, levels, self.floors)


def paved_over(
    cells: Cells, plan: GroundPlan, layers: Mapping[int, int], foundation: Foundation
) -> tuple[Ints, Cells]:
    """The keys of the cells that go, and those that come, for open streets in some layers."""
    vertices, heights = np.divmod(cells.keys, MAX_LAYERS)
    tops = np.full(len(plan.floors), MAX_LAYERS)
    tops[list(layers)] = np.minimum(list(layers.values()), plan.floors[list(layers)])
    is_blocked = heights > tops[vertices]
    new = {
        v: n for v, n in layers.items() if (plan.floors[v], plan.kinds[v]) != (n, CellKind.STREET)
    }
    streets = paving(new, foundation)
    is_top = np.isin(streets.keys, keys_of(list(new), list(new.values())))
    return cells.keys[is_blocked], streets.take(is_top | ~cells.take(~is_blocked).has(streets.keys))


def paving(layers: Mapping[int, int], foundation: Foundation) -> Cells:
    """Street cells from the ground up to a layer at each of some vertices."""
    vertices, tops = np.array([*layers.items()], np.int64).reshape(-1, 2).T
    bottoms = np.minimum(foundation.levels_at(vertices), tops)
    return Cells.of(ranges(keys_of(vertices, bottoms), tops - bottoms + 1), 0, CellKind.STREET)
