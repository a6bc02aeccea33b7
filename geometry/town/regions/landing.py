"""Putting a region down: where its cells land, what they stand on, and why they cannot."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...cells.table import NO_KIND, CellKind, Cells
from ...core.arrays import Bools, Floats, Ints, owners, ranges
from ...core.errors import StonewrightError
from ...core.polylines import kd_tree, nearest_in
from ..cells import MAX_LAYERS, ROOFED_KINDS, CellArrays, keys_of, rows_at
from ..foundation import ROAD, Foundation
from ..grid_cache import GridCache
from .joins import is_built, label_joined, removable
from .matching import match_columns
from .region import TownRegion

OFF_GRID = "That is off the grid. Keep every cell on it, or extend the town's outline first"
IN_THE_WAY = "Another building is in the way. Choose free ground, or move that one first"
TOO_LOW = "That would sink it under the water. Use a higher layer"
TOO_HIGH = f"That would reach past layer {MAX_LAYERS - 1}, the highest. Use a lower layer"
TORN = "A building would come apart on the grid there. Try another place or turn"
_MARGIN = 2.0  # grid edges, within which a place on the grid has a vertex
_EXACT = 1e-3  # grid edges, within which a place is on a vertex
_OPEN_SIDES = 2  # A gap with more free vertices beside it is no hole in a building.
_NO_KEYS = np.zeros(0, np.int64)


class Landing(NamedTuple):
    """What would happen to a region. Unless there is a `refusal`, it is ready to be stored."""

    vertices: Ints  # by column
    shifts: Ints  # by column, the layers that it rises
    keys: Ints = _NO_KEYS  # by the region's row; empty if the cells have no place at all
    filled: Cells = Cells.of()  # those cells, and the ground that is added for them
    emptied: Ints = _NO_KEYS
    restored: Cells = Cells.of()  # the ground that they had covered where they were
    filler: Cells = Cells.of()  # of the added ground, what was not asked for
    covered: Cells = Cells.of()  # the ground that they replace
    refusal: str = ""
    obstacles: Cells = Cells.of()  # the columns of the buildings that are in the way
    blocks_road: bool = False


@dataclass(frozen=True, eq=False)
class LandingGround:
    """A town that a region may land in."""

    cache: GridCache
    foundation: Foundation
    cells: Cells  # as they are once the region has left
    vacated: Ints  # the keys that it leaves
    restored: Cells  # the ground that comes back there

    @staticmethod
    def of(
        cache: GridCache,
        foundation: Foundation,
        cells: Cells,
        moved: Ints = _NO_KEYS,
        covered: Cells = Cells.of(),  # noqa: B008
    ) -> LandingGround:
        vacated = removable(cells, moved)
        left = cells.without(vacated)
        restored = covered.take(~left.has(covered.keys))
        return LandingGround(cache, foundation, left.with_rows(restored), vacated, restored)

    def land(
        self, region: TownRegion, middle: Floats, turn: float = 0.0, layers: int = 0
    ) -> Landing:
        """A region's landing with its middle at a place in grid edges, and so many layers up."""
        try:
            vertices = self._match(region, middle, turn)
        except StonewrightError as refusal:
            return Landing(_NO_KEYS, _NO_KEYS, refusal=str(refusal).rstrip("."))
        there = _Stacks.at(self.cells, vertices, self.foundation)
        is_home = len(self.vacated) or not len(region.cells.unlike(self.cells))
        stays = is_home and np.array_equal(vertices, region.vertices)
        shifts = (np.zeros_like(vertices) if stays else _shifts(region, there)) + layers
        landed = region.layers + shifts[region.columns]
        keys = keys_of(vertices[region.columns], landed.clip(0, MAX_LAYERS - 1))
        landing = Landing(vertices, shifts, keys)
        if (landed < _lowest_layers(region)).any():
            return landing._replace(refusal=TOO_LOW)
        if landed.max() >= MAX_LAYERS:
            return landing._replace(refusal=TOO_HIGH)
        rows = Cells.of(keys, region.cells.colors, region.cells.kinds)
        feet = landed[region.feet]
        if len(obstacles := self._obstacles(region, keys, there, is_lifted=layers > 0)):
            return landing._replace(refusal=IN_THE_WAY, obstacles=obstacles)
        if not self._is_whole(region, keys):
            return landing._replace(refusal=TORN)

        kinds = region.cells.kinds[region.feet]
        plinths = there.filled_up_to(np.where(region.stands, feet, 0), kinds)
        patches = self._patches(region, landing)
        filled = patches.with_rows(plinths).with_rows(rows)
        digs = region.stands & (layers < 0)
        dug = there.ground_from(np.where(digs, feet, MAX_LAYERS))
        emptied = np.union1d(np.setdiff1d(self.vacated, self.restored.keys), dug)
        on_road = region.stands & (self.foundation.ground_at(vertices) == ROAD)
        return landing._replace(
            filled=filled,
            emptied=np.setdiff1d(emptied, filled.keys),
            restored=self.restored.without(dug),
            filler=patches if layers > 0 else patches.with_rows(plinths),
            covered=self.cells.at(np.union1d(keys[self.cells.has(keys)], dug)),
            blocks_road=bool(on_road[region.columns[region.buildings >= 0]].any()),
        )

    def _match(self, region: TownRegion, middle: Floats, turn: float) -> Ints:
        xy, wanted = self.cache.adjacency.xy[:-1], region.placed(middle, turn)
        layouts = np.array([region.placed(middle, turn, each) for each in region.layouts])
        low, high = layouts.min(axis=(0, 1)) - _MARGIN, layouts.max(axis=(0, 1)) + _MARGIN
        (near,) = ((xy >= low) & (xy <= high)).all(axis=1).nonzero()
        if not len(near):
            raise StonewrightError(OFF_GRID)
        tree = kd_tree(xy[near] - low)
        for places in layouts:
            if all(tree.find((x, y, 0))[2] < _EXACT for x, y in places - low):
                exact = near[nearest_in(tree, places - low)[0]]
                keys = keys_of(exact[region.columns], region.layers)
                is_free = len(set(exact)) == len(exact) and not self.cache.grid.outer[exact].any()
                if is_free and self._is_whole(region, keys):
                    return exact
        nearest = near[nearest_in(tree, wanted - low)[0]]
        is_far = np.abs(xy[nearest] - wanted).max() > _MARGIN
        if is_far or self.cache.grid.outer[nearest].any():
            raise StonewrightError(OFF_GRID)
        blocked = set(self._built_on(near).tolist())
        return match_columns(self.cache, region, wanted, nearest, blocked)

    def _obstacles(
        self, region: TownRegion, keys: Ints, there: _Stacks, *, is_lifted: bool
    ) -> Cells:
        """The built columns that a cell would be in, on top of unasked, or hidden under."""
        replaced, feet = self.cells.kinds_at(keys), keys[region.feet] % MAX_LAYERS
        needs_ground = region.stands & ~is_built(region.under) & (not is_lifted)
        on_roof = needs_ground & is_built(there.highest_under(feet)[1])
        is_covered = is_built(self.cells.kinds_at(keys + 1)) & (region.buildings < 0)
        is_hidden = is_covered & (replaced != region.cells.kinds)
        is_blocked = is_built(replaced) | is_hidden | on_roof[region.columns]
        found = self.cells.take(
            ranges(*rows_at(self.cells, np.unique(keys[is_blocked] // MAX_LAYERS)))
        )
        return found.take(is_built(found.kinds))

    def _is_whole(self, region: TownRegion, keys: Ints) -> bool:
        order = np.argsort(keys)
        for buildings in (region.buildings[order], region.bodies[order]):
            labels = label_joined(self.cache.adjacency, keys[order], buildings)
            if len(np.unique(labels[buildings >= 0])) > len(np.unique(buildings[buildings >= 0])):
                return False
        return True

    def _patches(self, region: TownRegion, landing: Landing) -> Cells:
        """Cells for the holes that open inside a region where the grid is finer than its own.

        A hole takes after the lowest ground beside it, or after the one building all round it.
        """
        tops = region.grounds
        last = np.append(region.feet[1:], len(region.cells)) - 1  # the row of each column's top
        bases = np.where(tops < 0, region.feet, tops)
        ends = region.layers[bases] + landing.shifts + (tops >= 0)
        order = np.lexsort(
            (region.ranks, ends, region.cells.kinds[bases] != CellKind.STREET, tops < 0)
        )
        order = order[(region.is_inner & region.stands)[order]]
        grid, taken = self.cache.adjacency, landing.vertices
        rings = grid.ring[taken[order]]
        is_hole = (rings >= 0) & ~np.isin(rings, taken) & ~self.cache.grid.outer[rings]
        is_hole &= ~np.isin(rings, self._built_on(rings[is_hole]))
        holes, first = np.unique(rings[is_hole], return_index=True)
        models = order[is_hole.nonzero()[0][first]]

        there = _Stacks.at(self.cells, holes, self.foundation)
        own = np.full(len(grid.ids), -2)  # the building on top at each vertex that is taken
        own[taken] = region.buildings[last]
        around, building = own[grid.ring[holes]], region.buildings[last[models]]
        is_solid = ((around == building[:, None]) | (around == -2)).all(axis=1) & (building >= 0)
        is_solid &= (around == -2).sum(axis=1) - (grid.ring[holes] < 0).sum(axis=1) <= _OPEN_SIDES
        is_solid &= there.highest(there.is_ground) < ends[models]
        ends = np.where(is_solid | (tops[models] >= 0), ends[models], 0)
        ground = there.filled_up_to(ends, region.cells.kinds[bases[models]])
        starts = (bases + (tops >= 0))[models]
        sizes = (last[models] + 1 - starts) * is_solid
        storeys = ranges(starts, sizes)
        keys = keys_of(holes.repeat(sizes), landing.keys[storeys] % MAX_LAYERS)
        return ground.with_rows(Cells.of(keys, *region.cells.take(storeys).columns()[1:]))

    def _built_on(self, vertices: Ints) -> Ints:
        """Those of some vertices that have a building."""
        return vertices[is_built(CellArrays.of(self.cells, vertices).kinds).any(axis=1)]


@dataclass(frozen=True, eq=False)
class _Stacks:
    """What a town has at some vertices."""

    vertices: Ints
    levels: Ints
    kinds: Ints  # (vertices, layers)

    @staticmethod
    def at(cells: Cells, vertices: Ints, foundation: Foundation) -> _Stacks:
        kinds = CellArrays.of(cells, vertices).kinds.astype(np.int64)
        return _Stacks(vertices, foundation.levels_at(vertices), kinds)

    @property
    def _layers(self) -> Ints:
        return np.arange(self.kinds.shape[1])

    @property
    def is_ground(self) -> Bools:
        return (self.kinds != NO_KIND) & ~is_built(self.kinds)

    def highest(self, counts: Bools) -> Ints:
        """The highest layer that counts at each vertex, or -1."""
        return np.where(counts, self._layers, -1).max(axis=1)

    def highest_under(self, layers: Ints) -> tuple[Ints, Ints]:
        """The layer and the kind of the highest cell under a layer at each vertex, or -1 twice."""
        tops = self.highest((self.kinds != NO_KIND) & (self._layers < layers[:, None]))
        return tops, self.kinds[np.arange(len(tops)), tops]  # The last layer is always empty.

    def filled_up_to(self, ends: Ints, kinds: Ints) -> Cells:
        """New ground up to under a layer at each vertex, which carries a cell of some kind."""
        tops, under = self.highest_under(ends)
        starts = np.where(tops < 0, self.levels, tops + 1)
        sizes = np.maximum(ends - starts, 0)
        under = np.where((under == NO_KIND) | is_built(under), CellKind.STREET, under)
        rows, kinds = owners(sizes), np.where(is_built(kinds), under, kinds)
        return Cells.of(keys_of(self.vertices[rows], ranges(starts, sizes)), 0, kinds[rows])

    def ground_from(self, layers: Ints) -> Ints:
        """The keys of the ground in and over a layer at each vertex."""
        rows, found = (self.is_ground & (self._layers >= layers[:, None])).nonzero()
        return keys_of(self.vertices[rows], found)


def _lowest_layers(region: TownRegion) -> Ints:
    """The lowest layer that each cell may land in. At the water, a house would be a quay."""
    return np.minimum(np.isin(region.cells.kinds, ROOFED_KINDS), region.layers)


def _shifts(region: TownRegion, there: _Stacks) -> Ints:
    """The least layers by which each piece must rise, so that none of its columns is buried."""
    paved, feet = there.highest(there.is_ground), region.layers[region.feet]
    ground = np.maximum(paved, there.levels)
    roofs = np.maximum(ground, there.highest(is_built(there.kinds)))
    floors = np.where(is_built(region.under), roofs, ground)  # What stood on a roof may again.
    needed = np.where(region.stands, floors - region.rests, ground + 1 - feet)
    # Ground that brings its own footing goes into the ground that is there, and not on top.
    tops = region.grounds
    flush = np.maximum(there.levels - region.rests, paved - region.layers[tops])
    needed = np.where(region.stands & (tops >= 0) & (region.under == NO_KIND), flush, needed)

    over_paving = np.where(region.buildings >= 0, paved[region.columns] + 1, 0)
    lowest = np.maximum(_lowest_layers(region), over_paving)
    shifts = np.full(len(needed), -MAX_LAYERS)
    np.maximum.at(shifts, region.pieces, needed)
    np.maximum.at(shifts, region.pieces[region.columns], lowest - region.layers)
    return shifts[region.pieces]
