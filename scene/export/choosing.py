"""Which objects an export's first argument stands for."""

from typing import Any

import bpy

from ...geometry.core.arrays import is_listing
from ...geometry.core.errors import StonewrightError
from ..boss import Boss
from ..boss.whole_rig import hidden_meshes
from ..common.evaluated import WITH_SURFACE
from ..ruins.api import WATER_MARK, is_ruin
from ..store.boss import BossSettings
from ..store.migrations import require_readable
from ..store.root import RootSettings
from ..store.wrapper import Root, kind_of

NOTHING = "There is nothing to export"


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
    return bool(kind_of(obj)) or obj.type in {*WITH_SURFACE, "CAMERA"} or obj.is_instancer


def baked_fight(obj: Any) -> bpy.types.Collection | None:
    """The collection that stands in for a boss; None for anything else."""
    bake = kind_of(obj) == Boss.KIND and BossSettings.of(obj).bake
    return bake if bake and not bake.hide_render else None


def sources_of(things: Any) -> list[Any]:
    if bpy.context.mode != "OBJECT":
        raise StonewrightError("An object is being edited. Switch to Object Mode to export.")
    is_list = is_listing(things) or isinstance(things, bpy.types.bpy_prop_collection)
    found: list[Any] = []
    try:
        for thing in things if is_list else [things]:
            if isinstance(thing, bpy.types.Scene):
                found += objects_in_sight(thing)
            elif isinstance(thing, bpy.types.Collection):
                joined = {each for obj in thing.all_objects for each in hidden_meshes(obj)}
                found += [obj for obj in thing.all_objects if obj not in joined]
            elif isinstance(thing, Root | bpy.types.Object):
                found.append(thing.object if isinstance(thing, Root) else thing)
            else:
                raise StonewrightError(
                    f"{thing!r:.60} cannot be exported. Pass towns, houses, terrains or objects."
                )
        shown = dict.fromkeys(each for obj in found for each in _shown_by(obj))
        sources = [obj for obj in shown if is_exportable(obj)]
    except ReferenceError:
        raise StonewrightError("One of the objects was deleted. Pass ones that exist.") from None
    if not sources:
        raise StonewrightError(f"{NOTHING}. Pass a town, a house, a terrain, a mesh or a camera.")
    for root in filter(kind_of, sources):
        require_readable(RootSettings.of(root))
    return sources


def _shown_by(obj: Any) -> list[Any]:
    """What is exported for an object: a boss's baked fight or debris, and a ruin's water."""
    if fight := baked_fight(obj):
        return list(fight.all_objects)
    if kind_of(obj) == Boss.KIND:
        return [obj, *Boss(obj).debris]
    children = obj.children if is_ruin(obj) else ()
    return [obj, *(child for child in children if WATER_MARK in child)]
