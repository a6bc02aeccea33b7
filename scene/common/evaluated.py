"""The meshes that an object of any type shows, with its modifiers and its instances."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import bpy
import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.core.mesh import Mesh
from .meshes import read_vectors
from .model_meshes import read_model
from .ownership import delete_temporary

T = TypeVar("T")

WITH_SURFACE = {"MESH", "CURVE", "SURFACE", "FONT", "META"}


def is_plain(obj: Any) -> bool:
    """Whether an object shows its mesh just as it is."""
    return obj.type == "MESH" and not (obj.modifiers or obj.is_instancer or obj.data.shape_keys)


@contextmanager
def visible_copy(obj: Any) -> Iterator[Any]:
    """A temporary copy in sight, since Blender evaluates nothing else."""
    copy = obj.copy()
    try:
        copy.animation_data_clear()
        copy.hide_viewport = False
        bpy.context.scene.collection.objects.link(copy)
        yield copy
    finally:
        delete_temporary(copy)


def read_shown(obj: Any, read: Callable[[Any, bool], T]) -> list[tuple[T, Floats]]:
    """What `read` makes of each mesh that an object shows, and its (n, 4, 4) places in the object.

    `read` gets an evaluated mesh object, and whether that is the object's own and no instance.
    """
    if not obj.visible_get():
        with visible_copy(obj) as copy:
            return _read_instances(copy, read)
    return _read_instances(obj, read)


def read_as_model(obj: Any, materials: list[Any]) -> Mesh | None:
    """All that an object shows as one painted model, or None. Its materials join the list."""

    def read(shown: Any, _is_own: bool) -> Mesh | None:
        mesh = shown.to_mesh()
        model = _parted_at_sharp_edges(mesh) if mesh.polygons else None
        shown.to_mesh_clear()
        used = [slot.material and slot.material.original for slot in shown.material_slots] or [None]
        materials.extend(each for each in dict.fromkeys(used) if each not in materials)
        slots = np.array([materials.index(each) for each in used])
        return model and model.with_values(slots=slots.take(model.slots, mode="clip"))

    models = [each.moved(p) for each, places in read_shown(obj, read) if each for p in places]
    return Mesh.join(models) if models else None


def _parted_at_sharp_edges(mesh: Any) -> Mesh:
    """A model marks no edges, so its smooth faces share points only where they shade alike."""
    model, normals = read_model(mesh), read_vectors(mesh.corner_normals, "vector")
    shading = np.rint(normals * 1000).astype(int) * model.smooth.repeat(model.sizes)[:, None]
    corners = np.arange(len(model.corners))
    apart = Mesh(model.points[model.corners], corners, model.sizes, model.attributes)
    return apart.welded(np.column_stack([model.corners, shading]))


def _read_instances(shown: Any, read: Callable[[Any, bool], T]) -> list[tuple[T, Floats]]:
    depsgraph = bpy.context.evaluated_depsgraph_get()
    inverse = shown.evaluated_get(depsgraph).matrix_world.inverted_safe()
    found: dict[int, tuple[T, list[Any]]] = {}
    for instance in depsgraph.object_instances:
        obj: Any = instance.object
        owner = instance.parent if instance.is_instance else obj
        if obj.type == "MESH" and owner.original == shown:
            if (key := obj.data.as_pointer()) not in found:
                # A curve or a text shows its own mesh as an instance.
                is_copy = instance.is_instance and shown.type == "MESH"
                found[key] = read(obj, obj.original == shown and not is_copy), []
            place = inverse @ instance.matrix_world if instance.is_instance else np.eye(4)
            found[key][1].append(place)
    return [(each, np.array(places)) for each, places in found.values()]
