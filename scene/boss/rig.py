"""A boss's armature, and the shape that its pose gives the mesh."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from math import atan2, hypot
from typing import Any

import bpy

from ...geometry.core.errors import StonewrightError
from ...shaders.stage_nodes import is_stage_group
from ..carve.transforms import world_matrix
from ..common.ownership import delete_temporary


def rig_of(obj: Any) -> Any:
    """The armature object, or None for a boss without one."""
    return next((each.object for each in obj.modifiers if each.type == "ARMATURE"), None)


def stage_modifier(obj: Any) -> Any:
    """The modifier that picks which stage of a baked fight an object shows, or None."""
    nodes = (each for each in obj.modifiers if each.type == "NODES")
    return next((each for each in nodes if is_stage_group(each.node_group)), None)


def check_rig(obj: Any) -> None:
    for modifier in obj.modifiers:
        if modifier.type == "ARMATURE" and not _exists(modifier.object):
            raise StonewrightError(
                f"The rig of '{obj.name}' has been deleted. Undo, or give its modifier "
                f"'{modifier.name}' an armature, or remove that modifier."
            )


def _exists(rig: bpy.types.Object) -> bool:
    return bool(rig and (rig.name in bpy.context.scene.objects or rig.users_collection))


def animated_object(obj: bpy.types.Object) -> Any:
    """The object that plays the boss's actions."""
    return rig_of(obj) or obj


def front_angle(obj: bpy.types.Object) -> float:
    """The angle of its -Y axis, or of the world's for a model imported lying on its back."""
    matrix = world_matrix(obj)
    side, front = matrix[:3, 0], -matrix[:3, 1]
    x, y = front[:2] if hypot(*front[:2]) > abs(front[2]) else (side[1], -side[0])
    return atan2(y, x)


def ancestry(obj: Any) -> Iterator[Any]:
    while obj:
        yield obj
        obj = obj.parent


def pose_basis(rig: Any, bone: Any) -> Any:
    """The matrix that would give a bone its present pose, if it only followed its parent fully."""
    pose, rest = rig.pose.bones[bone.name], bone.matrix_local
    if bone.parent:
        rest = pose.parent.matrix @ bone.parent.matrix_local.inverted() @ rest
    return rest.inverted_safe() @ pose.matrix


def is_animated(obj: bpy.types.Object) -> bool:
    movers = (*ancestry(obj), *ancestry(rig_of(obj)))
    return bool(obj.modifiers or obj.data.shape_keys) or any(
        each.animation_data or each.constraints for each in movers
    )


@contextmanager
def editing_bones(skeleton: bpy.types.Armature) -> Iterator[Any]:
    """An armature's edit bones, in a scene that leaves the user's mode and selection alone."""
    scene, rig = bpy.data.scenes.new("Bones"), bpy.data.objects.new("Bones", skeleton)
    try:
        scene.collection.objects.link(rig)
        layer = scene.view_layers[0]
        layer.objects.active = rig
        with bpy.context.temp_override(
            scene=scene, view_layer=layer, active_object=rig, object=rig
        ):
            bpy.ops.object.mode_set(mode="EDIT")
            try:
                yield skeleton.edit_bones
            finally:
                bpy.ops.object.mode_set(mode="OBJECT")
    finally:
        delete_temporary(rig, scene)


@contextmanager
def at_frame(frame: int | None) -> Iterator[None]:
    """Visit a frame, and come back. None stays."""
    scene = bpy.context.scene
    with ExitStack() as exits:
        if frame is not None and frame != scene.frame_current:
            exits.callback(scene.frame_set, scene.frame_current)
            scene.frame_set(frame)
        yield


def frame_rate() -> float:
    render = bpy.context.scene.render
    return render.fps / render.fps_base
