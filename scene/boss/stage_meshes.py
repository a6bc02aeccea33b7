"""Reads and writes the meshes of stages, with their materials and weights."""

from collections.abc import Mapping, Sequence
from typing import Any

import bmesh
import numpy as np

from ...geometry.boss.stages import FACE_ORIGINS, POINT_ORIGINS, WEIGHTS, part_of
from ...geometry.carve.mesh_patch import UNPACKED_NORMALS
from ...geometry.core.arrays import Ints
from ...geometry.core.mesh import CORNER_EDGES, EDGES, Attribute, Mesh
from ..carve.mesh_data import KeptWeights, read_mesh, write_mesh

_NO_FACES = Mesh(
    np.empty((0, 3), np.float32),
    np.empty(0, np.int32),
    np.empty(0, np.int32),
    {
        EDGES: Attribute("EDGE", "INT32_2D", np.empty((0, 2), np.int32)),
        CORNER_EDGES: Attribute("CORNER", "INT", np.empty(0, np.int32)),
    },
)


def read_stage(data: Any, slots: list[Any], materials: Sequence[Any] | None = None) -> Mesh:
    """What a mesh shows, if there is one. Its faces index `slots`, which gains what it lacks."""
    if data is None or not data.polygons:
        return _NO_FACES
    mesh = read_mesh(data)
    unseen = {name for name in mesh.attributes if name.startswith(".")} - {EDGES, CORNER_EDGES}
    own = (data.materials[:] if materials is None else materials) or [None]
    table = np.array([_slot_for(material, index, slots) for index, material in enumerate(own)])
    stored = mesh.attributes.get("material_index")
    indices = table.take(stored.values if stored else mesh.sizes * 0, mode="clip")
    layers = {"material_index": Attribute("FACE", "INT", indices)}
    return mesh.without(*unseen, UNPACKED_NORMALS).with_attributes(layers)


def weighted_part(mesh: Mesh, faces: Ints, data: Any, groups: Mapping[int, int] | None) -> Mesh:
    """Some faces of the mesh that was read from `data`, with (group, weight) pairs for each point.

    `groups` renumbers the vertex groups, and leaves out those that it lacks. None keeps all.
    """
    part, points = part_of(mesh, faces)
    weights, vertices = np.empty(len(points), object), data.vertices if data else ()
    for row, point in enumerate(points.tolist()):
        pairs = [(each.group, each.weight) for each in vertices[point].groups]
        weights[row] = (
            pairs if groups is None else [(groups[g], w) for g, w in pairs if g in groups]
        )
    return part.with_attributes({WEIGHTS: Attribute("POINT", "", weights)})


def write_stage(data: Any, mesh: Mesh) -> None:
    """Replace a mesh's faces, layers and weights. It keeps its vertex groups and shape keys."""
    write_mesh(data, mesh.without(POINT_ORIGINS, FACE_ORIGINS, WEIGHTS), KeptWeights.GROUPS)
    if not any(mesh[WEIGHTS]):
        return
    editable: Any = bmesh.new()  # `VertexGroup.add` takes longer the more groups there are.
    editable.from_mesh(data, face_normals=False, vertex_normals=False)
    layer = editable.verts.layers.deform.verify()
    for vertex, pairs in zip(editable.verts, mesh[WEIGHTS], strict=True):
        for group, weight in pairs:
            vertex[layer][group] = weight
    editable.to_mesh(data)
    editable.free()


def _slot_for(material: Any, index: int, slots: list[Any]) -> int:
    """The same slot where that is possible, since an object may override it."""
    if index == len(slots) or material not in slots:
        slots.append(material)
    return index if slots[index] == material else slots.index(material)
