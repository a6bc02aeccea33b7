"""Building bent meshes from a house's pieces, a few chunks at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from ..cells.chunks import Chunk
from ..cells.table import Cells
from ..core.arrays import Bools, Floats, Ints
from ..core.hashing import checksum_of
from ..core.wobble import Wobble, bent_normals, cofactors_of, values_of
from . import lattice
from .bent_pieces import BentPieces
from .compiled_kit import CompiledHouseKit
from .layout import PieceLayout, Placed
from .wall_offsets import WallOffsets

# Asset cells. A click writes a few whole chunks, but every object in the file adds to its time.
CHUNK = np.array([14, 14, 32])
_CHUNK_START = np.array([1, 1, 0])
# Chunks are bent in batches, since a single one has too few points to keep numpy busy.
_BATCH_CHUNKS, _BATCH_SPAN = 6, 4
_BLOCK = 64  # asset cells along the side of a cube whose pieces or edits are handled together
_BATCH_POINTS = 20_000  # bent at once within such a cube
_MAX_LOCAL_EDIT = 200  # edited cells, past which it is quicker to look at every chunk

Bent: TypeAlias = tuple[Floats, Floats]  # (n, 3) points and (c, 3) normals at the corners


class Shown(NamedTuple):
    """The chunks before an edit. Most of their pieces stay as they are, and are not bent again."""

    layout: PieceLayout
    read: Callable[[str], Bent | None]  # a chunk, unless it has changed since it was built
    edited: Ints


@dataclass(frozen=True, eq=False)
class HouseBuilder:
    kit: CompiledHouseKit
    cells: Cells
    layout: PieceLayout
    wobble: Wobble
    cell_size: float
    shown: Shown | None = None

    def chunks_in_use(self) -> Ints:
        return np.unique(self._chunk_keys(self.kit.visible(self.kit.rules.anchored(self.layout))))

    def chunks_changed(self, changed: Placed, edited: Ints, painted: Ints) -> Ints:
        """The chunks in which a piece came or went, changes color, or is shifted by an edit."""
        kit = self.kit
        keys = [self._chunk_keys(kit.visible(changed))]
        if len(edited) + len(painted) > _MAX_LOCAL_EDIT:
            return np.union1d(keys[0], self.chunks_in_use())
        for key in [*edited.tolist(), *painted.tolist()]:
            near = self._pieces_in(self.layout, *lattice.assets_of(key) + kit.reach)
            affected = (kit.color_cells(near) == key).any(axis=1)
            if key in edited:
                affected |= self._are_shifted(near, np.array([key]))
            keys.append(self._chunk_keys(near.take(affected)))
        return np.unique(np.concatenate(keys))

    def chunks(self, keys: Ints) -> Iterator[Chunk]:
        """The chunks with these sorted keys, leaving out those that show nothing."""
        if not len(keys):
            return
        span = np.ptp(lattice.assets_of(keys), axis=0)
        if len(keys) > _BATCH_CHUNKS or (span >= _BATCH_SPAN * CHUNK).any():
            for half in np.array_split(keys, 2):
                yield from self.chunks(half)
        else:
            placed = self._pieces_of(self.layout, keys)
            if len(placed.poses):
                yield from self._batch(placed)

    def shifted_by(self, edited: Ints) -> Ints:
        """The anchors of the visible pieces whose wall offsets follow some edited cells."""
        anchors = [edited[:0]]
        for rows in _in_blocks(edited, _BLOCK // 4):
            assets, (low, high) = lattice.assets_of(edited[rows]), self.kit.reach
            near = self._pieces_in(self.layout, assets.min(axis=0) + low, assets.max(axis=0) + high)
            anchors.append(self.kit.rules.anchors(near)[self._are_shifted(near, edited[rows])])
        return np.concatenate(anchors)

    def bent_pieces(self, placed: Placed) -> Iterator[BentPieces]:
        """Some visible pieces in batches, whatever their chunks."""
        kit = self.kit
        for block in map(placed.take, _in_blocks(placed.cells, _BLOCK)):
            bounds = kit.bounds[block.poses] + lattice.cells_of(block.cells)[:, None]
            low, high = bounds[:, 0].min(axis=0), bounds[:, 1].max(axis=0)
            offsets = WallOffsets(self.cells, low, high, self.wobble.strength)
            batches = kit.meshes.point_counts[block.poses].cumsum() // _BATCH_POINTS
            for batch in map(block.take, _groups(batches)):
                colors = self.cells.at(kit.color_cells(batch)).colors
                yield BentPieces(kit, batch, colors, *self._bend(batch, offsets))

    def _batch(self, placed: Placed) -> Iterator[Chunk]:
        """The chunks of some pieces, which are sorted by chunk. To build one bends them all."""
        keys, starts = np.unique(self._chunk_keys(placed), return_index=True)
        parts = [slice(*ends) for ends in pairwise([*starts.tolist(), None])]
        colors = self.cells.at(self.kit.color_cells(placed)).colors
        bounds = self.kit.bounds[placed.poses] + lattice.cells_of(placed.cells)[:, None]
        lows = np.minimum.reduceat(bounds[:, 0], starts)
        highs = np.maximum.reduceat(bounds[:, 1], starts)
        offsets = WallOffsets(self.cells, lows.min(axis=0), highs.max(axis=0), self.wobble.strength)
        bent = cache(partial(self._bent, placed, keys, offsets))
        for index, part in enumerate(parts):
            shifts = offsets.shifts_in(lows[index], highs[index])
            checksum = checksum_of((placed.cells[part], placed.poses[part], colors[part], shifts))
            fingerprint = f"{checksum:x} {self.wobble} {self.cell_size}"
            build = partial(self._build, placed, colors, bent, part)
            yield Chunk(str(keys[index]), fingerprint, build)

    def _build(
        self, placed: Placed, colors: Ints, bent: Callable[[], Bent], part: slice
    ) -> BentPieces:
        """The chunk of some rows of a batch."""
        meshes, (points, normals) = self.kit.meshes, bent()
        earlier, through = placed.poses[: part.start], placed.poses[: part.stop]
        points = points[meshes.point_counts[earlier].sum() : meshes.point_counts[through].sum()]
        normals = normals[meshes.corner_counts[earlier].sum() : meshes.corner_counts[through].sum()]
        return BentPieces(self.kit, placed.take(part), colors[part], points, normals)

    def _bent(self, placed: Placed, keys: Ints, offsets: WallOffsets) -> Bent:
        """The pieces of the chunks with these keys, end to end."""
        if self.shown is None or len(self.shown.edited) > _MAX_LOCAL_EDIT:
            return self._bend(placed, offsets)
        old, sources = self._read(self.shown, keys)
        rows, is_kept = old.rows_of(placed)
        is_kept &= ~self._are_shifted(placed, self.shown.edited)
        new = placed.take(~is_kept)
        if len(new.poses):
            sources.append(self._bend(new, offsets))
        rows[~is_kept] = len(old.poses) + np.arange(len(new.poses))
        meshes, poses = self.kit.meshes, np.append(old.poses, new.poses)
        points, normals = map(np.concatenate, zip(*sources, strict=True))
        return (
            _gathered(points, meshes.point_counts[poses], rows),
            _gathered(normals, meshes.corner_counts[poses], rows),
        )

    def _read(self, shown: Shown, keys: Ints) -> tuple[Placed, list[Bent]]:
        """The pieces and the meshes of those of some chunks that can be read."""
        read = {key: chunk for key in keys.tolist() if (chunk := shown.read(str(key)))}
        old = self._pieces_of(shown.layout, np.array(list(read))) if read else Placed.of()
        return old, list(read.values())

    def _bend(self, placed: Placed, offsets: WallOffsets) -> Bent:
        points, corners, normals = self.kit.meshes.surfaces(placed.poses)
        jets = self.wobble.bend_jets(offsets.jets(self.kit.in_place(points, placed)))
        return values_of(jets) * self.cell_size, bent_normals(cofactors_of(jets), normals, corners)

    def _are_shifted(self, placed: Placed, edited: Ints) -> Bools:
        """Whether each piece enters a cell whose wall offsets follow an edited one."""
        cells = lattice.cells_of(edited)[:, None] - lattice.cells_of(placed.cells)
        low, high = self.kit.inner_bounds[placed.poses].transpose(1, 0, 2)
        return ((low <= cells + 1) & (high >= cells - 1)).all(axis=2).any(axis=0)

    def _pieces_in(self, layout: PieceLayout, low: Ints, high: Ints) -> Placed:
        """The visible pieces whose anchors lie in a box of asset cells."""
        rows = lattice.within(layout.assets, low, high)
        return self.kit.visible(self.kit.rules.anchored(layout, rows))

    def _pieces_of(self, layout: PieceLayout, keys: Ints) -> Placed:
        """The visible pieces of a few chunks, sorted by chunk."""
        corners = lattice.assets_of(keys)
        near = self._pieces_in(layout, corners.min(axis=0), corners.max(axis=0) + CHUNK - 1)
        return near.take(np.nonzero(keys[:, None] == self._chunk_keys(near))[1])

    def _chunk_keys(self, placed: Placed) -> Ints:
        """The chunk of each piece."""
        anchors = lattice.assets_of(self.kit.rules.anchors(placed))
        return lattice.asset_keys(anchors - (anchors - _CHUNK_START) % CHUNK)


def _in_blocks(keys: Ints, size: int) -> list[Ints]:
    """The rows of the keys in each cube of some asset cells."""
    return _groups(lattice.asset_keys(lattice.assets_of(keys) // size))


def _groups(numbers: Ints) -> list[Ints]:
    """The rows that have each number."""
    ends = np.unique(numbers, return_counts=True)[1].cumsum()
    return [*np.split(np.argsort(numbers, kind="stable"), ends)[:-1]]


def _gathered(values: Floats, sizes: Ints, lists: Ints) -> Floats:
    """Some of the lists that lie end to end in `values`. Runs of them are copied in one piece."""
    ends, is_last = np.cumsum(sizes), np.append(np.diff(lists) != 1, True)
    spans = (ends - sizes)[lists[np.roll(is_last, 1)]].tolist(), ends[lists[is_last]].tolist()
    return np.concatenate([values[start:end] for start, end in zip(*spans, strict=True)])
