"""What is found by following cells farther than a rule may look: passages, patches and stairs.

An edit's reach is then measured from wherever it changes any of these.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from ..cells.table import CellKind, Cells
from ..core.arrays import Ints
from ..grid.adjacency import Adjacency
from .cells import FLOOR_KINDS, MAX_LAYERS, rows_at
from .columns import Columns
from .grid_cache import GridCache
from .measures import Measures
from .options import TownOptions
from .passages import find_passages
from .stair_search import HIGHEST_CLIMB, SEARCH_REACH, StairSearch
from .stairs import Stairs

LabelPatches: TypeAlias = Callable[[Adjacency, Cells, Ints, TownOptions], Mapping[int, int]]

STAIRS = "STAIRS"  # the switch that turns them off
_TERRACE_REACH = 2  # edges from a terrace, within which a cell can decide on its stairs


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
        beside = self.cache.adjacency.around(vertices, 1)
        return self._survey(cells, beside, None if _is_flat(cells) else vertices)

    def vertices_changed(self, before: Cells, after: Cells, edited: Ints) -> Ints:
        """The edited vertices, and those at which the edit has changed the survey."""
        around, is_flat = self.cache.adjacency.around, _is_flat(before) and _is_flat(after)
        near = around(edited, _TERRACE_REACH + (not is_flat))  # A tower or a passage adds one.
        far = None if is_flat else around(edited, SEARCH_REACH)
        then, now = (self._survey(cells, near, far) for cells in (before, after))
        keys = [key for key, _ in then.patches.items() ^ now.patches.items()]
        keys += set(then.passages.tolist()) ^ set(now.passages.tolist())
        keys += [each.vertex * MAX_LAYERS for each in set(then.stairs) ^ set(now.stairs)]
        return np.append(edited, np.array(keys, np.int64) // MAX_LAYERS)

    def _survey(self, cells: Cells, with_patches: Ints, with_steps: Ints | None) -> Survey:
        """The patches at some vertices with their stairs, and the other stairs at others."""
        grid, passages = self.cache.adjacency, cells.keys[:0]
        patches = self.label_patches(grid, cells, with_patches, self.options)
        if with_steps is not None:
            passages = find_passages(grid, cells, grid.around(with_steps, SEARCH_REACH + 1))
            cells = cells.without(passages) if len(passages) else cells
        if STAIRS in self.options.skipped_rules:
            return Survey(cells, passages, patches, [])
        columns = Columns(cells, self.cache.rings)
        search = StairSearch(columns, self.cache.places, self.measures)
        roofs = (key for key in patches if key % MAX_LAYERS)
        terraces = [
            k for k in roofs if columns[k // MAX_LAYERS].get(k % MAX_LAYERS) == CellKind.HOUSE
        ]
        stairs = list(search.to_terraces(terraces))
        if with_steps is not None:
            stairs += search.between_floors(_below_a_floor(grid, cells, with_steps).tolist())
        return Survey(cells, passages, patches, stairs)


def _is_flat(cells: Cells) -> bool:
    """Whether all above layer 0 is houses, so that there are no passages and no steps."""
    return not (cells.keys[cells.kinds != CellKind.HOUSE.value] & (MAX_LAYERS - 1)).any()


def _below_a_floor(grid: Adjacency, cells: Cells, vertices: Ints) -> Ints:
    """Those of some vertices whose top is a floor, with a higher one beside it."""
    if not len(cells):
        return vertices[:0]
    first, sizes = rows_at(cells, np.column_stack([vertices, grid.ring[vertices]]))
    tops = cells.take(first + sizes - 1)
    is_floor, layers = (sizes > 0) & np.isin(tops.kinds, FLOOR_KINDS), tops.keys % MAX_LAYERS
    rises = layers - layers[:, :1]
    return vertices[
        is_floor[:, 0] & (is_floor & (rises > 0) & (rises <= HIGHEST_CLIMB)).any(axis=1)
    ]
