"""Meshes that store a point for each copy of a shared model. `shaders/copies.py` has the format."""

from typing import Any

import bpy
import numpy as np

from ...geometry.core.arrays import owners
from ...geometry.core.instancing import POSITION, SCALE, CopyTable, MeshLibrary, turns_of
from ...geometry.core.mesh import Attribute, Mesh
from ...shaders import copies
from ...shaders.instancing import SIZE, TURN
from .compat import get_input, set_inputs
from .model_meshes import UV_MAP, Materials, write_model

_MODIFIER, _CHECKSUM = "Copies", "stonewright_checksum"


def new_models(name: str, library: MeshLibrary, materials: Materials) -> bpy.types.Object:
    """A hidden object that gives a library's models to the meshes that name them."""
    joined = library.joined
    attributes = {
        copies.MODEL: Attribute("POINT", "INT", owners(library.point_counts)),
        copies.TINT: Attribute("FACE", "FLOAT_VECTOR", copies.packed_tints(joined.tints)),
    }
    obj: Any = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    _write_unselected(obj.data, joined.with_attributes(attributes), materials)
    obj.modifiers.new(_MODIFIER, "NODES").node_group = copies.models_group()
    obj[_CHECKSUM] = str(library.checksum())
    obj.hide_viewport = obj.hide_render = True
    return obj


def has_models(obj: Any, library: MeshLibrary, materials: Materials) -> bool:
    """Whether an object from `new_models` still gives these models."""
    is_same = obj.get(_CHECKSUM) == str(library.checksum()) and _modifier_of(obj)
    return bool(is_same) and obj.data.materials[:] == list(materials)


def write_with_copies(
    mesh: bpy.types.Mesh, own: Mesh, placed: CopyTable, library: MeshLibrary, materials: Materials
) -> None:
    """Fill a mesh with its own faces, and the loose points that stand for some copies."""
    is_stored = library.point_counts > 0
    models, placements, paints, offsets = placed.take(is_stored[placed.models])
    points = np.concatenate([placements[:, POSITION], offsets, own.points], dtype=np.float32)

    def column(data_type: str, values: Any, dtype: type = np.float32) -> Attribute:
        padded: Any = np.zeros((len(points), *values.shape[1:]), dtype)
        padded[: len(values)] = values
        return Attribute("POINT", data_type, padded)

    numbers = np.append(np.cumsum(is_stored)[models], np.full(len(offsets), copies.OFFSET))
    attributes = {
        copies.MODEL: column("INT", numbers, np.int32),
        TURN: column("FLOAT", turns_of(placements)),
        SIZE: column("FLOAT_VECTOR", placements[:, SCALE]),
        copies.PAINTS: column("FLOAT_VECTOR", copies.packed_paints(paints)),
    }
    model = Mesh(points, own.corners + len(numbers), own.sizes, {**own.attributes, **attributes})
    _write_unselected(mesh, model, materials)


def models_of(obj: Any) -> bpy.types.Object | None:
    """The object whose models an object shows."""
    modifier = _modifier_of(obj)
    return modifier and get_input(modifier, copies.MODELS)


def show_copies(obj: Any, models: bpy.types.Object) -> None:
    """Make an object show its copies, ahead of any modifiers of the user's."""
    if models_of(obj) == models:
        return
    if old := obj.modifiers.get(_MODIFIER):
        obj.modifiers.remove(old)
    modifier = obj.modifiers.new(_MODIFIER, "NODES")
    obj.modifiers.move(len(obj.modifiers) - 1, 0)
    modifier.node_group = copies.copies_group(UV_MAP)
    set_inputs(modifier, {copies.MODELS: models})


def _write_unselected(mesh: bpy.types.Mesh, model: Mesh, materials: Materials) -> None:
    """New elements are selected, and the nodes would hand that on to every copy."""
    write_model(mesh, model, materials)
    for name in (".select_vert", ".select_edge", ".select_poly"):
        if attribute := mesh.attributes.get(name):
            mesh.attributes.remove(attribute)


def _modifier_of(obj: Any) -> Any:
    """An object's modifier of ours. None if it or its nodes were deleted."""
    modifier = obj.modifiers.get(_MODIFIER)
    has_group = modifier and modifier.type == "NODES" and modifier.node_group
    return modifier if has_group and modifier.node_group.links else None
