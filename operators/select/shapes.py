"""The lines and faces that show some cells of a town as a simple solid, in its local space."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...geometry.cells.table import Cells
from ...geometry.core.arrays import Bools, Floats, Ints, normalized
from ...geometry.town.cells import MAX_LAYERS, ROOFED_KINDS
from ...geometry.town.regions.joins import is_built, keys_beside
from ...scene.town.api import Town
from ...scene.town.stored import read_grid_cache, style_of

_LIGHT = normalized(np.array([-0.35, -0.5, 0.8]))
_SHADE = 0.72  # the brightness of a face that is turned from the light


class CellHull(NamedTuple):
    triangles: Floats  # (n, 3, 3), counter-clockwise from outside
    rows: Ints  # (n,), the cell of each
    is_top: Bools  # (n,)
    rims: Floats  # (m, 2, 3), round the tops and the feet of walls
    uprights: Floats  # (k, 2, 3), at the corners of buildings

    def shaded(self, colors: ArrayLike, opacity: float) -> Floats:
        """The (n, 4) colors of the triangles in a fixed light, from one color or one for each."""
        a, b, c = self.triangles.swapaxes(0, 1)
        light = np.interp(normalized(np.cross(b - a, c - a)) @ _LIGHT, (-0.6, 0.8), (_SHADE, 1))
        return np.column_stack([light[:, None] * np.asarray(colors), np.full(len(light), opacity)])


def hull_of(town: Town, cells: Cells) -> CellHull:
    """Walls where the town's own would stand, under flat tops and hipped roofs."""
    grid, measures = read_grid_cache(town.settings).adjacency, style_of(town.settings).measures
    keys, built = cells.keys, is_built(cells.kinds)
    vertices, layers = np.divmod(keys, MAX_LAYERS)
    beside = cells.kinds_at(keys_beside(grid, keys))
    is_joined = (beside >= 0) & (is_built(beside) == built[:, None])
    has_top, has_foot = ~cells.has(keys + 1), ~cells.has(keys - 1)

    # A cell has two sectors in each of its triangles: one beside each of the two neighbors.
    rows, slots = (grid.fan[vertices] >= 0).nonzero()
    both = np.array([slots, (slots + 1) % grid.degree[vertices[rows]]])
    hub, ends = grid.xy[vertices[rows]], grid.xy[grid.ring[vertices[rows], both]]
    joined = is_joined[rows, both]
    # Walls pass through the middles of the edges that lead to other cells.
    weights = np.where(joined.all(axis=0), 1 / 3, np.where(joined[::-1], 0.5, 0.25))[..., None]
    corner = hub + (weights * (ends - hub)).sum(axis=0)
    middles, is_inner = (hub + ends) / 2, joined.all(axis=0)
    starts, stops = np.concatenate([middles[0], corner]), np.concatenate([corner, middles[1]])
    is_ridge = np.append(joined[0], is_inner), np.append(is_inner, joined[1])
    is_wall, is_corner = ~joined.ravel(), np.arange(joined.size) < len(rows)
    rows, hub = np.tile(rows, 2), np.tile(hub, (2, 1))

    top = measures.flat_top(layers)[rows]
    foot = np.where(layers, measures.flat_top(layers - 1), 0)[rows]
    rise = (measures.ridge - measures.eave) * (np.isin(cells.kinds, ROOFED_KINDS) & (layers > 0))

    def at(xy: Floats, z: Floats) -> Floats:
        return town._bend(np.column_stack([xy * town.cell_size, z * town.layer_height]))

    low, high = ([at(xy, z) for xy in (starts, stops)] for z in (foot, top))
    peaks = top + rise[rows] * np.array([np.ones(len(rows)), *is_ridge])
    caps = np.stack(list(map(at, (hub, starts, stops), peaks)), 1)
    walls = [np.stack(each, 1)[is_wall] for each in ((*low, high[1]), (low[0], *high[::-1]))]
    is_capped = has_top[rows]
    owners = np.concatenate([rows[is_wall], rows[is_wall], rows[is_capped]])
    rims = [np.stack(high, 1)[is_wall & is_capped], np.stack(low, 1)[is_wall & has_foot[rows]]]
    return CellHull(
        np.concatenate([*walls, caps[is_capped]]),
        owners,
        np.arange(len(owners)) >= 2 * is_wall.sum(),
        np.concatenate(rims),
        np.stack([low[0], high[0]], 1)[is_wall & is_corner & built[rows]],
    )
