"""What is found farther off than a rule may look: passages, patches, stairs and bridges.

An edit's reach is then measured from wherever it changes any of these.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from ..cells.table import CellKind, Cells
from ..core.arrays import Bools, Ints
from ..grid.adjacency import Adjacency
from .bridge import TownBridge
from .cells import FLOOR_KINDS, MAX_LAYERS, keys_of
from .columns import GridColumns
from .grid_cache import GridCache
from .measures import Measures
from .options import TownOptions
from .passages import find_passages
from .stair_search import (
    HIGHEST_CLIMB,
    LONGEST,
    RAMPART_REACH,
    STREET_REACH,
    TERRACE_REACH,
    StairSearch,
)
from .stairs import Stairs
from .tables import true_places

LabelPatches: TypeAlias = Callable[[Adjacency, Cells, Ints, TownOptions], Mapping[int, int]]

STAIRS = "STAIRS"  # the switch that turns them off
_IS_FLOOR, _IS_ROOF, _IS_RAMPART = (
    np.isin(list(CellKind), kinds) for kinds in (FLOOR_KINDS, CellKind.HOUSE, CellKind.RAMPART)
)


class Survey(NamedTuple):
    cells: Cells  # without the passages
    passages: Ints  # their keys
    patches: Mapping[int, int]  # the style's label for each key
    stairs: list[Stairs]  # of which some may be in each other's way
    bridges: list[TownBridge]  # whose quays stand


class Surveyor(NamedTuple):
    cache: GridCache
    measures: Measures
    label_patches: LabelPatches
    options: TownOptions

    def survey(self, cells: Cells, vertices: Ints) -> Survey:
        """All that stands at some vertices, and perhaps some more."""
        reaches = None if _is_flat(cells) else (1, LONGEST)
        return self._survey(cells, vertices, self._with_roofs(cells, vertices, vertices), reaches)

    def vertices_changed(
        self, earlier: "Surveyor", before: Cells, after: Cells, edited: Ints
    ) -> Ints:
        """The edited vertices, and those at which the edit has changed the survey.

        `earlier` has the choices from before the edit.
        """
        around, is_flat = self.cache.adjacency.around, _is_flat(before) and _is_flat(after)
        # A tower or a passage is felt one edge farther.
        feet = around(edited, TERRACE_REACH + (not is_flat))
        with_patches = self._with_roofs(after, around(edited, 1), feet)
        reaches = None if is_flat else (STREET_REACH, RAMPART_REACH)
        then = earlier._survey(before, edited, with_patches, reaches)
        now = self._survey(after, edited, with_patches, reaches)
        keys = [key for key, _ in then.patches.items() ^ now.patches.items()]
        keys += set(then.passages.tolist()) ^ set(now.passages.tolist())
        keys += [v * MAX_LAYERS for each in set(then.stairs) ^ set(now.stairs) for v in each.taken]
        for bridge in set(then.bridges) ^ set(now.bridges):
            keys += [bridge.vertex * MAX_LAYERS, bridge.far_vertex * MAX_LAYERS]
        return np.append(edited, np.array(keys, np.int64) // MAX_LAYERS)

    def stair_search(self, cells: Cells) -> StairSearch:
        foundation = self.options.foundation
        results = self.cache.found_stairs((self.measures, foundation.key))
        return StairSearch(GridColumns(cells, self.cache), self.measures, foundation, results)

    def _with_roofs(self, cells: Cells, vertices: Ints, feet: Ints) -> Ints:
        """Some vertices, and the roofs that stairs at others could lead to."""
        _, roofs = _steps(self.cache.adjacency, cells, feet, _IS_ROOF, 1)
        return np.union1d(vertices, roofs)

    def _survey(
        self, cells: Cells, vertices: Ints, with_patches: Ints, reaches: tuple[int, int] | None
    ) -> Survey:
        """The patches at some vertices with their stairs, and what else is round others.

        `reaches` are those for the stairs of streets and of ramparts. A flat town has none.
        """
        grid, passages = self.cache.adjacency, cells.keys[:0]
        patches = self.label_patches(grid, cells, with_patches, self.options)
        if reaches:
            passages = find_passages(grid, cells, grid.around(vertices, reaches[1] + RAMPART_REACH))
            cells = cells.without(passages) if len(passages) else cells
        search, choices = self.stair_search(cells), self.options.choices
        bridges = [each for each in self.options.bridges if each.stands_in(cells)]
        if STAIRS in self.options.skipped_rules:
            return Survey(cells, passages, patches, search.overridden([], choices), bridges)
        columns = search.columns
        raised = (divmod(key, MAX_LAYERS) for key in patches if key % MAX_LAYERS)
        terraces = {(v, layer) for v, layer in raised if columns[v].get(layer) == CellKind.HOUSE}
        avenues = set(self.options.avenues)
        stairs = [each for each in search.to_terraces(terraces) if avenues.isdisjoint(each.taken)]
        if reaches:
            near, far = (grid.around(vertices, reach) for reach in reaches)
            streets, _ = _steps(grid, cells, near, _IS_FLOOR, 1)
            ramparts, _ = _steps(grid, cells, far, _IS_RAMPART, HIGHEST_CLIMB)
            stairs += search.between_floors(np.union1d(streets, ramparts).tolist())
        return Survey(cells, passages, patches, search.overridden(stairs, choices), bridges)


def _is_flat(cells: Cells) -> bool:
    """Whether all above layer 0 is houses, so that there are no passages and no steps."""
    layers = cells.keys.astype(np.uint8)  # which drops the vertex
    return not (layers * (cells.kinds != CellKind.HOUSE.value)).any()


def _steps(
    grid: Adjacency, cells: Cells, vertices: Ints, is_wanted: Bools, rise: int
) -> tuple[Ints, Ints]:
    """The floors among some columns' tops that have a higher top of a wanted kind beside them.

    Gives the vertex of the lower and of the higher for each such pair.
    """
    if not len(cells):
        return vertices[:0], vertices[:0]
    pairs = np.column_stack([vertices, grid.ring[vertices]])
    rows = cells.keys.searchsorted(keys_of(pairs + 1, 0)) - 1
    layers, kinds = cells.keys[rows] - pairs * MAX_LAYERS, cells.kinds[rows]
    is_top, rises = (rows >= 0) & (layers >= 0), layers - layers[:, :1]
    is_foot = is_top[:, :1] & _IS_FLOOR[kinds[:, :1]]
    row, slot = true_places(is_foot & is_top & is_wanted[kinds] & (rises > 0) & (rises <= rise))
    return vertices[row], pairs[row, slot]
