"""The node group that shows a copy of a model on each point of a mesh.

The first models are kept in the mesh itself, and so have its materials. The others are objects,
which any number of meshes can share. With m models in all, a vertex whose `part` is i is a point
for a copy of model i, and one whose `part` is m + i belongs to model i. A copy also has a `turn`
about z, and a `size`, which is one number or three.
"""

from collections.abc import Sequence
from typing import Any

import bpy

from .nodes import Socket, Tree

PART, TURN, SIZE = "part", "turn", "size"

_INNER_MODELS = "stonewright_inner_models"  # marks a group, with how many models it finds in a mesh


def is_group_for(group: Any, inner_models: int, objects: Sequence[bpy.types.Object]) -> bool:
    if group is None or group.library or group.get(_INNER_MODELS) != inner_models:
        return False
    shown = [node.inputs[0].default_value for node in group.nodes if node.type == "OBJECT_INFO"]
    return shown == list(objects)


def instancing_group(inner_models: int, objects: Sequence[bpy.types.Object]) -> bpy.types.NodeTree:
    """The file's group for these models, made on first use."""
    for group in bpy.data.node_groups:
        if is_group_for(group, inner_models, objects):
            return group
    group = bpy.data.node_groups.new("Stonewright Instances", "GeometryNodeTree")
    group[_INNER_MODELS] = inner_models
    for side in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    with Tree(group) as tree:

        def attribute(name: str, data_type: str = "FLOAT") -> Socket:
            return tree.add("GeometryNodeInputNamedAttribute", data_type=data_type, Name=name).out

        def is_part(number: int) -> Socket:
            return tree.math("COMPARE", part, number, 0.1)

        mesh, part = tree.add("NodeGroupInput").out, attribute(PART)
        rotation, scale = tree.vector(0, 0, attribute(TURN)), attribute(SIZE, "FLOAT_VECTOR")
        count = inner_models + len(objects)
        models = [
            tree.add("GeometryNodeSeparateGeometry", Geometry=mesh, Selection=is_part(number)).out
            for number in range(count, count + inner_models)
        ] + [
            tree.add("GeometryNodeObjectInfo", Object=obj, As_Instance=True)["Geometry"]
            for obj in objects
        ]
        copies = [
            tree.add(
                "GeometryNodeInstanceOnPoints",
                Points=mesh,
                Selection=is_part(index),
                Instance=model,
                Rotation=rotation,
                Scale=scale,
            ).out
            for index, model in enumerate(models)
        ]
        joined = tree.add("GeometryNodeJoinGeometry")
        for each in copies:
            group.links.new(each.socket, joined.node.inputs[0])
        tree.add("NodeGroupOutput", {0: joined.out})
    return group
