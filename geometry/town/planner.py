"""Planning a town plot by plot, and finding which plots an edit can reach."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Bools, Ints
from .cells import MAX_LAYERS
from .choices import Choices
from .compiled_kit import CompiledTownKit
from .grid_cache import GridCache
from .options import TownOptions
from .plan import Plan, make_plan
from .site import Site, SiteRoof
from .stair_search import StairSearch
from .survey import Surveyor

REACH = 3  # no rule looks farther than this many edges from what it builds, its survey apart
_PLOTS_PER_BATCH = 32


class TownPlanner:
    """Plans one state of one town, in the style that its kit was compiled for."""

    def __init__(
        self, cache: GridCache, cells: Cells, kit: CompiledTownKit, options: TownOptions
    ) -> None:
        self.cache, self.cells, self.kit, self.options = cache, cells, kit, options
        self.style = kit.style
        self._surveyor = Surveyor(cache, self.style.measures, self.style.label_patches, options)

    def with_cells(self, cells: Cells) -> "TownPlanner":
        return TownPlanner(self.cache, cells, self.kit, self.options)

    def with_choices(self, choices: Choices) -> "TownPlanner":
        return TownPlanner(self.cache, self.cells, self.kit, replace(self.options, choices=choices))

    def plots_in_use(self) -> Ints:
        with_details = np.fromiter(self.options.choices.ids_at, np.int64)
        return self._plots_near(np.append(self.cells.keys // MAX_LAYERS, with_details), 1)

    def plots_changed_since(self, before: Cells, choices: Choices | None = None) -> Ints:
        """The plots whose chunks may differ from what they were with earlier cells and choices."""
        edited, earlier = self.cells.keys_changed_since(before) // MAX_LAYERS, self._surveyor
        if choices is not None and (chosen := choices.vertices_unlike(self.options.choices)):
            edited = np.union1d(edited, chosen)
            earlier = earlier._replace(options=replace(self.options, choices=choices))
        changed = self._surveyor.vertices_changed(earlier, before, self.cells, edited)
        return self._plots_near(changed, REACH)

    def plots_unlike(self, earlier: "TownPlanner") -> Ints:
        """The same for an earlier planner, whose other options are equal."""
        return self.plots_changed_since(earlier.cells, earlier.options.choices)

    def all_plans(self, *, details: bool = True) -> Iterator[Plan]:
        # An empty town still needs one plan, to give an empty mesh.
        return self.plans(np.union1d(self.plots_in_use(), [0]), details=details)

    def plans(self, plots: Ints, *, details: bool = True) -> Iterator[Plan]:
        return (make_plan(*each, self.kit, details=details) for each in self.sites(plots))

    def sites(self, plots: Ints) -> Iterator[tuple[Site, Bools]]:
        """Sites for these plots, each small, and with the vertices that it owns."""
        for first in range(0, len(plots), _PLOTS_PER_BATCH):
            yield self.site_of(self.cache.plots.vertices(plots[first : first + _PLOTS_PER_BATCH]))

    def site_of(self, owned: Ints) -> tuple[Site, Bools]:
        """The site that some vertices need, and which of its own they are."""
        adjacency = self.cache.adjacency
        vertices = adjacency.around(owned, REACH)
        survey = self._surveyor.survey(self.cells, vertices)
        is_owned = np.zeros(len(vertices) + 1, bool)
        is_owned[np.searchsorted(vertices, owned)] = True
        return self.style.site(adjacency.part(vertices), survey, self.options), is_owned

    def roofs_at(self, vertices: Ints) -> dict[int, SiteRoof]:
        """The roofs of those of some vertices that have one to choose."""
        if not len(vertices):
            return {}
        site, _ = self.site_of(vertices)
        roofs = map(site.roof_at, site.row_of(vertices).tolist())
        return {vertex: roof for vertex, roof in zip(vertices.tolist(), roofs, strict=True) if roof}

    def stair_search(self) -> StairSearch:
        return self._surveyor.stair_search(self.cells)

    def _plots_near(self, vertices: Ints, edges: int) -> Ints:
        return np.unique(self.cache.plots.of_vertex[self.cache.adjacency.around(vertices, edges)])
