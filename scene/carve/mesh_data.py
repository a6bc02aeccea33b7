"""Reads and writes a mesh with all its attributes, edges, shape keys and custom normals."""

from enum import Enum, auto
from typing import Any

import bmesh
import bpy
import numpy as np

from ...geometry.carve.mesh_patch import SHAPE_KEY, UNPACKED_NORMALS
from ...geometry.core.arrays import Ints, owners
from ...geometry.core.mesh import CORNER_EDGES, EDGES, NORMALS, Attribute, Mesh
from ..common import meshes
from ..common.ownership import delete_temporary
from .weights import load_vertices

PACKED_NORMALS = "INT16_2D"
SPARE_ROWS = 16_000  # room for what a cut adds, so that it need not copy the mesh
_SHADING = EDGES, CORNER_EDGES, "sharp_edge", "sharp_face"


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
            attributes[name] = Attribute(
                domain, kind, meshes.read_attribute(data, name, SPARE_ROWS)
            )
            if name.startswith(".uv_select") and not attributes[name].values.any():
                del attributes[name]  # To Blender, that is the same as no selection.
    for key in data.shape_keys.key_blocks if data.shape_keys else ():
        points = meshes.read_vectors(key.points, "co")
        attributes[SHAPE_KEY + key.name] = Attribute("POINT", "FLOAT_VECTOR", points)
    points, corners = (attributes.pop(name).values for name in ("position", ".corner_vert"))
    return Mesh(points, corners, meshes.read_face_sizes(data), attributes)


def write_mesh(
    data: bpy.types.Mesh, mesh: Mesh, keep: KeptWeights = KeptWeights.NOTHING, weighted: Any = None
) -> None:
    """Replace a mesh's geometry and attributes. Weights are its own, or those of `weighted`."""
    chosen = _chosen_layers(data)
    if keep is KeptWeights.NOTHING and not data.shape_keys:
        data.clear_geometry()
        data.vertices.add(len(mesh.points))
    else:
        has_weights = keep is KeptWeights.WEIGHTS
        _leave_vertices(data, len(mesh.points), (weighted or data) if has_weights else None)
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


def _leave_vertices(data: bpy.types.Mesh, count: int, weighted: bpy.types.Mesh | None) -> None:
    """Leave only `count` bare vertices. Unlike `clear_geometry`, this keeps groups and shape keys.

    Growing the mesh in place would be quicker, but Blender 5.2 can crash on adding to a full one.
    """
    editable: Any = bmesh.new()
    if weighted:
        load_vertices(editable, weighted, count)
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


def pack_normals(mesh: Mesh, vertices: Ints) -> None:
    """Store anew the normals at some vertices: Blender keeps them relative to the faces there.

    Packing a whole mesh takes many times longer than a cut, so only their faces are handed over.
    """
    if UNPACKED_NORMALS not in mesh.attributes or len(vertices) == 0:
        return
    changed = np.zeros(len(mesh.points), bool)
    changed[vertices] = True
    corners = np.flatnonzero(changed.take(mesh.corners))
    if len(corners) == 0:
        return
    faces = np.unique(owners(mesh.sizes)[corners])
    around = mesh.corners_of(faces)
    verts, corner_verts = np.unique(mesh.corners[around], return_inverse=True)
    edges, corner_edges = np.unique(mesh.corner_edges[around], return_inverse=True)
    ends = np.searchsorted(verts, mesh.edges[edges])
    shading = {name: mesh.attributes[name] for name in _SHADING}
    local = Mesh(mesh.points[verts], corner_verts, mesh.sizes[faces], shading).with_values(
        **{EDGES: ends, CORNER_EDGES: corner_edges},
        sharp_edge=mesh["sharp_edge"][edges],
        sharp_face=mesh["sharp_face"][faces],
    )

    data = bpy.data.meshes.new("Normals")
    try:
        write_mesh(data, local)
        data.normals_split_custom_set(mesh[UNPACKED_NORMALS][around].tolist())
        packed, sharp = (meshes.read_attribute(data, name) for name in (NORMALS, "sharp_edge"))
    finally:
        delete_temporary(data)
    mesh[NORMALS][corners] = packed[changed[mesh.corners[around]]]
    mesh["sharp_edge"][edges[sharp]] = True
