"""Building bent meshes from a house's pieces, a chunk at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..cells.chunks import Chunk
from ..cells.table import Cells
from ..core.arrays import Ints
from ..core.hashing import checksum_of
from ..core.mesh import NORMALS, REST, Attribute, Mesh
from ..core.wobble import Wobble, bent_normals, values_of
from . import lattice
from .compiled_kit import CompiledHouseKit, paints_for
from .layout import PieceLayout, Placed
from .wall_offsets import WallOffsets

CHUNK = np.array([8, 8, 8])  # asset cells
_CHUNK_START = np.array([1, 1, 0])
_MAX_LOCAL_EDIT = 200  # edited cells, past which it is quicker to look at every chunk
PIECE = "piece"  # a face attribute: the anchor of the piece that the face belongs to


@dataclass(frozen=True, eq=False)
class HouseBuilder:
    kit: CompiledHouseKit
    cells: Cells
    layout: PieceLayout
    wobble: Wobble
    cell_size: float

    def chunks_in_use(self) -> Ints:
        return self._chunks_of(self.kit.rules.anchored(self.layout))

    def chunks_changed(self, changed: Placed, edited: Ints, painted: Ints) -> Ints:
        """The chunks in which a piece came or went, changes color, or is shifted by an edit."""
        kit, keys = self.kit, [self._chunks_of(changed)]
        if len(edited) + len(painted) > _MAX_LOCAL_EDIT:
            return np.union1d(keys[0], self.chunks_in_use())
        span = int(max(np.abs(kit.bounds).max(), np.abs(kit.rules.hulls).max())) + 2
        for key in np.union1d(edited, painted).tolist():
            center = lattice.assets_of(key)
            near = self._pieces_in(center - 2 * span, center + 2 * span)
            affected = (kit.color_cells(near) == key).any(axis=1)
            if key in edited:
                cell = lattice.cells_of(key) - lattice.cells_of(near.cells)
                low, high = kit.inner_bounds[near.poses].transpose(1, 0, 2)
                affected |= ((low <= cell + 1) & (high >= cell - 1)).all(axis=1)
            keys.append(self._chunks_of(near.take(affected)))
        return np.unique(np.concatenate(keys))

    def chunks(self, keys: Ints) -> Iterator[Chunk]:
        """The chunks with these keys, leaving out those that show nothing."""
        for key in keys.tolist():
            low = lattice.assets_of(key)
            placed = self._pieces_in(low, low + CHUNK - 1)
            if not len(placed.poses):
                continue
            colors = self.cells.at(self.kit.color_cells(placed)).colors
            bounds = self.kit.bounds[placed.poses] + lattice.cells_of(placed.cells)[:, None]
            low, high = bounds[:, 0].min(0), bounds[:, 1].max(0)
            offsets = WallOffsets(self.cells, low, high, self.wobble.strength)
            checksum = checksum_of((placed.cells, placed.poses, colors, offsets.shifts))
            fingerprint = f"{checksum:x} {self.wobble} {self.cell_size}"
            yield Chunk(str(key), fingerprint, partial(self._build, placed, colors, offsets))

    def _build(self, placed: Placed, colors: Ints, offsets: WallOffsets) -> Mesh:
        model, copy_of_point, _ = self.kit.meshes.copy(placed.poses, paints_for(colors))
        centers = (lattice.cells_of(placed.cells) + 0.5).astype(np.float32)
        rest = model.points + centers.take(copy_of_point, axis=0)
        jets = self.wobble.bend_jets(offsets.jets(rest))
        anchors = np.repeat(self.kit.rules.anchors(placed), self.kit.face_counts[placed.poses])
        normals = bent_normals(jets, self.kit.normals(placed.poses), model.corners)
        attributes = {
            REST: Attribute("POINT", "FLOAT_VECTOR", rest),
            NORMALS: Attribute("CORNER", "FLOAT_VECTOR", normals),
            PIECE: Attribute("FACE", "INT", anchors),
        }
        return model.at(values_of(jets) * self.cell_size).with_attributes(attributes)

    def _pieces_in(self, low: Ints, high: Ints) -> Placed:
        """The visible pieces whose anchors lie in a box of asset cells."""
        rows = lattice.within(self.layout.assets, low, high)
        return self.kit.visible(self.kit.rules.anchored(self.layout, rows))

    def _chunks_of(self, placed: Placed) -> Ints:
        anchors = lattice.assets_of(self.kit.rules.anchors(self.kit.visible(placed)))
        return np.unique(lattice.asset_keys(anchors - (anchors - _CHUNK_START) % CHUNK))
