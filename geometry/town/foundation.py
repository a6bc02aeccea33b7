"""What a town stands on, when that is not open water."""

from __future__ import annotations

import zlib
from dataclasses import dataclass

import numpy as np

from ..cells.table import CellKind
from ..core.arrays import Bools, Floats, Ints
from ..core.mesh import Mesh
from ..grid.adjacency import Adjacency
from .cells import CellArrays
from .measures import Measures
from .stairs import PARAPET, Stairs

# An approach is a road that ends at a street. A level river lies at the town's water line.
WATER, DRY, ROAD, APPROACH, RIVER, LEVEL_RIVER = range(6)
FAR_DOWN = -1000.0
_KEPT_CLEAR = 0.25  # road widths on either side of its center line

# These are in layers, from the terrain up to the middle of a cell.
_LOWEST_OVERHANG = 1.0  # under a lower cell, nobody could walk
_LOWEST_STOREY = -0.1  # a lower cell is too deep in the ground for windows


@dataclass(frozen=True)
class Foundation:
    ground: bytes = b""  # WATER, DRY, ROAD or the like for each vertex; empty where all is water
    footing: float = 0.0  # how far the foundations go below the keel, in grid edges
    # For each vertex of a town that follows a slope; empty for any other.
    heights: bytes = b""  # of the terrain, as float32, in layers above the water
    levels: bytes = b""  # the layer of a street that lies on the terrain
    roads: tuple[tuple[bytes, float], ...] = ()  # center lines as complex64, and widths, in edges
    paved: tuple[int, ...] = ()  # the vertices at which those roads have street cells

    @property
    def key(self) -> str:
        """A key that is equal for equal foundations."""
        lines = b"".join(line for line, _ in self.roads)
        checksum = zlib.crc32(self.ground + self.heights + self.levels + lines)
        return f"{checksum:x} {self.footing}" + "".join(f" {width}" for _, width in self.roads)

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

    def blocks_road(self, stairs: Stairs) -> bool:
        """Whether stairs would stand in the middle of a road that is a street."""
        if not self.roads or all(self.ground[each] != ROAD for each in stairs.taken):
            return False
        return any(
            stairs.distance_to(np.frombuffer(line, np.complex64)).min()
            < _KEPT_CLEAR * width + PARAPET
            for line, width in self.roads
        )

    def is_footed(self, vertices: Ints, lowest: Ints) -> Bools:
        """Whether columns that begin in these layers reach into the terrain. No bridge does."""
        is_near = lowest < self.heights_at(vertices) + _LOWEST_OVERHANG
        is_bridge = (self.ground_at(vertices) >= RIVER) & (lowest > 0)
        return (is_near | (lowest <= self.levels_at(vertices))) & ~is_bridge

    def footed(self, cells: CellArrays, grid: Adjacency) -> CellArrays:
        """The cells, with more under those that stand on a slope, down into the terrain.

        A house goes on down to the ground, also through the one street cell that it stands on.
        """
        if not self.levels:
            return cells
        filled, colors, kinds = cells
        rows, layers = np.arange(len(filled)), np.arange(filled.shape[1])
        lowest = filled.argmax(axis=1)
        stands = filled[rows, lowest] & self.is_footed(grid.ids, lowest)
        footing = stands[:, None] & (layers < lowest[:, None])
        base = kinds[rows, lowest]
        is_building = (base == CellKind.HOUSE.value) | (base == CellKind.HALL.value)
        below = np.where(is_building, np.int8(CellKind.STREET), base)

        is_on_street = (base == CellKind.STREET.value) & (lowest <= self.levels_at(grid.ids))
        first = lowest + is_on_street
        is_house = stands & (kinds[rows, first] == CellKind.HOUSE.value)
        shows = layers > self.heights_at(grid.ids)[:, None] + _LOWEST_STOREY
        storeys = is_house[:, None] & shows & (layers > 0) & (layers < first[:, None])
        return CellArrays(
            filled | footing,
            np.where(footing | storeys, colors[rows, first, None], colors),
            np.where(storeys, np.int8(CellKind.HOUSE), np.where(footing, below[:, None], kinds)),
        )

    def lowered(self, model: Mesh, measures: Measures) -> Mesh:
        """A model in grid edges, with the feet of its walls and stilts let down to the footing."""
        return model.at(self.lowered_points(model.points, measures)) if self.footing else model

    def lowered_points(self, points: Floats, measures: Measures, unit: float = 1.0) -> Floats:
        """The same for (n, 3) points, in which a grid edge is `unit` long."""
        is_foot = points[:, 2] < (measures.keel * measures.layer_height + 1e-3) * unit
        lowered = points.copy()
        lowered[is_foot, 2] -= self.footing * unit
        return lowered
