"""A river in a town: open water between quays, and water gates where a wall crosses it."""

from functools import cached_property

import numpy as np

from ..cells.table import CellKind, Cells
from ..core.arrays import Ints
from .cells import MAX_LAYERS
from .corridors import Corridors
from .foundation import DRY, Foundation
from .ground_plan import NO_FLOOR, GroundPlan, paved_over
from .layouts.distances import cheapest_ways, parts_of, steps_from, way_back

_WATER_GATE = 1.6  # layers from the water to the middle of a cell that spans it
_WIDEST_GATE, _MOST_SKEW = 3, 1.6  # cells over the water, and edges along it
_SMALLEST_HALL, _SMALLEST_WALL = 3, 3  # columns that are worth keeping of one that is cut
_QUAY_REACH = 3  # edges from what is built, over bare banks


class RiverQuays:
    """What the rivers make of a town's cells. The columns at `kept` vertices are the artist's."""

    def __init__(
        self, corridors: Corridors, cells: Cells, foundation: Foundation, kept: set[int]
    ) -> None:
        self._corridors, self._cells, self._foundation = corridors, cells, foundation
        self._rings, outer, self._kept = corridors.cache.rings, corridors.cache.grid.outer, kept
        self._plan = plan = GroundPlan.of(cells, len(outer))
        self._vertices, self._layers = np.divmod(cells.keys, MAX_LAYERS)
        near = steps_from(self._rings, set(self._vertices.tolist()), range(len(outer)), _QUAY_REACH)
        # A harbor's water gets no quay.
        is_land = (foundation.ground_at(np.arange(len(outer))) == DRY) | (plan.floors != NO_FLOOR)
        is_land[self._vertices] = True
        self._free = {v for v in near if is_land[v]} - kept - set(corridors.vertices)
        self._banks = {v for river in corridors.rivers for v in river.banks} & self._free

    def changes(self) -> tuple[Ints, Cells]:
        """The keys of the cells that go, and the quays and water gates that come."""
        cells, vertices, (arches, posts) = self._cells, self._vertices, self._water_gates
        # Only a tower may stand at the water's edge. Anything longer would hide the river.
        quays = self._banks - posts - self._footed_towers
        gone = quays | self._corridors.in_river - self._kept
        quays |= self._remnants(CellKind.HALL, gone) | self._remnants(CellKind.RAMPART, gone)
        blocked, paving = paved_over(cells, self._plan, self._layers_of(quays), self._foundation)
        in_water = np.isin(vertices, list(self._corridors.in_river - self._kept))
        return np.union1d(blocked, cells.keys[in_water]), paving.with_rows(arches)

    def _layers_of(self, quays: set[int]) -> dict[int, int]:
        """A quay keeps its floor, unless that was a step up to a wall."""
        floors, walls = self._plan.floors_or(self._foundation), self._columns_of(CellKind.RAMPART)
        levels = self._foundation.levels_at(np.arange(len(floors)))
        near = steps_from(self._rings, walls, range(len(floors)), 1)
        return {v: int(min(floors[v], levels[v]) if v in near else floors[v]) for v in quays}

    @cached_property
    def _wall_tops(self) -> Ints:
        is_wall, tops = self._cells.kinds == CellKind.RAMPART, np.full(len(self._rings), -1)
        np.maximum.at(tops, self._vertices[is_wall], self._layers[is_wall])
        return tops

    @cached_property
    def _towers(self) -> set[int]:
        tops, walls = self._wall_tops, self._columns_of(CellKind.RAMPART)
        return {each for each in walls if tops[each] > tops[list(self._rings[each])].max()}

    @property
    def _footed_towers(self) -> set[int]:
        """The towers that reach down to the ground. Any other would jut out over the water."""
        return {each for each in self._towers if self._plan.floors[each] == NO_FLOOR}

    def _columns_of(self, kind: CellKind) -> set[int]:
        return set(self._vertices[self._cells.kinds == kind].tolist())

    def _remnants(self, kind: CellKind, gone: set[int]) -> set[int]:
        """What is not worth keeping of the halls or walls that lose some columns.

        A hall keeps only its largest piece. A gate's arch goes with either of its posts.
        """
        rings, columns, left = self._rings, self._columns_of(kind), set[int]()
        spanned = set((self._water_gates[0].keys // MAX_LAYERS).tolist())
        for whole in (set(each) for each in parts_of(rings, columns) if gone.intersection(each)):
            for gate in parts_of(rings, [each for each in whole if self._plan.is_gateway[each]]):
                if gone & whole & {n for each in gate for n in (each, *rings[each])}:
                    left |= set(gate) - self._water_gates[1]
            for rank, piece in enumerate(parts_of(rings, whole - gone - left | whole & spanned)):
                is_hall = kind == CellKind.HALL
                if len(piece) < (_SMALLEST_HALL if is_hall else _SMALLEST_WALL) or (
                    is_hall and rank
                ):
                    left.update(piece)
        return left & self._free

    @cached_property
    def _water_gates(self) -> tuple[Cells, set[int]]:
        """The arches of the walls that cross squarely, and the vertices of their posts."""
        cells, rings, arches, posts = self._cells, self._rings, Cells.of(), set[int]()
        tops, walls = self._wall_tops, self._columns_of(CellKind.RAMPART)
        solid = {v for v in walls & self._banks if not self._plan.is_gateway[v]} - self._towers
        for river in self._corridors.rivers:
            for part in map(set, parts_of(rings, walls & river.vertices - self._kept)):
                ends = {n for each in part for n in rings[each]} & solid
                lefts = {each for each in ends if river.is_left[each]}
                before = cheapest_ways(rings, lefts, dict.fromkeys(part | ends, 1.0).get)
                last = next((each for each in before if each in ends - lefts), None)
                way = [] if last is None else list(way_back(before, last))
                if not 2 < len(way) <= _WIDEST_GATE + 2 or np.ptp(river.along[way]) > _MOST_SKEW:
                    continue
                span, top = way[1:-1], tops[[way[0], way[-1]]]
                lowest = int(np.ceil(river.heights_at(np.array(span)).max() + _WATER_GATE))
                if lowest <= top.min() and not self._corridors.on_road.intersection(way):
                    color = cells.colors[cells.keys.searchsorted(way[0] * MAX_LAYERS + top[0])]
                    keys = np.add.outer(
                        np.array(span) * MAX_LAYERS, np.arange(lowest, top.min() + 1)
                    )
                    arches = arches.with_rows(Cells.of(keys.ravel(), color, CellKind.RAMPART))
                    posts |= {way[0], way[-1]}
        return arches, posts
