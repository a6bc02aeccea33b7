"""Which objects an export's first argument stands for."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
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
from ..store.wrapper import Root, in_scene, kind_of, scene_of
from .animation.motion import is_keyed_hidden

NOTHING = "There is nothing to export"


def listed_things(objects: Any) -> list[Any]:
    """An export's first argument as a list, since a generator can be read only once."""
    is_list = is_listing(objects) or isinstance(objects, bpy.types.bpy_prop_collection)
    return list(objects) if is_list else [objects]


def scene_to_export(things: list[Any]) -> Any:
    """The scene of the first thing, whose frames, units and sky the export has."""
    first = next(iter(things), None)
    with _refusing_deleted():
        if isinstance(first, bpy.types.Collection):
            first = next(iter(first.all_objects), None)
        if isinstance(first, Root | bpy.types.Object):
            return scene_of(first.object if isinstance(first, Root) else first)
        return first if isinstance(first, bpy.types.Scene) and first.name else bpy.context.scene


@contextmanager
def exporting_from(scene: Any) -> Iterator[None]:
    """Work in a scene. Blender's glTF exporter would leave the window on it."""
    window = bpy.context.window
    shown = window and (window.scene, window.view_layer)
    try:
        with in_scene(scene):
            yield
    finally:
        if window and shown and window.scene != shown[0]:
            window.scene, window.view_layer = shown


def objects_in_sight(scene: Any) -> list[Any]:
    """What a scene shows, with its active object first and its camera last."""
    layer = bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]
    objects = [o for o in layer.objects if o and o.type != "CAMERA" and _shows(o, layer)]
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


def sources_of(things: list[Any]) -> list[Any]:
    """The first is what an export is centered on: one that was given, and no empty if possible."""
    if bpy.context.mode != "OBJECT":
        raise StonewrightError("An object is being edited. Switch to Object Mode to export.")
    bpy.context.view_layer.update()
    found: list[Any] = []
    brought: list[Any] = []
    children = defaultdict(list)  # `obj.children` searches the whole file each time.
    for obj in bpy.data.objects:
        children[obj.parent].append(obj)
    with _refusing_deleted():
        for thing in things:
            if isinstance(thing, bpy.types.Scene):
                found += objects_in_sight(thing)
            elif isinstance(thing, bpy.types.Collection):
                found += _unhidden(thing.all_objects)
            elif isinstance(thing, Root | bpy.types.Object):
                found.append(thing.object if isinstance(thing, Root) else thing)
                brought += _with_children(found[-1], children)
            else:
                raise StonewrightError(
                    f"{thing!r:.60} cannot be exported. Pass towns, houses, terrains or objects."
                )
        found = sorted(found, key=is_bare_empty) + brought
        found += _on_rigs(found, children)
        shown = dict.fromkeys(each for obj in found for each in _shown_by(obj))
        sources = [obj for obj in shown if is_exportable(obj)]
    if all(map(is_bare_empty, sources)):
        raise StonewrightError(f"{NOTHING}. Pass a town, a house, a terrain, a mesh or a camera.")
    for root in filter(kind_of, sources):
        require_readable(RootSettings.of(root))
    return sources


@contextmanager
def _refusing_deleted() -> Iterator[None]:
    try:
        yield
    except ReferenceError:
        raise StonewrightError("One of the objects was deleted. Pass ones that exist.") from None


def _shows(obj: Any, layer: Any) -> bool:
    """Whether an object is in sight, now or in another frame."""
    return bool(obj.visible_get(view_layer=layer) or baked_fight(obj) or is_keyed_hidden(obj))


def _unhidden(objects: Any) -> list[Any]:
    """A collection's objects without those that are hidden, unless all of it is."""
    shown = [o for o in objects if _shows(o, bpy.context.view_layer)]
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
