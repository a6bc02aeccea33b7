"""The node group that stands grass and flowers on a meadow's points."""

from enum import IntEnum

import bpy

from .nodes import Socket, Tree

_TAG = "stonewright_meadow"


class Part(IntEnum):
    """A meadow's mesh holds its two plants as well as the points where they grow."""

    GRASS_POINT = 0
    FLOWER_POINT = 1
    GRASS = 2
    FLOWER = 3


def meadow_group() -> bpy.types.NodeTree:
    """The file's meadow node group, made on first use. It reads `part`, `turn` and `size`."""
    for group in bpy.data.node_groups:
        if group.get(_TAG) and group.library is None:
            return group
    group = bpy.data.node_groups.new("Stonewright Meadow", "GeometryNodeTree")
    group[_TAG] = True
    for side in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    with Tree(group) as tree:
        mesh = tree.add("NodeGroupInput").out

        def attribute(name: str) -> Socket:
            return tree.add("GeometryNodeInputNamedAttribute", data_type="FLOAT", Name=name).out

        def only(part: Part) -> Socket:
            is_part = tree.math("COMPARE", attribute("part"), int(part), 0.1)
            return tree.add("GeometryNodeSeparateGeometry", Geometry=mesh, Selection=is_part).out

        def planted(points: Part, plant: Part) -> Socket:
            return tree.add(
                "GeometryNodeInstanceOnPoints",
                Points=only(points),
                Instance=only(plant),
                Rotation=tree.vector(0, 0, attribute("turn")),
                Scale=attribute("size"),
            ).out

        grass, flowers = (
            planted(Part.GRASS_POINT, Part.GRASS),
            planted(Part.FLOWER_POINT, Part.FLOWER),
        )
        both = tree.add("GeometryNodeJoinGeometry", Geometry=grass)
        group.links.new(flowers.socket, both.node.inputs[0])
        tree.add("NodeGroupOutput", {0: both.out})
    return group
