"""What a boss keeps so that Reset can bring all of it back."""

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..store.wrapper import read_array, write_array
from . import acting, debris, health, mind
from .rig import performer_of, rig_of
from .settings import boss_settings

_BONES, _PLACES = "bones_before", "places_before"


def remember(obj: Any, mesh: Any = None, *, place: bool = False) -> None:
    """Before the boss is changed: keep its pose, its mesh and its place, if none is kept yet."""
    settings, rig = boss_settings(obj), rig_of(obj)
    show_bake(obj, False)
    if settings.whole is None and mesh:
        settings.whole, mesh.name = mesh, f"{obj.name} Whole"
    if _BONES not in settings:
        write_array(settings, _BONES, _matrices(rig.pose.bones if rig else [obj]))
        settings.floor = health.stance_of(obj)[0][2]
    if place and _PLACES not in settings:
        write_array(settings, _PLACES, _matrices([obj, performer_of(obj)]))


def show_bake(obj: Any, shown: bool, *, keep: bool = True) -> None:
    """A bake stands in for the boss and its debris. One that is put away is kept, or deleted."""
    bake = debris.owned(obj, "bake")
    if bake is None:
        return
    for each in filter(None, (obj, debris.owned(obj, "debris"))):
        each.hide_viewport = each.hide_render = shown
    if not shown:
        for layer in bpy.context.scene.view_layers:
            if found := layer.layer_collection.children.get(bake.name):
                found.exclude = True  # Merely hidden, it would still be animated.
        boss_settings(obj).bake = None
    if not keep:
        debris.remove(bake.objects)
        bpy.data.collections.remove(bake)


def restore(obj: Any) -> None:
    settings, rig = boss_settings(obj), rig_of(obj)
    parts = settings.parts.keys()
    damaged = obj.data
    if settings.whole:
        obj.data = settings.whole.copy()
    found = health.survey(obj, parts)
    show_bake(obj, False)
    if collection := debris.owned(obj, "debris"):
        acting.stop(*collection.objects)
        debris.remove(collection.objects)
        bpy.data.collections.remove(collection)
    kept = [each.mesh for each in (*settings.stages, *settings.events)]
    kept += [settings.whole, settings.chip, damaged]
    settings.stages.clear()
    settings.events.clear()
    settings.whole, settings.chip, settings.recorded_faces, name = None, None, 0, damaged.name
    debris.remove([], *kept)
    obj.data.name = name
    health.make_whole(obj, parts, found)

    acting.stop(obj, performer_of(obj))
    _put_back(settings, _BONES, rig.pose.bones if rig else [])
    _put_back(settings, _PLACES, [obj, performer_of(obj)])
    start(obj)


def start(obj: Any) -> None:
    """Put the boss in its first state, at the scene's first frame."""
    settings, frame = boss_settings(obj), bpy.context.scene.frame_start
    settings.state, settings.hits, settings.hits_on_entry = settings.states[0].name, 0, 0
    settings.clock = settings.clock_on_entry = frame
    if action := mind.present_state(settings).action:
        acting.loop(performer_of(obj), action, frame)


def _matrices(things: Any) -> Any:
    return np.array([thing.matrix_basis for thing in things], float)


def _put_back(settings: Any, name: str, things: Any) -> None:
    if name in settings:
        matrices = read_array(settings, name).reshape(-1, 4, 4)
        del settings[name]
        if len(matrices) == len(things):
            for thing, matrix in zip(things, matrices, strict=True):
                thing.matrix_basis = Matrix(matrix.tolist())
