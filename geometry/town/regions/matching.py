"""Finding a vertex for each column of a region, on a grid that has no exact copy of its shape.

Columns are placed from the middle outward, each beside one that it was joined to, in a beam search.
Then those that were crowded far out swap their way back. Costs are in squared grid edges.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.errors import StonewrightError
from ...core.plane import to_points
from ...core.triangles import components
from ..grid_cache import GridCache
from .region import TownRegion

_TORN = 8.0  # two columns of one building that are no longer beside each other
_PARTED = (0.8, 4.0)  # any other two, in a large region and in a small one
_MERGED = 3.0  # two buildings that were apart, and now touch
_FOLDED = 0.4  # of _PARTED, for any other two columns that did not touch before
_OPENED = 8.0  # a side of a courtyard that has no building on it
_BENT = 1.5  # a row that bends by 60 degrees more or less than it did
_IN_THE_WAY = 0.4  # a building that is there; so little that it only decides between near equals
_SMALL = 40  # columns
_WORK, _WIDEST = 900, 40  # the beam's width times the columns, and its greatest width
_MEMORY = 6  # Of the tries that agree on so many last columns, only the best goes on.
_FAR = 1.3  # the cost of a column's distance, from which it tries to swap
_NOWHERE = -1


class _Try(NamedTuple):
    cost: float
    recent: tuple[int, ...]  # the last vertices that were taken
    vertices: list[int]  # by column
    holders: dict[int, int]  # the column at each vertex


def match_columns(
    cache: GridCache, region: TownRegion, wanted: Floats, nearest: Ints, blocked: Container[int]
) -> Ints:
    """A different inner vertex for each column, near the (n, 2) places that are wanted.

    `nearest` is the vertex that is nearest to each place, and `blocked` those with buildings.
    """
    if len(nearest) == 1:
        return nearest
    search = _ColumnSearch(cache, region, wanted, nearest, blocked)
    best = search.grow()
    search.swap_back(best)
    return np.array(best.vertices, np.int64)


class _ColumnSearch:
    def __init__(
        self,
        cache: GridCache,
        region: TownRegion,
        wanted: Floats,
        nearest: Ints,
        blocked: Container[int],
    ) -> None:
        self._rings, self._places, self._outer = cache.rings, cache.places, cache.grid.outer
        # Rounded, so that ties fall the same way whenever a region comes to the same place.
        self._wanted, self._nearest = to_points(wanted.round(3)).tolist(), nearest.tolist()
        self._blocked, self._pieces = blocked, region.pieces.tolist()
        count = len(nearest)
        # Two columns that are beside each other are one building if they share a storey.
        self._storeys: list[set[tuple[int, int]]] = [set() for _ in range(count)]
        self._members: dict[int, set[int]] = defaultdict(set)  # the columns of each building
        built = np.column_stack([region.columns, region.bodies, region.layers])
        for column, building, layer in built[region.buildings >= 0].tolist():
            self._storeys[column].add((building, layer))
            self._members[building].add(column)
        self._buildings = [{building for building, _ in each} for each in self._storeys]
        parted = float(np.clip(_PARTED[1] * _SMALL / count, *_PARTED))
        self._folded = parted * _FOLDED
        rings = [[other for other in ring if other >= 0] for ring in region.rings.tolist()]
        self._mates = [
            [other for other in ring if self._share(column, other)]
            for column, ring in enumerate(rings)
        ]
        # Stiff joins inside a large block would make it follow the grid's rows, and not turn.
        is_inner = region.is_inner.tolist()
        sizes = [max((len(self._members[b]) for b in each), default=1) for each in self._buildings]
        self._sizes = sizes
        self._joins = [dict.fromkeys(ring, parted) for ring in rings]
        for column, mates in enumerate(self._mates):
            for other in mates:
                is_soft = min(sizes[column], sizes[other]) > _SMALL
                if not (is_soft and (is_inner[column] or is_inner[other])):
                    self._joins[column][other] = _TORN
        self._yards = _courtyards(region)
        walls = {each for column in self._yards for each in rings[column]} - self._yards
        for column in walls:
            self._joins[column] |= dict.fromkeys(walls.intersection(rings[column]), _TORN)
        # For a column, the two before it in each row that it continues.
        self._rows: list[list[tuple[int, int]]] = [[] for _ in range(count)]
        for column, (ring, mates) in enumerate(zip(rings, self._mates, strict=True)):
            if len(ends := ring if len(ring) == 2 else mates) == 2:
                self._rows[ends[0]].append((column, ends[1]))
                self._rows[ends[1]].append((column, ends[0]))
        self._ranks, self._outward = region.ranks.tolist(), np.argsort(region.ranks).tolist()

    def grow(self) -> _Try:
        count = len(self._wanted)
        width = min(max(_WORK // count, 1), _WIDEST)
        beam = [_Try(0.0, (), [_NOWHERE] * count, {})]
        for column in self._order():
            options = sorted(
                (each.cost + self._step_cost(each, column, vertex), index, vertex)
                for index, each in enumerate(beam)
                for vertex in self._beside(each, column)
            )
            if not options:
                vertex = self._nearest_room(beam[0], column)
                options = [(beam[0].cost, 0, vertex)]
            kept: dict[tuple[int, ...], tuple[float, int]] = {}
            for cost, index, vertex in options:
                kept.setdefault((vertex, *beam[index].recent[: _MEMORY - 1]), (cost, index))
                if len(kept) == width:
                    break
            parents, beam = beam, []
            for recent, (cost, index) in kept.items():
                _, _, vertices, holders = parents[index]
                if width > 1:
                    vertices, holders = vertices.copy(), holders.copy()
                vertices[column], holders[recent[0]] = recent[0], column
                beam.append(_Try(cost, recent, vertices, holders))
        return beam[0]

    def swap_back(self, best: _Try) -> None:
        """Swap the columns that are far from their places, wherever that costs less."""
        waiting = self._outward.copy()
        for column in waiting:
            here, home = best.vertices[column], self._nearest[column]
            if abs(self._places[here] - self._wanted[column]) ** 2 < _FAR:
                continue
            near = {home, *self._rings[home], *self._rings[here]} - {here}
            others = (best.holders[vertex] for vertex in near if vertex in best.holders)
            ours = (other for other in others if self._pieces[other] == self._pieces[column])
            swaps = ((self._change(best, column, each), self._ranks[each], each) for each in ours)
            for change, _, other in sorted(swaps):
                if change > -1e-6:
                    break
                _swap(best, column, other)
                buildings = self._buildings[column] | self._buildings[other]
                if all(self._is_whole(best, building) for building in buildings):
                    waiting += [column, other]
                    break
                _swap(best, column, other)

    def _share(self, column: int, other: int) -> bool:
        return not self._storeys[column].isdisjoint(self._storeys[other])

    def _order(self) -> Iterator[int]:
        """The columns from the middle outward, with those of a building one after another."""
        done: set[int] = set()
        for first in self._outward:
            front = [(False, 0, first)]
            while front:
                if (column := heappop(front)[2]) not in done:
                    done.add(column)
                    yield column
                    for other in self._joins[column]:
                        is_mate = other in self._mates[column]
                        heappush(front, (not is_mate, self._ranks[other], other))

    def _step_cost(self, state: _Try, column: int, vertex: int) -> float:
        cost, places, wanted = self._cost(state.holders, column, vertex), self._places, self._wanted
        for middle, first in self._rows[column]:
            if _NOWHERE not in (before := (state.vertices[first], state.vertices[middle])):
                bend = _bend(places[before[0]], places[before[1]], places[vertex])
                change = bend - _bend(wanted[first], wanted[middle], wanted[column])
                cost += _BENT * abs(change) ** 2
        return cost

    def _cost(self, holders: dict[int, int], column: int, vertex: int) -> float:
        """What a column adds at a vertex. A join that is kept counts as a gain."""
        cost = abs(self._places[vertex] - self._wanted[column]) ** 2
        joins, buildings = self._joins[column], self._buildings[column]
        yards = self._yards
        if in_yard := column in yards:
            cost += _OPENED * len(self._rings[vertex])
        for beside in self._rings[vertex]:
            if (other := holders.get(beside)) is None:
                continue
            if in_yard:
                cost -= _OPENED * (2 if other in yards else bool(self._buildings[other]))
            elif buildings and other in yards:
                cost -= _OPENED
            if other in joins:
                cost -= joins[other]
            elif buildings and (theirs := self._buildings[other]) and buildings.isdisjoint(theirs):
                cost += _MERGED
            else:
                cost += self._folded
        return cost + _IN_THE_WAY * (vertex in self._blocked)

    def _beside(self, state: _Try, column: int) -> list[int]:
        """The free vertices that join a column to its building, or else to its piece."""
        joins, vertices = self._joins[column], state.vertices
        placed = [other for other in joins if vertices[other] != _NOWHERE]
        own = [other for other in placed if other in self._mates[column]]
        if placed:
            near = {each for other in own or placed for each in self._rings[vertices[other]]}
        else:
            near = {self._nearest[column], *self._rings[self._nearest[column]]}
        free = [vertex for vertex in near if self._is_free(state, vertex)]
        return free if own else [each for each in free if self._has_room(state, column, each)]

    def _is_free(self, state: _Try, vertex: int) -> bool:
        return not (vertex in state.holders or self._outer[vertex])

    def _has_room(self, state: _Try, column: int, vertex: int) -> bool:
        """Whether the free vertices round one can hold the building that starts there."""
        found, seen = [vertex], {vertex}
        for each in found:
            if len(found) >= self._sizes[column]:
                return True
            found += (v for v in self._rings[each] if v not in seen and self._is_free(state, v))
            seen.update(self._rings[each])
        return False

    def _nearest_room(self, state: _Try, column: int) -> int:
        """For a column that is hemmed in, the nearest free vertex that keeps it joined."""
        placed = [other for other in self._joins[column] if state.vertices[other] != _NOWHERE]
        is_begun = any(self._share(column, other) for other in placed)
        front, seen = [(0.0, self._nearest[column])], {self._nearest[column]}
        while front:
            ring = self._rings[vertex := heappop(front)[1]]
            if self._is_free(state, vertex):
                others = [state.holders[each] for each in ring if each in state.holders]
                if is_begun:
                    fits = any(self._share(column, other) for other in others)
                else:
                    fits = not placed or self._pieces[column] in (self._pieces[o] for o in others)
                    fits = fits and self._has_room(state, column, vertex)
                if fits:
                    return vertex
            for each in set(ring) - seen:
                seen.add(each)
                heappush(front, (abs(self._places[each] - self._wanted[column]), each))
        raise StonewrightError("The grid has no room for those cells there. Move them farther in.")

    def _change(self, state: _Try, column: int, other: int) -> float:
        """How much a swap of two columns adds to the cost."""
        pair, costs = (column, other), []
        for _ in range(2):
            costs.append(sum(self._cost(state.holders, c, state.vertices[c]) for c in pair))
            _swap(state, column, other)
        return costs[1] - costs[0]

    def _is_whole(self, state: _Try, building: int) -> bool:
        left = self._members[building].copy()
        found = [left.pop()]
        for column in found:
            for vertex in self._rings[state.vertices[column]]:
                if (other := state.holders.get(vertex)) in left and self._share(column, other):
                    left.remove(other)
                    found.append(other)
        return not left


def _courtyards(region: TownRegion) -> set[int]:
    """The columns of the small patches of ground that have buildings all round them."""
    is_ground = np.ones(len(region.vertices), bool)
    is_ground[region.columns[region.buildings >= 0]] = False
    is_joined = (region.rings >= 0) & is_ground[region.rings] & is_ground[:, None]
    patches = components(len(is_ground), is_joined.nonzero()[0], region.rings[is_joined])
    is_closed = is_ground & ~np.isin(patches, patches[~region.is_inner])
    return set(np.flatnonzero(is_closed & (np.bincount(patches)[patches] <= _SMALL)).tolist())


def _bend(first: complex, middle: complex, last: complex) -> complex:
    """The turn that a path through three places takes, as a number of size one."""
    turn = (last - middle) / (middle - first)
    return turn / abs(turn)


def _swap(state: _Try, column: int, other: int) -> None:
    vertices = state.vertices
    vertices[column], vertices[other] = vertices[other], vertices[column]
    state.holders[vertices[column]], state.holders[vertices[other]] = column, other
