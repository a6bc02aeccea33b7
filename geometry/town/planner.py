"""Planning a town plot by plot, and finding which plots an edit can reach."""

from collections.abc import Iterator, Mapping

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Ints
from .cells import MAX_LAYERS
from .compiled_kit import CompiledTownKit
from .grid_cache import GridCache
from .options import TownOptions
from .plan import Plan, make_plan

REACH = 3  # no rule looks farther than this many edges from what it builds, patches apart
_PLOTS_PER_BATCH = 32


class TownPlanner:
    """Plans one state of one town, in the style that its kit was compiled for."""

    def __init__(
        self, cache: GridCache, cells: Cells, kit: CompiledTownKit, options: TownOptions
    ) -> None:
        self.cache, self.cells, self.kit, self.options = cache, cells, kit, options
        self.style = kit.style

    def plots_in_use(self) -> Ints:
        return self._plots_near(self.cells.keys // MAX_LAYERS, 1)

    def plots_changed_since(self, before: Cells) -> Ints:
        """The plots whose chunks may differ from what they were with the earlier cells."""
        edited = self.cells.keys_changed_since(before) // MAX_LAYERS
        near = self.cache.adjacency.around(edited, 1)
        then, now = (self._patches(cells, near).items() for cells in (before, self.cells))
        relabeled = np.array([key // MAX_LAYERS for key, _ in then ^ now], np.int64)
        return self._plots_near(np.append(edited, relabeled), REACH)

    def all_plans(self, *, details: bool = True) -> Iterator[Plan]:
        # An empty town still needs one plan, to give an empty mesh.
        return self.plans(np.union1d(self.plots_in_use(), [0]), details=details)

    def plans(self, plots: Ints, *, details: bool = True) -> Iterator[Plan]:
        """Plans for these plots, a batch at a time so that the tables stay small."""
        adjacency = self.cache.adjacency
        for first in range(0, len(plots), _PLOTS_PER_BATCH):
            owned = self.cache.plots.vertices(plots[first : first + _PLOTS_PER_BATCH])
            vertices = adjacency.around(owned, REACH)
            grid, patches = adjacency.part(vertices), self._patches(self.cells, vertices)
            site = self.style.site(grid, self.cells, patches, self.options)
            is_owned = np.zeros(len(vertices) + 1, bool)
            is_owned[np.searchsorted(vertices, owned)] = True
            yield make_plan(site, is_owned, self.kit, details=details)

    def _patches(self, cells: Cells, vertices: Ints) -> Mapping[int, int]:
        return self.style.label_patches(self.cache.adjacency, cells, vertices, self.options)

    def _plots_near(self, vertices: Ints, edges: int) -> Ints:
        return np.unique(self.cache.plots.of_vertex[self.cache.adjacency.around(vertices, edges)])
