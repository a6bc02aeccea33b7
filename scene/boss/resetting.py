"""What a boss keeps so that Reset can bring all of it back."""

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.core.arrays import Floats
from ..store.boss import BossSettings
from . import debris, health, playback
from .rig import animated_object, rig_of


def save_original(obj: bpy.types.Object, mesh: Any = None, *, place: bool = False) -> None:
    """Keep the boss's pose, mesh and place from before its first change."""
    settings, rig = BossSettings.of(obj), rig_of(obj)
    show_bake(obj, False)
    if settings.whole is None and mesh:
        settings.whole, mesh.name = mesh, f"{obj.name} Whole"
    if not len(settings.bones_before):
        settings.bones_before = _matrices(rig.pose.bones if rig and rig.pose.bones else [obj])
        settings.floor = health.feet_and_height(obj)[0][2]
    if place and not len(settings.places_before):
        settings.places_before = _matrices([obj, animated_object(obj)])


def show_bake(obj: bpy.types.Object, shown: bool, *, keep: bool = True) -> None:
    """Show the bake in place of the boss and its debris, or put it away: kept, or deleted."""
    bake = debris.owned(obj, "bake")
    if bake is None:
        return
    for each in filter(None, (obj, debris.owned(obj, "debris"))):
        each.hide_viewport = each.hide_render = shown
    if not shown:
        for layer in bpy.context.scene.view_layers:
            if found := layer.layer_collection.children.get(bake.name):
                found.exclude = True  # Merely hidden, it would still be animated.
        BossSettings.of(obj).bake = None
    if not keep:
        debris.remove(bake.objects)
        bpy.data.collections.remove(bake)


def restore(obj: bpy.types.Object) -> None:
    settings, rig = BossSettings.of(obj), rig_of(obj)
    parts = settings.parts.keys()
    damaged = obj.data
    if settings.whole:
        obj.data = settings.whole.copy()
    found = health.measure(obj, parts)
    show_bake(obj, False)
    if collection := debris.owned(obj, "debris"):
        playback.stop(*collection.objects)
        debris.remove(collection.objects)
        bpy.data.collections.remove(collection)
    kept = [each.mesh for each in (*settings.stages, *settings.events)]
    kept += [settings.whole, settings.chip, damaged]
    settings.stages.clear()
    settings.events.clear()
    settings.whole, settings.chip, name = None, None, damaged.name
    settings.recorded_faces = settings.chips_reused = 0
    debris.remove([], *kept)
    obj.data.name = name
    health.reset_health(obj, parts, found)

    playback.stop(obj, animated_object(obj))
    _put_back(settings.bones_before, rig.pose.bones if rig else [])
    _put_back(settings.places_before, [obj, animated_object(obj)])
    settings.bones_before = settings.places_before = np.empty(0)
    start(obj)


def start(obj: bpy.types.Object) -> None:
    """Put the boss in its first state, at the scene's first frame."""
    settings, frame = BossSettings.of(obj), bpy.context.scene.frame_start
    settings.state, settings.hits, settings.hits_on_entry = settings.states[0].name, 0, 0
    settings.clock = settings.clock_on_entry = frame
    if action := settings.present_state.action:
        playback.loop(animated_object(obj), action, frame)


def _matrices(things: Any) -> Floats:
    return np.array([thing.matrix_basis for thing in things], float)


def _put_back(matrices: Floats, things: Any) -> None:
    if len(matrices) == len(things):
        for thing, matrix in zip(things, matrices, strict=True):
            thing.matrix_basis = Matrix(matrix.tolist())
