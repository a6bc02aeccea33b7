"""Where armatures, lattices and shape keys put a mesh, and how they turn the space around it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...geometry.carve.boxes import box_of
from ...geometry.core.arrays import Floats
from ..common.evaluated import visible_copy
from ..common.meshes import read_attribute
from ..store.wrapper import in_own_scene

POSING = ("ARMATURE", "LATTICE")
# A pose that moves no vertex further than this share of the mesh's size is the rest pose.
AT_REST = 1e-6
# How far a mesh is shifted to see how the pose bends it, of its size. Bones bend it evenly.
LATTICE_SHIFT, BONE_SHIFT = 0.02, 1.0


class MeshPose(NamedTuple):
    points: Floats  # (n, 3), in the object's space
    jacobians: Floats  # (n, 3, 3)


def shown_modifiers(obj: Any) -> list[Any]:
    return [modifier for modifier in obj.modifiers if modifier.show_viewport]


def posing_modifiers(obj: Any) -> list[str]:
    return [modifier.name for modifier in shown_modifiers(obj) if modifier.type in POSING]


def follow_parent(objects: Iterable[Any]) -> None:
    """Have objects that their parents bend be bent anew, which moving them does not bring about."""
    if bent := [obj for obj in objects if obj.parent_type in POSING]:
        bpy.context.view_layer.update()
        for obj in bent:
            obj.update_tag(refresh={"DATA"})


def drawn_points(obj: Any) -> Floats:
    """The vertices of an object in sight, with all its modifiers."""
    follow_parent([obj])
    data = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return read_attribute(data, "position") if data.vertices else np.empty((0, 3), np.float32)


@contextmanager
def copy_with(obj: Any, modifiers: list[str], data: Any = None) -> Iterator[Any]:
    """A temporary copy of an object, in its place, with only some modifiers or another mesh."""
    with in_own_scene(obj), visible_copy(obj) as copy:
        if obj.constraints or obj.rigid_body:
            copy.constraints.clear()
            for collection in set(copy.users_collection) - {bpy.context.scene.collection}:
                collection.objects.unlink(copy)
            copy.matrix_world = obj.matrix_world
        for modifier in [each for each in copy.modifiers if each.name not in modifiers]:
            copy.modifiers.remove(modifier)
        if data:
            copy.data = data
        yield copy


def posed_points(obj: Any) -> Floats | None:
    """Where the pose and shape keys put each vertex, in the object's space; None without either."""
    posing = posing_modifiers(obj)
    if not (posing or obj.parent_type in POSING or obj.data.shape_keys) or not obj.data.vertices:
        return None
    if _shows_only_pose(obj):
        return drawn_points(obj)
    with copy_with(obj, posing) as copy:
        return drawn_points(copy)


def pose_of(obj: Any, rest: Floats, points: Floats | None) -> MeshPose | None:
    """The pose that puts an object's vertices at `points`; None if that is where they `rest`.

    It is shifted along each axis and evaluated, which holds however Blender bends it.
    """
    if points is None:
        return None
    size = float(np.ptp(box_of(rest), axis=0).max())
    if np.abs(points - rest).max() <= AT_REST * size:
        return None
    posing = posing_modifiers(obj)
    kinds = {obj.parent_type, *(obj.modifiers[name].type for name in posing)}
    if kinds.isdisjoint(POSING):
        return MeshPose(points, np.broadcast_to(np.eye(3), (len(points), 3, 3)))
    has_envelopes = any(getattr(each, "use_bone_envelopes", False) for each in obj.modifiers)
    shift = size * (LATTICE_SHIFT if "LATTICE" in kinds or has_envelopes else BONE_SHIFT)
    # A copy has Blender go over the whole scene, so the object serves if nothing follows it.
    tied = [obj, *(obj.modifiers[name].object for name in posing)]
    is_tied = obj.rigid_body or obj.children or any(each and each.constraints for each in tied)
    is_free = _shows_only_pose(obj) and not is_tied
    with nullcontext(obj) if is_free else copy_with(obj, posing) as probe:
        start, moves = probe.delta_location.copy(), []
        try:
            for axis in probe.matrix_basis.to_3x3().col:
                probe.delta_location = start + axis * shift
                moves.append(drawn_points(probe) - points)
        finally:
            probe.delta_location = start
            follow_parent([probe])
    return MeshPose(points, np.stack(moves, axis=2) / shift + np.eye(3))


def _shows_only_pose(obj: Any) -> bool:
    return len(posing_modifiers(obj)) == len(shown_modifiers(obj)) and obj.visible_get()
