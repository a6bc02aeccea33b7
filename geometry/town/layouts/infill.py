"""Laying out lanes and houses on a part of a built town. No other column changes."""

import warnings
from collections import Counter
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from ...cells.table import CellKind, Cells
from ...core.arrays import Ints
from ...core.errors import StonewrightError, StonewrightWarning
from ...core.steps import Steps, between
from ..cells import MAX_LAYERS, Cell, keys_of
from ..compiled_kit import CompiledTownKit
from ..grid_cache import GridCache
from ..options import TownOptions
from ..planner import TownPlanner
from ..walks import WalkGraph, walk_graph
from .area import Area
from .distances import parts_of
from .draft import Draft
from .houses import HouseLayout, fill_the_rest
from .lanes import lay_lanes
from .streets import StreetNetwork
from .towns import CASTLE, VILLAGE, Request

_TRIES = 8
# So many vertices out of every street's reach, and such a share, get lanes of their own.
_LEAST_APART, _SHARE_APART = 12, 0.7
_GOOD_ENOUGH = 0.06  # the share of the houses that no lane reaches


class InfillAttempt(NamedTuple):
    """The best has the lowest fields."""

    parted: int  # the street cells round the area that it has cut off from the others
    lost: float  # the share of the houses that were left out, since no lane reached them
    is_apart: bool  # whether some lanes lead to no street of the town
    cells: Cells


def fill_in(
    cache: GridCache,
    kit: CompiledTownKit,
    options: TownOptions,
    request: Request,
    cells: Cells,
    vertices: Ints,
) -> Steps[Cells]:
    """A town's cells, with new houses in place of those at some vertices."""
    area = Area(cache, options.foundation, cells, vertices)
    if not area.vertices:
        raise StonewrightError(
            "Those cells have no ground for houses: ramparts, halls and roads stay as they are. "
            "Choose streets, gardens, rock, houses or empty cells."
        )
    if request.hill or request.walls or request.layout == CASTLE:
        _warn("A part of a town gets only lanes and houses: no hill, wall or castle.")
    layout = _Infill(area, kit, replace(options, skipped_rules=frozenset()), request)
    yield from between(0, 0.2, layout.survey(cells))
    attempts: list[InfillAttempt] = []
    for done in range(_TRIES):
        start, end = (1 - 0.8 * 0.5**each for each in (done, done + 1))
        attempts.append(
            (yield from between(start, end, layout.attempt(request.seed * _TRIES + done)))
        )
        if attempts[-1][:2] <= (0, _GOOD_ENOUGH):
            break
    best = min(attempts, key=lambda each: each[:3])
    if best.parted:
        _warn("The new houses may part some streets. Try another seed, or see Show Unreachable.")
    elif best.is_apart and layout.has_other_streets:
        _warn("No street of the town leads to some new lanes. Find them with Show Unreachable.")
    return best.cells


class _Infill:
    def __init__(
        self, area: Area, kit: CompiledTownKit, options: TownOptions, request: Request
    ) -> None:
        self._area, self._kit, self._options, self._request = area, kit, options, request
        self._land = area.land(kit.style.measures)
        streets = area.cells.keys[area.cells.kinds == CellKind.STREET] // MAX_LAYERS
        self.has_other_streets = not area.vertices.issuperset(streets.tolist())

    def survey(self, before: Cells) -> Steps[None]:
        """Find the streets round the area, how they were joined, and what must stay open in it."""
        graph = yield from between(0, 0.5, self._graph(before))
        is_outside = ~np.isin(graph.cells[:, 0], list(self._area.vertices))
        rows = is_outside & (graph.kinds == CellKind.STREET)
        self._joined = _parts_by_key(graph.cells[rows], graph.parts[rows])

        graph = yield from between(0.5, 1, self._graph(self._area.cells))
        self._kept, keys = self._area.crossings(graph), keys_of(*graph.cells.T)
        is_street = (self._area.cells.kinds_at(keys) == CellKind.STREET) & (
            graph.kinds == CellKind.STREET
        )
        streets = graph.cells[is_street][::-1].tolist()  # A column's lowest comes last.
        self._streets = {v: layer for v, layer in streets if v not in self._area.vertices}
        # Stairs have several points over one floor.
        distinct, counts = np.unique(keys, return_counts=True)
        self._stairs = set((distinct[counts > 1] // MAX_LAYERS).tolist())

    def attempt(self, seed: int) -> Steps[InfillAttempt]:
        draft, request = Draft(self._area.cache, self._land, seed), self._request
        starts = yield from between(0, 0.4, self._lay_streets(draft))
        houses = HouseLayout(draft, self._kit.style.generator.quarters, request.height)
        building = houses.build(request.density, detached=request.layout == VILLAGE)
        yield from between(0.4, 0.6, building)
        for vertex in filter(draft.is_free, self._area.tops):
            draft.lay(vertex, CellKind.GARDEN, self._area.tops[vertex])
        fill_the_rest(draft)
        cells = self._merged(draft)
        graph = yield from between(0.6, 1, self._graph(cells))
        return self._judged(draft, cells, graph, starts)

    def _lay_streets(self, draft: Draft) -> Steps[list[Cell]]:
        """Lay lanes from the streets that are there. Gives the start of each that leads to none."""
        land, network = self._land, StreetNetwork(draft)
        for vertex, layer in (*self._streets.items(), *self._kept):
            draft.pave(vertex, layer)
        land.flush &= draft.streets.keys()
        draft.stairs.update(self._stairs & draft.streets.keys())
        draft.low.update(draft.beside(draft.stairs))
        network.joined.update(draft.streets)
        spacing = 4 if self._request.layout == VILLAGE else 3
        yield from between(0, 0.7, lay_lanes(draft, network, spacing))
        pieces = parts_of(draft.rings, list(filter(draft.is_free, land.heights)))
        starts = [(v, land.level(v)) for piece in pieces for v in _own_start(draft, piece)]
        for vertex, layer in starts:
            draft.pave(vertex, layer)
            network.joined.add(vertex)
        if starts:
            yield from between(0.7, 1, lay_lanes(draft, network, spacing))
        return starts

    def _merged(self, draft: Draft) -> Cells:
        """The town's cells and a draft's. Ground that was there stays, and lanes pave it."""
        area, rows = self._area, draft.cells()
        tops = np.full(len(draft.rings), MAX_LAYERS)
        tops[list(area.vertices)] = -1
        tops[list(area.tops)] = list(area.tops.values())
        vertices, layers = np.divmod(rows.keys, MAX_LAYERS)
        lanes = np.array([each for each in area.tops if each in draft.streets], np.int64)
        paving = area.cells.at(keys_of(lanes, tops[lanes]))
        cells = area.cells.with_rows(Cells.of(paving.keys, paving.colors, CellKind.STREET))
        return cells.with_rows(rows.take(layers > tops[vertices]))

    def _judged(
        self, draft: Draft, cells: Cells, graph: WalkGraph, starts: list[Cell]
    ) -> InfillAttempt:
        """An attempt, in which houses that are cut off are left out and such streets planted."""
        area, keys = self._area, keys_of(*graph.cells.T)
        part_of = _parts_by_key(graph.cells, graph.parts)

        def parts_at(floors: list[Cell]) -> set[int]:
            return {part_of.get(vertex * MAX_LAYERS + layer, -1) for vertex, layer in floors}

        town, own = parts_at(list(self._streets.items())), parts_at(starts + self._kept)
        is_reached = np.isin(graph.parts, list(town | own))
        reached = set(map(tuple, graph.cells[is_reached].tolist()))
        houses = {v: each for v, each in draft.columns.items() if each.kind == CellKind.HOUSE}
        lost = [
            vertex
            for vertex, house in houses.items()
            if reached.isdisjoint(product(draft.rings[vertex], range(house.base, house.top)))
        ]
        vertices = cells.keys // MAX_LAYERS
        cells = cells.take(~np.isin(vertices, lost) | area.cells.has(cells.keys))
        cut_off = np.setdiff1d(keys, keys[is_reached])
        cut_off = cut_off[np.isin(cut_off // MAX_LAYERS, list(area.vertices))]
        cut_off = cut_off[cells.kinds_at(cut_off) == CellKind.STREET]
        cells = cells.with_rows(Cells.of(cut_off, cells.at(cut_off).colors, CellKind.GARDEN))

        sizes = Counter((old, part_of[key]) for key, old in self._joined.items() if key in part_of)
        largest = {old: size for (old, _), size in reversed(sizes.most_common())}
        parted = sizes.total() - sum(largest.values())
        is_apart = bool(parts_at(starts) - town)
        return InfillAttempt(parted, len(lost) / max(len(houses), 1), is_apart, cells)

    def _graph(self, cells: Cells) -> Steps[WalkGraph]:
        area = self._area
        return walk_graph(TownPlanner(area.cache, area.near(cells), self._kit, self._options))


def _parts_by_key(cells: Ints, parts: Ints) -> dict[int, int]:
    return dict(zip(keys_of(*cells.T).tolist(), parts.tolist(), strict=True))


def _own_start(draft: Draft, piece: list[int]) -> list[int]:
    """The middle of a piece of free land if most of it is out of every street's reach, or none."""
    apart = [each for each in piece if not _has_street_beside(draft, each)]
    if len(apart) < len(piece) and len(apart) <= max(_SHARE_APART * len(piece), _LEAST_APART):
        return []
    middle = sum(draft.places[each] for each in apart) / len(apart)
    return [min(apart, key=lambda each: (abs(draft.places[each] - middle), each))]


def _has_street_beside(draft: Draft, vertex: int) -> bool:
    level = draft.land.level(vertex)
    return any(abs(draft.streets[each] - level) <= 1 for each in draft.among(vertex, draft.streets))


def _warn(message: str) -> None:
    warnings.warn(message, StonewrightWarning, stacklevel=3)
