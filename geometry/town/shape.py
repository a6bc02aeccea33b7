"""The control points of a site's prisms, which a style's rules move to shape walls and roofs.

Every control is kept for a vertex, an edge or a triangle of the grid, so the prisms that share one
agree, and no rule can open a seam.
"""

from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, normalized
from . import mapping
from .site import Site

_BLUNTEST_MITRE = 0.5


class SiteShape:
    """The controls. At first, walls run between the midpoints of edges, and no roof is lifted."""

    def __init__(self, site: Site) -> None:
        self._site = site
        grid, height = site.grid, len(site.layers)
        first, second = site.filled[grid.edges[:, 0]], site.filled[grid.edges[:, 1]]
        # A wall crosses each edge that has one end filled. A crossing is such an edge and a layer.
        self.walled = first != second  # (edges, layers)
        edge, _ = self.crossings = np.nonzero(self.walled)
        self._filled_end = second[self.crossings].astype(np.int64)
        self.inside: Ints = grid.edges[edge, self._filled_end]  # each crossing's filled vertex
        self.outside: Ints = grid.edges[edge, 1 - self._filled_end]

        # In plan, (edges, layers, 2): where a wall crosses, and the pull that rounds it there.
        resting = (grid.xy[grid.edges[:, 0]] + grid.xy[grid.edges[:, 1]]) / 2
        self.midpoints = np.repeat(resting[:, None], height, axis=1)
        self.softening = np.zeros(self.midpoints.shape)
        # (edges, 2): from a midpoint at the water to the rim of the shore, and what rounds the rim.
        self.shore, self.shore_bend = np.zeros((2, *resting.shape))
        # In layers: how far roofs are lifted over vertices, midpoints and each corner's peak.
        self.corner_lifts = np.zeros((len(grid.ids), height))
        self.midpoint_lifts = np.zeros((len(grid.edges), height))
        self.peak_lifts = np.zeros((len(grid.triangles), 3, height))

    @cached_property
    def edges_beside(self) -> tuple[Ints, Ints]:
        """The edges before and after each crossing, along its wall with the solid on the left."""
        site, (edge, layer), end = self._site, self.crossings, self._filled_end
        before, after = (
            site.grid.wing_edges[edge, wing, end ^ site.filled[site.grid.wings[edge, wing], layer]]
            for wing in (1 - end, end)
        )
        return before, after

    def steps_along_walls(self) -> tuple[Floats, Floats]:
        """The (crossings, 2) vectors from each crossing to the one before it and the one after."""
        here, layer = self.midpoints[self.crossings], self.crossings[1]
        back, ahead = (self.midpoints[edge, layer] - here for edge in self.edges_beside)
        return back, ahead

    @cached_property
    def mitres(self) -> Floats:
        """The (edges, layers, 2) steps one unit out of both walls. Read it only after shaping."""
        back, ahead = self.steps_along_walls()
        arriving, leaving = -normalized(back), normalized(ahead)
        straightness = np.maximum(1 + (arriving * leaving).sum(axis=1), _BLUNTEST_MITRE)
        mitres = np.zeros(self.midpoints.shape)
        mitres[self.crossings] = (arriving + leaving)[:, ::-1] * (1, -1) / straightness[:, None]
        return mitres

    def controls(self, triangles: Ints, layers: Ints) -> Floats:
        """The (p, 2, PLAN_CONTROLS) control points of prisms."""
        grid = self._site.grid
        sides, lower = grid.sides[triangles], layers[:, None]
        controls = np.empty((len(triangles), mapping.PLAN_CONTROLS, 2), np.float32)

        def put(first: int, values: Floats) -> None:
            controls[:, first : first + 3] = values

        put(mapping.CORNER, grid.xy[grid.triangles[triangles]])
        # A wall in only one of the two layers stands upright through the whole prism.
        in_lower, in_upper = self.walled[sides, lower], self.walled[sides, lower + 1]
        for index, source in enumerate((lower + (in_upper & ~in_lower), lower + in_upper)):
            put(mapping.MIDPOINT[index], self.midpoints[sides, source])
            put(mapping.SOFTENING[index], self.softening[sides, source])
            put(mapping.MITRE[index], self.mitres[sides, lower + index])
        at_water = (layers == 0)[:, None, None]
        put(mapping.SHORE, self.shore[sides] * at_water)
        put(mapping.SHORE_BEND, self.shore_bend[sides] * at_water)
        return np.ascontiguousarray(controls.transpose(0, 2, 1))

    def lifts(self, triangles: Ints, layers: Ints) -> Floats:
        """The (p, LIFT_CONTROLS) lifts of prisms."""
        grid, lower = self._site.grid, layers[:, None]
        lifts = (
            self.corner_lifts[grid.triangles[triangles], lower],
            self.midpoint_lifts[grid.sides[triangles], lower],
            self.peak_lifts[triangles, :, layers],
        )
        return np.concatenate(lifts, axis=1, dtype=np.float32)
