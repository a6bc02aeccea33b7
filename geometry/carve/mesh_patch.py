"""A patch in the terms of the mesh: its vertices, edges and corners, and their attributes."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core import triangles as tri
from ..core.arrays import Bools, Floats, Ints, normalized
from ..core.mesh import CORNER_EDGES, EDGES, NORMALS, Attribute, Mesh
from .patch import CutPatch
from .solid import Solid

# These are carried as attributes, under names that none of Blender's can have.
SHAPE_KEY = "\0shape key "  # before the name of a second set of positions
UNPACKED_NORMALS = "\0normals"  # the vectors that packed custom normals stand for
# A cap's texture stands upright unless the cap is nearly level.
LEVEL = 0.99


class VertexBlends(NamedTuple):
    """Where the vertices of a new mesh came from, for data that is no attribute.

    Vertex `vertices[i]` is a blend of the old mesh's `sources[i]` by `weights[i]`. Every vertex
    that is not listed has kept its index.
    """

    vertices: Ints  # (n,)
    sources: Ints  # (n, 3)
    weights: Floats  # (n, 3)


def interpolated(attribute: Attribute, sources: Ints, weights: Floats) -> NDArray[Any]:
    """A blend of (n, 3) sources. Values other than real numbers come from the nearest one."""
    values = attribute.values
    if values.dtype.kind != "f":
        return values[sources[np.arange(len(sources)), weights.argmax(axis=1)]]
    mixed = np.einsum("nk,nk...->n...", weights, tri.gather(values, sources))
    return normalized(mixed) if attribute.data_type == "QUATERNION" else mixed


class Interior(NamedTuple):
    """How cut faces are finished."""

    material: int
    to_world: Floats = np.eye(3)  # their UVs are in world units


class MeshPatch:
    """The new items of each domain. Vertices and edges are numbered on from the mesh's last."""

    def __init__(self, mesh: Mesh, solid: Solid, patch: CutPatch, near: Ints, kept: Ints) -> None:
        """`near` lists the faces whose edges the patch may share, and `kept` those that stay."""
        self._mesh, self._solid = mesh, solid
        order = np.where(patch.flipped[:, None], tri.REVERSED, np.arange(3))
        rows = np.arange(len(order))[:, None]
        nodes, weights = patch.triangles[rows, order], patch.weights[rows, order]
        self._caps, self._cap_points = patch.caps, tri.gather(patch.points, nodes[patch.caps])
        self._cap_normals = (patch.normals * np.where(patch.flipped, -1, 1)[:, None])[patch.caps]

        sources = np.where(self._caps[:, None], patch.anchors[nodes], patch.parents[:, None])
        self._faces = solid.faces_of(sources[:, 0])
        self._source_corners = self._corners_of(sources.ravel())
        anchored = tri.gather(patch.anchor_weights, nodes)
        self._weights = np.where(self._caps[:, None, None], anchored, weights).reshape(-1, 3)

        used = np.zeros(len(patch.points), bool)
        used[nodes] = True
        new = used & (patch.vertices >= len(solid.points.values))
        anchor_verts = mesh.corners[self._corners_of(patch.anchors)]
        old_verts = anchor_verts[np.arange(len(new)), patch.anchor_weights.argmax(axis=1)]
        verts = np.where(new, len(mesh.points) + np.cumsum(new) - 1, old_verts)[nodes.ravel()]
        # Along a seam, each face keeps its own copy of a welded vertex.
        welded = patch.vertices[nodes].reshape(-1, 1)
        corner, place = np.nonzero(tri.gather(solid.triangles.values, sources.ravel()) == welded)
        verts[corner] = mesh.corners[self._source_corners[corner, place]]
        created = np.flatnonzero(new)
        ranks = _twin_ranks(mesh, kept, verts.reshape(-1, 3), self._faces, self._caps)
        copied = _separate_twins(verts, ranks, len(mesh.points) + len(created))
        created = np.append(created, nodes.ravel()[copied])
        self.points = patch.points[created]
        self.sources, self.weights = anchor_verts[created], patch.anchor_weights[created]
        self.corners = verts
        self._link_edges(near, weights)

    def values(self, name: str, attribute: Attribute, interior: Interior) -> NDArray[Any]:
        """An attribute's values for the new items of its domain."""
        domain, data_type, values = attribute
        if name in (EDGES, CORNER_EDGES):
            return self.edges if name == EDGES else self.corner_edges
        if domain == "FACE":
            return values[self._faces]
        if domain == "EDGE":
            result = np.zeros((len(self.edges), *values.shape[1:]), values.dtype)
            result[self._edge_sources >= 0] = values[self._edge_sources[self._edge_sources >= 0]]
            return result
        if domain == "POINT":
            result = interpolated(attribute, self.sources, self.weights)
            if name.startswith(SHAPE_KEY):
                result += self.points - tri.blend(self.weights, self._mesh.points[self.sources])
            return result
        result = interpolated(attribute, self._source_corners, self._weights)
        if data_type == "FLOAT2":
            result[np.repeat(self._caps, 3)] = self._cap_uvs(interior.to_world)
        elif name in (NORMALS, UNPACKED_NORMALS) and data_type == "FLOAT_VECTOR":
            result[np.repeat(self._caps, 3)] = np.repeat(self._cap_normals, 3, axis=0)
            result = normalized(result)
        return result

    def _corners_of(self, triangles: Ints) -> Ints:
        starts = self._mesh.starts[self._solid.faces_of(triangles)]
        return starts[:, None] + tri.gather(self._solid.offsets.values, triangles)

    def _link_edges(self, near: Ints, weights: Floats) -> None:
        mesh = self._mesh
        keys = tri.edge_keys(*tri.sides_of(self.corners.reshape(-1, 3)))
        known = mesh.corner_edges[mesh.corners_of(near)]
        if self._solid.has_wires:
            known = np.arange(len(mesh.edges))
        shared = np.zeros(len(mesh.points) + len(self.points), bool)
        shared[self.corners] = True
        ends = tri.gather(mesh.edges, known)
        both = shared[ends[:, 0]] & shared[ends[:, 1]]
        known, ends = known[both], ends[both]
        distinct, edge = np.unique(np.append(tri.edge_keys(*ends.T), keys), return_inverse=True)
        numbers = np.full(len(distinct), -1)
        numbers[edge[: len(known)]] = known
        new, edge = numbers < 0, edge[len(known) :]
        numbers[new] = len(mesh.edges) + np.arange(new.sum())
        self.edges, self.corner_edges = tri.key_ends(distinct[new]), numbers[edge]

        of_cap = np.repeat(self._caps, 3)
        cap_sides = np.bincount(edge[of_cap], minlength=len(distinct))
        self.rim_edges = numbers[cap_sides == 1]
        sources = np.full(len(distinct), -1)
        sides, old_edges = self._sides_along_old_edges(weights)
        sources[edge[sides]] = old_edges
        self._edge_sources = sources[new]

    def _sides_along_old_edges(self, weights: Floats) -> tuple[Ints, Ints]:
        """The new sides on old edges, and those edges: both ends give one corner no weight."""
        beside = (weights == 0) & (weights[:, tri.NEXT] == 0) & ~self._caps[:, None, None]
        sides, opposite = np.nonzero(beside.reshape(-1, 3))
        a, b = (self._source_corners[sides, end[opposite]] for end in (tri.NEXT, tri.PREVIOUS))
        low, high = np.minimum(a, b), np.maximum(a, b)
        wraps = high - low == self._mesh.sizes[self._faces[sides // 3]] - 1
        real = wraps | (high - low == 1)  # and not a diagonal
        return sides[real], self._mesh.corner_edges[np.where(wraps, high, low)[real]]

    def _cap_uvs(self, to_world: Floats) -> Floats:
        # The inverse by hand, since `np.linalg.inv` can wait milliseconds for threads.
        cofactors = tri.cross(to_world.T[tri.NEXT], to_world.T[tri.PREVIOUS])
        normals = normalized(self._cap_normals @ cofactors / (cofactors[0] @ to_world[:, 0]))
        up = np.eye(3)[np.where(np.abs(normals[:, 2]) > LEVEL, 1, 2)]
        across = normalized(tri.cross(up, normals))
        axes = np.stack([across @ to_world, tri.cross(normals, across) @ to_world], axis=2)
        return (self._cap_points @ axes).reshape(-1, 2)


def _twin_ranks(mesh: Mesh, kept: Ints, triangles: Ints, faces: Ints, caps: Bools) -> Ints:
    """How many faces before each new triangle have its vertices. What came doubled stays so."""
    old = mesh.corners[mesh.corners_of(kept[mesh.sizes[kept] == 3])].reshape(-1, 3)
    ranks = tri.twin_ranks(np.vstack([old, triangles]))[len(old) :]
    if ranks.any():
        crossed = np.unique(faces[~caps])
        ends = mesh.sizes[crossed].cumsum()
        rings = np.split(mesh.corners[mesh.corners_of(crossed)], ends)
        sets = [frozenset(ring.tolist()) for ring in rings[:-1]]
        counts = Counter(sets)
        doubled = crossed[np.array([counts[each] > 1 for each in sets], bool)]
        ranks[np.isin(faces, doubled) & ~caps] = 0
    return ranks


def _separate_twins(verts: Ints, ranks: Ints, first_copy: int) -> Ints:
    """Blender allows one face on a set of vertices, so each further one gets a copy of a vertex.

    Changes `verts`, the new triangles' corners, and returns a corner for each copy.
    """
    twins = np.flatnonzero(ranks)
    corners = 3 * twins + verts.reshape(-1, 3)[twins].argmax(axis=1)
    keys = tri.pair_keys(verts[corners], ranks[twins])
    _, firsts, copies = np.unique(keys, return_index=True, return_inverse=True)
    verts[corners] = first_copy + copies
    return corners[firsts]
