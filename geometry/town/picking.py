"""Casting rays at the cells' shells, with no mesh.

An inner vertex's shell joins the centers of the triangles round it, and is one layer high. In
plan a ray passes from shell to shell across the walls between them; with the heights at which it
changes layer, that cuts it into stretches that each lie in one cell.
"""

from typing import NamedTuple

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Floats, Ints, cross_2d
from ..grid import Grid
from ..grid.adjacency import Adjacency
from .cells import MAX_LAYERS, Cell, keys_of, top_layer

OFF_GRID = -1
_SIDESTEP = 1.37e-9  # grid edges; keeps a line from passing exactly through a shell's corner
_VERTICAL = 1e-12


class ShellHit(NamedTuple):
    distance: float  # in lengths of the ray's direction
    cell: Cell | None  # None on water
    adjacent: Cell | None


class PickingShells:
    """The shells of a grid. Points and `layer_height` are in meters."""

    def __init__(self, grid: Grid, adjacency: Adjacency) -> None:
        self._topology = adjacency
        self._edge_length = grid.edge_length
        self._centers = grid.vertices[grid.triangles].mean(axis=1)
        # One wall for each edge with a triangle on both sides: from the right one to the left.
        hub, slot = np.nonzero(adjacency.fan >= 0)
        tip, left = adjacency.ring[hub, slot], adjacency.fan[hub, slot]
        right = adjacency.fan[hub, (slot - 1) % adjacency.degree[hub]]
        wall = (hub < tip) & (right >= 0)
        inner = np.where(grid.outer, OFF_GRID, np.arange(len(grid.outer)))
        self._ends = np.stack([right[wall], left[wall]])
        self._between = inner[np.stack([hub[wall], tip[wall]])]

    def outline(self, vertex: int) -> Floats:
        """The corners of an inner vertex's shell, counter-clockwise."""
        return self._centers[self._topology.fan[vertex, : self._topology.degree[vertex]]]

    def cell_at(self, point: Floats, layer_height: float) -> Cell | None:
        distances, vertices = self._crossings(point[:2], np.array([1.0, 0.0]))
        return _cell(vertices[np.searchsorted(distances, 0)], _layer_at(point[2] / layer_height))

    def raycast(
        self, origin: Floats, direction: Floats, cells: Cells, layer_height: float
    ) -> ShellHit | None:
        """The first filled cell that the ray enters, or the water if that comes first."""
        breaks, vertices, layers = self._stretches(
            origin, direction, top_layer(cells), layer_height
        )
        on_grid = (vertices != OFF_GRID) & (layers >= 0) & (layers < MAX_LAYERS)
        filled = on_grid & cells.has(keys_of(vertices, np.where(on_grid, layers, 0)))
        entries = np.flatnonzero(filled[1:] & ~filled[:-1]) + 1
        hit = None
        for entry in entries[:1]:
            inside, before = (_cell(vertices[i], layers[i]) for i in (entry, entry - 1))
            hit = ShellHit(float(breaks[entry]), inside, before)

        to_water = -origin[2] / direction[2] if direction[2] else -1.0
        # From below, the water does not hide the undersides of what stands over it.
        if to_water >= 0 and (hit is None or (direction[2] < 0 and to_water < hit.distance)):
            stretch = np.searchsorted(breaks, to_water, side="right") - 1
            if vertices[stretch] != OFF_GRID and not filled[stretch]:
                return ShellHit(float(to_water), None, (int(vertices[stretch]), 0))
        return hit

    def _stretches(
        self, origin: Floats, direction: Floats, top: int, layer_height: float
    ) -> tuple[Floats, Ints, Ints]:
        """The distance at which each stretch of the ray begins, and its vertex and layer."""
        vertical = np.hypot(*direction[:2]) <= _VERTICAL * abs(direction[2])
        walls, vertices = self._crossings(
            origin[:2], np.array([1.0, 0]) if vertical else direction[:2]
        )
        breaks = [np.zeros(1), np.zeros(0) if vertical else walls]
        if direction[2]:
            floors = (np.arange(top + 3) - 0.5) * layer_height
            breaks.append((floors - origin[2]) / direction[2])
        starts = np.unique(np.maximum(np.concatenate(breaks), 0))
        past_the_end = starts[-1] + self._edge_length / np.abs(direction).max() / 2
        middles = (starts + np.append(starts[1:], past_the_end)) / 2
        along = np.searchsorted(walls, middles * (not vertical))
        return (
            starts,
            vertices[along],
            _layer_at((origin[2] + middles * direction[2]) / layer_height),
        )

    def _crossings(self, point: Floats, heading: Floats) -> tuple[Floats, Ints]:
        """The sorted distances at which a line crosses walls, and the vertices between them."""
        offsets = self._centers - point
        side = cross_2d(heading, offsets) - _SIDESTEP * self._edge_length * np.hypot(*heading)
        on_left = side > 0
        crossed = np.flatnonzero(on_left[self._ends[0]] != on_left[self._ends[1]])
        right, left = self._ends[:, crossed]
        share = side[right] / (side[right] - side[left])
        places = offsets[right] + (offsets[left] - offsets[right]) * share[:, None]
        distances = (places * heading).sum(axis=1) / (heading**2).sum()
        entered = self._between[on_left[left].astype(np.int64), crossed]
        order = np.argsort(distances)
        return distances[order], np.append(OFF_GRID, entered[order])


def _layer_at(heights: Floats) -> Ints:
    """The layer at heights that are in layers above the water."""
    return np.floor(np.clip(heights + 0.5, -1, MAX_LAYERS)).astype(np.int64)


def _cell(vertex: Ints | int, layer: Ints | int) -> Cell | None:
    return (int(vertex), int(layer)) if vertex != OFF_GRID and 0 <= layer < MAX_LAYERS else None
