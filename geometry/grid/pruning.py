"""The removal of what no edit can put right. A mesh only shrinks here, so every loop ends."""

from collections.abc import Iterator

import numpy as np
from bmesh.types import BMFace, BMVert

from .editable_mesh import EditableMesh
from .quality import IDEAL_NEIGHBORS, MIN_OUTER_NEIGHBORS, faults


def remove_pinches(mesh: EditableMesh) -> None:
    """Where fans of a lattice's triangles meet in just a vertex, keep only the largest."""
    rim = np.flatnonzero(mesh.fan_sizes() < IDEAL_NEIGHBORS)
    _clean(mesh, [mesh.verts[index] for index in rim.tolist()], ears=False)


def remove_faults(mesh: EditableMesh) -> bool:
    """Peel triangles away until every bound holds. Returns whether that opened a hole inland."""
    punctured = False
    while len(found := faults(mesh.points, mesh.triangles, outer := mesh.outer())):
        punctured |= not outer[found].any(axis=1).all()
        faces = [mesh.bm.faces.get([mesh.verts[i] for i in corners]) for corners in found.tolist()]
        _clean(mesh, mesh.delete(faces), ears=True)
    return punctured


def remove_unbuildable_islands(mesh: EditableMesh) -> None:
    """Remove the islands that have no inner vertex to build on."""
    outer = mesh.outer()
    buildable = np.zeros(len(outer), dtype=bool)
    buildable[mesh.triangles[~outer[mesh.triangles].all(axis=1)]] = True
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
            pending += mesh.delete(min(_fans(vert), key=len))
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
