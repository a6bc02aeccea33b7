"""Shaping in height: how far each control point of a roof is lifted from its module's height."""

import numpy as np

from ....core.arrays import Bools, Floats, Ints
from ....town import mapping
from ....town.cases import EAVE, RIDGE
from ....town.site import Site, above
from ..gables import Gables

# A roof's height by its distance from the eaves in half edges. Very wide roofs level off.
_PROFILE = np.array([EAVE, RIDGE, 1.2, 1.46, 1.64, 1.74, 1.74])
_GUTTER = EAVE + 0.19  # where the slopes of a gable pass the midpoints beside its ridge
_CONE = 0.32
_SPIRE = 0.85
_SPIRE_STOREYS = 3
_SPIRE_CHANCE = 0.45


class Roofs:
    """Lifts in layers: (vertices, layers), (edges, layers) and (triangles, 3, layers)."""

    def __init__(self, site: Site, gables: Gables) -> None:
        self.site = site
        grid, height = site.grid, len(site.layers)
        self.corners = np.zeros((len(grid.ids), height))
        self.midpoints = np.zeros((len(grid.edges), height))
        self.peaks = np.zeros((len(grid.triangles), 3, height))
        if site.obeys("ROOFS"):
            self._pitch_wide_roofs()
            self._sink_gutters()
            self._raise_cones()
        self._flatten_terraces()
        self._raise_gables(gables)

    def controls(self, triangles: Ints, layers: Ints) -> Floats:
        """The (p, LIFT_CONTROLS) lifts of prisms."""
        grid, lower = self.site.grid, layers[:, None]
        lifts = np.empty((len(triangles), mapping.LIFT_CONTROLS), np.float32)
        corners, midpoints, peaks = np.split(lifts, (mapping.MIDPOINT_LIFT, mapping.PEAK_LIFT), 1)
        corners[:] = self.corners[grid.triangles[triangles], lower]
        midpoints[:] = self.midpoints[grid.sides[triangles], lower]
        peaks[:] = self.peaks[triangles, :, layers]
        return lifts

    def top_height(self, vertices: Ints, layers: Ints) -> Floats:
        """The height of pitched roofs over their vertices, in layers."""
        return layers + RIDGE + self.corners[vertices, layers]

    def _pitch_wide_roofs(self) -> None:
        site, grid = self.site, self.site.grid
        inner = site.pitched & site.all_around(site.pitched) & ~above(site.filled, 2)
        depth = 2 * (site.pitched.astype(np.int8) + inner + (inner & site.all_around(inner))) - 1
        from_ends = np.minimum(depth[grid.edges[:, 0]], depth[grid.edges[:, 1]]) + 1
        from_wings = np.minimum(depth[grid.wings[:, 0]], depth[grid.wings[:, 1]]) + 2
        midpoint_depth = np.minimum(from_ends, from_wings)
        lift_at = np.maximum(_PROFILE - RIDGE, 0)
        self.corners += lift_at[np.maximum(depth, 0)]
        self.midpoints += lift_at[midpoint_depth]

        # A corner that is level with both its midpoints would be flat: crease it upwards.
        triangle, layer = np.nonzero(site.pitched[grid.triangles.T].all(axis=0))
        here = depth[grid.triangles[triangle], layer[:, None]]
        beside = midpoint_depth[grid.sides[triangle], layer[:, None]]
        level = (beside[:, [1, 2, 0]] == here) & (beside[:, [2, 0, 1]] == here)
        self.peaks[triangle, :, layer] = level * np.diff(_PROFILE)[here] / 2

    def _sink_gutters(self) -> None:
        """A ridge runs into a taller wall that it points at; a roof along a wall has a gutter."""
        site, grid = self.site, self.site.grid
        vertex, layer = np.nonzero(site.pitched & (site.count_around(site.covered) > 0))
        rows = np.arange(len(vertex))[:, None]
        taller = site.covered[grid.ring[vertex], layer[:, None]]

        def before(table: Bools) -> Bools:
            return table[rows, site.previous_slot[vertex]]

        def after(table: Bools) -> Bools:
            return table[rows, site.next_slot[vertex]]

        first, last = taller & ~before(taller), taller & ~after(taller)
        head_on = (site.count_around(site.pitched)[vertex, layer] <= 1)[:, None]
        ridge = (first & last) | (head_on & taller & before(first) & after(last))
        row, slot = np.nonzero(taller & ~ridge)
        self.midpoints[grid.spokes[vertex[row], slot], layer[row]] = _GUTTER - RIDGE
        row, slot = np.nonzero(head_on & first & after(last))
        self._raise_peaks(vertex[row], slot, layer[row], RIDGE - _GUTTER)

    def _raise_cones(self) -> None:
        site = self.site
        vertex, layer = np.nonzero(site.tower & site.pitched & site.under_sky & ~site.cottage)
        tall = site.storeys[vertex, layer] >= _SPIRE_STOREYS
        spire = tall & (site.hash01("spire", vertex) < _SPIRE_CHANCE)
        self.corners[vertex, layer] = np.where(spire, _SPIRE, _CONE)

    def _flatten_terraces(self) -> None:
        site, ends = self.site, self.site.grid.edges.T
        terrace = site.flat & (site.layers > 0)
        self.corners[terrace] = EAVE - RIDGE
        self.midpoints[terrace[ends].any(axis=0) & site.filled[ends].all(axis=0)] = EAVE - RIDGE

    def _raise_gables(self, gables: Gables) -> None:
        vertex, layer, slot = gables.vertex, gables.layer, gables.apex // 2
        on_edge = gables.apex % 2 == 0
        self.midpoints[self.site.grid.spokes[vertex, slot][on_edge], layer[on_edge]] = RIDGE - EAVE
        self._raise_peaks(vertex[~on_edge], slot[~on_edge], layer[~on_edge], RIDGE - EAVE)

    def _raise_peaks(self, vertex: Ints, slot: Ints, layer: Ints, lift: float) -> None:
        grid = self.site.grid
        triangle = grid.fan[vertex, slot]
        corner = (grid.triangles[triangle] == vertex[:, None]).argmax(axis=1)
        self.peaks[triangle, corner, layer] = lift
