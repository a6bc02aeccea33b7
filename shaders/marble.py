"""The procedural marble of cut faces."""

import bpy

from .nodes import Socket, Tree

# An object's property: where its origin lay in the block it came from, so that veins line up.
GRAIN_OFFSET = "stonewright_grain_offset"

WHITE = (0.86, 0.80, 0.72, 1.0)
CLOUD = (0.62, 0.62, 0.64, 1.0)
VEIN = (0.30, 0.34, 0.42, 1.0)
OCHRE = (0.66, 0.48, 0.30, 1.0)


def build_marble(nodes: bpy.types.NodeTree) -> None:
    with Tree(nodes) as tree:
        offset = tree.add(
            "ShaderNodeAttribute", attribute_type="OBJECT", attribute_name=GRAIN_OFFSET
        )
        place = tree.add("ShaderNodeTexCoord")["Object"] + offset["Vector"]
        color = veined(tree, place)
        stone = tree.add("ShaderNodeBsdfPrincipled", Base_Color=color, Roughness=0.45)
        tree.add("ShaderNodeOutputMaterial", Surface=stone.out)


def veined(tree: Tree, place: Socket) -> Socket:
    """The color of the stone at a place."""
    bedding = tree.add("ShaderNodeMapping", Vector=place, Rotation=(0.5, 0.6, 0.2)).out
    bedding = bedding * (0.3, 0.3, 1.0)
    clouds = tree.smoothstep(_noise(tree, bedding, 1.7, 3), 0.45, 0.75)
    color = tree.mix(clouds, WHITE, CLOUD)
    color = tree.mix(_veins(tree, bedding + 7.0, 1.9, 0.008) * 0.45, color, OCHRE)
    return tree.mix(_veins(tree, bedding, 1.1, 0.022) * (clouds * 0.45 + 0.2), color, VEIN)


def _noise(tree: Tree, place: Socket, scale: float, detail: float) -> Socket:
    noise = tree.add("ShaderNodeTexNoise", Vector=place, Scale=scale, Detail=detail, Roughness=0.55)
    return noise.out


def _veins(tree: Tree, place: Socket, scale: float, width: float) -> Socket:
    """Thin sheets where a noise passes through its middle value."""
    distance = tree.math("ABSOLUTE", _noise(tree, place, scale, 5) - 0.5)
    return tree.smoothstep(distance, 0.0, width, 1.0, 0.0)
