"""A mesh with all its attributes, while cuts are made in it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core import triangles as tri
from ..core.arrays import Bools, Floats, Ints
from ..core.mesh import CORNER_EDGES, EDGES, NORMALS, Attribute, Mesh
from .fragments import Fragment
from .growable import GrowableArray
from .mesh_patch import FACET, FINISHES, UNPACKED_NORMALS, Interior, MeshPatch
from .patch import CutPatch
from .posing import POSE, unposed
from .selections import DroppedRows, KeptRows, RefilledRows
from .solid import Solid

SAME_VALUE = 1e-4  # of attributes on the two sides of a diagonal
_NONE = np.empty(0, int)


class VertexBlends(NamedTuple):
    """Where the vertices of a new mesh came from, for data that is no attribute.

    Its vertex `vertices[i]` is vertex `origins[i]`, and those that are not listed have kept their
    index. An origin from `first_new` on was made by a cut: it is a blend of three earlier ones.
    """

    vertices: Ints  # (n,)
    origins: Ints  # (n,)
    first_new: int
    sources: Ints  # (made, 3)
    weights: Floats  # (made, 3)


class BuiltMesh(NamedTuple):
    mesh: Mesh
    blends: VertexBlends
    reshaped: Ints  # the vertices of the new faces, if the mesh has packed normals


class CarvedMesh:
    """A cut only appends rows and notes which are dead, at a cost that depends on the cut alone.

    `result` drops the dead rows at the end. The last cut's rows wait until they are needed, so
    that a single cut makes no growable copy of the mesh.
    """

    def __init__(self, mesh: Mesh, solid: Solid) -> None:
        counts = {"FACE": len(mesh.sizes), "EDGE": len(mesh.edges)}
        blanks = {
            name: Attribute(domain, data_type, np.zeros(counts[domain], dtype))
            for name, (domain, data_type, dtype) in FINISHES.items()
            if name not in mesh.attributes
        }
        self.solid, self._mesh = solid, mesh.with_attributes(blanks)
        self._first_new, self._first_triangle = len(mesh.points), len(solid.alive.values)
        self._wires = _unused_edges(mesh) if solid.has_wires else _NONE
        self._columns: dict[str, GrowableArray] = {}
        self._last: MeshPatch  # of the last cut
        self._under_last: Mesh  # before it
        self._is_waiting = False
        self._sources = GrowableArray(np.empty((0, 3), int))
        self._weights = GrowableArray(np.empty((0, 3)))
        self._removed: list[Ints] = []  # the solid's triangles
        self._dead: dict[str, list[Ints]] = {"POINT": [], "EDGE": [], "FACE": []}
        solid.in_one_facet = self._in_one_facet

    @property
    def is_changed(self) -> bool:
        return bool(self._removed)

    @property
    def mesh(self) -> Mesh:
        """The mesh so far, with its dead rows."""
        if self._is_waiting:
            old, new, self._is_waiting = self._mesh, self._last, False
            starts = len(old.corners) + 3 * np.arange(len(new.sizes))
            attributes = {
                name: each._replace(values=self._extended(name, each.values, new.values[name]))
                for name, each in old.attributes.items()
            }
            attributes["sharp_edge"].values[new.rim_edges] = True
            self._mesh = Mesh(
                self._extended("\0points", old.points, new.points),
                self._extended("\0corners", old.corners, new.corners),
                self._extended("\0sizes", old.sizes, new.sizes),
                attributes,
            )
            vars(self._mesh)["starts"] = self._extended("\0starts", old.starts, starts)
        return self._mesh

    def vertices(self) -> Ints:
        """A vertex of `mesh` at each of the solid's points, also at those that were cut away."""
        alive = self.solid.alive.values.nonzero()[0]
        return self.solid.vertices_in(self.mesh, np.concatenate([*self._removed, alive]))

    def at_rest(self, patch: CutPatch) -> Floats:
        """Where a patch's points are without the pose."""
        mesh = self.mesh
        sources = mesh.corners[self.solid.corners_in(mesh, patch.anchors)]
        return unposed(mesh, patch.points, sources, patch.anchor_weights)

    def replace(self, removed: Ints, patch: CutPatch, interior: Interior) -> None:
        """Put a patch in place of some of the solid's triangles, which make up whole faces."""
        mesh, solid = self.mesh, self.solid
        gone = tri.distinct_of(solid.faces_of(removed))
        kept = tri.distinct_of(solid.faces_of(solid.neighbors(removed)))
        gone_corners, kept_corners = mesh.corners_of(gone), mesh.corners_of(kept)
        known = mesh.corner_edges[np.concatenate([kept_corners, gone_corners])]
        new = MeshPatch(mesh, solid, patch, np.concatenate([known, self._wires]), kept, interior)
        for domain, references, of_patch, count in (
            ("POINT", mesh.corners, new.corners, len(mesh.points)),
            ("EDGE", mesh.corner_edges, new.values[CORNER_EDGES], len(mesh.edges)),
        ):
            is_dead = np.zeros(count + len(of_patch), bool)
            is_dead[references[gone_corners]] = True
            is_dead[references[kept_corners]] = is_dead[of_patch] = False
            self._dead[domain].append(is_dead.nonzero()[0])
        self._dead["FACE"].append(gone)
        self._removed.append(removed)
        self._sources.extend(new.sources)
        self._weights.extend(new.weights)
        self._last, self._under_last, self._is_waiting = new, mesh, True
        solid.replace(removed, patch)

    def continued(self, mesh: Mesh, solid: Solid, sources: Ints) -> "CarvedMesh":
        """Go on with other faces, on the same vertices and on copies of the `sources`."""
        other = CarvedMesh(mesh, solid)
        other._first_new, other._first_triangle = self._first_new, 0
        other._sources.extend(np.vstack([self._sources.values, np.repeat(sources[:, None], 3, 1)]))
        other._weights.extend(np.vstack([self._weights.values, np.eye(3)[0 * sources]]))
        uses = np.bincount(mesh.corners, minlength=len(mesh.points))
        other._dead["POINT"].append((uses == 0).nonzero()[0])
        return other

    def extract(self, fragment: Fragment, interior: Interior) -> BuiltMesh:
        """A mesh of just one fragment. Nothing changes."""
        mesh, solid, whole = self.mesh, self.solid, fragment.whole
        patch = fragment.patch.only(fragment.added).compacted()
        faces = tri.distinct_of(solid.faces_of(whole))
        corners = mesh.corners_of(faces)
        crossed = tri.distinct_of(solid.faces_of(patch.parents[~patch.caps]))
        near = tri.distinct_of(solid.faces_of(solid.at_vertices(whole, patch.vertices)))
        known = mesh.corner_edges[mesh.corners_of(np.concatenate([near, crossed]))]
        new = MeshPatch(mesh, solid, patch, known, near, interior)
        edges, new_edges = new.values[CORNER_EDGES], len(new.values[EDGES])
        selections = {
            "POINT": KeptRows.used(
                len(mesh.points), (mesh.corners[corners], new.corners), len(new.points)
            ),
            "EDGE": KeptRows.used(len(mesh.edges), (mesh.corner_edges[corners], edges), new_edges),
            "FACE": KeptRows(len(mesh.sizes), faces),
            "CORNER": KeptRows(len(mesh.corners), corners),
        }
        sources = np.concatenate([self._sources.values, new.sources])
        weights = np.concatenate([self._weights.values, new.weights])
        built, vertices, origins = _joined(mesh, new, selections)
        blends = VertexBlends(vertices, origins, self._first_new, sources, weights)
        return BuiltMesh(built, blends, np.arange(len(built.points)))

    def result(self) -> BuiltMesh:
        """The mesh that is left, in this one's arrays. The solid now describes that."""
        mesh, new, solid = self._under_last, self._last, self.solid
        points, edges, faces = (np.sort(np.concatenate(self._dead[each])) for each in self._dead)
        if len(self._wires):
            edges = np.union1d(edges, self._wires[np.isin(mesh.edges[self._wires], points).any(1)])
        selections: dict[str, Any] = {
            "POINT": RefilledRows(len(mesh.points), points, len(new.points)),
            "EDGE": RefilledRows(len(mesh.edges), edges, len(new.values[EDGES])),
        }
        # Filling the gaps spares a copy, but Blender packs normals by the order of the faces.
        fits = len(new.sizes) >= len(faces) and not solid.has_polygons
        refilling = len(new.sizes) * (fits and UNPACKED_NORMALS not in mesh.attributes)
        for domain, count, dead, added in (
            ("FACE", len(mesh.sizes), faces, refilling),
            ("CORNER", len(mesh.corners), mesh.corners_of(faces), 3 * refilling),
        ):
            selections[domain] = (
                RefilledRows(count, dead, added) if added else DroppedRows(count, dead)
            )
        built, vertices, origins = _joined(mesh, new, selections)
        # What an earlier cut made may have kept its index, but Blender has never seen it.
        unmoved = np.arange(self._first_new, len(built.points))
        unmoved = unmoved[~tri.is_among(unmoved, vertices, len(built.points))]
        vertices, origins = (np.concatenate([each, unmoved]) for each in (vertices, origins))
        blends = VertexBlends(
            vertices, origins, self._first_new, self._sources.values, self._weights.values
        )
        made = 3 * np.count_nonzero(solid.alive.values[self._first_triangle :])
        solid.follow_result(refilling)
        return BuiltMesh(built, blends, built.corners[max(len(built.corners) - made, 0) :])

    def _extended(self, name: str, values: NDArray[Any], rows: NDArray[Any]) -> NDArray[Any]:
        if name not in self._columns:
            # What was read is never written to, even by a cut that adds no row.
            self._columns[name] = GrowableArray(values if len(rows) else values.copy())
        self._columns[name].extend(rows)
        return self._columns[name].values

    def _in_one_facet(self, triangles: Ints, sides: Ints) -> Bools:
        """`Solid.in_one_facet`, also for the triangles that a cut made of one face.

        Those count only while they have the same attributes, since the user may have painted them.
        """
        mesh, solid = self.mesh, self.solid
        faces = solid.faces_of(triangles)
        found, facets = faces[0] == faces[1], mesh[FACET][faces]
        pairs = ((facets[0] == facets[1]) & (facets[0] != 0) & ~found).nonzero()[0]
        if len(pairs):
            faces, triangles, sides = faces[:, pairs], triangles[:, pairs], sides[:, pairs]
            ends = np.array([[sides[0], tri.NEXT[sides[0]]], [tri.NEXT[sides[1]], sides[1]]])
            corners = mesh.starts[faces][:, None] + solid.offsets.values[triangles[:, None], ends]
            rows = {"FACE": faces, "CORNER": corners.transpose(0, 2, 1)}
            are_alike = np.ones(len(pairs), bool)
            for name, (domain, _, values) in mesh.attributes.items():
                if domain in rows and name[0] not in ".\0" and name != NORMALS:
                    a, b = tri.gather(values, rows[domain]).reshape(2, len(pairs), -1)
                    differ = np.abs(a - b) > SAME_VALUE if a.dtype.kind == "f" else a != b
                    are_alike &= ~differ.any(axis=1)
            found[pairs] = are_alike
        return found


def _unused_edges(mesh: Mesh) -> Ints:
    return (np.bincount(mesh.corner_edges, minlength=len(mesh.edges)) == 0).nonzero()[0]


def _joined(mesh: Mesh, new: MeshPatch, selections: dict[str, Any]) -> tuple[Mesh, Ints, Ints]:
    """Some rows of a mesh with a patch, the vertices that are new or moved, and their origins."""
    verts, edges, faces, corners = (selections[key] for key in ("POINT", "EDGE", "FACE", "CORNER"))
    added = new.values | {
        EDGES: verts.numbers(new.values[EDGES]),
        CORNER_EDGES: edges.numbers(new.values[CORNER_EDGES]),
    }
    attributes = {
        name: Attribute(*old[:2], selections[old.domain].take(old.values, added[name]))
        for name, old in mesh.attributes.items()
        if name != POSE
    }
    result = Mesh(
        verts.take(mesh.points, new.points),
        corners.take(mesh.corners, verts.numbers(new.corners)),
        faces.take(mesh.sizes, new.sizes),
        attributes,
    )
    for numbering, rows, references in (
        (verts, edges, result.edges),
        (verts, corners, result.corners),
        (edges, corners, result.corner_edges),
    ):
        # New rows hold final numbers, which only `KeptRows` would take for old ones.
        numbering.renumber(
            references[: len(rows.kept)] if isinstance(rows, KeptRows) else references
        )
    result["sharp_edge"][edges.numbers(new.rim_edges)] = True
    origins = np.concatenate([verts.moved(), len(mesh.points) + np.arange(len(new.points))])
    return result, verts.numbers(origins), origins
