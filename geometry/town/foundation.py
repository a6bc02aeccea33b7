"""What a town stands on, when that is not open water."""

from __future__ import annotations

import zlib
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Ints
from ..core.mesh import Mesh
from .cases import KEEL, LAYER_HEIGHT

WATER, DRY, ROAD = range(3)

_AT_THE_KEEL = KEEL * LAYER_HEIGHT + 1e-3


@dataclass(frozen=True)
class Foundation:
    kinds: bytes = b""  # WATER, DRY or ROAD for each vertex; empty where all is water
    footing: float = 0.0  # how far the foundations go below the keel, in grid edges

    @property
    def text(self) -> str:
        return f"{zlib.crc32(self.kinds):x} {self.footing}"

    def kinds_at(self, vertices: Ints) -> Ints:
        if not self.kinds:
            return np.full(len(vertices), WATER)
        return np.frombuffer(self.kinds, np.uint8).take(vertices, mode="clip")

    def founded(self, model: Mesh) -> Mesh:
        """A model in grid edges, with the feet of its walls and stilts let down to the footing."""
        if not self.footing:
            return model
        points = model.points.copy()
        points[points[:, 2] < _AT_THE_KEEL, 2] -= self.footing
        return model.at(points)
