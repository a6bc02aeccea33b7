"""What a boss keeps so that Reset can bring all of it back."""

import warnings
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.core.arrays import Floats
from ...geometry.core.errors import StonewrightWarning
from ..common import ownership
from ..common.appending import Appended
from ..store.boss import BossSettings, is_boss
from ..store.events import on
from ..store.ownership import listed_by_migration
from . import debris, health, playback, user_edits
from .rig import ancestry, animated_object, rig_of


def save_original(obj: bpy.types.Object, mesh: Any = None, *, place: bool = False) -> None:
    """Keep the boss's pose, mesh and place from before its first change."""
    settings, rig = BossSettings.of(obj), rig_of(obj)
    put_bake_away(obj)
    if settings.whole is None and mesh:
        settings.whole, mesh.name = mesh, f"{obj.name} Whole"
    if not len(settings.bones_before):
        settings.bones_before = _matrices(rig.pose.bones if rig and rig.pose.bones else [obj])
        settings.floor = health.feet_and_height(obj)[0][2]
    if place and not len(settings.places_before):
        settings.places_before = _matrices([obj, animated_object(obj)])


def hide_boss(obj: bpy.types.Object, is_hidden: bool) -> None:
    """Hide a boss and its debris while a bake stands in for them, or show them."""
    for each in filter(None, (obj, debris.owned(obj, "debris"))):
        each.hide_viewport = each.hide_render = is_hidden


def put_bake_away(obj: bpy.types.Object) -> None:
    """Show the boss again in place of its bake, which is switched off and left to the user."""
    bake = debris.owned(obj, "bake")
    if bake is None:
        return
    hide_boss(obj, False)
    layers = [layer.layer_collection for layer in bpy.context.scene.view_layers]
    for layer in layers:
        if layer.collection == bake:
            layer.exclude = True  # Merely hidden, it would still be animated.
        layers += layer.children
    BossSettings.of(obj).bake = None


def clear(collection: bpy.types.Collection) -> None:
    """Delete what we made for a collection, and tell the user what they have made their own."""
    kept = ownership.discard(collection)
    for take in (each for each in kept if isinstance(each, bpy.types.Action) and not each.users):
        ownership.keep(take, f"The action '{take.name}' was edited, and is kept.")
    if names := [f"'{each.name}'" for each in collection.objects if each in kept]:
        warnings.warn(
            f"What you changed or use in '{collection.name}' is kept: {', '.join(names):.200}.",
            StonewrightWarning,
            stacklevel=2,
        )


def restore(obj: bpy.types.Object) -> None:
    settings, rig = BossSettings.of(obj), rig_of(obj)
    parts = settings.parts.keys()
    _restore_mesh(obj)
    found = health.measure(obj, parts)
    put_bake_away(obj)
    playback.stop(obj, animated_object(obj))
    if collection := debris.owned(obj, "debris"):
        clear(collection)
        settings.debris = None if ownership.discard_empty(collection) else collection
    kept = _recorded_meshes(settings)
    settings.stages.clear()
    settings.events.clear()
    settings.chip = None
    settings.recorded_faces = settings.chips_reused = 0
    ownership.delete_unused(*kept)
    health.reset_health(obj, parts, found)

    bones = rig.pose.bones if rig else []
    if len(bones) == len(settings.bones_before):
        for bone, matrix in zip(bones, settings.bones_before, strict=True):
            bone.matrix_basis = Matrix(matrix.tolist())
    _put_back([obj, animated_object(obj)], settings.places_before)
    settings.bones_before = settings.places_before = np.empty(0)
    start(obj)


def start(obj: bpy.types.Object) -> None:
    """Put the boss in its first state, at the scene's first frame."""
    settings, frame = BossSettings.of(obj), bpy.context.scene.frame_start
    settings.state, settings.hits, settings.hits_on_entry = settings.states[0].name, 0, 0
    settings.clock = settings.clock_on_entry = frame
    # The user's own rig keeps its pose and its clip until the fight begins.
    if (action := settings.present_state.action) and not settings.is_joined:
        playback.loop(animated_object(obj), action, frame)


def _recorded_meshes(settings: BossSettings) -> list[Any]:
    return [settings.chip, *(each.mesh for each in (*settings.stages, *settings.events))]


def _matrices(things: Any) -> Floats:
    return np.array([thing.matrix_basis for thing in things], float)


def _restore_mesh(obj: Any) -> None:
    settings, damaged, name = BossSettings.of(obj), obj.data, obj.data.name
    if settings.whole is None:
        return
    user_edits.notice(obj)
    user_edits.carry_materials(obj)
    whole, settings.whole = settings.whole, None
    obj.data = whole.copy()
    user_edits.keep_if_edited(obj, damaged)
    ownership.delete_unused(whole, damaged)
    obj.data.name = name


def _put_back(objects: list[Any], places: Floats) -> None:
    """Move back what a fight has moved. It scales nothing, so the scale is the user's."""
    for obj, place in zip(objects, places, strict=False):
        if not set(objects).intersection(ancestry(obj.parent)):
            before, scale = Matrix(place.tolist()), obj.scale.copy()
            axes = before.to_3x3().normalized() @ Matrix.Diagonal(np.sign(scale).tolist())
            obj.matrix_basis = Matrix.LocRotScale(before.translation, axes, None)
            obj.scale = scale


@listed_by_migration.connect
def _take_fingerprints(obj: bpy.types.Object) -> None:
    settings = BossSettings.of(obj)
    for collection in filter(None, (settings.debris, settings.bake)):
        ownership.record(collection, *ownership.recorded(collection))
    user_edits.remember_migrated(obj)


@on("blend_import_post")
def _take_kept_meshes_out_of_the_scene(context: Any, *_: object) -> None:
    appended = Appended(context)
    for settings in map(BossSettings.of, filter(is_boss, appended.of_type(bpy.types.Object))):
        appended.take_out([settings.whole, *_recorded_meshes(settings)])
