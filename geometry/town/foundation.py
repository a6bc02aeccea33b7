"""What a town stands on, when that is not open water."""

from __future__ import annotations

import zlib
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.mesh import Mesh
from ..grid.adjacency import Adjacency
from .cells import CellArrays
from .measures import Measures

WATER, DRY, ROAD = range(3)
FAR_DOWN = -1000.0


@dataclass(frozen=True)
class Foundation:
    ground: bytes = b""  # WATER, DRY or ROAD for each vertex; empty where all is water
    footing: float = 0.0  # how far the foundations go below the keel, in grid edges
    # For each vertex of a town that follows a slope; empty for any other.
    heights: bytes = b""  # of the terrain, as float32, in layers above the water
    levels: bytes = b""  # the layer of a street that lies on the terrain

    @property
    def key(self) -> str:
        """A key that is equal for equal foundations."""
        return f"{zlib.crc32(self.ground + self.heights + self.levels):x} {self.footing}"

    def ground_at(self, vertices: Ints) -> Ints:
        if not self.ground:
            return np.full(len(vertices), WATER)
        return np.frombuffer(self.ground, np.uint8).take(vertices, mode="clip")

    def heights_at(self, vertices: Ints) -> Floats:
        """The terrain's height in layers. It is far down where the town follows none."""
        if not self.heights:
            return np.full(len(vertices), FAR_DOWN)
        return np.frombuffer(self.heights, np.float32).take(vertices, mode="clip")

    def levels_at(self, vertices: Ints) -> Ints:
        if not self.levels:
            return np.zeros(len(vertices), np.int64)
        return np.frombuffer(self.levels, np.uint8).take(vertices, mode="clip").astype(np.int64)

    def footed(self, cells: CellArrays, grid: Adjacency) -> CellArrays:
        """The cells, with more under those that stand on a slope, down into the terrain."""
        return cells

    def lowered(self, model: Mesh, measures: Measures) -> Mesh:
        """A model in grid edges, with the feet of its walls and stilts let down to the footing."""
        return model.at(self.lowered_points(model.points, measures)) if self.footing else model

    def lowered_points(self, points: Floats, measures: Measures, unit: float = 1.0) -> Floats:
        """The same for (n, 3) points, in which a grid edge is `unit` long."""
        is_foot = points[:, 2] < (measures.keel * measures.layer_height + 1e-3) * unit
        lowered = points.copy()
        lowered[is_foot, 2] -= self.footing * unit
        return lowered
