"""A whole mesh to the kernel's `Model` and back."""

from enum import Enum, auto
from typing import Any

import bmesh
import bpy
import numpy as np

from ...geometry.carve import Attribute, Model, Role
from ...geometry.core.errors import StonewrightError
from ..common.meshes import (
    LAYOUTS,
    read_attribute,
    read_face_starts,
    read_vectors,
    write_attribute,
    write_face_starts,
)
from .weights import load_vertices

NORMALS = "custom_normal"
PACKED_NORMALS = "INT16_2D"
# A model holds these two kinds of values beside the mesh's own attributes.
SHAPE_KEY = "\0shape key "
UNPACKED_NORMALS = "\0normals"
STRUCTURE = {
    "points": ("position", "FLOAT_VECTOR", "POINT"),
    "edges": (".edge_verts", "INT32_2D", "EDGE"),
    "corner_verts": (".corner_vert", "INT", "CORNER"),
    "corner_edges": (".corner_edge", "INT", "CORNER"),
}


class Keep(Enum):
    NOTHING = auto()
    GROUPS = auto()
    WEIGHTS = auto()  # at each vertex index


def read_model(mesh: bpy.types.Mesh) -> Model:
    """The mesh must have a face."""
    structure: Any = {field: read_attribute(mesh, name) for field, (name, *_) in STRUCTURE.items()}
    model = Model(**structure, starts=read_face_starts(mesh))
    structural = {name for name, *_ in STRUCTURE.values()}
    for name, domain, kind in [(a.name, a.domain, a.data_type) for a in mesh.attributes]:
        if name == NORMALS:
            normals = read_vectors(mesh.corner_normals, "vector")
            normals_name = UNPACKED_NORMALS if kind == PACKED_NORMALS else NORMALS
            model.attributes[normals_name] = Attribute(
                "CORNER", "FLOAT_VECTOR", normals, Role.NORMAL
            )
            if kind != PACKED_NORMALS:
                continue
        if name not in structural:
            role = Role.UV if (domain, kind) == ("CORNER", "FLOAT2") else Role.PLAIN
            model.attributes[name] = Attribute(domain, kind, _read(mesh, name, kind), role)
    for key in mesh.shape_keys.key_blocks if mesh.shape_keys else ():
        points = read_vectors(key.points, "co")
        model.attributes[SHAPE_KEY + key.name] = Attribute(
            "POINT", "FLOAT_VECTOR", points, Role.SHAPE
        )
    return model


def write_model(mesh: bpy.types.Mesh, model: Model, weights: Keep = Keep.NOTHING) -> None:
    """Replace a mesh's geometry and attributes, and leave it `weights` of its vertex groups."""
    chosen = _chosen_layers(mesh)
    if weights is Keep.NOTHING and not mesh.shape_keys:
        mesh.clear_geometry()
        mesh.vertices.add(len(model.points))
    else:
        _leave_vertices(mesh, len(model.points), keep_weights=weights is Keep.WEIGHTS)
    mesh.edges.add(len(model.edges))
    mesh.loops.add(len(model.corner_verts))
    mesh.polygons.add(len(model.starts))
    if len(model.points) == 0:
        mesh.update()
        return
    write_face_starts(mesh, model.starts)
    for field, (name, kind, domain) in STRUCTURE.items():
        if model.count(domain):
            write_attribute(mesh, name, kind, domain, getattr(model, field))
    for name, attribute in model.attributes.items():
        if name.startswith(SHAPE_KEY):
            key = mesh.shape_keys.key_blocks[name.removeprefix(SHAPE_KEY)]
            key.points.foreach_set("co", attribute.values.ravel())
        elif name != UNPACKED_NORMALS and len(attribute.values):
            _write(mesh, name, attribute)
    _choose_layers(mesh, *chosen)
    mesh.update()


def _read(mesh: bpy.types.Mesh, name: str, kind: str) -> Any:
    if kind == "STRING":
        texts: Any = mesh.attributes[name]
        return np.array([item.value for item in texts.data], bytes)
    if kind not in LAYOUTS:
        raise StonewrightError(f"The attribute '{name}' has the unknown type {kind}. Remove it.")
    return read_attribute(mesh, name)


def _write(mesh: bpy.types.Mesh, name: str, attribute: Attribute) -> None:
    domain: Any
    domain, kind, values, _ = attribute
    if kind != "STRING":
        write_attribute(mesh, name, kind, domain, values)
        return
    texts: Any = mesh.attributes.get(name) or mesh.attributes.new(name, "STRING", domain)
    for item, text in zip(texts.data, values.tolist(), strict=True):
        item.value = text


def _leave_vertices(mesh: bpy.types.Mesh, count: int, *, keep_weights: bool) -> None:
    """Leave only `count` bare vertices. Unlike `clear_geometry`, this keeps groups and shape keys.

    Growing the mesh in place would be quicker, but Blender 5.2 can crash on adding to a full one.
    """
    editable: Any = bmesh.new()
    if keep_weights:
        load_vertices(editable, mesh, count)
    for _ in range(count - len(editable.verts)):
        editable.verts.new()
    editable.to_mesh(mesh)
    editable.free()


def _chosen_layers(mesh: bpy.types.Mesh) -> tuple[str, str, str, str]:
    uvs = mesh.uv_layers
    return (
        uvs.active.name if uvs.active else "",
        next((layer.name for layer in uvs if layer.active_render), ""),
        mesh.attributes.active_color_name or "",
        mesh.attributes.default_color_name,
    )


def _choose_layers(mesh: bpy.types.Mesh, uv: str, rendered: str, color: str, default: str) -> None:
    uvs = mesh.uv_layers
    if uvs:
        uvs.active = uvs.get(uv, uvs[0])
        uvs.get(rendered, uvs[0]).active_render = True
    if color:
        mesh.attributes.active_color_name = color
    if default:
        mesh.attributes.default_color_name = default
