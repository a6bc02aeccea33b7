"""Finds the meshes on a rig, and reads each as it is drawn with the rig at rest."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.boss.stages import WEIGHTS
from ...geometry.carve.mesh_patch import SHAPE_KEY
from ...geometry.core.arrays import Floats, normalized, transformed
from ...geometry.core.errors import StonewrightWarning
from ...geometry.core.mesh import NORMALS, Attribute, Mesh
from ..carve.modifiers import instances_realized
from ..carve.poses import drawn_points
from ..carve.transforms import world_matrix
from ..common.evaluated import WITH_SURFACE, visible_copy
from ..common.meshes import read_vectors, write_attribute
from ..common.ownership import delete_temporary
from .rig import ancestry
from .stage_meshes import read_stage, weighted_part

SHADING = "stonewright_shading"  # corner normals, until they are packed
_HOLDING = ("CHILD_OF", "COPY_TRANSFORMS")
_MOVING = ("CLOTH", "SOFT_BODY", "HOOK", "MESH_DEFORM", "SURFACE_DEFORM", "WAVE")


class RigMesh(NamedTuple):
    """One object's mesh, in the rig's space."""

    object: Any
    mesh: Mesh  # with WEIGHTS, SHADING, and its shape keys under their own names
    bone: str  # that a prop hangs on; empty for a skinned mesh
    uv_map: str  # that it is rendered with
    color: str
    has_custom_normals: bool


def rig_under(obj: Any) -> Any:
    """The armature that an object is, is skinned to or hangs on, or None."""
    for each in ancestry(obj):
        if each.type == "ARMATURE":
            return each
        rigs = [m.object for m in each.modifiers if m.type == "ARMATURE" and m.object]
        rigs += [c.target for c in bone_constraints(each)]
        if rigs:
            return rigs[0]
    return None


def objects_on(rig: Any) -> list[Any]:
    """What has a surface and moves with a rig, but for the shapes of its bones."""
    shapes = {bone.custom_shape for bone in rig.pose.bones}
    objects = (obj for obj in bpy.context.scene.objects if obj.type in WITH_SURFACE)
    return [obj for obj in objects if obj not in shapes and rig_under(obj) == rig]


def armature_modifier(obj: Any, rig: Any) -> Any:
    rigged = (each for each in obj.modifiers if each.type == "ARMATURE" and each.show_viewport)
    return next((each for each in rigged if each.object == rig), None)


def read_meshes(rig: Any, objects: list[Any], slots: list[Any], groups: list[str]) -> list[RigMesh]:
    """The meshes that have faces. They index `slots` and `groups`, which gain what they lack."""
    with _at_rest(rig):
        to_rig = np.linalg.inv(world_matrix(rig))
        places = [to_rig @ np.array(obj.matrix_world) for obj in objects]
        found = [
            _read(obj, rig, place, slots, groups)
            for obj, place in zip(objects, places, strict=True)
            if np.linalg.det(place)  # A scale of zero is one way to hide a prop.
        ]
    return [each for each in found if each]


@contextmanager
def _at_rest(rig: Any) -> Iterator[None]:
    position, rig.data.pose_position = rig.data.pose_position, "REST"
    try:
        bpy.context.view_layer.update()
        yield
    finally:
        rig.data.pose_position = position
        bpy.context.view_layer.update()


def bone_constraints(obj: Any) -> list[Any]:
    holding = (c for c in obj.constraints if c.type in _HOLDING and c.enabled and c.influence > 0.5)
    return [c for c in holding if c.target and c.target.type == "ARMATURE" and c.subtarget]


def is_skinned_to(obj: Any, rig: Any) -> bool:
    return bool(armature_modifier(obj, rig) or (obj.parent, obj.parent_type) == (rig, "ARMATURE"))


def bone_under(obj: Any, rig: Any) -> str:
    for each in ancestry(obj):
        names = [c.subtarget for c in bone_constraints(each) if c.target == rig]
        names += [each.parent_bone] * ((each.parent, each.parent_type) == (rig, "BONE"))
        if names and names[0] in rig.data.bones:
            return names[0]
    return ""


def _read(obj: Any, rig: Any, place: Floats, slots: list[Any], groups: list[str]) -> RigMesh | None:
    is_skinned = is_skinned_to(obj, rig)
    bone = "" if is_skinned else bone_under(obj, rig)
    with visible_copy(obj) as copy, ExitStack() as exits:
        for modifier in [each for each in copy.modifiers if each.type == "ARMATURE"]:
            copy.modifiers.remove(modifier)
        exits.enter_context(instances_realized(copy))
        shapes = _read_shape_keys(copy, exits)
        depsgraph = bpy.context.evaluated_depsgraph_get()
        evaluated = copy.evaluated_get(depsgraph)
        materials = [each.material and each.material.original for each in evaluated.material_slots]
        data = bpy.data.meshes.new_from_object(
            evaluated, preserve_all_data_layers=True, depsgraph=depsgraph
        )
        holder = bpy.data.objects.new("Rest", data)  # Only an object tells a mesh's vertex groups.
        exits.callback(delete_temporary, holder, data)
        if not data.polygons:
            return None
        _warn_of_lost_motion(obj, has_shapes=bool(shapes))
        has_custom_normals = NORMALS in data.attributes
        _move(data, place)
        mesh = read_stage(data, slots, materials).without(NORMALS)
        for name, points in shapes.items():
            moved = Attribute("POINT", "FLOAT_VECTOR", transformed(points, place))
            mesh = mesh.with_attributes({SHAPE_KEY + name: moved})
        names = dict(enumerate(holder.vertex_groups.keys()))
        bones = rig.data.bones
        kept = {
            index: name
            for index, name in names.items()
            if name not in bones or (is_skinned and bones[name].use_deform)
        }
        groups += [name for name in (*kept.values(), bone) if name and name not in groups]
        numbers = {index: groups.index(name) for index, name in kept.items()}
        mesh = weighted_part(mesh, np.arange(len(mesh.sizes)), data, numbers)
        for pairs in mesh[WEIGHTS] if bone else ():
            pairs.append((groups.index(bone), 1.0))
        uv_map = next((each.name for each in data.uv_layers if each.active_render), "")
        color = data.attributes.default_color_name
        return RigMesh(obj, mesh, bone, uv_map, color, has_custom_normals)


def _read_shape_keys(copy: Any, exits: ExitStack) -> dict[str, Floats]:
    """Each key's points through the modifiers. If there are any, the copy is left at its basis."""
    keys = copy.data.shape_keys if copy.type == "MESH" else None
    if not (keys and keys.use_relative and len(keys.key_blocks) > 1):
        return {}
    own = copy.data
    copy.data = own.copy()
    exits.callback(delete_temporary, copy.data)
    exits.callback(setattr, copy, "data", own)
    copy.data.shape_keys.animation_data_clear()
    blocks, shapes = copy.data.shape_keys.key_blocks, {}
    copy.show_only_shape_key = True
    for index, block in reversed(list(enumerate(blocks))):
        copy.active_shape_key_index, block.mute = index, False
        shapes[block.name] = drawn_points(copy)
    if len({len(points) for points in shapes.values()}) > 1:
        copy.data, copy.show_only_shape_key = own, False
        return {}
    basis = shapes[blocks[0].name]
    return {
        key.name: basis + shapes[key.name] - shapes[key.relative_key.name] for key in blocks[1:]
    }


def _move(data: Any, place: Floats) -> None:
    """Transform a mesh, and keep its normals as a plain layer."""
    normals = read_vectors(data.corner_normals, "vector") @ np.linalg.inv(place[:3, :3])
    write_attribute(data, SHADING, "FLOAT_VECTOR", "CORNER", normalized(normals))
    data.transform(Matrix(place.tolist()))
    if np.linalg.det(place) < 0:
        data.flip_normals()


def _warn_of_lost_motion(obj: Any, *, has_shapes: bool) -> None:
    keys = getattr(obj.data, "shape_keys", None)
    causes = [f"its modifier '{m.name}'" for m in obj.modifiers if m.type in _MOVING]
    causes += ["its shape keys"] * bool(keys and len(keys.key_blocks) > 1 and not has_shapes)
    causes += ["its own action"] * bool(obj.animation_data and obj.animation_data.action)
    causes += ["its vertex parent"] * bool(obj.parent and obj.parent_type.startswith("VERTEX"))
    if causes:
        warnings.warn(
            f"In the boss, '{obj.name}' follows only the bones, and not {' or '.join(causes)}.",
            StonewrightWarning,
            stacklevel=2,
        )
