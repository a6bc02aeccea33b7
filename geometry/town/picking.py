"""Casting rays at the cells' shells, with no mesh.

An inner vertex's shell joins the centers of the triangles round it, and is one layer high. In
plan a ray passes from shell to shell across the walls between them; with the heights at which it
changes layer, that cuts it into stretches that each lie in one cell.
"""

from typing import NamedTuple

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Bools, Floats, Ints, cross_2d, lengths, to_the_right
from ..core.rays import box_spans
from ..grid import Grid
from ..grid.adjacency import Adjacency
from .cells import MAX_LAYERS, Cell, keys_of
from .foundation import Foundation
from .plots import Plots
from .tables import at, true_places

OFF_GRID = -1
_SIDESTEP = 1.37e-9  # grid edges; keeps a line from passing exactly through a shell's corner
_VERTICAL = 1e-12
_EAST = np.array([1.0, 0.0])
_OVERLAP = 1e-9  # of a triangle, so that no ray slips between two


class ShellHit(NamedTuple):
    distance: float  # in lengths of the ray's direction
    cell: Cell | None  # None on water or terrain
    adjacent: Cell | None


class PickingShells:
    """The shells of a grid. Points and `layer_height` are in meters."""

    def __init__(self, grid: Grid, adjacency: Adjacency, plots: Plots) -> None:
        self._grid, self._adjacency, self._plots = grid, adjacency, plots
        self._centers = grid.vertices.take(grid.triangles.T, axis=0).mean(axis=0)
        start, end = grid.vertices.take(adjacency.edges[:-1].T, axis=0)
        self._radius = lengths(end - start).max() * 2 / 3  # no shell reaches farther

    def outline(self, vertex: int) -> Floats:
        """The corners of an inner vertex's shell, counter-clockwise."""
        return self._centers[self._adjacency.fan[vertex, : self._adjacency.degree[vertex]]]

    def cell_at(self, point: Floats, layer_height: float) -> Cell | None:
        distances, vertices = self._crossings(point[:2], _EAST)
        return _cell(vertices[np.searchsorted(distances, 0)], _layer_at(point[2] / layer_height))

    def raycast(
        self,
        origin: Floats,
        direction: Floats,
        cells: Cells,
        layer_height: float,
        foundation: Foundation,
    ) -> ShellHit | None:
        """The first filled cell that the ray enters, or the water if that comes first."""
        breaks, vertices, layers = self._stretches(origin, direction, layer_height)
        on_grid = (vertices != OFF_GRID) & (layers >= 0) & (layers < MAX_LAYERS)
        filled = on_grid & cells.has(keys_of(vertices, np.where(on_grid, layers, 0)))
        shown = layers
        if foundation.levels and len(cells):  # A footing stands for the lowest cell over it.
            rows = np.minimum(cells.keys.searchsorted(keys_of(vertices, 0)), len(cells) - 1)
            columns, lowest = np.divmod(cells.keys[rows], MAX_LAYERS)
            is_footing = on_grid & (columns == vertices) & (layers < lowest)
            is_footing &= foundation.is_footed(vertices, lowest)
            filled, shown = filled | is_footing, np.where(is_footing, lowest, layers)
        entries = np.flatnonzero(filled[1:] & ~filled[:-1]) + 1
        hit = None
        for entry in entries[:1]:
            inside = _cell(vertices[entry], shown[entry])
            before = _cell(vertices[entry - 1], layers[entry - 1])
            hit = ShellHit(float(breaks[entry]), inside, before)

        to_water = -origin[2] / direction[2] if direction[2] else -1.0
        # From below, the water does not hide the undersides of what stands over it.
        if to_water >= 0 and (hit is None or (direction[2] < 0 and to_water < hit.distance)):
            stretch = np.searchsorted(breaks, to_water, side="right") - 1
            if vertices[stretch] != OFF_GRID and not filled[stretch]:
                return ShellHit(float(to_water), None, (int(vertices[stretch]), 0))
        return hit

    def terrain_crossings(
        self, origin: Floats, direction: Floats, layer_height: float, foundation: Foundation
    ) -> tuple[Floats, Bools]:
        """The sorted distances at which a ray passes the terrain, and whether it goes in there.

        The terrain is taken to be flat within each triangle of the grid.
        """
        heading = direction[:2] if direction[:2].any() else _EAST
        fans = self._adjacency.fan[self._along(origin[:2], heading, self._radius)]
        corners = self._grid.triangles[np.unique(fans[fans >= 0])].T
        heights = foundation.heights_at(corners) * layer_height
        a, b, c = np.dstack([self._grid.vertices[corners], heights]) - origin
        # Each corner's weight where the ray's line meets the plane of its triangle.
        weights = np.cross([b, c, a], [c, a, b]) @ direction
        total = weights.sum(axis=0)
        weights /= np.where(total == 0, np.nan, total)
        distances = (weights * ([a, b, c] @ direction)).sum(axis=0) / (direction @ direction)
        (met,) = ((weights >= -_OVERLAP).all(axis=0) & (distances >= 0)).nonzero()
        met = met[np.argsort(distances[met])]
        return distances[met], total[met] < 0

    def spans_near(
        self,
        origin: Floats,
        direction: Floats,
        cells: Cells,
        layer_height: float,
        margin: float,
        *,
        is_footed: bool,
    ) -> tuple[Floats, Floats]:
        """The distances between which a ray could hit something if it strayed `margin` in plan."""
        margin += self._radius
        heading = direction[:2] if direction[:2].any() else _EAST
        vertices = self._along(origin[:2], heading, margin * np.sqrt(2))
        first, stop = cells.keys.searchsorted(keys_of(vertices, [[0], [MAX_LAYERS]]))
        built = first < stop
        layers = cells.keys[[first[built], stop[built] - 1]] % MAX_LAYERS
        layers[0] *= not is_footed
        columns = np.empty((2, layers.shape[1], 3))
        columns[..., :2] = self._grid.vertices[vertices[built]]
        columns[..., 2] = (layers + [[-0.5], [0.5]]) * layer_height
        land = self._plots.centers.T * self._grid.edge_length
        half = Plots.RADIUS * self._grid.edge_length
        water = [(*land.min(axis=1) - half, 0), (*land.max(axis=1) + half, 0)]
        boxes = np.vstack([columns.swapaxes(0, 1), [water]])
        boxes[..., :2] += [[-margin], [margin]]
        entry, leave = box_spans(origin, direction, boxes)
        return entry[entry <= leave], leave[entry <= leave]

    def _stretches(
        self, origin: Floats, direction: Floats, layer_height: float
    ) -> tuple[Floats, Ints, Ints]:
        """The distance at which each stretch of the ray begins, and its vertex and layer."""
        vertical = np.hypot(*direction[:2]) <= _VERTICAL * abs(direction[2])
        walls, vertices = self._crossings(origin[:2], _EAST if vertical else direction[:2])
        breaks = [np.zeros(1), np.zeros(0) if vertical else walls]
        if direction[2]:
            floors = (np.arange(MAX_LAYERS + 2) - 0.5) * layer_height
            breaks.append((floors - origin[2]) / direction[2])
        starts = np.unique(np.maximum(np.concatenate(breaks), 0))
        past_the_end = starts[-1] + self._grid.edge_length / np.abs(direction).max() / 2
        middles = (starts + np.append(starts[1:], past_the_end)) / 2
        along = np.searchsorted(walls, middles * (not vertical))
        return (
            starts,
            vertices[along],
            _layer_at((origin[2] + middles * direction[2]) / layer_height),
        )

    def _crossings(self, point: Floats, heading: Floats) -> tuple[Floats, Ints]:
        """The sorted distances at which a line crosses walls, and the vertices between them."""
        vertices = self._along(point, heading, self._radius)
        fan, degree = self._adjacency.fan.take(vertices, axis=0), self._adjacency.degree[vertices]
        offsets = self._centers.take(fan, axis=0) - point
        side = cross_2d(heading, offsets) - _SIDESTEP * self._grid.edge_length * np.hypot(*heading)
        # The line enters a shell where its outline passes from the line's left to its right.
        row, slot = true_places((side <= 0) & (fan >= 0))
        before = (slot - 1) % degree[row]
        enters = (side[row, before] > 0) & (fan[row, before] >= 0)
        row, slot, before = row[enters], slot[enters], before[enters]
        share = side[row, before] / (side[row, before] - side[row, slot])
        start, end = at(offsets, row, np.array([before, slot]))
        distances = (start + (end - start) * share[:, None]) @ heading / (heading @ heading)
        entered = np.where(self._grid.outer[vertices[row]], OFF_GRID, vertices[row])
        order = np.argsort(distances)
        return distances[order], np.append(OFF_GRID, entered[order])

    def _along(self, point: Floats, heading: Floats, distance: float) -> Ints:
        """The vertices within a distance of a line."""
        across, unit = to_the_right(heading) / np.hypot(*heading), self._grid.edge_length
        line = point @ across
        apart = np.abs(self._plots.centers @ (across * unit) - line)
        vertices = self._plots.vertices(np.flatnonzero(apart <= distance + Plots.RADIUS * unit))
        apart = np.abs(self._grid.vertices.take(vertices, axis=0) @ across - line)
        return vertices[apart <= distance]


def _layer_at(heights: Floats) -> Ints:
    """The layer at heights that are in layers above the water."""
    return np.floor(np.clip(heights + 0.5, -1, MAX_LAYERS)).astype(np.int64)


def _cell(vertex: Ints | int, layer: Ints | int) -> Cell | None:
    return (int(vertex), int(layer)) if vertex != OFF_GRID and 0 <= layer < MAX_LAYERS else None
