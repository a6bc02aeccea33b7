"""From a house's pieces to bent meshes, a chunk at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Ints
from ..core.hashing import checksum_of
from ..core.mesh import NORMALS, REST, Attribute, Mesh
from ..core.wobble import Wobble, bent_normals, values_of
from . import lattice
from .compiled_kit import CompiledHouseKit, paints_for
from .flare import Flare
from .layout import PieceLayout, Placed

CHUNK = np.array([8, 8, 8])  # asset cells
_CHUNK_START = np.array([1, 1, 0])
_MANY = 200  # edited cells, past which it is quicker to look at every chunk
PIECE = "piece"  # a face attribute: the anchor of the piece that the face belongs to


class Chunk(NamedTuple):
    key: str
    fingerprint: str
    build: Callable[[], Mesh]


@dataclass(frozen=True, eq=False)
class HouseBuilder:
    stock: CompiledHouseKit
    cells: Cells
    layout: PieceLayout
    wobble: Wobble
    cell_size: float

    def chunks_in_use(self) -> Ints:
        return self._chunks_of(self.stock.rules.anchored(self.layout))

    def chunks_changed(self, changed: Placed, edited: Ints, painted: Ints) -> Ints:
        """Those with a piece that came or went, is pushed by an edited cell, or changes color."""
        stock, keys = self.stock, [self._chunks_of(changed)]
        if len(edited) + len(painted) > _MANY:
            return np.union1d(keys[0], self.chunks_in_use())
        span = int(max(np.abs(stock.bounds).max(), np.abs(stock.rules.hulls).max())) + 2
        for key in np.union1d(edited, painted).tolist():
            center = lattice.assets_of(key)
            rows = lattice.within(self.layout.assets, center - 2 * span, center + 2 * span)
            near = stock.rules.anchored(self.layout, rows)
            near = near.take(stock.face_counts[near.poses] > 0)
            stirred = (near.cells[:, None] + stock.painters[near.poses] == key).any(axis=1)
            if key in edited:
                cell = lattice.cells_of(key) - lattice.cells_of(near.cells)
                low, high = stock.inner_bounds[near.poses].transpose(1, 0, 2)
                stirred |= ((low <= cell + 1) & (high >= cell - 1)).all(axis=1)
            keys.append(self._chunks_of(near.take(stirred)))
        return np.unique(np.concatenate(keys))

    def chunks(self, keys: Ints) -> Iterator[Chunk]:
        """Those of these chunks that show anything."""
        for key in keys.tolist():
            low = lattice.assets_of(key)
            rows = lattice.within(self.layout.assets, low, low + CHUNK - 1)
            placed = self.stock.rules.anchored(self.layout, rows)
            placed = placed.take(self.stock.face_counts[placed.poses] > 0)
            if not len(placed.poses):
                continue
            colors = self.cells.at(placed.cells[:, None] + self.stock.painters[placed.poses]).colors
            bounds = self.stock.bounds[placed.poses] + lattice.cells_of(placed.cells)[:, None]
            flare = Flare(
                self.cells, bounds[:, 0].min(0), bounds[:, 1].max(0), self.wobble.strength
            )
            checksum = checksum_of((placed.cells, placed.poses, colors, flare.pushes))
            fingerprint = f"{checksum:x} {self.wobble} {self.cell_size}"
            yield Chunk(str(key), fingerprint, partial(self._build, placed, colors, flare))

    def _build(self, placed: Placed, colors: Ints, flare: Flare) -> Mesh:
        model, copy_of_point, _ = self.stock.shelf.copy(placed.poses, paints_for(colors))
        centers = (lattice.cells_of(placed.cells) + 0.5).astype(np.float32)
        rest = model.points + centers.take(copy_of_point, axis=0)
        jets = self.wobble.bend_jets(flare.jets(rest))
        anchors = np.repeat(self.stock.rules.anchors(placed), self.stock.face_counts[placed.poses])
        normals = bent_normals(jets, self.stock.normals(placed.poses), model.corners)
        return model.at(values_of(jets) * self.cell_size).with_attributes(
            {
                REST: Attribute("POINT", "FLOAT_VECTOR", rest),
                NORMALS: Attribute("CORNER", "FLOAT_VECTOR", normals),
                PIECE: Attribute("FACE", "INT", anchors),
            }
        )

    def _chunks_of(self, placed: Placed) -> Ints:
        shown = placed.take(self.stock.face_counts[placed.poses] > 0)
        anchors = lattice.assets_of(self.stock.rules.anchors(shown))
        return np.unique(lattice.asset_keys(anchors - (anchors - _CHUNK_START) % CHUNK))
