"""Marking and painting some faces of a piece, in Object Mode or Edit Mode."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import bmesh
import bpy
import numpy as np
from bmesh.types import BMesh, BMFace

from ...geometry.core import palette
from ...geometry.core.errors import StonewrightError
from ...geometry.kits.pieces import palette_slots
from ..common.model_meshes import UV_MAP, Materials
from .reading import GRASS

# The first hue of each of these is repainted for the cell that it is built on.
CELL_COLORS = {
    "wall": palette.WALL,
    "roof": palette.ROOF,
    "accent": palette.ACCENT,
    "cloth": palette.CLOTH,
}
_FIXED_COLORS = {role: paint for role, paint in palette.ROLES.items() if not role[-1].isdigit()}
COLORS = CELL_COLORS | _FIXED_COLORS


def mark_grass(obj: bpy.types.Object, indices: Iterable[int] | None, grows: bool) -> None:
    with _editing(obj) as mesh:
        marks = mesh.faces.layers.bool.get(GRASS) or mesh.faces.layers.bool.new(GRASS)
        for face in _faces(obj, mesh, indices):
            face[marks] = grows


def paint(obj: Any, indices: Iterable[int] | None, color: str, materials: Materials) -> None:
    """Give faces a color, with one of `materials`: the kit's two palette materials."""
    if not isinstance(color, str) or color not in COLORS:
        raise StonewrightError(f"{color!r:.60} is no color. Use one of: {', '.join(COLORS)}.")
    material = materials[int(palette_slots(np.array(COLORS[color])))]
    uv = palette.uvs_of(COLORS[color]).tolist()
    with _editing(obj) as mesh:
        name = next((layer.name for layer in obj.data.uv_layers if layer.active_render), UV_MAP)
        uvs = mesh.loops.layers.uv.get(name) or mesh.loops.layers.uv.new(name)
        faces = _faces(obj, mesh, indices)
        if material not in obj.data.materials[:]:
            obj.data.materials.append(material)
        slot = obj.data.materials[:].index(material)
        for face in faces:
            face.material_index = slot
            for corner in face.loops:
                corner[uvs].uv = uv


def selected_faces(obj: Any) -> list[int]:
    """The indices of the selected faces of an object in Edit Mode."""
    return [index for index, face in enumerate(bmesh.from_edit_mesh(obj.data).faces) if face.select]


def _faces(obj: bpy.types.Object, mesh: BMesh, indices: Iterable[int] | None) -> list[BMFace]:
    faces = list(mesh.faces)
    try:
        return faces if indices is None else [faces[index] for index in indices]
    except (IndexError, TypeError):
        raise StonewrightError(
            f'"{obj.name}" has {len(faces)} faces. Give a list of their indices, or None for all.'
        ) from None


@contextmanager
def _editing(obj: bpy.types.Object) -> Iterator[BMesh]:
    data: Any = obj.data
    if obj.type != "MESH":
        raise StonewrightError(f'"{obj.name}" has no faces of its own. Convert it to a mesh.')
    if data.is_editmode:
        yield bmesh.from_edit_mesh(data)
        bmesh.update_edit_mesh(data)
        return
    mesh = bmesh.new()
    mesh.from_mesh(data)
    yield mesh
    mesh.to_mesh(data)
    data.update()
