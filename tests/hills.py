"""Towns on more than one level, as `{cell: kind}`, for the tests of stairs and walks."""

import numpy as np
import stonewright as sw
from towns import inner, round_grid


def town_of(grid, kinds, seed=0):
    town = sw.Town.create(grid, seed=seed)
    town.fill({cell: cell[0] % 10 for cell in kinds}, kind=kinds)
    return town


def ground(levels, kind="street"):
    return {(v, layer): kind for v, level in levels.items() for layer in range(level + 1)}


def terraces(grid, depth, houses=0.0, seed=0):
    """Streets that step up northward every `depth` meters, with houses on some."""
    random, south = np.random.default_rng(seed), grid.vertices[:, 1].min()
    levels = {v: int((grid.vertices[v, 1] - south) // depth) for v in inner(grid)}
    built = (v for v in levels if random.random() < houses)
    return ground(levels) | {(v, levels[v] + k): "house" for v in built for k in (1, 2)}


def row_along(grid, y, reach=np.inf):
    """The vertices of a line of cells from west to east, one cell wide."""
    xs = np.arange(grid.vertices[:, 0].min(), grid.vertices[:, 0].max(), 0.2)
    row = list(dict.fromkeys(grid.nearest((x, y)) for x in xs if abs(x) <= reach))
    return without_corners(grid, row)


def without_corners(grid, row):
    """A row without the cells that its neighbors in it do not need."""
    kept = row[:1]
    for here, following in zip(row[1:], [*row[2:], None], strict=True):
        if following is None or np.isin(grid.triangles, (kept[-1], following)).sum(1).max() < 2:
            kept.append(here)
    return kept


def walled(storeys, kind="rampart", seed=0):
    """A quay that a wall divides from shore to shore. Gives the grid, the wall and the kinds."""
    grid = round_grid(26.0, seed=seed)
    wall = row_along(grid, 0)
    kinds = ground(dict.fromkeys(inner(grid), 0))
    return grid, wall, kinds | {(v, k): kind for v in wall for k in range(1, storeys + 1)}


def builder_in(town):
    return town._display().builder(town.settings.cell_table.read())


def stairs_of(town):
    """The stairs that are built, by the cell that they stand on."""
    planner = builder_in(town).planner
    return {
        (int(site.grid.ids[each.vertex]), each.layer): each
        for site, owned in planner.sites(planner.plots_in_use())
        for each in site.stairs
        if owned[each.vertex]
    }


def part_at(graph, cell):
    (rows,) = (graph.cells == cell).all(axis=1).nonzero()
    return graph.parts[rows[0]]


def street_rows(town, graph):
    """The row of the graph that stands for each open street cell."""
    kinds = town.kinds
    _, rows = np.unique(graph.cells, axis=0, return_index=True)
    return rows[[kinds.get(tuple(cell)) == "street" for cell in graph.cells[rows].tolist()]]


def largest_share(parts):
    return np.unique(parts, return_counts=True)[1].max() / len(parts)
