"""Builds new meshes from an old one and a patch."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..core.arrays import Ints
from ..core.mesh import Attribute, Mesh
from ..core.triangles import distinct
from .boxes import touching
from .mesh_patch import Interior, MeshPatch, VertexBlends
from .patch import CutPatch
from .region import Region
from .selections import DroppedRows, KeptRows, RefilledRows
from .solid import Solid


def splice(
    mesh: Mesh, solid: Solid, removed: Ints, patch: CutPatch, region: Region, interior: Interior
) -> tuple[Mesh, VertexBlends]:
    """The mesh without the faces of some triangles, and with a patch.

    Apart from copying, only the region's faces are worked on.
    """
    near = distinct(solid.faces_of(region.real_ids))
    gone = distinct(solid.faces_of(np.sort(removed)))
    near = _widened(mesh, near, solid.faces_of(patch.parents[~patch.caps]))
    kept = near[~np.isin(near, gone)]
    new = MeshPatch(mesh, solid, patch, near, kept)
    gone_corners = mesh.corners_of(gone)
    corners = DroppedRows(len(mesh.corners), gone_corners)
    staying = mesh.corners_of(kept)

    def unused(references: Ints, of_patch: Ints, count: int, ends: Callable[[Ints], Ints]) -> Ints:
        flags = np.zeros(count + len(of_patch), bool)
        flags[references[gone_corners]] = True
        flags[references[staying]] = flags[of_patch] = False
        found = np.flatnonzero(flags)
        a, b = mesh.points[ends(found)].transpose(1, 2, 0)
        if touching(np.array([np.minimum(a, b), np.maximum(a, b)]), region.box).all():
            return found
        # Outside the box, faces that are not near may still use them.
        flags[corners.take(references, of_patch)] = False
        return np.flatnonzero(flags)

    vertex_count, edge_count = len(mesh.points), len(mesh.edges)
    dead_verts = unused(mesh.corners, new.corners, vertex_count, lambda v: np.stack([v, v], 1))
    dead_edges = unused(mesh.corner_edges, new.corner_edges, edge_count, mesh.edges.__getitem__)
    if solid.has_wires:
        dead_edges = _with_wires(mesh, dead_verts, dead_edges)
    selections = {
        "POINT": RefilledRows(vertex_count, dead_verts, len(new.points)),
        "EDGE": RefilledRows(edge_count, dead_edges, len(new.edges)),
        "FACE": DroppedRows(len(mesh.sizes), gone),
        "CORNER": corners,
    }
    return _build(mesh, new, patch, selections, interior)


def extract(
    mesh: Mesh, solid: Solid, whole: Ints, patch: CutPatch, interior: Interior
) -> tuple[Mesh, VertexBlends]:
    """A mesh of just the faces of some triangles, and a patch."""
    faces = distinct(solid.faces_of(np.sort(whole)))
    parents = solid.faces_of(patch.parents[~patch.caps])
    new = MeshPatch(mesh, solid, patch, _union(faces, parents), faces)
    corners = mesh.corners_of(faces)

    def used(references: Ints, of_patch: Ints, count: int, added: int) -> KeptRows:
        return KeptRows(count, _union(references[corners], of_patch[of_patch < count]), added)

    selections = {
        "POINT": used(mesh.corners, new.corners, len(mesh.points), len(new.points)),
        "EDGE": used(mesh.corner_edges, new.corner_edges, len(mesh.edges), len(new.edges)),
        "FACE": KeptRows(len(mesh.sizes), faces),
        "CORNER": KeptRows(len(mesh.corners), corners),
    }
    return _build(mesh, new, patch, selections, interior)


def _union(first: Ints, second: Ints) -> Ints:
    """`np.union1d`, which takes seconds for millions."""
    return distinct(np.sort(np.append(first, second)))


def _widened(mesh: Mesh, near: Ints, crossed: Ints) -> Ints:
    """The near faces and all around the crossed polygons, whose diagonals may be edges already."""
    polygons = np.unique(crossed[mesh.sizes[crossed] > 3])
    if len(polygons) == 0:
        return near
    shared = np.zeros(len(mesh.points), bool)
    shared[mesh.corners[mesh.corners_of(polygons)]] = True
    corners = np.flatnonzero(shared.take(mesh.corners)).astype(mesh.starts.dtype)
    return np.union1d(near, np.searchsorted(mesh.starts, corners, "right") - 1)


def _with_wires(mesh: Mesh, dead_verts: Ints, dead_edges: Ints) -> Ints:
    """The dead edges, and the edges without faces that lose a vertex."""
    dead = np.zeros(len(mesh.points), bool)
    dead[dead_verts] = True
    return np.union1d(dead_edges, np.flatnonzero(dead.take(mesh.edges.ravel())) // 2)


def _build(
    mesh: Mesh, new: MeshPatch, patch: CutPatch, selections: dict[str, Any], interior: Interior
) -> tuple[Mesh, VertexBlends]:
    verts, edges, faces, corners = (selections[key] for key in ("POINT", "EDGE", "FACE", "CORNER"))
    added = {name: new.values(name, old, interior) for name, old in mesh.attributes.items()}
    attributes = {
        name: old._replace(values=selections[old.domain].take(old.values, added[name]))
        for name, old in mesh.attributes.items()
    }
    result = Mesh(
        verts.take(mesh.points, new.points),
        corners.take(mesh.corners, new.corners),
        faces.take(mesh.sizes, np.full(len(patch.triangles), 3)),
        attributes,
    )
    verts.renumber(result.edges)
    verts.renumber(result.corners)
    edges.renumber(result.corner_edges)

    caps = len(result.sizes) - len(patch.triangles) + np.flatnonzero(patch.caps)
    for name, domain, data_type, dtype, items, value in (
        ("material_index", "FACE", "INT", np.int32, caps, interior.material),
        ("sharp_face", "FACE", "BOOLEAN", np.bool_, caps, True),
        ("sharp_edge", "EDGE", "BOOLEAN", np.bool_, edges.numbers(new.rim_edges), True),
    ):
        if name not in attributes:
            count = len(result.sizes if domain == "FACE" else result.edges)
            attributes[name] = Attribute(domain, data_type, np.zeros(count, dtype))
        attributes[name].values[items] = value

    moved = verts.moved()
    return result, VertexBlends(
        vertices=verts.numbers(np.append(moved, len(mesh.points) + np.arange(len(new.points)))),
        sources=np.vstack([np.repeat(moved[:, None], 3, axis=1), new.sources]),
        weights=np.vstack([np.tile([1.0, 0.0, 0.0], (len(moved), 1)), new.weights]),
    )
