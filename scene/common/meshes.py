"""All bulk reading and writing of mesh data."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...geometry.core.arrays import Floats, Ints, starts_of
from ...geometry.core.errors import StonewrightError
from ...geometry.core.mesh import CORNER_EDGES, EDGES, Mesh

# How Blender hands over each type of attribute: the field, its dtype and its width.
LAYOUTS: dict[str, tuple[str, type, int]] = {
    "FLOAT": ("value", np.float32, 1),
    "INT": ("value", np.int32, 1),
    "INT8": ("value", np.int8, 1),
    "BOOLEAN": ("value", np.bool_, 1),
    "FLOAT2": ("vector", np.float32, 2),
    "FLOAT_VECTOR": ("vector", np.float32, 3),
    "FLOAT_COLOR": ("color", np.float32, 4),
    "BYTE_COLOR": ("color", np.float32, 4),
    "INT16_2D": ("value", np.int16, 2),
    "INT32_2D": ("value", np.int32, 2),
    "QUATERNION": ("value", np.float32, 4),
    "FLOAT4X4": ("value", np.float32, 16),
}
_MANY_CORNERS = 500_000


@contextmanager
def shown_mesh(evaluated: Any) -> Iterator[bpy.types.Mesh]:
    """An evaluated object's mesh, or a copy in Edit Mode, where its attributes cannot be read."""
    if not evaluated.data.is_editmode:
        yield evaluated.data
        return
    try:
        yield evaluated.to_mesh()
    finally:
        evaluated.to_mesh_clear()


def read_attribute(mesh: bpy.types.Mesh, name: str, spare: int = 0) -> NDArray[Any]:
    """An attribute's values: (n,), or (n, width) for types with several components.

    They begin an array that has at least `spare` more rows.
    """
    attribute: Any = mesh.attributes[name]
    if (kind := attribute.data_type) == "STRING":
        return np.array([item.value for item in attribute.data], bytes)
    if kind not in LAYOUTS:
        raise StonewrightError(f"The attribute '{name}' has the unknown type {kind}. Remove it.")
    field, dtype, width = LAYOUTS[kind]
    count = len(attribute.data)
    # A round size gets the memory of the last read again, where a larger one would get new pages.
    room = (count // spare + 2) * spare if spare else count
    values: NDArray[Any] = np.empty(room * width, dtype)[: count * width]
    _items(mesh, attribute).foreach_get(field, values)
    return values.reshape(-1, width) if width > 1 else values


def write_attribute(
    mesh: bpy.types.Mesh, name: str, data_type: Any, domain: Any, values: ArrayLike
) -> None:
    """Set an attribute's values, and make the attribute if the mesh lacks it."""
    attribute: Any = mesh.attributes.get(name) or mesh.attributes.new(name, data_type, domain)
    if data_type == "STRING":
        for item, text in zip(attribute.data, np.asarray(values).tolist(), strict=True):
            item.value = text
        return
    field, dtype, _ = LAYOUTS[data_type]
    _items(mesh, attribute).foreach_set(field, np.ascontiguousarray(values, dtype).ravel())


def write_polygons(
    mesh: bpy.types.Mesh,
    vertices: Floats,
    corners: Ints,
    sizes: Ints,
    known_edges: tuple[Ints, Ints] | None = None,
) -> None:
    """Replace a mesh's geometry. `corners` lists each face's vertices, `sizes` their counts."""
    mesh.clear_geometry()
    if not len(vertices):
        return
    mesh.vertices.add(len(vertices))
    add_faces(mesh, vertices, corners, starts_of(sizes))
    # Blender finds edges more quickly and in less memory, but then goes over every object.
    if len(corners) > _MANY_CORNERS and not known_edges:
        mesh.update(calc_edges=True)
    elif len(corners):
        edges, corner_edges = known_edges or Mesh(vertices, corners, sizes).find_edges()
        mesh.edges.add(len(edges))
        write_attribute(mesh, EDGES, "INT32_2D", "EDGE", edges)
        write_attribute(mesh, CORNER_EDGES, "INT", "CORNER", corner_edges)


def add_faces(mesh: bpy.types.Mesh, vertices: Floats, corners: Ints, starts: Ints) -> None:
    """Place the vertices of a mesh that has no faces yet, and add the faces."""
    mesh.loops.add(len(corners))
    mesh.polygons.add(len(starts))
    write_attribute(mesh, "position", "FLOAT_VECTOR", "POINT", vertices)
    if len(corners):
        write_attribute(mesh, ".corner_vert", "INT", "CORNER", corners)
    write_face_starts(mesh, starts)


def triangle_count(mesh: Any) -> int:
    return len(mesh.loops) - 2 * len(mesh.polygons)


def read_face_starts(mesh: bpy.types.Mesh) -> Ints:
    """Each face's first corner."""
    return _read_indices(mesh.polygons, "loop_start", 1).ravel()


def read_face_sizes(mesh: bpy.types.Mesh) -> Ints:
    """Each face's number of corners."""
    if len(mesh.loops) == 3 * len(mesh.polygons):
        return np.full(len(mesh.polygons), 3, np.int32)
    return np.diff(read_face_starts(mesh), append=np.int32(len(mesh.loops)))


def read_triangle_slots(mesh: bpy.types.Mesh) -> Ints:
    """The material slot of each triangle that Blender draws."""
    sizes = read_face_sizes(mesh)
    has_slots = "material_index" in mesh.attributes
    return np.repeat(read_attribute(mesh, "material_index") if has_slots else 0 * sizes, sizes - 2)


def write_face_starts(mesh: bpy.types.Mesh, starts: Ints) -> None:
    unsigned = starts.view(np.uint32) if starts.dtype == np.int32 else starts
    mesh.polygons.foreach_set("loop_start", np.ascontiguousarray(unsigned, np.uint32))


def read_tessellation(mesh: bpy.types.Mesh) -> Ints:
    """The (n, 3) corners of the triangles that Blender draws, face by face."""
    if len(mesh.loops) == 3 * len(mesh.polygons):
        return np.arange(len(mesh.loops), dtype=np.int32).reshape(-1, 3)
    return _read_indices(mesh.loop_triangles, "loops", 3)


def read_triangles(mesh: bpy.types.Mesh) -> tuple[Floats, Ints]:
    """A mesh's vertices, and the (n, 3) vertex indices of the triangles that Blender draws."""
    if not mesh.polygons:
        return np.empty((0, 3), np.float32), np.empty((0, 3), np.int32)
    corners = read_attribute(mesh, ".corner_vert")
    return read_attribute(mesh, "position"), corners[read_tessellation(mesh)]


def read_triangulated(mesh: bpy.types.Mesh) -> Mesh:
    return Mesh.of_triangles(*read_triangles(mesh))


def read_vectors(items: Any, field: str) -> Floats:
    """The (n, 3) values of a collection that is no attribute, such as a shape key's points."""
    values = np.empty((len(items), 3), np.float32)
    items.foreach_get(field, values.ravel())
    return values


def make_single_user(obj: Any) -> None:
    """Give an object a copy of its mesh, if it shares that."""
    if obj.data.users - obj.data.use_fake_user > 1:
        obj.data = obj.data.copy()


def _read_indices(items: Any, field: str, width: int) -> Ints:
    # Blender declares these unsigned, and takes a hundred times longer over any other type.
    values = np.empty((len(items), width), np.uint32)
    items.foreach_get(field, values.ravel())
    return values.view(np.int32)


def _items(mesh: bpy.types.Mesh, attribute: Any) -> Any:
    # Blender 4.5 hands over a UV map several times faster as a UV map than as an attribute.
    if attribute.data_type == "FLOAT2" and attribute.name in mesh.uv_layers:
        return mesh.uv_layers[attribute.name].uv
    return attribute.data
