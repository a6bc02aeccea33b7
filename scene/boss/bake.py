"""Turns a recorded fight into ordinary objects and keyframes.

Things appear and vanish by stepped scale, which glTF can hold. A skinned mesh there ignores its own
scale, so each object of the body has its own copy of the rig, whose root bones shrink. The stages
of a long fight share one mesh, from which a modifier picks the faces to show.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import count, pairwise
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.core.errors import StonewrightError
from ...geometry.core.steps import Steps, between
from ...shaders.stage_nodes import STAGE, stage_group
from ..common import ownership
from ..common.compat import input_path, set_inputs
from ..common.fingerprints import NUMBER
from ..common.keyframes import Keys
from ..store.boss import BossSettings
from . import debris, health, resetting, stages, user_edits
from .rig import at_frame, check_rig, pose_basis, rig_of
from .simulation import DebrisSimulation, world_around

ZERO_SCALE = Matrix.Scale(0, 4)
# Exporters invert a bone's matrix, so a bone cannot shrink to exactly nothing.
MIN_BONE_SCALE = 1e-5
PAUSE = 0.5  # seconds, after the last stone has settled
FALL = 3  # seconds that a stone usually takes to settle


def bake(obj: bpy.types.Object, *, joined: bool) -> Steps[Any]:
    """Gives the bake's collection. An earlier bake stays as it is until the last step."""
    settings, scene = BossSettings.of(obj), bpy.context.scene
    check_rig(obj)
    if not settings.stages:
        raise StonewrightError(
            f"'{obj.name}' has no recorded hit. Fight it first, or give its hits a frame."
        )
    user_edits.notice(obj)
    user_edits.carry_materials(obj)
    yield from between(0, 0.05, stages.compact(settings))
    made = bpy.data.collections.new("Bake")  # in no scene, where each frame would evaluate it
    with ExitStack() as undo:
        undo.callback(_delete, made)
        if debris.owned(obj, "bake"):
            resetting.hide_boss(obj, False)
            undo.callback(resetting.hide_boss, obj, True)
        first = min(scene.frame_start, settings.stages[0].until - 1)
        still = yield from between(0.05, 0.5, _bake_debris(obj, made, first))
        last = max(still, int(settings.clock))
        end = max(last, scene.frame_end) if obj.data.polygons else last
        yield from between(0.5, 1, _bake_body(obj, made, first, end, joined))
        undo.pop_all()
    scene.frame_end = max(scene.frame_end, last)
    return _deliver(obj, made)


def _delete(made: bpy.types.Collection) -> None:
    ownership.record(made, *made.objects)
    ownership.discard(made)
    ownership.delete_temporary(made)


def _deliver(obj: bpy.types.Object, made: bpy.types.Collection) -> Any:
    """Put new objects in the boss's bake, in place of the old ones and under their names."""
    scene, objects = bpy.context.scene, made.objects[:]
    if collection := debris.owned(obj, "bake"):
        resetting.clear(collection)
        for each in objects:
            each.name = NUMBER.sub("", each.name)
            each.animation_data.action.name = each.name
    else:
        collection = BossSettings.of(obj).bake = bpy.data.collections.new(f"{obj.name} Fight")
    for each in objects:
        collection.objects.link(each)
    ownership.record(collection, *objects)
    ownership.delete_temporary(made)
    if collection not in scene.collection.children_recursive:
        scene.collection.children.link(collection)
    resetting.hide_boss(obj, True)
    return collection


def _bake_debris(obj: bpy.types.Object, collection: Any, first: int) -> Steps[int]:
    """Key the pieces, chips and dust, and give the frame in which all is still."""
    settings = BossSettings.of(obj)
    events, keys = defaultdict(list), defaultdict[Any, Keys](Keys)
    for event in settings.events:
        events[event.frame].append(event)
    places = np.array([event.matrix.translation for event in settings.events])
    world = world_around(places, health.feet_and_height(obj)[1], settings.floor)

    def key(each: Any, matrix: Matrix, is_new: bool) -> None:
        if each not in keys:
            keys[each].add_matrix(first, Matrix.Translation(matrix.translation) @ ZERO_SCALE)
        keys[each].add_matrix(frame, matrix, jumps=is_new)

    simulation, last_event = DebrisSimulation(obj, collection, world, key), max(events)
    for frame in count(min(events)):
        simulation.step()
        for event in events.get(frame, ()):
            if event.mesh:
                piece = _copy_with_mesh(obj, event.mesh, collection, "piece", event.mesh.name)
                debris.unrig(piece)
                simulation.drop(piece, event.matrix, event.velocity, event.spin)
            elif event.dust_size:
                simulation.burst(event)
        if frame >= last_event and not simulation.is_moving:
            break
        yield 0.8 * min((frame - first) / (last_event + FALL * world.fps - first), 1)
    for done, (each, recorded) in enumerate(keys.items()):
        recorded.write(each, each.name)
        yield 0.8 + 0.2 * done / len(keys)
    return frame + round(PAUSE * world.fps)


def _bake_body(obj: Any, collection: Any, first: int, last: int, joined: bool) -> Steps[None]:
    """Make an object for each stage that has faces, or with `joined` one for them all."""
    settings, scene, rig = BossSettings.of(obj), bpy.context.scene, rig_of(obj)
    starts = [first, *(stage.until for stage in settings.stages), last + 1]
    is_shared = joined or stages.is_long(settings)
    final = (yield from between(0, 0.3, stages.all_stages(obj))) if is_shared else obj.data.copy()
    meshes = [final if is_shared else stage.mesh for stage in settings.stages]
    meshes.append(final if obj.data.polygons else None)
    standing = len(meshes) - (meshes[-1] is None)  # the stages before a defeat
    masons = {mason: Keys() for mason in debris.with_role(debris.owned(obj, "debris"), "mason")}
    skeleton = _plain_skeleton(rig) if rig else None
    with ExitStack() as exits:
        exits.callback(ownership.delete_unused, final, skeleton)
        exits.enter_context(at_frame(scene.frame_current + 1))
        if _rides_on(obj, rig):  # Out of sight, its mesh is not bent in each frame.
            exits.callback(setattr, obj, "hide_viewport", obj.hide_viewport)
            obj.hide_viewport = True
        for number, following in pairwise([0, *range(standing if joined else 1, len(starts))]):
            start, end, keys = starts[number], starts[following], Keys()
            _key_hidden(keys, first, skeleton)
            for frame in range(start, end):
                scene.frame_set(frame)
                for prefix, matrix in _pose_of(obj, skeleton):
                    keys.add_matrix(frame, matrix, prefix, jumps=frame == start)
                for mason, steps in masons.items():
                    steps.add_matrix(frame, mason.matrix_world)
                yield 0.3 + 0.7 * (frame - first) / (last + 1 - first)
            if end <= last:
                _key_hidden(keys, end, skeleton)
            if (mesh := meshes[number]) and mesh.polygons:
                name = f"{obj.name} Stage" + ("s" if joined else f" {number:03}")
                body = _copy_with_mesh(obj, mesh, collection, "stage", name)
                shown = Keys() if skeleton else keys
                for frame, is_hidden in ((first, True), (start, False), (end, end <= last)):
                    for path in ("hide_viewport", "hide_render"):
                        shown.add(frame, path, [is_hidden], jumps=True)
                if is_shared:
                    _key_stages(body, shown, {k: starts[k] for k in range(number, following)})
                shown.write(body, name)
                if skeleton:
                    keys.write(_rig_for(body, obj, skeleton, collection), f"{name} Rig")
    for mason, steps in masons.items():
        steps.write(debris.new_debris(collection, mason.data, "mason"), mason.name)


def _rides_on(obj: Any, rig: Any) -> bool:
    """Whether a rig that is in sight gives the boss all its motion."""
    is_fixed = obj.parent_type == "OBJECT" and not (obj.constraints or obj.animation_data)
    return bool(rig and obj.parent == rig and is_fixed and rig.visible_get())


def _key_stages(body: Any, keys: Keys, starts: dict[int, int]) -> None:
    """Have an object show each of some stages from its first frame on, beneath its modifiers."""
    modifier = body.modifiers.new(STAGE, "NODES")
    modifier.node_group = stage_group()
    set_inputs(modifier, {STAGE: min(starts)})
    for stage, frame in starts.items() if len(starts) > 1 else ():
        keys.add(frame, input_path(modifier, STAGE), [stage], jumps=True)
    body.modifiers.move(body.modifiers.find(modifier.name), 0)


def _pose_of(obj: bpy.types.Object, skeleton: Any) -> Iterator[tuple[str, Any]]:
    """The matrices that give a plain copy the boss's pose, whatever constraints made it."""
    rig = rig_of(obj)
    if skeleton is None:
        yield "", obj.matrix_world
        return
    yield "", rig.matrix_world
    for bone in skeleton.bones:
        yield _prefix(bone), pose_basis(rig, bone)


def _key_hidden(keys: Keys, frame: int, skeleton: Any) -> None:
    if skeleton is None:
        keys.add(frame, "scale", (0, 0, 0), jumps=True)
        return
    roots = [bone for bone in skeleton.bones if bone.parent is None]
    for bone in roots:
        place = bone.matrix_local.inverted() @ roots[0].head_local
        keys.add(frame, _prefix(bone) + "location", place, jumps=True)
        keys.add(frame, _prefix(bone) + "scale", [MIN_BONE_SCALE] * 3, jumps=True)


def _prefix(bone: Any) -> str:
    return f'pose.bones["{bpy.utils.escape_identifier(bone.name)}"].'


def _plain_skeleton(rig: bpy.types.Object) -> Any:
    """The rig's bones, each following its parent fully."""
    skeleton = rig.data.copy()
    for bone in skeleton.bones:
        bone.inherit_scale, bone.use_inherit_rotation, bone.use_local_location = "FULL", True, True
        bone.hide = True
    return skeleton


def _rig_for(body: Any, obj: Any, skeleton: Any, collection: Any) -> Any:
    rig, copy = rig_of(obj), bpy.data.objects.new(f"{NUMBER.sub('', body.name)} Rig", skeleton)
    copy.rotation_mode = "QUATERNION"
    collection.objects.link(copy)
    body.parent, body.parent_type, body.matrix_parent_inverse = copy, "OBJECT", Matrix()
    if _rides_on(obj, rig):
        body.matrix_basis = obj.matrix_parent_inverse @ obj.matrix_basis
    else:
        body.matrix_basis = rig.matrix_world.inverted_safe() @ obj.matrix_world
    for modifier in body.modifiers:
        if modifier.type == "ARMATURE" and modifier.object == rig:
            modifier.object = copy
    return copy


def _copy_with_mesh(obj: bpy.types.Object, mesh: Any, collection: Any, role: str, name: str) -> Any:
    """A copy of the boss's object, with its modifiers, that shows another mesh."""
    copy = obj.copy()
    debris.make_ordinary(copy, role)
    copy.data, copy.name = mesh, name
    collection.objects.link(copy)
    return copy
