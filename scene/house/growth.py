"""Everything that a house shows while it grows.

A step builds only the pieces that it changes. A face of theirs that is equal to one of a piece that
they replace is that face still.
"""

from collections.abc import Callable

import numpy as np

from ...geometry.cells.lifetimes import face_hashes, with_lifetimes
from ...geometry.cells.sorted_rows import find
from ...geometry.core.arrays import Bools, Ints
from ...geometry.core.batches import Batches
from ...geometry.core.mesh import CORNER_EDGES, EDGES, Mesh
from ...geometry.core.steps import Steps
from ...geometry.house.bent_pieces import PIECE
from ...geometry.house.builder import HouseBuilder
from ..building.timelapse import require_faces_in_limit
from .limits import MAX_TIMELAPSE_FACES
from .stored import HouseState

_NO_FACES = np.zeros((0, 2), np.int64)


class HouseGrowth:
    """A house's `Growth`. Faces are numbered in the order in which they are met."""

    def __init__(self, builder_of: Callable[[HouseState], HouseBuilder]) -> None:
        self._builder_of = builder_of
        self._shown: dict[int, Ints] = {}  # by a piece's anchor, each face's hash and number
        self._births: list[tuple[Ints, int]] = []  # of which a later one overrules an earlier
        self._meshes: list[tuple[Mesh, int]] = []  # each with the step of its faces' death
        self._count = 0

    def rewind(self, state: HouseState, step: int) -> Steps[None]:
        builder, rules, layout = self._builder_of(state), state.rules, state.layout
        anchors = layout.assets
        if self._meshes:
            anchors = np.union1d(rules.anchors(state.changed), builder.shifted_by(state.edited))
        gone = np.concatenate(
            [_NO_FACES, *(self._shown.pop(anchor, _NO_FACES) for anchor in anchors.tolist())]
        )
        hashes, numbers = gone.take(gone[:, 0].argsort(), axis=0).T.copy()
        self._births.append((numbers.astype(np.int32), step))
        placed, done = builder.kit.visible(rules.anchored(layout, layout.rows_of(anchors))), 0
        for pieces in builder.bent_pieces(placed):
            mesh = pieces.mesh().without(PIECE)
            faces = self._numbered(face_hashes(mesh).view(np.int64), hashes, numbers)
            is_new = faces[:, 1] >= self._count
            self._count += int(is_new.sum())
            require_faces_in_limit(self._count, MAX_TIMELAPSE_FACES)
            self._meshes.append((_only(mesh, is_new), step))
            ends = builder.kit.meshes.face_counts[pieces.placed.poses].cumsum().tolist()
            lists = map(faces.__getitem__, map(slice, [0, *ends], ends))
            self._shown.update(zip(rules.anchors(pieces.placed).tolist(), lists, strict=True))
            yield (done := done + len(ends)) / len(placed.poses)

    def batches(self) -> Batches:
        births, first = np.zeros(self._count, np.int32), 0
        for numbers, step in self._births:
            births[numbers] = step
        while self._meshes:
            mesh, death = self._meshes.pop(0)
            last = first + len(mesh.sizes)
            yield last / self._count, with_lifetimes(mesh, births[first:last], death)
            first = last

    def _numbered(self, hashes: Ints, known: Ints, numbers: Ints) -> Ints:
        """The (n, 2) hashes and numbers of faces. Those that are not `known` take the next ones."""
        rows, is_known = find(known, hashes)
        faces = np.column_stack([hashes, np.cumsum(~is_known) + self._count - 1])
        faces[is_known, 1] = numbers[rows[is_known]]
        return faces


def _only(mesh: Mesh, faces: Bools) -> Mesh:
    """`Mesh.only` that keeps the edges, since Blender takes long to find them."""
    if faces.all():
        return mesh
    corners = faces.repeat(mesh.sizes)
    points, point_numbers = _used(mesh.corners[corners], len(mesh.points))
    edges, edge_numbers = _used(mesh.corner_edges[corners], len(mesh.edges))
    attributes = mesh.attributes_at(POINT=points, EDGE=edges, CORNER=corners, FACE=faces)
    part = Mesh(
        mesh.points.compress(points, axis=0),
        point_numbers.take(mesh.corners[corners]),
        mesh.sizes[faces],
        attributes,
    )
    ends, corner_edges = point_numbers.take(part.edges), edge_numbers.take(part.corner_edges)
    return part.with_values(**{EDGES: ends, CORNER_EDGES: corner_edges})


def _used(items: Ints, count: int) -> tuple[Bools, Ints]:
    """Whether each of `count` items is among some, and its number among those that are."""
    is_used = np.zeros(count, bool)
    is_used[items] = True
    return is_used, is_used.cumsum(dtype=np.int32) - 1
