"""The node group that stands trees on a forest's points, as instances."""

from collections.abc import Sequence
from typing import Any

import bpy

from .nodes import Socket, Tree

_TAG = "stonewright_forest"


def forest_group(trees: Sequence[bpy.types.Object]) -> bpy.types.NodeTree:
    """The group for these trees, made on first use. It reads `kind`, `turn` and `size`."""
    for group in bpy.data.node_groups:
        if group.get(_TAG) and group.library is None and _trees_of(group) == list(trees):
            return group
    group = bpy.data.node_groups.new("Stonewright Forest", "GeometryNodeTree")
    group[_TAG] = True
    for side in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    with Tree(group) as tree:

        def attribute(name: str) -> Socket:
            return tree.add("GeometryNodeInputNamedAttribute", data_type="FLOAT", Name=name).out

        points, kind, size = tree.add("NodeGroupInput").out, attribute("kind"), attribute("size")
        turn = tree.vector(0, 0, attribute("turn"))
        stands = [
            tree.add(
                "GeometryNodeInstanceOnPoints",
                Points=points,
                Selection=tree.math("COMPARE", kind, index, 0.1),
                Instance=tree.add("GeometryNodeObjectInfo", Object=obj, As_Instance=True)[
                    "Geometry"
                ],
                Rotation=turn,
                Scale=size,
            ).out
            for index, obj in enumerate(trees)
        ]
        joined = tree.add("GeometryNodeJoinGeometry")
        for stand in stands:
            group.links.new(stand.socket, joined.node.inputs[0])
        tree.add("NodeGroupOutput", {0: joined.out})
    return group


def _trees_of(group: Any) -> list[bpy.types.Object]:
    return [node.inputs[0].default_value for node in group.nodes if node.type == "OBJECT_INFO"]
