"""The removal of what no edit can put right. A mesh only shrinks here, so every loop ends."""

from collections.abc import Iterator

import numpy as np
from bmesh.types import BMFace, BMVert

from ..core.arrays import Ints
from .editable_mesh import EditableMesh
from .quality import MIN_OUTER_NEIGHBORS, faults


def remove_pinches(mesh: EditableMesh, suspects: Ints) -> None:
    """Where fans of triangles meet in just one of some vertices, keep only the largest."""
    _clean(mesh, [mesh.verts[index] for index in suspects.tolist()], ears=False)


def remove_faults(mesh: EditableMesh) -> bool:
    """Peel triangles away until every bound holds. Returns whether that opened a hole inland."""
    punctured = False
    while len(found := faults(mesh.points, mesh.triangles, outer := mesh.outer(), mesh.kept)):
        punctured |= not outer[found].any(axis=1).all()
        faces = [mesh.bm.faces.get([mesh.verts[i] for i in corners]) for corners in found.tolist()]
        peel(mesh, faces)
    return punctured


def peel(mesh: EditableMesh, faces: list[BMFace]) -> None:
    """Remove faces, and the ears and pinch points that this leaves."""
    _clean(mesh, mesh.delete(faces), ears=True)


def remove_unbuildable_islands(mesh: EditableMesh) -> None:
    """Remove the islands that have no inner vertex to build on."""
    outer = mesh.outer()
    buildable = np.zeros(len(outer), dtype=bool)
    buildable[mesh.triangles[~outer[mesh.triangles].all(axis=1)]] = True
    buildable[: mesh.fixed] = True
    unseen = outer & ~buildable
    for index in np.flatnonzero(unseen).tolist():
        if not unseen[index]:
            continue
        unseen[index] = False
        stretch, is_unbuildable = [mesh.verts[index]], True
        for vert in stretch:
            for other in (end for edge in vert.link_edges for end in edge.verts):
                is_unbuildable &= not buildable[other.index]
                if unseen[other.index]:
                    unseen[other.index] = False
                    stretch.append(other)
        if is_unbuildable:
            mesh.delete(list({f.index: f for vert in stretch for f in vert.link_faces}.values()))


def _clean(mesh: EditableMesh, pending: list[BMVert], *, ears: bool) -> None:
    """Remove the pinch points, and ears too if asked, at these vertices and wherever that leads."""
    while pending:
        vert = pending.pop()
        if not vert.is_valid:
            continue
        if not vert.is_manifold:
            loose = (fan for fan in _fans(vert) if min(f.index for f in fan) >= mesh.kept)
            pending += mesh.delete(min(loose, key=len, default=[]))
        elif ears and len(vert.link_edges) < MIN_OUTER_NEIGHBORS:
            pending += mesh.delete(list(vert.link_faces))


def _fans(vert: BMVert) -> Iterator[list[BMFace]]:
    """The groups of a vertex's faces that hang together by edges."""
    following = {loop.link_loop_next.vert.index: loop for loop in vert.link_loops}
    for loop in (loop for loop in vert.link_loops if loop.edge.is_boundary):
        fan = [loop.face]
        while loop.link_loop_prev.vert.index in following:
            loop = following[loop.link_loop_prev.vert.index]
            fan.append(loop.face)
        yield fan
