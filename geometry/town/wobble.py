"""A town's wobble: the houses' field, made gentler. The ground stays put and floors level."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Floats, ranges
from ..core.wobble import Wobble
from .cells import keys_of
from .foundation import Foundation
from .grid_cache import GridCache
from .measures import Measures
from .picking import ShellHit

# A town's walls have few edges, so sharp bends would leave its windows and trim behind.
_STRENGTH, _SCALE = 0.62, 1.35
_CHORD = 0.5  # grid edges of a ray that count as straight once unbent
_REFINEMENTS = 8  # of an unbent point, on whose place the height of the base depends
_SUNK = 0.1  # layers under the terrain, from which on a hit is hidden
_UP, _OPEN_WATER = np.array([0.0, 0.0, 1.0]), Foundation()


class WobbleBase:
    """A smooth surface over the streets of a town on a slope, from which its wobble grows.

    It is no steeper than a wobble can bear without folding. Lengths are in grid edges.
    """

    def __init__(self, cache: GridCache, tops: Floats, wobble: Wobble) -> None:
        self._cache, xy = cache, cache.adjacency.xy[:-1]
        self._corner = np.floor(xy.min(axis=0)) - 2  # whole, so that new land shifts nothing
        places = (np.rint(xy) - self._corner).astype(np.int64)
        heights = np.zeros(places.max(axis=0) + 3)
        for step in np.ndindex(3, 3):
            np.maximum.at(heights, tuple((places + step - 1).T), tops)
        ramp = np.arange(max(heights.shape)) / (wobble.strength * (2 + wobble.scale))
        for _ in range(4):
            falls = ramp[: heights.shape[1]]
            heights = np.rot90(np.maximum.accumulate(heights + falls, axis=1) - falls)
        self._heights, self._key = heights, f"{zlib.crc32(heights.tobytes()):x}"

    def __repr__(self) -> str:
        return self._key  # The key of a town's state holds it.

    def key_on(self, plot: int) -> str:
        """A key for the part of the surface that bends a plot's chunks."""
        adjacency, vertices = self._cache.adjacency, self._cache.plots.vertices(np.array([plot]))
        heights = self.at(adjacency.xy_of(adjacency.around(vertices, 2)))
        return f"{zlib.crc32(np.rint(heights * 1000).astype(np.int64).tobytes()):x}"

    def at(self, xy: Floats) -> Floats:
        places = np.clip(xy - self._corner, 0, np.array(self._heights.shape) - 1.001)
        (x, y), (u, v) = places.T.astype(np.int64), places.T % 1
        near, far = (
            self._heights[x, k] * (1 - u) + self._heights[x + 1, k] * u for k in (y, y + 1)
        )
        return near * (1 - v) + far * v


@dataclass(frozen=True)
class TownWobble:
    wobble: Wobble
    edge_length: float
    measures: Measures
    base: WobbleBase | None = None  # Without one, it grows from the quays.

    def __bool__(self) -> bool:
        return self.wobble.strength > 0

    def key_on(self, plot: int) -> str:
        """A key that is equal for wobbles that bend a plot alike."""
        return f"{replace(self, base=None)} {self.base.key_on(plot) if self.base else ''}"

    def bend(self, points: Floats) -> Floats:
        return self._moved(points, self._field.bend, points) if self else points

    def unbend(self, points: Floats) -> Floats:
        straight = points
        for _ in range(0 if not self else _REFINEMENTS if self.base else 1):
            straight = self._moved(points, self._field.unbend, straight)
        return straight

    def raycast(
        self,
        cache: GridCache,
        cells: Cells,
        origin: Floats,
        direction: Floats,
        foundation: Foundation = _OPEN_WATER,
    ) -> ShellHit | None:
        """The ray's first hit: on a cell, the water, or a terrain that the town follows."""
        hit = self._cast_at_cells(cache, cells, origin, direction, foundation)
        if not foundation.levels:
            return hit
        shells, layer_height = cache.shells, self.edge_length * self.measures.layer_height
        distances, goes_in = shells.terrain_crossings(origin, direction, layer_height, foundation)
        if goes_in.any() and (hit is None or distances[goes_in][0] < hit.distance):
            distance = float(distances[goes_in][0])
            under = shells.cell_at((origin + distance * direction) * (1, 1, 0), layer_height)
            hit = under and ShellHit(distance, None, under)
        elif hit:  # A ray can come onto the grid from inside a hill.
            point = origin + hit.distance * direction + (0, 0, _SUNK * layer_height)
            if len(shells.terrain_crossings(point, _UP, layer_height, foundation)[0]):
                return None
        if not (hit and hit.adjacent):
            return hit
        vertex, layer = hit.adjacent
        layer = max(layer, int(foundation.levels_at(np.array([vertex]))[0]))
        if cells.has(keys_of([vertex], layer))[0]:  # Its bank or its wobble has hidden it.
            return ShellHit(hit.distance, hit.cell or (vertex, layer), None)
        return hit._replace(adjacent=(vertex, layer))

    def _cast_at_cells(
        self,
        cache: GridCache,
        cells: Cells,
        origin: Floats,
        direction: Floats,
        foundation: Foundation,
    ) -> ShellHit | None:
        """The first hit on a cell or the water. The unbent ray is followed chord by chord."""
        layer_height = self.edge_length * self.measures.layer_height
        if not self:
            return cache.shells.raycast(origin, direction, cells, layer_height, foundation)
        margin = self._field.strength * self._field.scale * self.edge_length  # no bend is wider
        entry, leave = cache.shells.spans_near(
            origin, direction, cells, layer_height, margin, is_footed=bool(foundation.levels)
        )
        if not len(entry):
            return None
        step = _CHORD * self.edge_length / np.linalg.norm(direction)
        start = max(entry.min() - step / 2, 0)
        first, last = ((np.array([entry, leave]) - start) // step).astype(np.int64)
        distances = start + np.unique(ranges(first, last - first + 1)) * step
        ends = origin + np.append(distances, distances + step)[:, None] * direction
        for distance, tail, head in zip(distances, *np.split(self.unbend(ends), 2), strict=True):
            hit = cache.shells.raycast(tail, head - tail, cells, layer_height, foundation)
            if hit and hit.distance <= 1:
                return hit._replace(distance=float(distance + hit.distance * step))
        return None

    @cached_property
    def _field(self) -> Wobble:
        wobble = self.wobble
        return Wobble(wobble.strength * _STRENGTH, wobble.scale * _SCALE, wobble.seed, sags=False)

    def _moved(self, points: Floats, move: Callable[[Floats], Floats], unbent: Floats) -> Floats:
        straight = np.divide(points, self.edge_length, dtype=float)
        quay = self.measures.quay * self.measures.layer_height
        straight[:, 2] -= self.base.at(unbent[:, :2] / self.edge_length) if self.base else quay
        return (points + (move(straight) - straight) * self.edge_length).astype(points.dtype)
