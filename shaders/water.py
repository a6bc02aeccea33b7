"""The material of the water that a town stands in.

glsl/water.frag paints the same water in Solid mode, from the same numbers.
"""

import bpy

from ..geometry.town.water import FOAM_RIM
from .daylight import daylight, mark_as_backdrop, seconds
from .haze import hazed
from .masonry import palette_color
from .nodes import Socket, Tree
from .sky import SHADOWED, haziness, open_sea, reflectance, sheen_share

DEEPEN = (0.66, 0.86, 0.8)
MIRROR_TINT = 0.5  # how much of its own color a reflection keeps
SHALLOWS = 0.1  # how much paler the water is at the shore
RINGS = 1.6  # across the wash
RING_SECONDS = 3.0
RING_WIDTH = 0.11  # of the gap between two rings
RING_STRENGTH = 0.6
WHITE = (0.9, 1.0, 0.98, 1.0)
SWELL = 0.022  # how far it tilts the surface

_SWELL_SPEED = 0.12
_BOUNCE = 0.62  # of the sky's light, thrown back up at the walls


def build_water(nodes: bpy.types.NodeTree) -> None:
    """Calm water that mirrors the town a little and fades into haze at a grazing angle."""
    with Tree(nodes) as tree:
        scale = tree.add("ShaderNodeValue", label="Edge Length").out
        place, time = tree.add("ShaderNodeTexCoord")["Object"] / scale, seconds(tree)
        drifted = place + tree.vector(0.0, 0.0, time * _SWELL_SPEED)
        swell = tree.add("ShaderNodeTexNoise", Vector=drifted, Scale=1.5, Detail=0)["Color"]
        rise = place.xyz()[2] / FOAM_RIM  # 1 at the shore, 0 on open water, -1 at a pool's rim
        rise *= tree.math("COMPARE", rise, 0.0, 1.1)  # 0 if the whole mesh is raised or sunk
        foam = _foam(tree, tree.math("MAXIMUM", rise, 0.0), time, swell)
        color = tree.mix(foam, palette_color(tree) * DEEPEN, WHITE)
        surface, depth = water_surface(tree, color, foam, (swell - 0.5) * SWELL)
        backdrop = tree.emission(open_sea(tree, depth))
        surface = tree.mix_shaders(tree.smoothstep(rise * -1, 0.0, 1.0), surface, backdrop)
        output_water(tree, hazed(tree, surface, haziness(tree, depth)))


def water_surface(tree: Tree, color: Socket, foam: Socket, tilt: Socket) -> tuple[Socket, Socket]:
    """A shader that mirrors where there is no foam, and how steeply one looks down at it."""
    # The wash slopes, but is shaded as level as the rest.
    spaces = {"vector_type": "NORMAL", "convert_from": "OBJECT", "convert_to": "WORLD"}
    up = tree.add("ShaderNodeVectorTransform", Vector=(0, 0, 1), **spaces).out
    normal = tree.math("NORMALIZE", up + tilt)
    depth = tree.math("ABSOLUTE", tree.add("ShaderNodeNewGeometry")["Incoming"].xyz()[2])
    sheen = sheen_share(tree, depth) * (1 - foam)
    lit = color * daylight(tree, "ambient")
    unshadowed = tree.emission(tree.mix(sheen, lit, daylight(tree, "sheen")))
    diffuse = tree.add("ShaderNodeBsdfDiffuse", Color=color, Normal=up).out
    body = tree.mix_shaders(SHADOWED, unshadowed, diffuse)
    tint = tree.mix(MIRROR_TINT, color, WHITE)
    mirror = tree.add("ShaderNodeBsdfAnisotropic", Color=tint, Roughness=0.04, Normal=normal)
    return tree.mix_shaders(reflectance(tree, depth) * (1 - foam), body, mirror.out), depth


def output_water(tree: Tree, surface: Socket) -> None:
    # Dark water would dim the walls above it and turn them green.
    lights_walls = tree.add("ShaderNodeLightPath")["Is Diffuse Ray"]
    bounce = tree.emission(daylight(tree, "ambient") * _BOUNCE)
    tree.output(tree.mix_shaders(lights_walls, surface, bounce))
    mark_as_backdrop(tree)


def _foam(tree: Tree, nearness: Socket, time: Socket, swell: Socket) -> Socket:
    """Pale shallows, and rings that roll in. `nearness` is 1 at the shore and 0 beyond the wash."""
    waver, strength, _ = swell.xyz()
    phase = tree.math("FRACT", nearness * RINGS - time / RING_SECONDS + waver * 0.35)
    ring = tree.smoothstep(tree.math("ABSOLUTE", phase - 0.5), RING_WIDTH, RING_WIDTH / 3)
    ring *= tree.smoothstep(strength, 0.25, 0.55) * tree.smoothstep(nearness, 0.02, 1.0)
    return ring * RING_STRENGTH + nearness * nearness * SHALLOWS
