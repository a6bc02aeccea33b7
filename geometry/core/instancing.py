"""Many copies of a few models at once: tinted, scaled, turned and moved into place.

A *placement* is a row of eight numbers: a position, the (x, y) that the model's +y faces, and a
scale along each of the model's axes.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import palette
from .arrays import Floats, Ints, owners, ranges, starts_of
from .mesh import UNTINTED, Mesh

POSITION, FACING, SCALE = slice(0, 3), slice(3, 5), slice(5, 8)
PLACEMENT_WIDTH = 8


class Copies(NamedTuple):
    """Copies of models as one mesh, still in the models' own basis."""

    mesh: Mesh
    copy_of_point: Ints  # (n,), the copy that each point belongs to
    first_corners: Ints  # (copies,), where each copy's corners begin


class MeshLibrary:
    """Painted models stored end to end, so that any list of them is copied without a loop."""

    def __init__(self, models: Sequence[Mesh]) -> None:
        self._joined = Mesh.join(models)
        self._counts = np.array([[len(m.points), len(m.corners), len(m.sizes)] for m in models])
        self._starts = np.cumsum(self._counts, axis=0) - self._counts

    def checksum(self) -> int:
        return self._joined.checksum()

    def copy(self, models: Ints, paints: Ints) -> Copies:
        """A copy of each numbered model. Row i of `paints` tints copy i."""
        joined, counts, starts = self._joined, self._counts[models], self._starts[models]
        firsts = np.cumsum(counts, axis=0) - counts
        points, corners, faces = (ranges(starts[:, i], counts[:, i]) for i in range(3))
        mesh = Mesh(
            joined.points.take(points, axis=0),
            joined.corners[corners] + np.repeat(firsts[:, 0] - starts[:, 0], counts[:, 1]),
            joined.sizes[faces],
            joined.attributes_at(POINT=points, CORNER=corners, FACE=faces),
        )
        tinted = np.flatnonzero(mesh.tints != UNTINTED)
        hues = palette.uvs_of(paints)[..., 0][owners(counts[:, 2])[tinted], mesh.tints[tinted]]
        sizes = mesh.sizes[tinted]
        mesh.uvs[ranges(starts_of(mesh.sizes)[tinted], sizes), 0] = np.repeat(hues, sizes)
        return Copies(mesh, owners(counts[:, 0]), firsts[:, 1])

    def place(self, models: Ints, placements: Floats, paints: Ints) -> Mesh:
        """A tinted copy of each numbered model, at its placement."""
        copies = self.copy(models, paints)
        rows = placements.take(copies.copy_of_point, axis=0)
        x, y, z = (copies.mesh.points * rows[:, SCALE]).T
        east, north = rows[:, FACING].T
        points = np.stack([x * north + y * east, y * north - x * east, z], axis=1)
        return copies.mesh.at(points + rows[:, POSITION])


def place_copies(model: Mesh, placements: Floats, paints: ArrayLike = 0) -> Mesh:
    """Copies of one model, each with one paint for the faces that can be tinted."""
    count = len(placements)
    paint_rows = np.broadcast_to(paints, count)[:, None]
    return MeshLibrary([model]).place(np.zeros(count, np.int64), placements, paint_rows)


def placements_at(positions: Floats, turns: ArrayLike = 0.0, sizes: ArrayLike = 1.0) -> Floats:
    """Placements at (n, 3) positions, turned anticlockwise by angles and scaled evenly."""
    turn, size = (np.broadcast_to(each, len(positions)) for each in (turns, sizes))
    return np.column_stack([positions, -np.sin(turn), np.cos(turn), size, size, size])


def matrices_of(placements: Floats, unit: float) -> Floats:
    """The (n, 4, 4) transforms of placements whose positions are in a unit of `unit` meters."""
    matrices, (east, north) = np.tile(np.eye(4), (len(placements), 1, 1)), placements[:, FACING].T
    matrices[:, :2, :2] = np.array([[north, east], [-east, north]]).transpose(2, 0, 1)
    matrices[:, :3, :3] *= placements[:, None, SCALE]
    matrices[:, :3, 3] = placements[:, POSITION] * unit
    return matrices
