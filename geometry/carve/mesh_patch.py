"""A patch in the terms of the mesh: its vertices, edges and corners, and their attributes."""

from collections import Counter
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core import triangles as tri
from ..core.arrays import Bools, Floats, Ints, normalized
from ..core.mesh import CORNER_EDGES, EDGES, NORMALS, Attribute, Mesh
from .patch import CutPatch
from .posing import POSE, unposed
from .solid import Solid

# These are carried as attributes, under names that none of Blender's can have.
SHAPE_KEY = "\0shape key "  # before the name of a second set of positions
UNPACKED_NORMALS = "\0normals"  # the vectors that packed custom normals stand for
# The triangles that a cut made of one flat face share a number here. It is 0 for other faces.
FACET = ".stonewright_facet"
# What cut faces are finished with: each attribute's domain, type and dtype.
FINISHES: dict[str, tuple[str, str, type]] = {
    "material_index": ("FACE", "INT", np.int32),
    "sharp_face": ("FACE", "BOOLEAN", np.bool_),
    "sharp_edge": ("EDGE", "BOOLEAN", np.bool_),
    FACET: ("FACE", "INT", np.int32),
}
# A cap's texture stands upright unless the cap is nearly level.
LEVEL = 0.99


class Blends:
    """Values at some places, each a blend of three sources."""

    def __init__(self, sources: Ints, weights: Floats) -> None:
        self.sources, self.weights = sources, weights  # (n, 3) each

    @cached_property
    def nearest(self) -> Ints:
        a, b, c = self.weights.T
        first, second, third = self.sources.T
        return np.where(c > np.maximum(a, b), third, np.where(b > a, second, first))

    def of(self, attribute: Attribute) -> NDArray[Any]:
        """An attribute's values. Those other than real numbers come from the nearest source."""
        values = attribute.values
        if values.dtype.kind != "f":
            return tri.gather(values, self.nearest)
        gathered = tri.gather(values, self.sources).astype(float, copy=False)
        mixed = np.einsum("nk,nk...->n...", self.weights, gathered)
        return normalized(mixed) if attribute.data_type == "QUATERNION" else mixed


class Interior(NamedTuple):
    """How cut faces are finished."""

    material: int
    to_world: Floats = np.eye(3)  # their UVs are in world units


class MeshPatch:
    """The new items of each domain. Vertices and edges are numbered on from the mesh's last."""

    def __init__(
        self, mesh: Mesh, solid: Solid, patch: CutPatch, known: Ints, kept: Ints, interior: Interior
    ) -> None:
        """`known` lists the edges that the patch may share, and `kept` the faces beside it."""
        self._mesh, self._solid = mesh, solid
        nodes, parents, weights, sides = patch.triangles, patch.parents, patch.weights, patch.sides
        old_edges = self._old_edges(parents, sides)
        if patch.flipped.any():
            order = np.where(patch.flipped[:, None], tri.REVERSED, np.arange(3))
            rows = np.arange(len(order))[:, None]
            nodes, parents, weights = nodes[rows, order], parents[rows, order], weights[rows, order]
            old_edges = np.where(patch.flipped[:, None], old_edges[:, ::-1], old_edges)
        self._caps = caps = patch.caps
        self._of_cap, nodes, cap_rows = caps.repeat(3), nodes.ravel(), caps.nonzero()[0]
        self._cap_points = tri.gather(patch.points, nodes[self._of_cap]).reshape(-1, 3, 3)
        self._cap_normals = tri.gather(patch.normals, cap_rows)
        if patch.flipped.any():
            self._cap_normals[patch.flipped[cap_rows]] *= -1

        # A face's corner takes its values from its parent, and a cap's from its node's anchor.
        own = (~self._of_cap).nonzero()[0]
        triangles = np.concatenate([patch.anchors, parents.take(own)])
        blends = np.concatenate([patch.anchor_weights, tri.gather(weights.reshape(-1, 3), own)])
        self._rows = nodes.copy()  # each corner's row in those
        self._rows[own] = len(patch.anchors) + np.arange(len(own))
        self._at_corners = Blends(solid.corners_in(mesh, triangles), blends)
        self._faces = solid.faces_of(triangles.take(self._rows[::3]))

        verts, created = self._vertices(patch, nodes, triangles)
        if (ranks := _twin_ranks(mesh, kept, verts.reshape(-1, 3), self._faces, caps)).any():
            copied = _separate_twins(verts, ranks, len(mesh.points) + len(created))
            created = np.append(created, nodes[copied])
        self.sources = mesh.corners.take(tri.gather(self._at_corners.sources, created))
        self.weights = tri.gather(blends, created)
        self._at_points = Blends(self.sources, self.weights)
        self.points = unposed(mesh, tri.gather(patch.points, created), self.sources, self.weights)
        self.corners, self.sizes = verts, np.full(len(caps), 3)
        self._link_edges(known, old_edges.ravel())
        # The new items' values, for each attribute of the mesh.
        self.values = {
            name: self._values(name, each, interior) for name, each in mesh.attributes.items()
        }
        self._finish(patch, interior)

    def _vertices(self, patch: CutPatch, nodes: Ints, triangles: Ints) -> tuple[Ints, Ints]:
        """The vertex at each corner, and the nodes that become new vertices."""
        mesh, solid, blends = self._mesh, self._solid, self._at_corners
        is_new = np.zeros(len(patch.points), bool)
        is_new[nodes] = True
        is_new &= patch.vertices >= len(solid.points.values)
        anchored = mesh.corners.take(blends.nearest[: len(is_new)])
        verts = np.where(is_new, len(mesh.points) - 1 + is_new.cumsum(), anchored).take(nodes)
        # Along a seam, each face keeps its own copy of a welded vertex.
        old = (~(self._of_cap | is_new[nodes])).nonzero()[0]
        rows, welded = self._rows[old], patch.vertices[nodes[old], None]
        corner, place = (tri.gather(solid.triangles.values, triangles[rows]) == welded).nonzero()
        verts[old[corner]] = mesh.corners[blends.sources[rows[corner], place]]
        return verts, is_new.nonzero()[0]

    def _on_surface(self) -> Floats:
        return tri.blend(self.weights, self._mesh.points[self.sources])

    def _finish(self, patch: CutPatch, interior: Interior) -> None:
        values, caps = self.values, self._caps
        values["material_index"][caps], values["sharp_face"][caps] = interior.material, True
        # Numbers need differ only between neighbors, which are merged only if flat and alike.
        fresh = 1 + np.where(caps, len(self._mesh.sizes) + patch.facets, self._faces)
        values[FACET] = np.where(caps | (values[FACET] == 0), fresh, values[FACET])

    def _values(self, name: str, attribute: Attribute, interior: Interior) -> NDArray[Any]:
        domain, data_type, values = attribute
        if name in (EDGES, CORNER_EDGES):
            return self._edges if name == EDGES else self._corner_edges
        if domain == "FACE":
            return values[self._faces]
        if domain == "EDGE":
            result = np.zeros((len(self._edges), *values.shape[1:]), values.dtype)
            result[self._on_old_edges] = values[self._edge_sources]
            return result
        if domain == "POINT":
            result = self._at_points.of(attribute)
            if name.startswith(SHAPE_KEY):
                result += self.points - self._on_surface()
            return result
        result = tri.gather(self._at_corners.of(attribute), self._rows)
        if data_type == "FLOAT2":
            uvs = cap_uvs(self._cap_points, self._cap_normals, interior.to_world)
            result.view(complex)[self._of_cap, 0] = uvs.view(complex)[:, 0]  # a row at a time
        elif name in (NORMALS, UNPACKED_NORMALS) and data_type == "FLOAT_VECTOR":
            result[self._of_cap] = np.repeat(self._cap_normals_at_rest(), 3, axis=0)
            result = normalized(result)
        return result

    def _old_edges(self, parents: Ints, sides: Ints) -> Ints:
        """The edge of the mesh that each of (n, 3) sides lies on, or -1."""
        mesh, edges = self._mesh, np.full(sides.size, -1)
        along = (sides.ravel() >= 0).nonzero()[0]
        parents, sides = parents.take(along), sides.take(along)
        faces, offsets = self._solid.faces_of(parents), self._solid.offsets.values
        a, b = offsets[parents, sides], offsets[parents, tri.NEXT[sides]]
        low, high = np.minimum(a, b), np.maximum(a, b)
        wraps = high - low == mesh.sizes[faces] - 1
        found = mesh.corner_edges[mesh.starts[faces] + np.where(wraps, high, low)]
        edges[along] = np.where(wraps | (high - low == 1), found, -1)  # and not a diagonal
        return edges.reshape(-1, 3)

    def _link_edges(self, known: Ints, old_edges: Ints) -> None:
        mesh = self._mesh
        keys = tri.edge_keys(*tri.sides_of(self.corners.reshape(-1, 3)))
        shared = np.zeros(len(mesh.points) + len(self.points), bool)
        shared[self.corners] = True
        ends = tri.gather(mesh.edges, known)
        both = shared[ends[:, 0]] & shared[ends[:, 1]]
        known, ends = known[both], ends[both]
        keys = np.concatenate([tri.edge_keys(*ends.T), keys])
        firsts, _, edge = tri.equal_rows(keys)
        numbers = np.full(len(firsts), -1)
        numbers[edge[: len(known)]] = known
        new, edge = (numbers < 0).nonzero()[0], edge[len(known) :]
        numbers[new] = len(mesh.edges) + np.arange(len(new))
        self._edges, self._corner_edges = tri.key_ends(keys[firsts[new]]), numbers[edge]
        self.rim_edges = numbers[np.bincount(edge, self._of_cap, len(firsts)) == 1]
        sides = ((old_edges >= 0) & (self._corner_edges >= len(mesh.edges))).nonzero()[0]
        self._on_old_edges = self._corner_edges[sides] - len(mesh.edges)
        self._edge_sources = old_edges[sides]

    def _cap_normals_at_rest(self) -> Floats:
        if POSE not in self._mesh.attributes:
            return self._cap_normals
        vertices = self._mesh.corners[self._at_corners.nearest[self._rows[::3][self._caps]]]
        return np.einsum("ni,nij->nj", self._cap_normals, self._mesh[POSE][vertices, :, :3])


def cap_uvs(corners: Floats, normals: Floats, to_world: Floats) -> Floats:
    """The (3n, 2) UVs of (n, 3, 3) corners, in world units."""
    # The inverse by hand, since `np.linalg.inv` can wait milliseconds for threads.
    cofactors = tri.cross_rows(to_world.take(tri.NEXT, 1), to_world.take(tri.PREVIOUS, 1))
    normals = cofactors / (cofactors[:, 0] @ to_world[:, 0]) @ normals.T
    x, y, z = normals = normals / np.maximum(np.sqrt((normals * normals).sum(axis=0)), 1e-300)
    across = np.where(np.abs(z) > LEVEL, [z, 0 * z, -x], [-y, x, 0 * z])
    across /= np.maximum(np.sqrt((across * across).sum(axis=0)), 1e-300)
    axes = to_world.T @ np.array([across, tri.cross_rows(normals, across)])  # (2, 3, n)
    uvs = (corners.transpose(2, 1, 0).copy() * axes[:, :, None]).sum(axis=1)
    return uvs.T.copy().reshape(-1, 2)


def _twin_ranks(mesh: Mesh, kept: Ints, triangles: Ints, faces: Ints, caps: Bools) -> Ints:
    """How many faces before each new triangle have its vertices. What came doubled stays so."""
    old = mesh.corners[mesh.corners_of(kept[mesh.sizes[kept] == 3])].reshape(-1, 3)
    ranks = tri.twin_ranks(np.concatenate([old, triangles]))[len(old) :]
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
