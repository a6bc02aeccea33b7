"""The materials of a ruin: faded plaster that peels, and the stone behind it."""

from typing import Any

import bpy

from ..geometry.core import palette
from ..geometry.core.palette import ASHLAR, LAWN, Material
from ..geometry.core.patterns import Patterns
from .masonry import WHITE, corner_shade, matte, palette_color, running_bond
from .nodes import Socket, Tree

FADE = 0.42  # of plaster, towards bare stone
STONE_PAINT = ASHLAR - 1
_OCCLUSION_DISTANCE = 0.4


def build_ruin(
    nodes: bpy.types.NodeTree,
    image: bpy.types.Image,
    unit: float,
    patterns: Patterns,
    *,
    is_interior: bool,
) -> None:
    """Plaster, or the interior, which reads no UVs and so suits any face that a cut makes."""
    with Tree(nodes) as tree:

        def paint(number: int | None) -> Socket:
            color = palette_color(tree)
            texture: Any = color.socket.node
            texture.image = image
            if number is not None:
                place = tree.vector(*palette.uvs_of(number).tolist())
                tree.tree.links.new(place.socket, texture.inputs[0])
            return color

        def blotches(size: float, low: float, high: float) -> Socket:
            noise = tree.add("ShaderNodeTexNoise", Vector=place, Scale=1 / size, Detail=3)
            return tree.smoothstep(noise[0], low, high)

        coordinates = tree.add("ShaderNodeTexCoord")
        place, normal = coordinates["Object"] / unit, coordinates["Normal"]
        moss, stone = paint(LAWN - 1), paint(STONE_PAINT)
        upward = tree.smoothstep(normal.xyz()[2], 0.5, 0.8)
        bond = running_bond(tree, place, normal, patterns.bricks)
        color = stone * bond * bond.xyz()[1]
        if not is_interior:
            own = paint(None)
            material = tree.math("FLOOR", coordinates["UV"].xyz()[0] * len(Material))
            is_plaster = tree.math("LESS_THAN", material, Material.ROOF + 0.5)
            is_plant = tree.math("GREATER_THAN", material, Material.NATURE - 0.5)
            plaster = tree.mix(FADE, own, stone) * tree.mix(0.45, WHITE, bond)
            color = tree.mix(blotches(0.9, 0.46, 0.475), color, plaster)
            color = tree.mix(is_plaster, own * bond, color)
        color = tree.mix(blotches(0.55, 0.46, 0.56) * upward * 0.85, color, moss)
        if not is_interior:
            color = tree.mix(is_plant, color, own * (blotches(0.4, 0.3, 0.7) * 0.25 + 0.85))
        color = color * corner_shade(tree, unit * _OCCLUSION_DISTANCE, (0.55, 0.57, 0.64, 1))
        tree.add("ShaderNodeOutputMaterial", Surface=matte(tree, color))
