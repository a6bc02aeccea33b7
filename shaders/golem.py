"""The materials of the golem, the mason and dust."""

from typing import Any

import bpy
from mathutils import Color

from ..geometry.boss.figures import COLORS
from .marble import veined
from .nodes import Tree

# A vertex attribute: its place at rest, so that veins stay on a limb that moves.
GRAIN = "stonewright_grain"
GRAIN_SCALE = 0.6
ROUGHNESS = 0.7
GLOW = {"Eyes": 1.6, "Heartstone": 0.25, "Dust": 0.35}


def color_of(name: str) -> tuple[float, ...]:
    """One of `COLORS`, linear and with alpha."""
    shade: Any = Color([byte / 255 for byte in bytes.fromhex(COLORS[name][1:])])
    return (*shade.from_srgb_to_scene_linear(), 1.0)


def build_golem(nodes: bpy.types.NodeTree, name: str) -> None:
    with Tree(nodes) as tree:
        base: Any = color_of(name)
        if name == "Marble":
            place = tree.add("ShaderNodeAttribute", attribute_name=GRAIN)["Vector"]
            base = veined(tree, place * GRAIN_SCALE)
        surface = tree.add(
            "ShaderNodeBsdfPrincipled",
            Base_Color=base,
            Roughness=ROUGHNESS,
            Emission_Color=color_of(name),
            Emission_Strength=GLOW.get(name, 0.0),
        )
        tree.add("ShaderNodeOutputMaterial", Surface=surface.out)
