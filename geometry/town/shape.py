"""The control points of a site's prisms, which a style's rules move to shape walls and roofs.

Every control is kept for a vertex, an edge or a triangle of the grid, so the prisms that share one
agree, and no rule can open a seam.
"""

from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, dot_2d, normalized, to_the_right
from . import mapping
from .site import Site
from .tables import at, true_places

NO_CROSSING = -1
_BLUNTEST_MITRE = 0.5


class SiteShape:
    """The controls. At first, walls run between the midpoints of edges, and no roof is lifted."""

    def __init__(self, site: Site) -> None:
        self._site = site
        grid, height = site.grid, len(site.layers)
        first, second = site.filled.take(grid.edges.T, axis=0)
        # A wall crosses each edge that has one end filled. A crossing is such an edge and a layer.
        self.walled = first != second  # (edges, layers)
        edge, _ = self.crossings = true_places(self.walled)
        self.crossing_at = np.full(self.walled.shape, NO_CROSSING)
        self.crossing_at[self.walled] = np.arange(len(edge))
        self._filled_end = second[self.walled].astype(np.int64)
        self.inside: Ints = grid.edges[edge, self._filled_end]  # each crossing's filled vertex
        self.outside: Ints = grid.edges[edge, 1 - self._filled_end]

        # In plan: (edges, layers, 2) where walls cross, and each crossing's pull that rounds it.
        start, end = grid.xy_of(grid.edges.T)
        resting = (start + end) / 2
        self.midpoints = np.repeat(resting[:, None], height, axis=1)
        self.softening = np.zeros((len(edge), 2))
        # (edges, 2): from a midpoint at the water to the rim of the shore, and what rounds the rim.
        self.shore, self.shore_bend = np.zeros((2, *resting.shape))
        # In layers: how far roofs are lifted over vertices, midpoints and each corner's peak.
        self.corner_lifts = np.zeros((len(grid.ids), height))
        self.midpoint_lifts = np.zeros((len(grid.edges), height))
        self.peak_lifts = np.zeros((len(grid.triangles), height, 3))

    @cached_property
    def edges_beside(self) -> tuple[Ints, Ints]:
        """The edges before and after each crossing, along its wall with the solid on the left."""
        site, (edge, layer), end = self._site, self.crossings, self._filled_end
        wings = 2 * edge + (1 - end, end)
        is_filled = at(site.filled, site.grid.wings.take(wings), layer)
        before, after = site.grid.wing_edges.take(2 * wings + (end ^ is_filled))
        return before, after

    def steps_along_walls(self) -> tuple[Floats, Floats]:
        """The (crossings, 2) vectors from each crossing to the one before it and the one after."""
        here, layer = at(self.midpoints, *self.crossings), self.crossings[1]
        back, ahead = (at(self.midpoints, edge, layer) - here for edge in self.edges_beside)
        return back, ahead

    @cached_property
    def mitres(self) -> Floats:
        """Each crossing's step one unit out of both walls. Read it only after shaping."""
        back, ahead = self.steps_along_walls()
        arriving, leaving = -normalized(back), normalized(ahead)
        straightness = np.maximum(1 + dot_2d(arriving, leaving), _BLUNTEST_MITRE)
        return to_the_right(arriving + leaving) / straightness[:, None]

    def controls(self, triangles: Ints, layers: Ints) -> Floats:
        """The (p, 2, PLAN_CONTROLS) control points of prisms."""
        grid = self._site.grid
        sides = grid.sides.T.take(triangles, axis=1)
        controls = np.empty((mapping.PLAN_CONTROLS, len(triangles), 2), np.float32)

        def put(first: int, values: Floats, rows: Ints) -> None:
            controls[first : first + 3] = values.take(rows, axis=0)

        put(mapping.CORNER, grid.xy, grid.triangles.T.take(triangles, axis=1))
        midpoints = self.midpoints.reshape(-1, 2)
        softening, mitres = (np.vstack([each, (0, 0)]) for each in (self.softening, self.mitres))
        lower = sides * self.walled.shape[1] + layers
        # A wall in only one of the two layers stands upright through the whole prism.
        in_lower, in_upper = self.walled.take(lower), self.walled.take(lower + 1)
        for index, source in enumerate((lower + (in_upper & ~in_lower), lower + in_upper)):
            put(mapping.MIDPOINT[index], midpoints, source)
            put(mapping.SOFTENING[index], softening, self.crossing_at.take(source))
            put(mapping.MITRE[index], mitres, self.crossing_at.take(lower + index))
        at_water = np.where(layers == 0, sides, -1)
        put(mapping.SHORE, self.shore, at_water)
        put(mapping.SHORE_BEND, self.shore_bend, at_water)
        return np.ascontiguousarray(controls.transpose(1, 2, 0))

    def lifts(self, triangles: Ints, layers: Ints) -> Floats:
        """The (p, LIFT_CONTROLS) lifts of prisms."""
        grid = self._site.grid
        lifts = (
            at(self.corner_lifts, grid.triangles.T.take(triangles, axis=1), layers),
            at(self.midpoint_lifts, grid.sides.T.take(triangles, axis=1), layers),
            at(self.peak_lifts, triangles, layers).T,
        )
        return np.concatenate(lifts, dtype=np.float32).T
