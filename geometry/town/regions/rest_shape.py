"""The shape that a region had before any grid bent it, from which each later move starts.

A move that started from the cells as they show would add its bends and its ground to the last's.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...cells.sorted_rows import find
from ...cells.table import Cells
from ...core.arrays import Bools, Floats, Ints, ranges
from ...grid.adjacency import Adjacency
from ..cells import MAX_LAYERS
from ..foundation import Foundation
from .joins import keys_beside, label_buildings
from .landing import Landing
from .region import TownRegion


class RestShape(NamedTuple):
    """What a town remembers of one landing. Rows are its columns, in the order of their ranks."""

    feet: Ints  # the key of each column's lowest cell
    places: Floats  # (n, 2), in grid edges: the exact places, which the vertices only come near
    last_places: Floats  # (n, 2): the vertices that it came from, moved and turned with it
    joins: Ints  # (m, 2) rows that were beside each other, in both orders
    is_inner: Bools
    footings: Ints  # (n, 3): `stands`, `rests` from the foot, and `under`; none if it was lifted
    checksum: str  # of the cells that landed
    filler: Cells  # that was added in holes and under columns
    covered: Cells  # the ground that was replaced

    @staticmethod
    def of(
        region: TownRegion, landing: Landing, middle: Floats, turn: float, layers: int
    ) -> RestShape:
        order, (columns, slots) = np.argsort(region.ranks), (region.rings >= 0).nonzero()
        depths = region.rests - region.layers[region.feet]
        footings = np.column_stack([region.stands, depths, region.under])[order]
        return RestShape(
            landing.keys[region.feet][order],
            region.placed(middle, turn)[order],
            region.placed(middle, turn, region.layouts[0])[order],
            region.ranks[np.column_stack([columns, region.rings[columns, slots]])],
            region.is_inner[order],
            footings[:0] if layers else footings,
            str(landing.filled.at(landing.keys).checksum()),
            landing.filler,
            landing.covered,
        )

    def spare_filler(self, town: Cells, keys: Ints, decorated: Collection[int]) -> Ints:
        """The keys of the filler that goes when some cells do, since a landing adds its own.

        It stays where it was changed or built on, and at the `decorated` vertices.
        """
        filler, is_taken = self.filler, np.isin(self.feet, keys)
        spare = filler.without(filler.unlike(town).keys).keys
        carries = town.has(spare + 1) & ~np.isin(spare + 1, np.r_[spare, self.feet[is_taken]])
        kept = np.setdiff1d(np.fromiter(decorated, np.int64), self.feet // MAX_LAYERS)
        spare = spare[~np.isin(spare // MAX_LAYERS, np.r_[kept, spare[carries] // MAX_LAYERS])]
        return np.intersect1d(spare, keys) if town.has(self.feet[~is_taken]).any() else spare

    def covered_by(self, region: TownRegion) -> Cells:
        """The ground that comes back when a region leaves."""
        vertices = np.intersect1d(self.feet, region.cells.keys[region.feet]) // MAX_LAYERS
        return self.covered.take(np.isin(self.covered.keys // MAX_LAYERS, vertices))

    def region(
        self, grid: Adjacency, town: Cells, keys: Ints, foundation: Foundation
    ) -> TownRegion:
        """The region of some sorted keys in this shape. Columns that it lacks are as they show."""
        shown = TownRegion.of(grid, town, keys, foundation)
        if (count := len(shown.vertices)) == 1:
            return self._on_footings(shown)
        (rows,) = np.isin(self.feet, keys).nonzero()
        columns = np.full(len(self.feet), -1)
        columns[rows] = ours = shown.vertices.searchsorted(self.feet[rows] // MAX_LAYERS)
        is_new = ~np.isin(np.arange(count), ours)

        strays = np.zeros((count + 1, 2))  # from each vertex to the exact place; the last is spare
        strays[ours] = self.places[rows] - grid.xy[shown.vertices[ours]]
        known = np.isin(shown.rings[is_new], ours).sum(axis=1, keepdims=True)
        strays[:-1][is_new] = strays[shown.rings[is_new]].sum(axis=1) / np.maximum(known, 1)
        xy = grid.xy.copy()
        xy[shown.vertices] += strays[:-1]

        old = columns[self.joins]
        is_gone = (old < 0).any(axis=1)
        beside = np.column_stack([(shown.rings >= 0).nonzero()[0], shown.rings[shown.rings >= 0]])
        joins = shown.vertices[np.concatenate([old[~is_gone], beside[is_new[beside].any(axis=1)]])]
        if str(shown.cells.checksum()) != self.checksum:
            joins = np.concatenate([joins, _missing_joins(grid, shown, joins)])
        region = TownRegion.of(replace(_joined_by(grid, joins), xy=xy), town, keys, foundation)

        is_inner, earlier = shown.is_inner.copy(), np.full(count, len(self.feet))
        is_inner[ours] = self.is_inner[rows] & ~np.isin(rows, self.joins[is_gone])
        earlier[ours] = rows
        layouts = [grid.xy[shown.vertices]]
        if not is_new.any():
            layouts.append(self.last_places[earlier])
        return replace(
            self._on_footings(region),
            is_inner=is_inner,
            ranks=TownRegion.ranks_of(region.places, earlier),
            layouts=(*(each - region.middle for each in layouts), region.places),
        )

    def _on_footings(self, region: TownRegion) -> TownRegion:
        """A region whose columns stand as they first did, and not as on their plinths."""
        columns, is_same = find(region.cells.keys[region.feet], self.feet[: len(self.footings)])
        feet = region.layers[region.feet]
        footings = np.column_stack([region.stands, region.rests - feet, region.under])
        footings[columns[is_same]] = self.footings[is_same]
        stands, depths, under = footings.T
        return replace(region, stands=stands > 0, rests=feet + depths, under=under)


def _joined_by(grid: Adjacency, joins: Ints) -> Adjacency:
    """A grid whose only neighbors are (m, 2) pairs of vertices."""
    firsts, seconds = np.unique(joins, axis=0).T
    sizes = np.bincount(firsts, minlength=len(grid.ring))
    ring = np.full((len(grid.ring), max(sizes.max(), 1)), -1)
    ring[firsts, ranges(np.zeros_like(sizes), sizes)] = seconds
    return replace(grid, ring=ring)


def _missing_joins(grid: Adjacency, shown: TownRegion, joins: Ints) -> Ints:
    """The pairs of vertices that keep each building whole as it shows, where `joins` do not."""
    keys, parts = shown.cells.keys, label_buildings(_joined_by(grid, joins), shown.cells)
    rows, is_beside = find(keys, keys_beside(grid, keys))
    is_beside &= (shown.buildings[rows] == shown.buildings[:, None]) & (shown.buildings[rows] >= 0)
    is_cut = is_beside & (parts[rows] != parts[:, None])
    return np.column_stack([keys[is_cut.nonzero()[0]], keys[rows[is_cut]]]) // MAX_LAYERS
