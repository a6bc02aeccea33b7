"""Finding room for a kit in the scene, and bringing it into sight."""

from collections.abc import Iterator

import bpy
import numpy as np

from ...geometry.core.arrays import Floats
from ..store.kits import KitSettings, kit_kind
from ..store.root import RootSettings
from ..store.wrapper import kind_of
from . import layout
from .kinds import KIT_KINDS

_CLEARANCE = 6.0  # units from a root's edge to its kit, which leaves room for a pool
_ABOVE_WATER = 0.6  # units, so that a sea does not hide the modules' undersides


def free_place(root: bpy.types.Object, unit: float) -> tuple[float, float, float]:
    """A world point east of the root, of all others in its scene, and of their kits."""
    bpy.context.view_layer.update()
    scene = bpy.context.scene
    roots = {root, *(obj for obj in scene.objects if kind_of(obj) in KIT_KINDS)}
    ends = [footprint(obj)[:, 0].max() for obj in roots]
    for collection in scene.collection.children_recursive:
        if kind := KIT_KINDS.get(kit_kind(collection)):
            kit = KitSettings.of(collection)
            ends.append(kit.origin[0] + layout.width(kind.pieces().values()) * kit.unit)
    _, north, height = footprint(root).max(axis=0)
    return max(ends) + _CLEARANCE * unit, north, height + _ABOVE_WATER * unit


def footprint(root: bpy.types.Object) -> Floats:
    """The (n, 3) world points round the ground that a root can build on."""
    matrix = np.array(root.matrix_world)
    return KIT_KINDS[kind_of(root)].ground(RootSettings.of(root)) @ matrix[:3, :2].T + matrix[:3, 3]


def show_in_scene(collection: bpy.types.Collection) -> None:
    scene = bpy.context.scene
    if collection not in scene.collection.children_recursive:
        scene.collection.children.link(collection)
    collection.hide_viewport = False
    for layer in _layers(bpy.context.view_layer.layer_collection):
        if layer.collection == collection:
            layer.exclude = layer.hide_viewport = False


def _layers(layer: bpy.types.LayerCollection) -> Iterator[bpy.types.LayerCollection]:
    yield layer
    for child in layer.children:
        yield from _layers(child)
