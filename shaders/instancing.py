"""The node group that shows an instance of an object on each point of a mesh.

A point's `part` is the number of its object. It also has a `turn` about z, and a `size`, which is
one number or three.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import bpy

from .nodes import Socket, Tree, new_geometry_group

PART, TURN, SIZE = "part", "turn", "size"

_MARK = "stonewright_instances"


def is_group_for(group: Any, objects: Sequence[bpy.types.Object]) -> bool:
    if group is None or group.library or _MARK not in group:
        return False
    if not any(link.to_node.type == "GROUP_OUTPUT" for link in group.links):
        return False
    shown = [node.inputs[0].default_value for node in group.nodes if node.type == "OBJECT_INFO"]
    return shown == list(objects)


def instancing_group(objects: Sequence[bpy.types.Object]) -> bpy.types.NodeTree:
    """The file's group for these objects, made on first use."""
    for group in bpy.data.node_groups:
        if is_group_for(group, objects):
            return group
    group = new_geometry_group("Stonewright Instances", {}, partial(_instanced, objects=objects))
    group[_MARK] = True
    return group


def _instanced(tree: Tree, mesh: Socket, objects: Sequence[Any]) -> Socket:
    def instances(number: int, obj: Any) -> Socket:
        model = tree.add("GeometryNodeObjectInfo", Object=obj, As_Instance=True)["Geometry"]
        is_part = tree.math("COMPARE", part, number, 0.1)
        inputs = {"Selection": is_part, "Instance": model, "Rotation": rotation, "Scale": scale}
        return tree.add("GeometryNodeInstanceOnPoints", {0: mesh}, **inputs).out

    part = tree.attribute(PART)
    rotation, scale = tree.vector(0, 0, tree.attribute(TURN)), tree.attribute(SIZE, "FLOAT_VECTOR")
    return tree.join(*reversed([instances(*each) for each in enumerate(objects)]))
