"""The materials of a town: masonry and its glowing glass. Both read the palette image."""

from typing import Any

import bpy

from ..geometry.core.mesh import REST
from ..geometry.core.palette import FOAM, HUES, SAND, SHADES, WIDTH, Material
from ..geometry.core.patterns import (
    BENT,
    BRIGHTNESS_SPREAD,
    COURSE_OFFSET,
    HUE_SPREAD,
    STRAIGHT,
    Flagstones,
    Patterns,
    RunningBond,
)
from .daylight import daylight, mark_as_beach
from .nodes import Node, Socket, Tree

WHITE = (1, 1, 1, 1)
_TIDE_LINE = 0.13
_ALGAE = (0.58, 0.7, 0.58, 1.0)
SELF_LIGHT = 0.13  # lifts the shadows, as in a painted model
NIGHT_DIMMING = 0.6  # of that light
_OCCLUSION_DISTANCE = 0.3  # grid edges within which a corner darkens
LAMPLIGHT = (1.0, 0.62, 0.25, 1.0)
NIGHT_GLOW = 1.3


def build_masonry(nodes: bpy.types.NodeTree, patterns: Patterns, *, bent: bool = False) -> None:
    """Palette colors with bricks, tiles and flagstones, laid out by height and facing alone.

    On a `bent` mesh they are laid out on its shape before bending, so the courses bend with it.
    """
    with Tree(nodes) as tree:
        coordinates = tree.add("ShaderNodeTexCoord")
        scale = tree.add("ShaderNodeValue", label="Edge Length").out
        place, normal = coordinates["Object"] / scale, coordinates["Normal"]
        if bent:
            place = tree.add("ShaderNodeAttribute", attribute_name=REST)["Vector"]
            normal = _nearest_axis(tree, normal)
        u = coordinates["UV"].xyz()[0]
        material = tree.math("FLOOR", u * len(Material))

        def made_of(*kinds: int) -> Socket:
            return sum(tree.math("COMPARE", material, int(kind), 0.1) for kind in kinds)  # type: ignore[return-value]

        bricks, tiles, stones = patterns
        bond = running_bond(tree, place, normal, _blend(bricks, tiles, made_of(*tiles.materials)))
        paved = sum(_painted(tree, u, paint) for paint in stones.paints)
        pattern = tree.mix(made_of(*bricks.materials, *tiles.materials), WHITE, bond)
        plain = palette_color(tree)
        color = plain * tree.mix(paved, pattern, _flagstones(tree, place, stones))
        is_low = tree.smoothstep(place.xyz()[2], _TIDE_LINE + 0.03, _TIDE_LINE)
        color = color * tree.mix(is_low * made_of(Material.STONE), WHITE, _ALGAE)
        color = color * corner_shade(tree, scale * _OCCLUSION_DISTANCE, (0.52, 0.52, 0.66, 1))
        # Only the camera needs the pattern, and Cycles skips a branch that it does not use.
        is_seen = tree.add("ShaderNodeLightPath")["Is Camera Ray"]
        tree.output(tree.mix_shaders(is_seen, matte(tree, plain * 0.9), matte(tree, color)))
        mark_as_beach(tree, _painted(tree, u, SAND) + _painted(tree, u, FOAM))


def build_glass(nodes: bpy.types.NodeTree) -> None:
    """Panes and lamps, which can be lit."""
    with Tree(nodes) as tree:
        glow = tree.add("ShaderNodeValue", label="Glow").out + daylight(tree, "night") * NIGHT_GLOW
        coordinates = tree.add("ShaderNodeTexCoord")
        column = coordinates["UV"].xyz()[0] * WIDTH
        is_lamp = tree.math("GREATER_THAN", column, Material.GLASS * HUES + 1)
        # About two houses in three have someone at home.
        pane = tree.add("ShaderNodeTexNoise", Vector=coordinates["Object"], Scale=0.23, Detail=0)
        lit = tree.math("MAXIMUM", tree.smoothstep(pane[0], 0.42, 0.5), is_lamp)
        color = palette_color(tree)
        light = tree.mix(is_lamp, LAMPLIGHT, color * 2.5) * (lit * glow)
        light += color * (is_lamp * 0.5 + SELF_LIGHT)
        tree.output(_glowing(tree, color, light, 1.0, Roughness=0.25, Specular_IOR_Level=0.2))


def palette_color(tree: Tree) -> Socket:
    texture = tree.add("ShaderNodeTexImage", interpolation="Closest")
    tree.tree.nodes.active = texture.node  # which is the one that Solid mode shows
    return texture["Color"]


def corner_shade(tree: Tree, distance: Socket | float, darkest: tuple[float, ...]) -> Socket:
    """A multiplier for ambient occlusion."""
    openness = tree.add("ShaderNodeAmbientOcclusion", Distance=distance, samples=2)["AO"]
    return tree.mix(openness, darkest, WHITE)


def _painted(tree: Tree, u: Socket, paint: int) -> Socket:
    return tree.math("COMPARE", u * WIDTH, paint // SHADES + 0.5, 0.5)


def self_light(tree: Tree) -> Socket:
    return (1 - daylight(tree, "night") * NIGHT_DIMMING) * SELF_LIGHT


def matte(tree: Tree, color: Socket, glow: Socket | None = None) -> Socket:
    strength = glow or self_light(tree)
    return _glowing(tree, color, color, strength, Roughness=1.0, Specular_IOR_Level=0.0)


def _glowing(tree: Tree, color: Socket, light: Socket, strength: Any, **finish: float) -> Socket:
    return tree.bsdf(Base_Color=color, Emission_Color=light, Emission_Strength=strength, **finish)


def _nearest_axis(tree: Tree, normal: Socket) -> Socket:
    """A normal snapped to the `BENT` bearings."""
    x, y, z = tree.math("ABSOLUTE", normal).xyz()
    along_x, level = tree.math("GREATER_THAN", x, y), tree.math("GREATER_THAN", z, BENT.level)
    return tree.vector(along_x, 1 - along_x, level)


def running_bond(tree: Tree, place: Socket, normal: Socket, bond: RunningBond) -> Socket:
    """A multiplier for the palette's color. `place` is in cells."""
    x, y, z = place.xyz()
    level = tree.math("GREATER_THAN", tree.math("ABSOLUTE", normal.xyz()[2]), STRAIGHT.level)
    bearing = tree.math("ARCTAN2", *normal.xyz()[1::-1])
    bearing = tree.math("SNAP", bearing + STRAIGHT.step * STRAIGHT.bias, STRAIGHT.step)
    tangent = tree.vector(tree.math("SINE", bearing) * -1, tree.math("COSINE", bearing))
    across = (tree.math("DOT_PRODUCT", place, tangent) * (1 - level) + x * level) / bond.length
    up = (z * (1 - level) + y * level + COURSE_OFFSET) / bond.height
    course = tree.math("FLOOR", up)
    across = across + course * bond.shift
    block = tree.vector(tree.math("FLOOR", across), course)
    to_bed, to_head = tree.math("FRACT", up) * bond.height, tree.math("FRACT", across) * bond.length
    bed = tree.smoothstep(to_bed, bond.bed_width, bond.bed_edge, bond.bed_shade, 1)
    head = tree.smoothstep(to_head, bond.head_width, bond.head_edge, bond.head_shade, 1)
    noise = tree.add("ShaderNodeTexWhiteNoise", Vector=block)["Color"]
    return _mottled(noise, bond.variety) * (bed * head)


def _blend(first: RunningBond, second: RunningBond, is_second: Socket) -> RunningBond:
    """Two bonds as one, with a socket for each number that differs, so that they share nodes."""
    pairs: Any = zip(first[1:], second[1:], strict=True)
    return RunningBond((), *(a if a == b else is_second * (b - a) + a for a, b in pairs))


def _flagstones(tree: Tree, place: Socket, stones: Flagstones) -> Socket:
    def cells(feature: str) -> Node:
        return tree.add("ShaderNodeTexVoronoi", inputs, voronoi_dimensions="2D", feature=feature)

    inputs = {"Vector": place, "Scale": 1 / stones.size, "Randomness": stones.irregularity}
    to_joint = cells("DISTANCE_TO_EDGE")["Distance"]
    joint = tree.smoothstep(to_joint, stones.joint_width, stones.joint_edge, stones.joint_shade, 1)
    return _mottled(cells("F1")["Color"], stones.variety) * joint


def _mottled(noise: Socket, variety: float) -> Socket:
    """A multiplier near 1 that varies mostly in brightness and a little in hue."""
    return ((noise - 0.5) * HUE_SPREAD + (noise.xyz()[0] - 0.5) * BRIGHTNESS_SPREAD) * variety + 1
