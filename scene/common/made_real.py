"""What is left to do after Make Instances Real on a root.

Blender makes an object of each tree, and also copies the forest, which would show them all again.
A town's chunks become plain meshes, since joining or carving them would scatter their copies.
"""

from typing import Any

import bpy
import numpy as np

from ..store.events import on
from ..store.wrapper import kind_of
from .copies import models_of
from .instancing import instancing_modifier


def is_made_real(root: bpy.types.Object) -> bool:
    """Whether a root has handed what it showed to the user, and has not been edited since."""
    return root.instance_type == "NONE" and root.instance_collection is None


@on("depsgraph_update_post")
def _finish_real_objects(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    updates: Any = depsgraph.updates
    changed = (each.id.original for each in updates if each.is_updated_geometry)
    objects = [obj for obj in changed if _is_mesh(obj)]
    for obj in _on_real_roots(list(filter(_is_forest, objects)), "TERRAIN", scene):
        obj.modifiers.remove(instancing_modifier(obj))
    for obj in _on_real_roots(list(filter(_shows_only_copies, objects)), "TOWN", scene):
        obj.data = bpy.data.meshes.new_from_object(obj.evaluated_get(depsgraph))
        obj.modifiers.clear()


def _is_mesh(obj: Any) -> bool:
    return isinstance(obj, bpy.types.Object) and obj.type == "MESH" and obj.is_editable


def _is_forest(obj: Any) -> bool:
    return bool(instancing_modifier(obj) and not obj.data.polygons)


def _shows_only_copies(obj: Any) -> bool:
    # A town's own chunks are in no view layer, so a click never goes over the scene's objects.
    return len(obj.modifiers) == 1 and bool(models_of(obj)) and obj.visible_get()


def _on_real_roots(objects: list[Any], kind: str, scene: bpy.types.Scene) -> list[Any]:
    """Those of some objects that are in the scene, just where a root was made real."""
    in_scene = set(scene.objects) if objects else set()
    if in_scene.isdisjoint(objects):
        return []
    roots = (obj for obj in in_scene if kind_of(obj) == kind and is_made_real(obj))
    places = [np.array(root.matrix_world) for root in roots]
    return [
        obj
        for obj in objects
        if obj in in_scene and any(np.allclose(p, obj.matrix_world, atol=1e-3) for p in places)
    ]
