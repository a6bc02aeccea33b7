"""The materials of the golem, the mason and dust."""

from typing import Any

import bpy
from mathutils import Color

from ..geometry.boss.figures import COLORS
from .marble import veined
from .nodes import Tree

MARK = "stonewright_paint"
# A vertex attribute: its place at rest, so that veins stay on a limb that moves.
GRAIN = "stonewright_grain"
GLOW = {"Eyes": 1.6, "Heartstone": 0.25, "Dust": 0.35}


def paint(name: str) -> bpy.types.Material:
    """The file's material for one of `COLORS`, made if there is none yet."""
    if found := next(
        (m for m in bpy.data.materials if m.get(MARK) == name and not m.library), None
    ):
        return found
    shade: Any = Color([byte / 255 for byte in bytes.fromhex(COLORS[name][1:])])
    color = (*shade.from_srgb_to_scene_linear(), 1.0)
    material: Any = bpy.data.materials.new(f"Golem {name}")
    material[MARK], material.diffuse_color, material.roughness = name, color, 0.7
    if material.node_tree is None:
        material.use_nodes = True
    with Tree(material.node_tree) as tree:
        base: Any = color
        if name == "Marble":
            base = veined(
                tree, tree.add("ShaderNodeAttribute", attribute_name=GRAIN)["Vector"] * 0.6
            )
        surface = tree.add(
            "ShaderNodeBsdfPrincipled",
            Base_Color=base,
            Roughness=0.7,
            Emission_Color=color,
            Emission_Strength=GLOW.get(name, 0.0),
        )
        tree.add("ShaderNodeOutputMaterial", Surface=surface.out)
    return material
