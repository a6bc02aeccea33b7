"""The outline of some of a town's roofs, as it is drawn."""

from collections.abc import Sequence

import numpy as np

from ...geometry.core.arrays import Floats, transformed
from ...geometry.town.plan import apply_rules
from ..building.api import Cell
from .api import Town


def eaves_of(town: Town, *groups: Sequence[Cell]) -> list[Floats]:
    """The (n, 2, 3) world segments round each group of cells, which are all in one layer."""
    layer = groups[0][0][1]
    columns = [[vertex for vertex, _ in cells] for cells in groups]
    planner = town._planner()
    site, _ = planner.site_of(planner.cache.adjacency.around(np.concatenate(columns), 1))
    grid, context = site.grid, apply_rules(site, planner.kit, details=False).context
    height = (layer + context.measures.eave) * town.layer_height

    def round_columns(vertices: list[int]) -> Floats:
        inside = np.isin(grid.ids[grid.triangles], vertices)
        # A wall joins the two sides of its triangle that lead out of the cells.
        leads_out = np.roll(inside, 1, axis=1) != np.roll(inside, -1, axis=1)
        ends = context.shape.midpoints[grid.sides[leads_out], layer] * town.cell_size
        straight = np.column_stack([ends, np.full(len(ends), height)])
        return transformed(town.bend(straight), town.matrix).reshape(-1, 2, 3)

    return list(map(round_columns, columns))
