"""The triangle mesh while it is worked on: a bmesh for the topology, mirrored in arrays."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import bmesh
import numpy as np
from bmesh.types import BMEdge, BMFace, BMVert

from ..core.arrays import Bools, Ints
from ..core.plane import Points

Triangle: TypeAlias = tuple[int, int, int]
GONE = -1


class EditableMesh:
    """Vertices and faces keep their `index` for life. Positions are in `points` alone.

    Every edit is local. The operators of `bmesh.ops` visit the whole mesh, so none is used.
    The first `kept` triangles belong to a finished grid. No edit removes them or moves a corner.
    """

    def __init__(self, points: Points, triangles: Ints, kept: int = 0) -> None:
        self.points = points.copy()
        self.kept = kept
        self.fixed = int(triangles[:kept].max(initial=-1)) + 1  # Their corners come first too.
        self.bm = bmesh.new(use_operators=False)
        new_vert, new_face = self.bm.verts.new, self.bm.faces.new
        self.verts = verts = [new_vert() for _ in range(len(points))]
        self.corners: list[Triangle] = list(zip(*triangles.T.tolist(), strict=True))
        for a, b, c in self.corners:
            new_face((verts[a], verts[b], verts[c]))
        self.bm.verts.index_update()
        self.bm.faces.index_update()
        self._table = triangles.copy()  # `corners` as of the last read, with GONE for lost faces
        self._lost: list[int] = []
        self._triangles = triangles

    @property
    def triangles(self) -> Ints:
        """(m, 3): the faces there are now."""
        if self._lost or len(self.corners) > len(self._table):
            added = np.array(self.corners[len(self._table) :], dtype=np.int64).reshape(-1, 3)
            self._table = np.concatenate([self._table, added])
            self._table[self._lost] = GONE
            self._lost.clear()
            self._triangles = self._table.compress(self._table[:, 0] != GONE, axis=0)
        return self._triangles

    def fan_sizes(self) -> Ints:
        """The number of triangles at each vertex."""
        return np.bincount(self.triangles.ravel(), minlength=len(self.points))

    def outer(self) -> Bools:
        """Which vertices are on the boundary, given that none is a pinch point."""
        # Round an inner vertex, each neighbor starts one triangle and ends another.
        a, b, c = self.triangles.T
        return np.bincount(np.r_[a, b, c], np.r_[b - c, c - a, a - b], len(self.points)) != 0

    def edge(self, a: int, b: int) -> BMEdge | None:
        """The edge between two vertices, if they and it are still there."""
        first, second = self.verts[a], self.verts[b]
        return self.bm.edges.get((first, second)) if first.is_valid and second.is_valid else None

    def is_kept(self, edge: BMEdge) -> bool:
        return self.kept > 0 and any(face.index < self.kept for face in edge.link_faces)

    def add_vertex(self, point: complex) -> int:
        vert = self.bm.verts.new()
        vert.index = len(self.verts)
        self.verts.append(vert)
        if vert.index == len(self.points):
            self.points = np.pad(self.points, (0, len(self.points) // 8 + 1))
        self.points[vert.index] = point
        return vert.index

    def add_faces(self, triangles: Iterable[Triangle]) -> None:
        verts, corners = self.verts, self.corners
        for a, b, c in triangles:
            self.bm.faces.new((verts[a], verts[b], verts[c])).index = len(corners)
            corners.append((a, b, c))

    def replace_edge(self, edge: BMEdge, triangles: Iterable[Triangle]) -> None:
        """Put other triangles in the place of an edge and its faces."""
        self._lost += [face.index for face in edge.link_faces]
        self.bm.edges.remove(edge)
        self.add_faces(triangles)

    def replace_vertex(self, vert: BMVert, triangles: Iterable[Triangle]) -> None:
        """Put other triangles in the place of a vertex and its faces."""
        self._lost += [face.index for face in vert.link_faces]
        self.bm.verts.remove(vert)
        self.add_faces(triangles)

    def delete(self, faces: Sequence[BMFace]) -> list[BMVert]:
        """Remove faces and whatever only they used. Returns their vertices that remain."""
        faces = [face for face in faces if face.index >= self.kept]
        verts = list({vert.index: vert for face in faces for vert in face.verts}.values())
        for face in faces:
            self._lost.append(face.index)
            self.bm.faces.remove(face)
        for vert in verts:
            for edge in [edge for edge in vert.link_edges if edge.is_wire]:
                self.bm.edges.remove(edge)
            if not vert.link_edges:
                self.bm.verts.remove(vert)
        return [vert for vert in verts if vert.is_valid]

    def compacted(self) -> tuple[Points, Ints, Bools]:
        """(n,) points, (m, 3) triangles and (n,) outer flags, without removed vertices."""
        used = self.fan_sizes() > 0
        return self.points[used], (np.cumsum(used) - 1)[self.triangles], self.outer()[used]
