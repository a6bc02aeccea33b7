"""Many copies of a few models at once: tinted, scaled, turned and moved into place.

A *placement* is a row of eight numbers: a position, the (x, y) that the model's +y faces, and a
scale along each of the model's axes.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import palette
from .arrays import Bools, Floats, Ints, owners, ranges, starts_of
from .batches import part_of
from .mesh import UNTINTED, Mesh

POSITION, FACING, SCALE = slice(0, 3), slice(3, 5), slice(5, 8)
PLACEMENT_WIDTH = 8


class Copies(NamedTuple):
    """Copies of models as one mesh, still in the models' own basis."""

    mesh: Mesh
    copy_of_point: Ints  # (n,), the copy that each point belongs to
    first_corners: Ints  # (copies,), where each copy's corners begin


class CopyTable(NamedTuple):
    """Copies of a library's models as a table, with a row for each. It holds no faces."""

    models: Ints
    placements: Floats  # (n, PLACEMENT_WIDTH)
    paints: Ints  # (n, k), that replace the tints of a model's faces
    offsets: Floats = np.zeros((0, 3), np.float32)  # added to the copies' first points, in order

    @staticmethod
    def join(tables: Sequence["CopyTable"]) -> "CopyTable":
        """One table of all, of which only the first may have offsets."""
        return CopyTable._make(map(np.concatenate, zip(*tables, strict=True)))

    def scaled(self, factor: float) -> "CopyTable":
        """The copies scaled about the origin."""
        placements = self.placements * factor
        placements[:, FACING] = self.placements[:, FACING]
        return self._replace(placements=placements, offsets=self.offsets * factor)

    def take(self, rows: Ints | Bools) -> "CopyTable":
        """Some rows, which must begin with all those that have offsets."""
        return CopyTable(self.models[rows], self.placements[rows], self.paints[rows], self.offsets)


class MeshLibrary:
    """Painted models stored end to end, so that any list of them is copied without a loop."""

    def __init__(self, models: Sequence[Mesh]) -> None:
        self.joined = Mesh.join(models)
        self._counts = np.array([[len(m.points), len(m.corners), len(m.sizes)] for m in models])
        self._starts = np.cumsum(self._counts, axis=0) - self._counts
        self.point_counts: Ints = self._counts[:, 0]

    @property
    def face_counts(self) -> Ints:
        return self._counts[:, 2]

    def checksum(self) -> int:
        return self._checksum

    @cached_property
    def _checksum(self) -> int:
        return self.joined.checksum()

    def model(self, number: int) -> Mesh:
        """One model, with its tints still to be chosen."""
        return part_of(self.joined, self._starts[number, 2] + np.arange(self._counts[number, 2]))

    def points_of(self, models: Ints) -> Floats:
        """The points of a copy of each numbered model, end to end."""
        rows = ranges(self._starts[models, 0], self.point_counts[models])
        return self.joined.points.take(rows, axis=0)

    def copy(self, models: Ints, paints: Ints) -> Copies:
        """A copy of each numbered model. Row i of `paints` tints copy i."""
        joined, counts, starts = self.joined, self._counts[models], self._starts[models]
        firsts = np.cumsum(counts, axis=0) - counts
        points, corners, faces = (ranges(starts[:, i], counts[:, i]) for i in range(3))
        mesh = Mesh(
            joined.points.take(points, axis=0),
            joined.corners[corners] + np.repeat(firsts[:, 0] - starts[:, 0], counts[:, 1]),
            joined.sizes[faces],
            joined.attributes_at(POINT=points, CORNER=corners, FACE=faces),
        )
        tinted = np.flatnonzero(mesh.tints != UNTINTED)
        hues = palette.uvs_of(paints[owners(counts[:, 2])[tinted], mesh.tints[tinted]])[:, 0]
        sizes = mesh.sizes[tinted]
        mesh.uvs[ranges(starts_of(mesh.sizes)[tinted], sizes), 0] = np.repeat(hues, sizes)
        return Copies(mesh, owners(counts[:, 0]), firsts[:, 1])

    def place(self, models: Ints, placements: Floats, paints: Ints) -> Mesh:
        """A tinted copy of each numbered model, at its placement."""
        mesh = self.copy(models, paints).mesh
        return mesh.at(self._at(mesh.points, models, placements))

    def realized(self, placed: CopyTable) -> Mesh:
        """A table of copies as one mesh."""
        mesh = self.place(placed.models, placed.placements, placed.paints)
        mesh.points[: len(placed.offsets)] += placed.offsets
        return mesh

    def deformed(self, placed: CopyTable, move: Callable[[Floats], Floats]) -> CopyTable:
        """A table with offsets that move the copies' points. Unmoved copies need none."""
        rigid = self._at(self.points_of(placed.models), placed.models, placed.placements)
        points = rigid.copy()
        points[: len(placed.offsets)] += placed.offsets
        offsets, copy_of_point = move(points) - rigid, owners(self.point_counts[placed.models])
        is_rigid = np.ones(len(placed.models), bool)
        is_rigid[copy_of_point[np.flatnonzero(offsets) // 3]] = False
        kept = offsets.compress(~is_rigid[copy_of_point], axis=0)
        return placed.take(np.argsort(is_rigid, kind="stable"))._replace(offsets=kept)

    def _at(self, points: Floats, models: Ints, placements: Floats) -> Floats:
        rows = np.repeat(placements.T, self.point_counts[models], axis=1)
        (x, y, z), (east, north) = points.T * rows[SCALE], rows[FACING]
        turned = np.stack([x * north + y * east, y * north - x * east, z])
        return np.ascontiguousarray((turned + rows[POSITION]).T)


def place_copies(model: Mesh, placements: Floats, paints: ArrayLike = 0) -> Mesh:
    """Copies of one model, each with one paint for the faces that can be tinted."""
    count = len(placements)
    paint_rows = np.broadcast_to(paints, count)[:, None]
    return MeshLibrary([model]).place(np.zeros(count, np.int64), placements, paint_rows)


def placements_at(positions: Floats, turns: ArrayLike = 0.0, sizes: ArrayLike = 1.0) -> Floats:
    """Placements at (n, 3) positions, turned anticlockwise by angles and scaled evenly."""
    turn, size = (np.broadcast_to(each, len(positions)) for each in (turns, sizes))
    return np.column_stack([positions, -np.sin(turn), np.cos(turn), size, size, size])


def boxes_overlap(box: Floats, placement: Floats, boxes: Floats, placements: Floats) -> Bools:
    """Whether a (2, 3) box at its placement overlaps each of (n, 2, 3) boxes at theirs."""
    ours, theirs = box_corners(box[None], placement[None]), box_corners(boxes, placements)
    overlap = np.ones(len(boxes), bool)
    axes = [np.broadcast_to((0, 0, 1), (len(boxes), 3))]
    for east, north in (np.tile(placement[FACING], (len(boxes), 1)).T, placements[:, FACING].T):
        axes += [np.column_stack([x, y, 0 * x]) for x, y in ((east, north), (north, -east))]
    for axis in axes:
        first, second = ((corners * axis[:, None]).sum(axis=2) for corners in (ours, theirs))
        overlap &= (first.min(axis=1) < second.max(axis=1)) & (
            second.min(axis=1) < first.max(axis=1)
        )
    return overlap


def box_corners(boxes: Floats, placements: Floats) -> Floats:
    """The (n, 8, 3) corners of placed boxes. Bits 4, 2 and 1 of a corner's index are x, y and z."""
    corners = boxes[:, np.array(list(np.ndindex(2, 2, 2))), range(3)]
    matrices = matrices_of(placements, 1.0)
    return corners @ matrices[:, :3, :3].swapaxes(1, 2) + matrices[:, None, :3, 3]


def turns_of(placements: Floats) -> Floats:
    """The angles by which placements are turned anticlockwise."""
    east, north = placements[:, FACING].T
    return np.arctan2(-east, north) % (2 * np.pi)


def matrices_of(placements: Floats, unit: float) -> Floats:
    """The (n, 4, 4) transforms of placements whose positions are in a unit of `unit` meters."""
    matrices, (east, north) = np.tile(np.eye(4), (len(placements), 1, 1)), placements[:, FACING].T
    matrices[:, :2, :2] = np.array([[north, east], [-east, north]]).transpose(2, 0, 1)
    matrices[:, :3, :3] *= placements[:, None, SCALE]
    matrices[:, :3, 3] = placements[:, POSITION] * unit
    return matrices
