"""Shaping in plan: where the midpoints that walls pass through stand in each layer.

Everything is stored per grid edge, so the prisms on both sides of an edge agree.
"""

import numpy as np

from ..core.arrays import Floats, Ints, normalized
from ..styles.harbor.gables import Gables, reachable
from . import mapping
from .cases import SOFT_SHARE
from .site import Site, run_end

_TAPER = 0.04  # of a tower's width per storey
_TAPERING_STOREYS = 5
_SHORTEST_TAPERED = 3
_SOFTNESS = 0.62  # 1 would cut a corner off flat
_BLUNTEST_MITRE = 0.5
_BEACH = (0.2, 0.68)  # the least and most of the way from a midpoint to the open water's vertex


class Footprints:
    """(edges, layers) tables of the walls' path. A wall crosses an edge with one end filled."""

    def __init__(self, site: Site, gables: Gables) -> None:
        self.site = site
        grid = site.grid
        first, second = site.filled[grid.edges[:, 0]], site.filled[grid.edges[:, 1]]
        self.walled = first != second
        edge, layer = self._crossings = np.nonzero(self.walled)
        self._inner_end = second[edge, layer].astype(np.int64)
        self._inside = grid.edges[edge, self._inner_end]
        self._outside = grid.edges[edge, 1 - self._inner_end]

        self.midpoints = self._squared(gables)
        if site.obeys("TAPER"):
            self._taper()
        self._along = self._neighboring_crossings()
        self.softening, self.mitres = self._corners()

    def controls(self, triangles: Ints, layers: Ints) -> Floats:
        """The (p, 2, PLAN_CONTROLS) control points of prisms."""
        grid = self.site.grid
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
        for first, vectors in zip((mapping.SHORE, mapping.SHORE_BEND), self._shore(), strict=True):
            put(first, vectors[sides] * at_water)
        return np.ascontiguousarray(controls.transpose(0, 2, 1))

    def _squared(self, gables: Gables) -> Floats:
        """Midpoints moved for gables. A wall follows the gable above it all the way down."""
        grid = self.site.grid
        resting = (grid.xy[grid.edges[:, 0]] + grid.xy[grid.edges[:, 1]]) / 2
        midpoints = np.repeat(resting[:, None], len(self.site.layers), axis=1)
        midpoints[gables.ends, gables.layer[:, None]] = gables.corners
        on_edge = gables.apex % 2 == 0
        apexes = grid.spokes[gables.vertex[on_edge], gables.apex[on_edge] // 2]
        middles = gables.corners[on_edge].mean(axis=1)
        midpoints[apexes, gables.layer[on_edge]] = reachable(grid, apexes, middles)
        edge, layer = self._crossings
        midpoints[edge, layer] = midpoints[edge, run_end(self.walled)[edge, layer]]
        return midpoints

    def _taper(self) -> None:
        site, (edge, layer) = self.site, self._crossings
        steps = np.minimum(site.storey, _TAPERING_STOREYS) * (site.storeys >= _SHORTEST_TAPERED)
        inward = site.grid.xy[self._inside] - self.midpoints[edge, layer]
        self.midpoints[edge, layer] += inward * _TAPER * steps[self._inside, layer][:, None]

    def _neighboring_crossings(self) -> tuple[Ints, Ints]:
        """For each crossing, the edges before and after it, with the solid on the left."""
        grid, (edge, layer) = self.site.grid, self._crossings
        neighbors = []
        for wing in (1 - self._inner_end, self._inner_end):
            turns_out = self.site.filled[grid.wings[edge, wing], layer]
            neighbors.append(grid.wing_edges[edge, wing, self._inner_end ^ turns_out])
        return neighbors[0], neighbors[1]

    def _corners(self) -> tuple[Floats, Floats]:
        """The softening and the mitre at each midpoint."""
        edge, layer = self._crossings
        here = self.midpoints[edge, layer]
        back, ahead = (self.midpoints[other, layer] - here for other in self._along)
        softening, mitres = np.zeros((2, *self.midpoints.shape))
        if self.site.obeys("SOFT_CORNERS"):
            softening[edge, layer] = (back + ahead) * (_SOFTNESS * SOFT_SHARE / 2)
        arriving, leaving = -normalized(back), normalized(ahead)
        straightness = np.maximum(1 + (arriving * leaving).sum(axis=1), _BLUNTEST_MITRE)
        mitres[edge, layer] = (arriving + leaving)[:, ::-1] * (1, -1) / straightness[:, None]
        return softening, mitres

    def _shore(self) -> tuple[Floats, Floats]:
        """Per edge, the way to the beach's rim, and the correction that rounds the rim."""
        site, (edge, layer) = self.site, self._crossings
        at_water = layer == 0
        edge, inside, outside = edge[at_water], self._inside[at_water], self._outside[at_water]
        draws = site.hash01("beach", inside) * site.hash01("beach", outside)
        width = np.interp(draws, (0, 0.6), _BEACH)
        reach, bend = np.zeros((2, len(self.midpoints), 2))
        reach[edge] = (site.grid.xy[outside] - self.midpoints[edge, 0]) * width[:, None]
        rim = self.midpoints[:, 0] + reach
        back, ahead = (rim[other[at_water]] for other in self._along)
        bend[edge] = (back + ahead - 2 * rim[edge]) / 8
        return reach, bend
