"""The one mesh container: polygons on arrays, with named attributes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import palette
from .arrays import Bools, Floats, Ints, owners, ranges, starts_of, transformed
from .hashing import checksum_of
from .triangles import edge_keys, key_ends

PALETTE_SLOT = 0
GLOW_SLOT = 1
FIRST_ARTIST_SLOT = 2
UNTINTED = -1

REST = "rest"  # of a bent mesh's points: where they were before bending, in cells
NORMALS = "custom_normal"  # of corners; Blender shades with an attribute of this name
# The edges of a carved mesh or a house's chunk, named as in Blender. No method keeps them true.
EDGES, CORNER_EDGES = ".edge_verts", ".corner_edge"
# The attributes of a painted mesh. `Mesh` has a property for each.
PAINT_ATTRIBUTES = ("uvs", "slots", "smooth", "grassy", "tints")


class Attribute(NamedTuple):
    """A value for each item of one domain, with the domain and type named as in Blender."""

    domain: str  # POINT, EDGE, FACE or CORNER
    data_type: str
    values: NDArray[Any]


@dataclass(frozen=True, eq=False)
class Mesh:
    """A polygon mesh whose points may be in any basis: x, y, z, or weights of control points."""

    points: Floats  # (n, d)
    corners: Ints  # (c,), each face's points, counter-clockwise from outside
    sizes: Ints  # (f,), each face's number of corners
    attributes: Mapping[str, Attribute] = field(default_factory=dict)

    @staticmethod
    def of_triangles(points: Floats, triangles: Ints) -> Mesh:
        return Mesh(points, triangles.ravel(), np.full(len(triangles), 3, np.int32))

    @staticmethod
    def painted(
        points: Floats,
        corners: Ints,
        sizes: Ints,
        uvs: Floats,
        *,
        slots: ArrayLike = PALETTE_SLOT,
        smooth: ArrayLike = False,
        grassy: ArrayLike = False,
        tints: ArrayLike = UNTINTED,
    ) -> Mesh:
        """A mesh that the palette colors. A face attribute may be one value for all faces."""
        count = len(sizes)
        attributes = {
            "uvs": Attribute("CORNER", "FLOAT2", uvs),
            "slots": Attribute("FACE", "INT", np.full(count, slots, np.int64)),
            "smooth": Attribute("FACE", "BOOLEAN", np.full(count, smooth, bool)),
            "grassy": Attribute("FACE", "BOOLEAN", np.full(count, grassy, bool)),
            "tints": Attribute("FACE", "INT", np.full(count, tints, np.int64)),
        }
        return Mesh(points, corners, sizes, attributes)

    @staticmethod
    def sheet(
        rows: Floats, paints: ArrayLike, *, keep: ArrayLike = True, **vectors: Floats
    ) -> Mesh:
        """The quads between (a, b, 3) points, seen from the front with a upward and b to the right.

        `paints` and `keep` broadcast to the (a - 1, b - 1) quads. Those with no area are left out.
        Each of `vectors` has the shape of `rows`, and becomes an attribute of the points.
        """
        ids = np.arange(rows.shape[0] * rows.shape[1]).reshape(rows.shape[:2])
        quads = np.stack([ids[:-1, :-1], ids[:-1, 1:], ids[1:, 1:], ids[1:, :-1]], axis=-1)
        areas = np.cross(rows[1:, 1:] - rows[:-1, :-1], rows[1:, :-1] - rows[:-1, 1:])
        kept = (np.abs(areas).max(axis=-1) > 1e-9) & np.asarray(keep, bool)
        used, corners = np.unique(quads[kept].ravel(), return_inverse=True)
        uvs = palette.uvs_of(np.repeat(np.broadcast_to(paints, kept.shape)[kept], 4))
        mesh = Mesh.painted(rows.reshape(-1, 3)[used], corners, np.full(len(corners) // 4, 4), uvs)
        taken = {name: each.reshape(-1, 3)[used] for name, each in vectors.items()}
        return mesh.with_attributes(
            {name: Attribute("POINT", "FLOAT_VECTOR", each) for name, each in taken.items()}
        )

    @staticmethod
    def join(meshes: Sequence[Mesh]) -> Mesh:
        """One mesh of all, with the attributes that they all have."""
        offsets = starts_of(np.array([len(mesh.points) for mesh in meshes]))
        corners = np.concatenate([mesh.corners for mesh in meshes])
        corners += np.repeat(offsets, [len(mesh.corners) for mesh in meshes])
        attributes = {
            name: Attribute(domain, data_type, np.concatenate([mesh[name] for mesh in meshes]))
            for name, (domain, data_type, _) in meshes[0].attributes.items()
            if all(name in mesh.attributes for mesh in meshes)
        }
        points = np.concatenate([mesh.points for mesh in meshes])
        return Mesh(points, corners, np.concatenate([mesh.sizes for mesh in meshes]), attributes)

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.attributes[name].values

    @cached_property
    def starts(self) -> Ints:
        """Each face's first corner."""
        if self.is_triangulated:
            return np.arange(0, len(self.corners), 3, dtype=np.int32)
        return starts_of(self.sizes)

    @property
    def is_triangulated(self) -> bool:
        return len(self.corners) == 3 * len(self.sizes)

    @property
    def triangles(self) -> Ints:
        """The (f, 3) points of each face of a triangulated mesh."""
        return self.corners.reshape(len(self.sizes), 3)

    @property
    def edges(self) -> Ints:
        """The (e, 2) points of each edge."""
        return self[EDGES]

    @property
    def corner_edges(self) -> Ints:
        """The edge from each corner to the next."""
        return self[CORNER_EDGES]

    @property
    def uvs(self) -> Floats:
        """The (c, 2) UVs, into the palette or an artist's texture."""
        return self["uvs"]

    @property
    def slots(self) -> Ints:
        """Each face's material: the palette, its glowing twin, or one of the artist's."""
        return self["slots"]

    @property
    def smooth(self) -> Bools:
        return self["smooth"]

    @property
    def grassy(self) -> Bools:
        """Whether grass and flowers can grow on each face."""
        return self["grassy"]

    @property
    def tints(self) -> Ints:
        """Which of a copy's paints replaces each face's hue, or UNTINTED."""
        return self["tints"]

    def checksum(self) -> int:
        return checksum_of(
            [self.points, self.corners, self.sizes, *map(self.__getitem__, self.attributes)]
        )

    def at(self, points: Floats) -> Mesh:
        """The same faces on other points."""
        return Mesh(points, self.corners, self.sizes, self.attributes)

    def moved(self, matrix: Floats) -> Mesh:
        """The mesh through a 4 by 4 matrix, still facing outward if that mirrors it."""
        mesh = self.at(transformed(self.points, matrix))
        return mesh.flipped() if np.linalg.det(matrix) < 0 else mesh

    def with_values(self, **values: NDArray[Any]) -> Mesh:
        """The same mesh with other values for some of its attributes."""
        return self.with_attributes(
            {name: self.attributes[name]._replace(values=new) for name, new in values.items()}
        )

    def with_attributes(self, attributes: Mapping[str, Attribute]) -> Mesh:
        return Mesh(self.points, self.corners, self.sizes, {**self.attributes, **attributes})

    def without(self, *names: str) -> Mesh:
        """The same mesh without some attributes."""
        kept = {name: each for name, each in self.attributes.items() if name not in names}
        return Mesh(self.points, self.corners, self.sizes, kept)

    def attributes_at(self, **rows: Ints | Bools) -> dict[str, Attribute]:
        """The attributes at some rows of a domain, as in `FACE=faces`. Others stay whole."""
        return {
            name: Attribute(domain, data_type, _taken(values, rows.get(domain)))
            for name, (domain, data_type, values) in self.attributes.items()
        }

    def only(self, faces: Bools) -> Mesh:
        """The chosen faces, with the points that they use."""
        corners = faces[owners(self.sizes)]
        points, renumbered = np.unique(self.corners[corners], return_inverse=True)
        attributes = self.attributes_at(POINT=points, CORNER=corners, FACE=faces)
        return Mesh(self.points[points], renumbered, self.sizes[faces], attributes)

    def flipped(self) -> Mesh:
        """The mesh inside out. Each face keeps its first corner, and so its triangulation."""
        start = np.repeat(starts_of(self.sizes), self.sizes)
        order = start + (start - np.arange(len(self.corners))) % np.repeat(self.sizes, self.sizes)
        return Mesh(self.points, self.corners[order], self.sizes, self.attributes_at(CORNER=order))

    def welded(self, keys: Ints) -> Mesh:
        """The mesh with one point for all those whose (n, k) keys are equal."""
        order = np.lexsort(keys.T)
        is_first = np.ones(len(order), bool)
        is_first[1:] = (np.diff(keys[order], axis=0) != 0).any(axis=1)
        merged, kept = np.empty(len(order), np.int64), order[is_first]
        merged[order] = np.cumsum(is_first) - 1
        return Mesh(
            self.points[kept], merged[self.corners], self.sizes, self.attributes_at(POINT=kept)
        )

    def corners_of(self, faces: Ints) -> Ints:
        """The indices of the corners of some faces, end to end."""
        return ranges(self.starts[faces], self.sizes[faces])

    def fans(self) -> tuple[Ints, Ints]:
        """The (n, 3) corners of triangles from each face's first corner, and the face of each."""
        faces, second = owners(self.sizes - 2), ranges(self.starts + 1, self.sizes - 2)
        return np.column_stack([self.starts[faces], second, second + 1]), faces

    def next_corners(self) -> Ints:
        """For each corner, the index of the one that follows it round its face."""
        following = np.arange(1, len(self.corners) + 1)
        following[np.cumsum(self.sizes) - 1] = starts_of(self.sizes)
        return following

    def find_edges(self) -> tuple[Ints, Ints]:
        """The (e, 2) points of each edge, and the edge from each corner to the next."""
        keys = edge_keys(self.corners, self.corners[self.next_corners()])
        distinct, corner_edges = np.unique(keys, return_inverse=True)
        return key_ends(distinct), corner_edges

    def with_edges(self) -> Mesh:
        edges, corner_edges = self.find_edges()
        return self.with_attributes(
            {
                EDGES: Attribute("EDGE", "INT32_2D", edges),
                CORNER_EDGES: Attribute("CORNER", "INT", corner_edges),
            }
        )

    def paints(self, faces: Ints | slice = slice(None)) -> Ints:
        """Each face's paint at full intensity; -1 where it has an artist's material."""
        paints = palette.paints_at(self.uvs[starts_of(self.sizes)[faces]])
        return np.where(self.slots[faces] < FIRST_ARTIST_SLOT, paints, -1)


def _taken(values: NDArray[Any], rows: Ints | Bools | None) -> NDArray[Any]:
    if rows is None:
        return values
    # On rows of several columns, these two are several times quicker than indexing.
    return values.compress(rows, axis=0) if rows.dtype == bool else values.take(rows, axis=0)
