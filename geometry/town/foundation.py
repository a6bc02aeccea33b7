"""What a town stands on, when that is not open water."""

from __future__ import annotations

import zlib
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.mesh import Mesh
from .measures import Measures

WATER, DRY, ROAD = range(3)


@dataclass(frozen=True)
class Foundation:
    ground: bytes = b""  # WATER, DRY or ROAD for each vertex; empty where all is water
    footing: float = 0.0  # how far the foundations go below the keel, in grid edges

    @property
    def key(self) -> str:
        """A key that is equal for equal foundations."""
        return f"{zlib.crc32(self.ground):x} {self.footing}"

    def ground_at(self, vertices: Ints) -> Ints:
        if not self.ground:
            return np.full(len(vertices), WATER)
        return np.frombuffer(self.ground, np.uint8).take(vertices, mode="clip")

    def lowered(self, model: Mesh, measures: Measures) -> Mesh:
        """A model in grid edges, with the feet of its walls and stilts let down to the footing."""
        return model.at(self.lowered_points(model.points, measures)) if self.footing else model

    def lowered_points(self, points: Floats, measures: Measures, unit: float = 1.0) -> Floats:
        """The same for (n, 3) points, in which a grid edge is `unit` long."""
        is_foot = points[:, 2] < (measures.keel * measures.layer_height + 1e-3) * unit
        lowered = points.copy()
        lowered[is_foot, 2] -= self.footing * unit
        return lowered
