"""The cells that a click takes, and those that a box or a lasso takes."""

import bpy
import numpy as np

from ...geometry.core.arrays import Bools, Floats, Ints, transformed
from ...geometry.core.polylines import encloses
from ...geometry.town.cells import MAX_LAYERS, keys_of
from ...geometry.town.regions.joins import is_built, joined_with, label_buildings
from ...scene.building.api import Cell
from ...scene.town.api import Town
from ...scene.town.stored import read_grid_cache
from ..building.aim import land_height
from ..building.shapes import places_on_ground
from ..common.viewport import view_region
from .selection import bare_vertices

# A building of more columns, such as a town wall, is taken only as far as it is enclosed.
MOST_TAKEN_WHOLE = 24


def clicked_keys(town: Town, cell: Cell) -> Ints:
    """The keys of a cell's building, or of the joined ground of its kind that has none on it."""
    table, key = town.settings.cell_table.read(), keys_of(*np.transpose([cell]))
    if is_built(kind := table.kinds_at(key))[0]:
        return keys_of(*np.transpose(town.building_at(cell)))
    on_top = table.keys[is_built(table.kinds) & table.has(table.keys - 1)] // MAX_LAYERS
    is_open = ~np.isin(table.keys // MAX_LAYERS, on_top[on_top != cell[0]])
    ground = table.take((table.kinds == kind) & is_open)
    return joined_with(read_grid_cache(town.settings).adjacency, ground, key)


def enclosed_keys(context: bpy.types.Context, town: Town, outline: Floats) -> Ints:
    """The keys of the columns that show inside (n, 2) pixels, and of their whole buildings."""
    table = town.settings.cell_table.read()
    vertices, built = table.keys // MAX_LAYERS, is_built(table.kinds)
    is_open = ~table.has(table.keys + 1)
    points = town._centers(table.keys)
    points[~built, 2] += town.layer_height / 2
    is_inside = (built | is_open) & _is_inside(context, transformed(points, town.matrix), outline)

    labels = label_buildings(read_grid_cache(town.settings).adjacency, table)
    owners = np.unique(labels * (vertices.max(initial=0) + 1) + vertices, return_index=True)[1]
    is_small = np.bincount(labels[owners], minlength=len(table))[labels] <= MOST_TAKEN_WHOLE
    is_inside |= built & is_small & np.isin(labels, labels[is_inside])
    return table.keys[np.isin(vertices, vertices[is_inside])]


def enclosed_bare(context: bpy.types.Context, town: Town, outline: Floats) -> Ints:
    """The vertices without a cell that show inside (n, 2) pixels."""
    bare = bare_vertices(town)
    places = places_on_ground(town)[bare] + (0, 0, land_height(town))
    return bare[_is_inside(context, transformed(places, town.matrix), outline)]


def _is_inside(context: bpy.types.Context, points: Floats, outline: Floats) -> Bools:
    """Whether world points show within a closed line of pixels, by the even-odd rule."""
    region = view_region(context)
    matrix = np.array(region.data.perspective_matrix)
    depths = points @ matrix[3, :3] + matrix[3, 3]
    in_front = depths > 0
    shares = transformed(points, matrix)[:, :2] / np.where(in_front, depths, 1)[:, None]
    return encloses(outline, (shares + 1) / 2 * (region.width, region.height)) & in_front
