"""Building bent meshes from a house's pieces, a few chunks at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise

import numpy as np

from ..cells.chunks import Chunk
from ..cells.table import Cells
from ..core.arrays import Ints
from ..core.hashing import checksum_of
from ..core.mesh import NORMALS, REST, Attribute, Mesh
from ..core.wobble import Wobble, bent_normals, cofactors_of, values_of
from . import lattice
from .compiled_kit import CompiledHouseKit, paints_for
from .layout import PieceLayout, Placed
from .wall_offsets import WallOffsets

# Asset cells. Chunks are tall, since every object in the file adds to the time of every click.
CHUNK = np.array([8, 8, 32])
_CHUNK_START = np.array([1, 1, 0])
# Chunks are bent in batches, since a single one has too few points to keep numpy busy.
_BATCH_CHUNKS, _BATCH_SPAN = 12, 6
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
        return np.unique(self._chunk_keys(self.kit.visible(self.kit.rules.anchored(self.layout))))

    def chunks_changed(self, changed: Placed, edited: Ints, painted: Ints) -> Ints:
        """The chunks in which a piece came or went, changes color, or is shifted by an edit."""
        kit = self.kit
        keys = [self._chunk_keys(kit.visible(changed))]
        if len(edited) + len(painted) > _MAX_LOCAL_EDIT:
            return np.union1d(keys[0], self.chunks_in_use())
        for key in [*edited.tolist(), *painted.tolist()]:
            near = self._pieces_in(*lattice.assets_of(key) + kit.reach)
            affected = (kit.color_cells(near) == key).any(axis=1)
            if key in edited:
                cell = lattice.cells_of(key) - lattice.cells_of(near.cells)
                low, high = kit.inner_bounds[near.poses].transpose(1, 0, 2)
                affected |= ((low <= cell + 1) & (high >= cell - 1)).all(axis=1)
            keys.append(self._chunk_keys(near.take(affected)))
        return np.unique(np.concatenate(keys))

    def chunks(self, keys: Ints) -> Iterator[Chunk]:
        """The chunks with these sorted keys, leaving out those that show nothing."""
        if not len(keys):
            return
        corners = lattice.assets_of(keys)
        low, high = corners.min(axis=0), corners.max(axis=0) + CHUNK - 1
        if len(keys) > _BATCH_CHUNKS or (high - low > _BATCH_SPAN * CHUNK).any():
            for half in np.array_split(keys, 2):
                yield from self.chunks(half)
        else:
            near = self._pieces_in(low, high)
            rows = np.nonzero(keys[:, None] == self._chunk_keys(near))[1]
            if len(rows):
                yield from self._batch(near.take(rows))

    def _batch(self, placed: Placed) -> Iterator[Chunk]:
        """The chunks of some pieces, which are sorted by chunk. To build one builds them all."""
        keys, starts = np.unique(self._chunk_keys(placed), return_index=True)
        parts = [slice(*ends) for ends in pairwise([*starts.tolist(), None])]
        colors = self.cells.at(self.kit.color_cells(placed)).colors
        bounds = self.kit.bounds[placed.poses] + lattice.cells_of(placed.cells)[:, None]
        lows = np.minimum.reduceat(bounds[:, 0], starts)
        highs = np.maximum.reduceat(bounds[:, 1], starts)
        offsets = WallOffsets(self.cells, lows.min(axis=0), highs.max(axis=0), self.wobble.strength)
        built = cache(partial(self._build, placed, parts, colors, offsets))
        for index, part in enumerate(parts):
            shifts = offsets.shifts_in(lows[index], highs[index])
            checksum = checksum_of((placed.cells[part], placed.poses[part], colors[part], shifts))
            fingerprint = f"{checksum:x} {self.wobble} {self.cell_size}"
            yield Chunk(str(keys[index]), fingerprint, partial(lambda at: built()[at], index))

    def _build(
        self, placed: Placed, parts: list[slice], colors: Ints, offsets: WallOffsets
    ) -> list[Mesh]:
        kit, poses, paints = self.kit, placed.poses, paints_for(colors)
        models = [kit.meshes.copy(poses[part], paints[part]).mesh for part in parts]
        centers = (lattice.cells_of(placed.cells) + 0.5).astype(np.float32)
        rest = np.concatenate([model.points for model in models])
        rest += centers.repeat(kit.point_counts[poses], axis=0)
        jets = self.wobble.bend_jets(offsets.jets(rest))
        points, cofactors = values_of(jets) * self.cell_size, cofactors_of(jets)
        anchors, face_counts = kit.rules.anchors(placed), kit.face_counts[poses]
        meshes, start = [], 0
        for model, part in zip(models, parts, strict=True):
            rows = slice(start, start := start + len(model.points))
            normals = bent_normals(cofactors, kit.normals(poses[part]), model.corners + rows.start)
            attributes = {
                REST: Attribute("POINT", "FLOAT_VECTOR", rest[rows]),
                NORMALS: Attribute("CORNER", "FLOAT_VECTOR", normals),
                PIECE: Attribute("FACE", "INT", anchors[part].repeat(face_counts[part])),
            }
            meshes.append(model.at(points[rows]).with_attributes(attributes))
        return meshes

    def _pieces_in(self, low: Ints, high: Ints) -> Placed:
        """The visible pieces whose anchors lie in a box of asset cells."""
        rows = lattice.within(self.layout.assets, low, high)
        return self.kit.visible(self.kit.rules.anchored(self.layout, rows))

    def _chunk_keys(self, placed: Placed) -> Ints:
        """The chunk of each piece."""
        anchors = lattice.assets_of(self.kit.rules.anchors(placed))
        return lattice.asset_keys(anchors - (anchors - _CHUNK_START) % CHUNK)
