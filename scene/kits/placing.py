"""Finding room for a kit in the scene, and bringing it into sight."""

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ..store.root import RootSettings
from ..store.wrapper import kind_of
from . import layout
from .families import FAMILIES
from .snapshot import kit_kind, kit_settings

_CLEARANCE = 6.0  # units from a root's edge to its kit, which leaves room for a pool
_ABOVE_WATER = 0.6  # units, so that a sea does not hide the modules' keels


def free_place(root: bpy.types.Object, unit: float) -> Vector:
    """East of the root, of all others in its scene, and of their kits."""
    bpy.context.view_layer.update()
    roots = {root, *(obj for obj in bpy.context.scene.objects if kind_of(obj) in FAMILIES)}
    kits = [
        kit_settings(kit)
        for kit in bpy.context.scene.collection.children_recursive
        if kit_kind(kit) in FAMILIES
    ]
    east = max(
        [
            *(footprint(obj)[:, 0].max() for obj in roots),
            *(
                kit.origin[0] + layout.width(FAMILIES[kit.kind].pieces().values()) * kit.unit
                for kit in kits
            ),
        ]
    )
    _, north, height = footprint(root).max(axis=0)
    return Vector((east + _CLEARANCE * unit, north, height + _ABOVE_WATER * unit))


def footprint(root: bpy.types.Object) -> np.ndarray:
    """World points round the ground that a root can build on."""
    matrix = np.array(root.matrix_world)
    return FAMILIES[kind_of(root)].ground(RootSettings.of(root)) @ matrix[:3, :2].T + matrix[:3, 3]


def show_in_scene(collection: bpy.types.Collection) -> None:
    scene = bpy.context.scene
    if collection not in scene.collection.children_recursive:
        scene.collection.children.link(collection)
    collection.hide_viewport = False
    for layer in _layers(bpy.context.view_layer.layer_collection):
        if layer.collection == collection:
            layer.exclude = layer.hide_viewport = False


def _layers(layer: Any) -> Iterator[Any]:
    yield layer
    for child in layer.children:
        yield from _layers(child)
