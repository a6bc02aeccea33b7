"""Edge flips, collapses and splits, each weighed before it is made."""

from math import sqrt
from typing import Any

from bmesh.types import BMEdge, BMVert

from .editable_mesh import EditableMesh
from .quality import MAX_NEIGHBORS, MIN_NEIGHBORS, MIN_OUTER_NEIGHBORS

# No edit may leave a triangle flatter than this, on the scale of `quality_of`.
MIN_QUALITY = 0.1
ROOT_3 = sqrt(3)


def quality_of(a: Any, b: Any, c: Any) -> Any:
    """A triangle's quality: 1 if equilateral, 0 if flat, and negative if it is turned over.

    The corners are complex numbers, or arrays of them.
    """
    u, v = b - a, c - a
    product = u.conjugate() * v
    squares = (u.conjugate() * u + v.conjugate() * v - product).real
    return ROOT_3 * product.imag / (squares + 1e-9)


def valence_error(neighbors: int, outer: bool) -> int:
    """How many neighbors a vertex has too few or too many."""
    fewest = MIN_OUTER_NEIGHBORS if outer else MIN_NEIGHBORS
    if neighbors < fewest:
        return fewest - neighbors
    return neighbors - MAX_NEIGHBORS if neighbors > MAX_NEIGHBORS else 0


def error_growth(vert: BMVert, change: int) -> int:
    """How much a vertex's valence error would grow with `change` more neighbors."""
    count = len(vert.link_edges)
    if MIN_NEIGHBORS < count < MAX_NEIGHBORS:
        return 0
    return valence_error(count + change, vert.is_boundary) - valence_error(count, vert.is_boundary)


class EdgeFlip:
    """A flip turns an inner edge to join the two vertices across from it."""

    def __init__(self, mesh: EditableMesh, edge: BMEdge) -> None:
        self.mesh, self.edge = mesh, edge
        near, far = edge.link_loops
        a, b, c, d = near.vert, far.vert, near.link_loop_prev.vert, far.link_loop_prev.vert
        self.added_error = error_growth(a, -1) + error_growth(b, -1)
        self.added_error += error_growth(c, 1) + error_growth(d, 1)
        self._new = [(c.index, a.index, d.index), (d.index, b.index, c.index)]

    def quality_after(self) -> float:
        """The worst quality that it would make; -1 if it cannot be done."""
        c, _, d = self._new[0]
        if self.mesh.edge(c, d) or self.mesh.is_kept(self.edge):
            return -1
        return min(quality_of(*map(self.mesh.points.item, corners)) for corners in self._new)

    def apply(self) -> None:
        self.mesh.replace_edge(self.edge, self._new)


class EdgeCollapse:
    """A collapse merges the two ends of an edge. The boundary stays where it is."""

    def __init__(self, mesh: EditableMesh, edge: BMEdge) -> None:
        self.mesh, self.edge = mesh, edge
        keep, drop = edge.verts
        if keep.index >= mesh.fixed and (drop.is_boundary or drop.index < mesh.fixed):
            keep, drop = drop, keep
        self.keep, self.drop = keep, drop
        self._across = across = [loop.link_loop_prev.vert for loop in edge.link_loops]
        kept, dropped, outer = len(keep.link_edges), len(drop.link_edges), keep.is_boundary
        before = valence_error(kept, outer) + valence_error(dropped, drop.is_boundary)
        self.added_error = valence_error(kept + dropped - 2 - len(across), outer) - before
        for vert in across:
            self.added_error += error_growth(vert, -1)
        here, there = mesh.points.item(keep.index), mesh.points.item(drop.index)
        stays = keep.index < mesh.fixed or (outer and not drop.is_boundary)
        self.place = here if stays else (here + there) / 2

    def quality_after(self) -> float:
        """The worst quality that it would leave; -1 if it would pinch or tear the mesh."""
        if (
            self.drop.is_boundary and not self.edge.is_boundary
        ) or self.drop.index < self.mesh.fixed:
            return -1
        if any(len(vert.link_faces) <= (1 if vert.is_boundary else 3) for vert in self._across):
            # It would be left with no face, or with two back to back.
            return -1
        kept, dropped = self._rim(self.keep, self.drop), self._rim(self.drop, self.keep)
        shared = {v for side in kept for v in side} & {v for side in dropped for v in side}
        if shared.difference(vert.index for vert in self._across):
            return -1
        at = self.mesh.points.item
        return min([quality_of(self.place, at(a), at(b)) for a, b in kept + dropped], default=-1)

    def apply(self) -> None:
        keep = self.keep.index
        self.mesh.points[keep] = self.place
        rim = self._rim(self.drop, self.keep)
        self.mesh.replace_vertex(self.drop, [(keep, a, b) for a, b in rim])

    def _rim(self, vert: BMVert, other: BMVert) -> list[tuple[int, int]]:
        """The far sides of the triangles that have `vert` but not `other`."""
        center, lost, sides = vert.index, other.index, []
        for face in vert.link_faces:
            a, b, c = corners = self.mesh.corners[face.index]
            if lost not in corners:
                sides.append((b, c) if a == center else (c, a) if b == center else (a, b))
        return sides


def split(mesh: EditableMesh, edge: BMEdge) -> None:
    """Put a vertex in the middle of an edge."""
    if mesh.is_kept(edge):
        return
    middle = mesh.add_vertex(sum(mesh.points.item(vert.index) for vert in edge.verts) / 2)
    halves = []
    for loop in edge.link_loops:
        a, b, c = loop.vert.index, loop.link_loop_next.vert.index, loop.link_loop_prev.vert.index
        halves += [(a, middle, c), (middle, b, c)]
    mesh.replace_edge(edge, halves)
