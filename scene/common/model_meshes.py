"""Writing painted models into Blender meshes, and reading them back."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ...geometry.core.batches import Batches, joined
from ...geometry.core.mesh import CORNER_EDGES, EDGES, PAINT_ATTRIBUTES, Attribute, Mesh
from ...geometry.core.steps import Steps, between
from .meshes import (
    read_attribute,
    read_face_starts,
    write_attribute,
    write_face_starts,
    write_polygons,
)

UV_MAP = "UVMap"

Materials = Sequence[bpy.types.Material | None]


def write_model(mesh: bpy.types.Mesh, model: Mesh, materials: Materials) -> None:
    """Replace a mesh's content. `materials` are for the model's slots."""
    set_materials(mesh, materials)
    edges = (model.edges, model.corner_edges) if EDGES in model.attributes else None
    model = model.without(EDGES, CORNER_EDGES)
    write_polygons(mesh, model.points, model.corners, model.sizes, edges)
    if len(model.points):
        unpainted = model.without(*PAINT_ATTRIBUTES).attributes
        attributes = _as_in_blender(model) if len(model.sizes) else unpainted
        for name, (domain, data_type, values) in attributes.items():
            write_attribute(mesh, name, data_type, domain, values)
        _use_uvs(mesh)


def write_batches(mesh: Any, batches: Batches, materials: Materials) -> Steps[None]:
    """Fill a new mesh, in little more memory than it takes itself. It is not valid meanwhile."""
    model = yield from between(0, 0.9, joined((done, _with_edges(each)) for done, each in batches))
    set_materials(mesh, materials)
    if not len(model.sizes):
        return
    starts, arrays = model.starts.astype(np.uint32), dict(model.attributes)
    arrays["position"] = Attribute("POINT", "FLOAT_VECTOR", model.points)
    arrays[".corner_vert"] = Attribute("CORNER", "INT", model.corners)
    del model  # so that each array is freed once it is written
    # Where memory is short, this raises an error. Blender would crash.
    np.empty(max(each.values.nbytes for each in arrays.values()) * 5 // 4, np.uint8)
    lists = {
        "POINT": mesh.vertices,
        "EDGE": mesh.edges,
        "CORNER": mesh.loops,
        "FACE": mesh.polygons,
    }
    for domain, items in lists.items():
        names = [name for name in reversed(arrays) if arrays[name].domain == domain]
        items.add(len(arrays[names[0]].values))
        for name in names:
            yield 0.9 + 0.1 / (len(arrays) + 1)
            write_attribute(mesh, name, arrays[name].data_type, domain, arrays.pop(name).values)
    write_face_starts(mesh, starts)
    _use_uvs(mesh)


def _with_edges(model: Mesh) -> Mesh:
    return Mesh(model.points, model.corners, model.sizes, _as_in_blender(model)).with_edges()


def _as_in_blender(model: Mesh) -> dict[str, Attribute]:
    """A model's attributes, by Blender's names."""
    return {
        "material_index": Attribute("FACE", "INT", model.slots),
        "sharp_face": Attribute("FACE", "BOOLEAN", ~model.smooth),
        UV_MAP: Attribute("CORNER", "FLOAT2", model.uvs),
        **model.without(*PAINT_ATTRIBUTES).attributes,
    }


def _use_uvs(mesh: bpy.types.Mesh) -> None:
    if mesh.uv_layers and mesh.uv_layers.active is None:
        mesh.uv_layers.active = mesh.uv_layers[0]
    if mesh.uv_layers and not mesh.uv_layers[0].active_render:
        mesh.uv_layers[0].active_render = True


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
