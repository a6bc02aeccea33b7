"""Writing painted models into Blender meshes, and reading them back."""

from collections.abc import Sequence

import bpy
import numpy as np

from ...geometry.core.mesh import CORNER_EDGES, EDGES, PAINT_ATTRIBUTES, Mesh
from .meshes import read_attribute, read_face_starts, write_attribute, write_polygons

UV_MAP = "UVMap"

Materials = Sequence[bpy.types.Material | None]


def write_model(mesh: bpy.types.Mesh, model: Mesh, materials: Materials) -> None:
    """Replace a mesh's content. `materials` are for the model's slots."""
    set_materials(mesh, materials)
    edges = (model.edges, model.corner_edges) if EDGES in model.attributes else None
    write_polygons(mesh, model.points, model.corners, model.sizes, edges)
    if len(model.sizes):
        write_attribute(mesh, "material_index", "INT", "FACE", model.slots)
        write_attribute(mesh, "sharp_face", "BOOLEAN", "FACE", ~model.smooth)
        write_attribute(mesh, UV_MAP, "FLOAT2", "CORNER", model.uvs)
        if mesh.uv_layers.active is None:
            mesh.uv_layers.active = mesh.uv_layers[0]
        if not mesh.uv_layers[0].active_render:
            mesh.uv_layers[0].active_render = True
    if len(model.points):
        others = model.without(*PAINT_ATTRIBUTES, EDGES, CORNER_EDGES).attributes
        for name, (domain, data_type, values) in others.items():
            write_attribute(mesh, name, data_type, domain, values)


def read_model(mesh: bpy.types.Mesh) -> Mesh:
    """A mesh with at least one face, as a painted model."""
    corners, uv_map = read_attribute(mesh, ".corner_vert"), rendered_uv_map(mesh)

    def of_faces(name: str) -> np.ndarray:
        return read_attribute(mesh, name) if name in mesh.attributes else np.zeros(1, bool)

    return Mesh.painted(
        read_attribute(mesh, "position"),
        corners,
        np.diff(read_face_starts(mesh), append=len(corners)),
        read_attribute(mesh, uv_map) if uv_map else np.zeros((len(corners), 2), np.float32),
        slots=of_faces("material_index"),
        smooth=~of_faces("sharp_face"),
    )


def rendered_uv_map(mesh: bpy.types.Mesh) -> str | None:
    return next((layer.name for layer in mesh.uv_layers if layer.active_render), None)


def set_materials(mesh: bpy.types.Mesh, materials: Materials) -> None:
    # Assigning even the same material makes Blender rebuild its whole dependency graph.
    while len(mesh.materials) > len(materials):
        mesh.materials.pop()
    for slot, material in enumerate(materials):
        if slot == len(mesh.materials):
            mesh.materials.append(material)
        elif mesh.materials[slot] != material:
            mesh.materials[slot] = material
