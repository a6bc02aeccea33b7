"""Builds the golem: one closed mesh, its rig, and its actions."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from math import radians
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Vector

from ...geometry.boss import figures, moves
from ...geometry.core.arrays import Floats, Ints
from ...shaders.golem import GRAIN
from ..common.keyframes import Keys
from ..common.meshes import read_attribute, write_attribute, write_polygons
from ..common.ownership import delete_temporary
from ..store.wrapper import link_to_scene
from .rig import frame_rate
from .stone_meshes import STONE, color_stones, hulls

PARTS = ("head", "torso", "left arm", "right arm", "left leg", "right leg")
KEYS_A_SECOND = 16


def build(name: str) -> Any:
    """The golem's mesh object, a child of its rig."""
    points, corners, stone_of_face = _surface()
    with _scratch_scene() as scene:
        rig = _rig(f"{name} Rig", scene)
    mesh = bpy.data.meshes.new(name)
    write_polygons(mesh, points, corners, np.full(len(stone_of_face), 3))
    mesh.shade_flat()
    obj = bpy.data.objects.new(name, mesh)
    _weigh(obj, stone_of_face)
    color_stones(mesh, figures.GOLEM, stone_of_face)
    write_attribute(mesh, GRAIN, "FLOAT_VECTOR", "POINT", points)
    modifier: Any = obj.modifiers.new("Armature", "ARMATURE")
    modifier.object = obj.parent = rig
    link_to_scene(rig)
    link_to_scene(obj)
    return obj


def actions(rig: bpy.types.Object) -> dict[str, Any]:
    attacks = {name: move for name, (_, move) in moves.ATTACKS.items()}
    return {
        name: _action(rig, f"Golem {name}", move, is_gait=name in moves.GAITS)
        for name, move in (moves.GAITS | moves.TREMBLE | attacks).items()
    }


@contextmanager
def _scratch_scene() -> Iterator[Any]:
    """A scene to work in, so that the user's mode and selection stay as they are."""
    scene = bpy.data.scenes.new("Golem")
    try:
        yield scene
    finally:
        delete_temporary(scene)


@cache  # The Boolean takes seconds, and every golem is the same.
def _surface() -> tuple[Floats, Ints, Ints]:
    """The points, the triangles' corners and each triangle's stone."""
    with _scratch_scene() as scene:
        mesh = _fused("Golem", scene)
    points, corners, stones = (read_attribute(mesh, a) for a in ("position", ".corner_vert", STONE))
    delete_temporary(mesh)
    return points, corners, stones


def _fused(name: str, scene: Any) -> Any:
    """A mesh of the one surface around all the stones."""
    meshes = [hulls(name, [outline]) for outline in figures.outlines(figures.GOLEM)]
    stones = [bpy.data.objects.new(name, mesh) for mesh in meshes]
    others = bpy.data.collections.new(name)
    try:
        for index, (mesh, stone) in enumerate(zip(meshes, stones, strict=True)):
            write_attribute(mesh, STONE, "INT", "FACE", np.full(len(mesh.polygons), index))
            (others if index else scene.collection).objects.link(stone)
        union: Any = stones[0].modifiers.new("Union", "BOOLEAN")
        union.operation, union.solver = "UNION", "EXACT"  # Some builds lack Manifold.
        union.operand_type, union.collection = "COLLECTION", others
        stones[0].modifiers.new("Triangles", "TRIANGULATE")
        layer = scene.view_layers[0]
        layer.update()
        return bpy.data.meshes.new_from_object(stones[0].evaluated_get(layer.depsgraph))
    finally:
        delete_temporary(*stones, *meshes, others)


def _rig(name: str, scene: Any) -> Any:
    skeleton = bpy.data.armatures.new(name)
    rig, layer = bpy.data.objects.new(name, skeleton), scene.view_layers[0]
    skeleton.display_type = "WIRE"
    scene.collection.objects.link(rig)
    layer.objects.active = rig
    with bpy.context.temp_override(scene=scene, view_layer=layer, active_object=rig, object=rig):
        bpy.ops.object.mode_set(mode="EDIT")
        for bone_name, spec in figures.BONES.items():
            bone = skeleton.edit_bones.new(bone_name)
            bone.head, bone.tail = spec.head, spec.tail
            bone.parent = skeleton.edit_bones.get(spec.parent)
        bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def _weigh(obj: Any, stone_of_face: Any) -> None:
    """Weight each stone to its bone, and a joint's own vertices half to each of its two."""
    names = sorted({stone.bone for stone in figures.GOLEM}, key=lambda name: "/" not in name)
    ranks = np.array([names.index(stone.bone) for stone in figures.GOLEM])
    owners = np.zeros(len(obj.data.vertices), int)
    np.maximum.at(owners, read_attribute(obj.data, ".corner_vert"), ranks[stone_of_face].repeat(3))
    groups = {name: obj.vertex_groups.new(name=name) for name in (*PARTS, *figures.BONES)}
    for rank, name in enumerate(names):
        members, bones = np.flatnonzero(owners == rank).tolist(), name.split("/")
        groups[figures.BONES[bones[0]].part].add(members, 1.0, "REPLACE")
        for bone in bones:
            groups[bone].add(members, 1 / len(bones), "REPLACE")


def _action(rig: bpy.types.Object, name: str, move: moves.Move, *, is_gait: bool) -> Any:
    keys, frames = Keys(), max(round(move.seconds * frame_rate()), 1)
    for phase in np.linspace(0, 1, round(move.seconds * KEYS_A_SECOND) + 1).tolist():
        pose = move.pose(phase)
        if is_gait:
            pose = dict.fromkeys((moves.LIFT, *figures.BONES), (0, 0, 0)) | pose
        for bone, values in pose.items():
            rest = rig.data.bones["Hips" if bone == moves.LIFT else bone].matrix_local
            axes = rest.to_quaternion()
            if bone == moves.LIFT:
                path, local = 'pose.bones["Hips"].location', axes.inverted() @ Vector(values)
            else:
                turn = Euler([radians(value) for value in values], "YXZ").to_quaternion()
                path = f'pose.bones["{bone}"].rotation_quaternion'
                local = axes.inverted() @ turn @ axes
            keys.add(phase * frames, path, local)
    return keys.write(rig, name, assign=False)
