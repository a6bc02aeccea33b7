"""Reads and writes a mesh with all its attributes, edges and shape keys."""

from enum import Enum, auto
from typing import Any

import bmesh
import bpy

from ...geometry.carve.attributes import SHAPE_KEY, UNPACKED_NORMALS
from ...geometry.core.mesh import NORMALS, Attribute, Mesh
from ..common import meshes
from .weights import load_vertices

PACKED_NORMALS = "INT16_2D"


class KeptWeights(Enum):
    """How much of a mesh's vertex groups outlasts writing it."""

    NOTHING = auto()
    GROUPS = auto()
    WEIGHTS = auto()  # at each vertex index


def read_mesh(data: bpy.types.Mesh) -> Mesh:
    """All of a mesh that has at least one face."""
    attributes = {}
    for name, domain, kind in [(a.name, a.domain, a.data_type) for a in data.attributes]:
        if name == NORMALS:
            normals = meshes.read_vectors(data.corner_normals, "vector")
            normals_name = UNPACKED_NORMALS if kind == PACKED_NORMALS else NORMALS
            attributes[normals_name] = Attribute("CORNER", "FLOAT_VECTOR", normals)
        if name not in attributes:
            attributes[name] = Attribute(domain, kind, meshes.read_attribute(data, name))
    for key in data.shape_keys.key_blocks if data.shape_keys else ():
        points = meshes.read_vectors(key.points, "co")
        attributes[SHAPE_KEY + key.name] = Attribute("POINT", "FLOAT_VECTOR", points)
    points, corners = (attributes.pop(name).values for name in ("position", ".corner_vert"))
    return Mesh(points, corners, meshes.read_face_sizes(data), attributes)


def write_mesh(data: bpy.types.Mesh, mesh: Mesh, keep: KeptWeights = KeptWeights.NOTHING) -> None:
    """Replace a mesh's geometry and attributes."""
    chosen = _chosen_layers(data)
    if keep is KeptWeights.NOTHING and not data.shape_keys:
        data.clear_geometry()
        data.vertices.add(len(mesh.points))
    else:
        _leave_vertices(data, len(mesh.points), keep_weights=keep is KeptWeights.WEIGHTS)
    if len(mesh.points):
        data.edges.add(len(mesh.edges))
        meshes.add_faces(data, mesh.points, mesh.corners, mesh.starts)
        for name, (domain, kind, values) in mesh.attributes.items():
            if name.startswith(SHAPE_KEY):
                key = data.shape_keys.key_blocks[name.removeprefix(SHAPE_KEY)]
                key.points.foreach_set("co", values.ravel())
            elif name != UNPACKED_NORMALS and len(values):
                meshes.write_attribute(data, name, kind, domain, values)
        _choose_layers(data, *chosen)
    data.update()


def _leave_vertices(data: bpy.types.Mesh, count: int, *, keep_weights: bool) -> None:
    """Leave only `count` bare vertices. Unlike `clear_geometry`, this keeps groups and shape keys.

    Growing the mesh in place would be quicker, but Blender 5.2 can crash on adding to a full one.
    """
    editable: Any = bmesh.new()
    if keep_weights:
        load_vertices(editable, data, count)
    for _ in range(count - len(editable.verts)):
        editable.verts.new()
    editable.to_mesh(data)
    editable.free()


def _chosen_layers(data: bpy.types.Mesh) -> tuple[str, str, str, str]:
    uvs = data.uv_layers
    return (
        uvs.active.name if uvs.active else "",
        next((layer.name for layer in uvs if layer.active_render), ""),
        data.attributes.active_color_name or "",
        data.attributes.default_color_name,
    )


def _choose_layers(data: bpy.types.Mesh, uv: str, rendered: str, color: str, default: str) -> None:
    uvs = data.uv_layers
    if uvs:
        uvs.active = uvs.get(uv, uvs[0])
        uvs.get(rendered, uvs[0]).active_render = True
    if color:
        data.attributes.active_color_name = color
    if default:
        data.attributes.default_color_name = default
