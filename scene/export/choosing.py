"""Which objects an export's first argument stands for."""

from collections import defaultdict
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import bpy

from ...geometry.core.arrays import is_listing
from ...geometry.core.errors import StonewrightError
from ..boss import Boss
from ..boss.rig import rig_of
from ..boss.rig_meshes import objects_on, rig_under
from ..boss.whole_rig import hidden_meshes
from ..common.evaluated import WITH_SURFACE
from ..ruins.api import WATER_MARK, is_ruin
from ..store.boss import BossSettings
from ..store.migrations import require_readable
from ..store.root import RootSettings
from ..store.wrapper import Root, kind_of
from .animation.motion import is_keyed_hidden

NOTHING = "There is nothing to export"


def scene_of(things: Any) -> Any:
    """The scene whose frames, units and sky an export has."""
    return things if isinstance(things, bpy.types.Scene) else bpy.context.scene


def working_in(scene: Any) -> AbstractContextManager[Any]:
    """Make a scene the context's, for a while."""
    if scene == bpy.context.scene:
        return nullcontext()
    return bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0])


def objects_in_sight(scene: Any) -> list[Any]:
    """What a scene shows, with its active object first and its camera last."""
    layer = bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]
    objects = [
        obj
        for obj in layer.objects
        if obj
        and (baked_fight(obj) or (obj.visible_get(view_layer=layer) and obj.type != "CAMERA"))
    ]
    objects.sort(key=lambda obj: obj != layer.objects.active)
    return [obj for obj in (*objects, objects and scene.camera) if obj and is_exportable(obj)]


def is_exportable(obj: Any) -> bool:
    if is_bare_empty(obj):  # but no picture to draw from, no bond, and nothing scaled away
        is_helper = obj.empty_display_type == "IMAGE" or obj.rigid_body_constraint
        return not is_helper and all(obj.matrix_world.to_scale()) and all(obj.scale)
    return bool(kind_of(obj)) or obj.type in {*WITH_SURFACE, "CAMERA"} or obj.is_instancer


def is_bare_empty(obj: Any) -> bool:
    return obj.type == "EMPTY" and not (kind_of(obj) or obj.is_instancer)


def baked_fight(obj: Any) -> bpy.types.Collection | None:
    """The collection that stands in for a boss; None for anything else."""
    bake = kind_of(obj) == Boss.KIND and BossSettings.of(obj).bake
    return bake if bake and not bake.hide_render else None


def sources_of(things: Any) -> list[Any]:
    if bpy.context.mode != "OBJECT":
        raise StonewrightError("An object is being edited. Switch to Object Mode to export.")
    is_list = is_listing(things) or isinstance(things, bpy.types.bpy_prop_collection)
    found: list[Any] = []
    children = defaultdict(list)  # `obj.children` searches the whole file each time.
    for obj in bpy.data.objects:
        children[obj.parent].append(obj)
    try:
        for thing in things if is_list else [things]:
            if isinstance(thing, bpy.types.Scene):
                found += objects_in_sight(thing)
            elif isinstance(thing, bpy.types.Collection):
                found += _unhidden(thing.all_objects)
            elif isinstance(thing, Root | bpy.types.Object):
                found += _with_children(
                    thing.object if isinstance(thing, Root) else thing, children
                )
            else:
                raise StonewrightError(
                    f"{thing!r:.60} cannot be exported. Pass towns, houses, terrains or objects."
                )
        found += _on_rigs(found, children)
        shown = dict.fromkeys(each for obj in found for each in _shown_by(obj))
        sources = [obj for obj in shown if is_exportable(obj)]
    except ReferenceError:
        raise StonewrightError("One of the objects was deleted. Pass ones that exist.") from None
    if all(map(is_bare_empty, sources)):
        raise StonewrightError(f"{NOTHING}. Pass a town, a house, a terrain, a mesh or a camera.")
    for root in filter(kind_of, sources):
        require_readable(RootSettings.of(root))
    return sources


def _unhidden(objects: Any) -> list[Any]:
    """A collection's objects without those that are hidden, unless all of it is."""
    shown = [o for o in objects if o.visible_get() or baked_fight(o) or is_keyed_hidden(o)]
    joined = {each for obj in objects for each in hidden_meshes(obj)}
    return shown or [obj for obj in objects if not (obj in joined or obj.hide_render)] or objects[:]


def _with_children(obj: Any, children: dict[Any, list[Any]]) -> list[Any]:
    """An object, and the empties on it. A bare empty stands for all that it holds."""
    found, is_group = [obj], is_bare_empty(obj)
    for parent in found:
        shown = (c for c in children[parent] if c.visible_get() or c.type == "ARMATURE")
        found += (c for c in shown if is_group or is_bare_empty(c))
    return found


def _on_rigs(chosen: list[Any], children: dict[Any, list[Any]]) -> list[Any]:
    """The meshes in sight on each rig that was chosen without any, and the rigs' empties."""
    with_meshes = {rig_under(obj) for obj in chosen if obj.type in WITH_SURFACE}
    bare = (obj for obj in chosen if obj.type == "ARMATURE" and obj.pose and obj not in with_meshes)
    found = [o for rig in bare for o in objects_on(rig) if o.visible_get() or baked_fight(o)]
    rigs = dict.fromkeys(rig_of(obj) for obj in chosen + found if not baked_fight(obj))
    return [each for obj in (*found, *filter(None, rigs)) for each in _with_children(obj, children)]


def _shown_by(obj: Any) -> list[Any]:
    """What is exported for an object: a boss's baked fight or debris, and a ruin's water."""
    if fight := baked_fight(obj):
        return list(fight.all_objects)
    if kind_of(obj) == Boss.KIND:
        return [obj, *Boss(obj).debris]
    children = obj.children if is_ruin(obj) else ()
    return [obj, *(child for child in children if WATER_MARK in child)]
