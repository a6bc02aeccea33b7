"""What is found by following cells farther than a rule may look: passages, patches and stairs.

An edit's reach is then measured from wherever it changes any of these.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ..cells.table import CellKind, Cells
from ..core.arrays import Ints
from ..grid.adjacency import Adjacency
from .cells import FLOOR_KINDS, MAX_LAYERS, rows_at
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

LabelPatches: TypeAlias = Callable[[Adjacency, Cells, Ints, TownOptions], Mapping[int, int]]

STAIRS = "STAIRS"  # the switch that turns them off


class Survey(NamedTuple):
    cells: Cells  # without the passages
    passages: Ints  # their keys
    patches: Mapping[int, int]  # the style's label for each key
    stairs: list[Stairs]  # of which some may be in each other's way


class Surveyor(NamedTuple):
    cache: GridCache
    measures: Measures
    label_patches: LabelPatches
    options: TownOptions

    def survey(self, cells: Cells, vertices: Ints) -> Survey:
        """All that stands at some vertices, and perhaps some more."""
        return self._survey(cells, vertices, (1, 1, LONGEST), is_flat=_is_flat(cells))

    def vertices_changed(self, before: Cells, after: Cells, edited: Ints) -> Ints:
        """The edited vertices, and those at which the edit has changed the survey."""
        is_flat = _is_flat(before) and _is_flat(after)
        reaches = TERRACE_REACH + (not is_flat), STREET_REACH, RAMPART_REACH
        then, now = (
            self._survey(each, edited, reaches, is_flat=is_flat) for each in (before, after)
        )
        keys = [key for key, _ in then.patches.items() ^ now.patches.items()]
        keys += set(then.passages.tolist()) ^ set(now.passages.tolist())
        keys += [v * MAX_LAYERS for each in set(then.stairs) ^ set(now.stairs) for v in each.taken]
        return np.append(edited, np.array(keys, np.int64) // MAX_LAYERS)

    def _survey(
        self, cells: Cells, vertices: Ints, reaches: tuple[int, int, int], *, is_flat: bool
    ) -> Survey:
        """The patches, the streets' stairs and the ramparts' stairs, each within its reach."""
        grid, passages = self.cache.adjacency, cells.keys[:0]
        patches = self.label_patches(grid, cells, grid.around(vertices, reaches[0]), self.options)
        if not is_flat:
            passages = find_passages(grid, cells, grid.around(vertices, reaches[2] + RAMPART_REACH))
            cells = cells.without(passages) if len(passages) else cells
        if STAIRS in self.options.skipped_rules:
            return Survey(cells, passages, patches, [])
        columns = GridColumns(cells, self.cache)
        foundation = self.options.foundation
        results = self.cache.found_stairs((self.measures, foundation.key))
        search = StairSearch(columns, self.measures, foundation, results)
        roofs = (divmod(key, MAX_LAYERS) for key in patches if key % MAX_LAYERS)
        stairs = list(
            search.to_terraces({c for c in roofs if columns[c[0]].get(c[1]) == CellKind.HOUSE})
        )
        if not is_flat and len(cells):
            near, far = (grid.around(vertices, reach) for reach in reaches[1:])
            feet = _below(grid, cells, near, FLOOR_KINDS, 1)
            feet |= _below(grid, cells, far, [CellKind.RAMPART], HIGHEST_CLIMB)
            stairs += search.between_floors(feet)
        return Survey(cells, passages, patches, stairs)


def _is_flat(cells: Cells) -> bool:
    """Whether all above layer 0 is houses, so that there are no passages and no steps."""
    return not (cells.keys[cells.kinds != CellKind.HOUSE.value] & (MAX_LAYERS - 1)).any()


def _below(grid: Adjacency, cells: Cells, vertices: Ints, kinds: ArrayLike, rise: int) -> set[int]:
    """Those of some vertices whose top is a floor, beside a top of some kinds that is higher."""
    first, sizes = rows_at(cells, np.column_stack([vertices, grid.ring[vertices]]))
    tops = cells.take(first + sizes - 1)
    rises = tops.keys % MAX_LAYERS - tops.keys[:, :1] % MAX_LAYERS
    is_head = (sizes > 0) & np.isin(tops.kinds, kinds) & (rises > 0) & (rises <= rise)
    is_foot = (sizes[:, 0] > 0) & np.isin(tops.kinds[:, 0], FLOOR_KINDS)
    return set(vertices[is_foot & is_head.any(axis=1)].tolist())
