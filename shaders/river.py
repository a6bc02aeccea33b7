"""The material of a river: a lake's water, with streaks that drift downstream and white falls."""

import bpy

from ..geometry.core import palette
from ..geometry.terrain.rivers.foam import CHURN, FLOW
from .daylight import daylight, seconds
from .haze import haze_by_distance, hazed
from .masonry import palette_color
from .nodes import Socket, Tree
from .sky import haziness
from .water import DEEPEN, SWELL, output_water, water_surface

_SPEED = 0.22  # river widths in a second, on a gentle reach
_SHALLOWS, _FALL = (0.42, 0.74, 0.62, 1.0), (0.4, 0.84, 0.9, 1.0)
_FOAM = (1.25, 1.25, 1.12, 1.0)  # brighter than white, since the sky's blue light falls on it


def build_river(nodes: bpy.types.NodeTree) -> None:
    with Tree(nodes) as tree:
        flow, churn = (
            tree.add("ShaderNodeAttribute", attribute_name=name)["Vector"] for name in (FLOW, CHURN)
        )
        drifted = flow - tree.vector(0.0, seconds(tree) * _SPEED)
        white, shallow, current = churn.xyz()
        steep = flow.xyz()[2]
        swell = tree.add("ShaderNodeTexNoise", Vector=drifted * (3, 2, 0), Scale=1, Detail=0)
        foam = _foam(tree, drifted, swell["Color"], churn, steep)
        # The faces' own UVs only whiten the falls in Solid mode and in exports.
        palette_color(tree)
        texel = tree.vector(*palette.uvs_of(palette.WATER).tolist())
        color = tree.add("ShaderNodeTexImage", Vector=texel, interpolation="Closest")["Color"]
        color = tree.mix(shallow * shallow * current * 0.4, color * DEEPEN, _SHALLOWS)
        color = tree.mix(
            foam, tree.mix(tree.smoothstep(white + steep * 0.15, 0, 0.9), color, _FALL), _FOAM
        )
        matte = tree.math("MINIMUM", foam + white + steep * 0.5, 1)
        ripples = (swell["Color"] - 0.5) * (current * 0.07 + SWELL)
        surface, depth = water_surface(tree, color, matte, ripples)
        glowing = tree.emission(color * daylight(tree, "ambient"))
        surface = tree.mix_shaders(white * 0.45, surface, glowing)
        # A lake is hazy at a grazing angle, which would hide a fall that is seen from the side.
        haze = haziness(tree, depth) * (1 - current) + haze_by_distance(tree) * current
        output_water(tree, hazed(tree, surface, haze))


def _foam(tree: Tree, drifted: Socket, swell: Socket, churn: Socket, steep: Socket) -> Socket:
    """Thin streaks on calm water, bands down a fall, patches under it, and a line at the bank."""
    white, shallow, current = churn.xyz()
    wavering = drifted + (swell - 0.5) * (0.09, 0, 0)
    long, round_ = (
        tree.add("ShaderNodeTexNoise", Vector=wavering * scale, Scale=1, Detail=detail)[0]
        for scale, detail in (((13, 1.1, 0), 0.6), ((6.5, 5, 0), 1.0))
    )
    streaks = tree.smoothstep(long + shallow * 0.05 + white * 0.1, 0.665, 0.685, 0, 0.55) * current
    grain = long * 0.7 + round_ * 0.3
    bands = tree.smoothstep(grain + white * 0.2, 0.63, 0.66, 0, 0.45)
    bands = (bands + tree.smoothstep(white + grain * 0.5, 0.92, 1.2)) * steep
    patches = tree.smoothstep(round_ + white * 0.6 - steep, 0.74, 0.78) * tree.smoothstep(
        white, 0.03, 0.1
    )
    edge = tree.smoothstep(shallow + round_ * 0.3, 1.05, 1.08, 0, 0.8) * current
    return tree.math("MINIMUM", streaks + bands + patches + edge, 1)
