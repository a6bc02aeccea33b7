"""The one material of all trees. It reads the palette image, as a town's masonry does."""

from typing import Any

import bpy

from ..geometry.core.palette import FRAME, SHADES, WIDTH, WOOD
from .haze import hazed
from .masonry import matte, palette_color
from .nodes import Socket, Tree

_LEAF_SCALE = (2.6, 2.6, 2.6)  # clumps of leaves per meter
_FURROW_SCALE = (7.0, 7.0, 0.7)
_BIRCH_SCALE = (2.0, 2.0, 6.0)
_COOL, _WARM = (0.8, 0.88, 0.95, 1.0), (1.2, 1.1, 0.88, 1.0)  # from one tree to the next


def build_foliage(nodes: bpy.types.NodeTree) -> None:
    with Tree(nodes) as tree:
        coordinates = tree.add("ShaderNodeTexCoord")
        place, column = coordinates["Object"], coordinates["UV"].xyz()[0] * WIDTH
        is_wood, is_birch = (
            tree.math("COMPARE", column, paint // SHADES + 0.5, 0.5) for paint in (WOOD, FRAME)
        )
        tint = tree.mix(tree.add("ShaderNodeObjectInfo")["Random"], _COOL, _WARM)
        pattern = tree.mix(is_wood, tint * _leaves(tree, place), _marks(tree, place, birch=False))
        pattern = tree.mix(is_birch, pattern, _marks(tree, place, birch=True))
        plain = palette_color(tree)
        # Only the camera needs the pattern, and Cycles skips a branch that it does not use.
        is_seen = tree.add("ShaderNodeLightPath")["Is Camera Ray"]
        surfaces = [matte(tree, color) for color in (plain, plain * pattern)]
        surface = tree.add("ShaderNodeMixShader", dict(enumerate([is_seen, *surfaces])))
        tree.add("ShaderNodeOutputMaterial", Surface=hazed(tree, surface.out))


def _leaves(tree: Tree, place: Socket) -> Socket:
    """A multiplier for two layers of round leaves, each lighter towards its tip."""
    pattern: Any = (0.9, 0.9, 0.9, 1.0)
    for shift in (0.0, 7.5):
        scaled = place * tree.vector(*_LEAF_SCALE) + shift
        clump = tree.add("ShaderNodeTexVoronoi", Vector=scaled, Scale=1.0, Randomness=0.8)
        above = (scaled - clump["Position"]).xyz()[2]
        shade = tree.smoothstep(above, -0.4, 0.4, 1.05, 0.8) + clump["Color"].xyz()[0] * 0.18
        pattern = tree.mix(tree.math("LESS_THAN", clump["Distance"], 0.54), pattern, shade)
    return pattern


def _marks(tree: Tree, place: Socket, *, birch: bool) -> Socket:
    """A multiplier for furrows up a trunk, or for a birch's black dashes across it."""
    scale, darkest = (_BIRCH_SCALE, 0.08) if birch else (_FURROW_SCALE, 0.68)
    noise = tree.add("ShaderNodeTexNoise", Vector=place * tree.vector(*scale), Scale=1.0, Detail=0)
    return tree.smoothstep(noise[0], 0.59, 0.62, 1.0, darkest)
