"""The materials of a town: masonry and its glowing glass. Both read the palette image."""

from math import pi
from typing import Any

import bpy

from ..geometry.core.mesh import REST
from ..geometry.core.palette import FOAM, HUES, PAVING, SAND, SHADES, WIDTH, Material
from .daylight import daylight, mark_as_beach
from .nodes import Socket, Tree

NUMBER_NODE = "ShaderNodeValue"  # each material has one: the edge length, or the glass's glow

# Length and height of a course's blocks in grid edges, and how much their brightness varies.
BRICKS = (0.19, 0.1125, 0.1)
TILES = (0.11, 0.09, 0.16)
FLAGSTONES = 0.135
_TIDE_LINE = 0.13
_WEED = (0.58, 0.7, 0.58, 1.0)
JOINT = 0.006
BEARING_STEP = pi / 3
_SELF_LIGHT = 0.13  # lifts the shadows, as in a painted model
_NOOK_DEPTH = 0.3  # grid edges within which a corner darkens
LAMPLIGHT = (1.0, 0.62, 0.25, 1.0)
_NIGHT_GLOW = 1.3


def build_masonry(nodes: bpy.types.NodeTree, *, bent: bool = False) -> None:
    """Palette colors with bricks, tiles and flagstones, laid out by height and facing alone.

    On a `bent` mesh they are laid out on its shape before bending, so the courses bend with it.
    """
    with Tree(nodes) as tree:
        coordinates = tree.add("ShaderNodeTexCoord")
        scale = tree.add(NUMBER_NODE, label="Edge Length").out
        place, normal = coordinates["Object"] / scale, coordinates["Normal"]
        if bent:
            place, normal = (
                tree.add("ShaderNodeAttribute", attribute_name=REST)["Vector"],
                _squared(tree, normal),
            )
        u = coordinates["UV"].xyz()[0]
        material = tree.math("FLOOR", u * len(Material))

        def made_of(*kinds: Material) -> Socket:
            return sum(tree.math("COMPARE", material, int(kind), 0.1) for kind in kinds)  # type: ignore[return-value]

        roof = made_of(Material.ROOF)
        paved = _painted(tree, u, PAVING)
        pattern = tree.mix(paved, courses(tree, place, normal, roof), _flagstones(tree, place))
        patterned = made_of(Material.WALL, Material.ROOF, Material.STONE)
        plain = palette_color(tree)
        color = plain * tree.mix(patterned, (1, 1, 1, 1), pattern)
        damp = tree.smoothstep(place.xyz()[2], _TIDE_LINE + 0.03, _TIDE_LINE) * made_of(
            Material.STONE
        )
        color = color * tree.mix(damp, (1, 1, 1, 1), _WEED)
        nook = tree.add("ShaderNodeAmbientOcclusion", Distance=scale * _NOOK_DEPTH, samples=2)["AO"]
        color = color * tree.mix(nook, (0.52, 0.52, 0.66, 1), (1, 1, 1, 1))
        # Only the camera needs the pattern, and Cycles skips a branch that it does not use.
        is_seen = tree.add("ShaderNodeLightPath")["Is Camera Ray"]
        surfaces = [matte(tree, shade) for shade in (plain * 0.9, color)]
        surface = tree.add("ShaderNodeMixShader", dict(enumerate([is_seen, *surfaces])))
        tree.add("ShaderNodeOutputMaterial", Surface=surface.out)
        mark_as_beach(tree, _painted(tree, u, SAND) + _painted(tree, u, FOAM))


def build_glass(nodes: bpy.types.NodeTree) -> None:
    """Panes and lamps, which can be lit."""
    with Tree(nodes) as tree:
        glow = tree.add(NUMBER_NODE, label="Glow").out + daylight(tree, "night") * _NIGHT_GLOW
        coordinates = tree.add("ShaderNodeTexCoord")
        is_lamp = tree.math(
            "GREATER_THAN", coordinates["UV"].xyz()[0] * WIDTH, Material.GLASS * HUES + 1
        )
        # About two houses in three have someone at home.
        pane = tree.add("ShaderNodeTexNoise", Vector=coordinates["Object"], Scale=0.23, Detail=0)
        lit = tree.math("MAXIMUM", tree.smoothstep(pane[0], 0.42, 0.5), is_lamp)
        color = palette_color(tree)
        light = tree.mix(is_lamp, LAMPLIGHT, color * 2.5) * (lit * glow)
        surface = tree.add(
            "ShaderNodeBsdfPrincipled",
            Base_Color=color,
            Roughness=0.25,
            Specular_IOR_Level=0.2,
            Emission_Color=light + color * (is_lamp * 0.5 + _SELF_LIGHT),
            Emission_Strength=1.0,
        )
        tree.add("ShaderNodeOutputMaterial", Surface=surface.out)


def palette_color(tree: Tree) -> Socket:
    texture = tree.add("ShaderNodeTexImage", interpolation="Closest")
    tree.tree.nodes.active = texture.node  # which is the one that Solid mode shows
    return texture["Color"]


def _painted(tree: Tree, u: Socket, paint: int) -> Socket:
    return tree.math("COMPARE", u * WIDTH, paint // SHADES + 0.5, 0.5)


def self_light(tree: Tree) -> Socket:
    return (1 - daylight(tree, "night") * 0.6) * _SELF_LIGHT


def matte(tree: Tree, color: Socket, glow: Socket | None = None) -> Socket:
    return tree.add(
        "ShaderNodeBsdfPrincipled",
        Base_Color=color,
        Roughness=1.0,
        Specular_IOR_Level=0.0,
        Emission_Color=color,
        Emission_Strength=glow or self_light(tree),
    ).out


def _squared(tree: Tree, normal: Socket) -> Socket:
    """The nearest axis, since courses would swim on a normal that turns smoothly."""
    x, y, z = tree.math("ABSOLUTE", normal).xyz()
    along_x, level = tree.math("GREATER_THAN", x, y), tree.math("GREATER_THAN", z, 0.97)
    return tree.vector(along_x, 1 - along_x, level)


def courses(tree: Tree, place: Socket, normal: Socket, roof: Socket | float) -> Socket:
    """A multiplier for running bond: bricks, or tiles where `roof` is 1."""
    length, height, variety = (
        roof * (tile - brick) + brick for brick, tile in zip(BRICKS, TILES, strict=True)
    )
    x, y, z = place.xyz()
    level = tree.math("GREATER_THAN", tree.math("ABSOLUTE", normal.xyz()[2]), 0.995)
    # Snapped to a few bearings, so that facets which are nearly in line share their joints.
    bearing = tree.math("ARCTAN2", *normal.xyz()[1::-1])
    bearing = tree.math("SNAP", bearing + BEARING_STEP * 0.37, BEARING_STEP)
    tangent = tree.vector(tree.math("SINE", bearing) * -1, tree.math("COSINE", bearing))
    # A level face has no height to count courses by, and no tangent.
    across = (tree.math("DOT_PRODUCT", place, tangent) * (1 - level) + x * level) / length
    up = (z * (1 - level) + y * level + 0.003) / height
    course = tree.math("FLOOR", up)
    across = across + course * 0.43
    block = tree.vector(tree.math("FLOOR", across), course)
    bed = tree.smoothstep(
        tree.math("FRACT", up) * height, JOINT, JOINT * 1.6, roof * -0.22 + 0.8, 1
    )
    joint = tree.smoothstep(tree.math("FRACT", across) * length, JOINT * 0.6, JOINT, 0.86, 1)
    return mottled(tree, tree.add("ShaderNodeTexWhiteNoise", Vector=block)["Color"], variety) * (
        bed * joint
    )


def _flagstones(tree: Tree, place: Socket) -> Socket:
    def cells(feature: str) -> Any:
        return tree.add(
            "ShaderNodeTexVoronoi",
            voronoi_dimensions="2D",
            feature=feature,
            Vector=place,
            Scale=1 / FLAGSTONES,
            Randomness=0.62,
        )

    joint = tree.smoothstep(cells("DISTANCE_TO_EDGE")["Distance"], 0.02, 0.06, 0.76, 1)
    return mottled(tree, cells("F1")["Color"], 0.13) * joint


def mottled(tree: Tree, noise: Socket, variety: Any) -> Socket:
    """A multiplier near 1 that varies mostly in brightness and a little in hue."""
    return ((noise - 0.5) * 0.9 + (noise.xyz()[0] - 0.5) * 1.7) * variety + 1
