"""The stages of a boss's damage, with each face stored once for all the stages that have it.

An origin names a point or a face for as long as it does not change. It is a row of two numbers:
the first stage that has it, and its index there. A stage's *lost* faces are those that the next
stage lacks.
"""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..carve.mesh_patch import SHAPE_KEY
from ..core.arrays import Ints, ranges
from ..core.hashing import Hashes, row_hashes, scrambled
from ..core.mesh import CORNER_EDGES, EDGES, Attribute, Mesh

# Face attributes: the first stage with the face, and the first without it.
BIRTH, DEATH = "stonewright_birth", "stonewright_death"
# No hash covers an attribute whose name begins with a dot.
POINT_ORIGINS, FACE_ORIGINS, WEIGHTS = ".point origins", ".face origins", ".weights"


def with_origins(mesh: Mesh, points: Ints, faces: Ints) -> Mesh:
    return mesh.with_attributes(
        {
            POINT_ORIGINS: Attribute("POINT", "INT32_2D", points),
            FACE_ORIGINS: Attribute("FACE", "INT32_2D", faces),
        }
    )


def with_lifetimes(mesh: Mesh, births: Any, deaths: Any) -> Mesh:
    """A mesh with a birth and a death for each face, or one for all."""
    columns = {BIRTH: births, DEATH: deaths}
    return mesh.with_attributes(
        {
            name: Attribute("FACE", "INT", np.full(len(mesh.sizes), stages, np.int32))
            for name, stages in columns.items()
        }
    )


def all_new(mesh: Mesh, stage: int) -> Mesh:
    """A mesh whose points and faces all have their origin in one stage."""
    points, faces = (
        np.column_stack([np.full(count, stage), np.arange(count)]).astype(np.int32)
        for count in (len(mesh.points), len(mesh.sizes))
    )
    return with_origins(mesh, points, faces)


def follow(before: Mesh, after: Mesh, stage: int) -> tuple[Mesh, Ints]:
    """The next stage's mesh with its origins, and the indices of the faces that `before` loses.

    A point is told by its index, which a cut keeps, so points that lie together stay apart.
    """
    after, count = all_new(after, stage), min(len(before.points), len(after.points))
    kept = np.flatnonzero(point_hashes(before)[:count] == point_hashes(after)[:count])
    after[POINT_ORIGINS][kept] = before[POINT_ORIGINS][kept]
    old, new = (face_hashes(each, _hashes_of(each[POINT_ORIGINS])) for each in (before, after))
    twins = twins_in(old, new)
    after[FACE_ORIGINS][twins >= 0] = before[FACE_ORIGINS][twins[twins >= 0]]
    return after, np.flatnonzero(np.bincount(twins + 1, minlength=len(old) + 1)[1:] == 0)


def welded(lost: Sequence[Mesh]) -> Mesh:
    """One mesh of what each stage loses. The faces alive in a stage join up as they did then."""
    mesh = joined(
        [with_lifetimes(each, each[FACE_ORIGINS][:, 0], k + 1) for k, each in enumerate(lost)]
    )
    names = _hashes_of(mesh[POINT_ORIGINS])
    points, edges = _last_twins(names), _last_twins(_edge_hashes(mesh, names))
    links = {EDGES: points[mesh.edges], CORNER_EDGES: edges[mesh.corner_edges]}
    mesh = Mesh(mesh.points, points[mesh.corners], mesh.sizes, mesh.attributes).with_values(**links)
    # Custom normals are stored relative to the order of the faces round a point. So a face that
    # has changed only in its layers keeps its first place.
    by_origin = np.lexsort(mesh[FACE_ORIGINS].T[::-1])
    shapes = _round_faces(mesh, row_hashes(mesh.points)[mesh.corners])[by_origin]
    _, first, shape = np.unique(shapes, return_index=True, return_inverse=True)
    return part_of(mesh, by_origin[np.argsort(first[shape], kind="stable")])[0]


def part_of(mesh: Mesh, faces: Ints) -> tuple[Mesh, Ints]:
    """A mesh of some faces, in the order given, and the index that each of its points had."""
    corners = mesh.corners_of(faces)
    points, new_corners = np.unique(mesh.corners[corners], return_inverse=True)
    edges, corner_edges = np.unique(mesh.corner_edges[corners], return_inverse=True)
    layers = mesh.attributes_at(POINT=points, EDGE=edges, FACE=faces, CORNER=corners)
    links = {EDGES: np.searchsorted(points, mesh.edges[edges]), CORNER_EDGES: corner_edges}
    part = Mesh(mesh.points[points], new_corners, mesh.sizes[faces], layers)
    return part.with_values(**links), points


def joined(meshes: Sequence[Mesh]) -> Mesh:
    """One mesh of all, with their edges, and with every layer that any of them has."""
    layers = {name: each for mesh in meshes for name, each in mesh.attributes.items()}
    filled, points, edges = [], 0, 0
    for mesh in meshes:
        links = {EDGES: mesh.edges + points, CORNER_EDGES: mesh.corner_edges + edges}
        own = {name: _layer_like(mesh, name, like) for name, like in layers.items()}
        filled.append(mesh.with_attributes(own).with_values(**links))
        points, edges = points + len(mesh.points), edges + len(mesh.edges)
    return Mesh.join(filled)


def twins_in(old: Hashes, new: Hashes) -> Ints:
    """For each new hash, the index of an equal old one, or -1."""
    if not len(old):
        return np.full(len(new), -1)
    order = np.argsort(old)
    nearest = order[np.searchsorted(old[order], new) % len(old)]
    return np.where(old[nearest] == new, nearest, -1)


def point_hashes(mesh: Mesh) -> Hashes:
    """A hash of each point's place and layers."""
    return scrambled(_summed("position", mesh.points) + _layer_sums(mesh, "POINT"))


def face_hashes(mesh: Mesh, points: Hashes) -> Hashes:
    """A hash of all that each face shows, given one for each point."""
    edges = _layer_sums(mesh, "EDGE")[mesh.corner_edges]
    corners = _round_faces(mesh, points[mesh.corners] + edges + _layer_sums(mesh, "CORNER"))
    return corners + _layer_sums(mesh, "FACE")


def _edge_hashes(mesh: Mesh, points: Hashes) -> Hashes:
    return points[mesh.edges].sum(axis=1) + _layer_sums(mesh, "EDGE")


def _round_faces(mesh: Mesh, corners: Hashes) -> Hashes:
    """A hash for each face, from those of its corners in their order."""
    places = ranges(np.zeros_like(mesh.sizes), mesh.sizes).astype(np.uint64)
    return np.add.reduceat(scrambled(corners + places), mesh.starts) if len(corners) else corners


def _hashes_of(origins: Ints) -> Hashes:
    return scrambled(_summed("origin", origins))


def _layer_sums(mesh: Mesh, domain: str) -> Hashes:
    """A hash of each row of a domain. A layer of zeros counts as none, as it does in Blender."""
    sums = np.zeros(_count(mesh, domain), np.uint64)
    for name, layer in mesh.attributes.items():
        if layer.domain == domain and not name.startswith(".") and len(sums):
            sums += _summed(name, layer.values)
    return sums


def _summed(name: str, values: NDArray[Any]) -> Hashes:
    rows = np.ascontiguousarray(values if values.ndim > 1 else values[:, None])
    columns = rows.view({"f": np.uint32, "S": np.uint8}.get(rows.dtype.kind, rows.dtype)).T
    factors = scrambled(np.arange(len(columns), dtype=np.uint64) + zlib.crc32(name.encode()))
    return (factors | np.uint64(1)) @ columns.astype(np.uint64)


def _last_twins(hashes: Hashes) -> Ints:
    """For each hash, the index of the last that equals it."""
    _, first, inverse = np.unique(hashes[::-1], return_index=True, return_inverse=True)
    return (len(hashes) - 1 - first)[inverse][::-1]


def _layer_like(mesh: Mesh, name: str, like: Attribute) -> Attribute:
    """A mesh's own layer, or else what its lack of one stands for."""
    if (own := mesh.attributes.get(name)) and own[:2] == like[:2]:
        return own
    blank = np.zeros((_count(mesh, like.domain), *like.values.shape[1:]), like.values.dtype)
    return like._replace(values=mesh.points if name.startswith(SHAPE_KEY) else blank)


def _count(mesh: Mesh, domain: str) -> int:
    rows = {"POINT": mesh.points, "EDGE": mesh.edges, "FACE": mesh.sizes, "CORNER": mesh.corners}
    return len(rows[domain])
