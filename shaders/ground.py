"""The ground's material: five layers, blended as `geometry.terrain.splat` has it.

Patterns are solid, and a user's image is cast from three sides, so nothing stretches on a cliff.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import bpy

from ..geometry.terrain import splat
from .haze import haze_by_distance, hazed
from .masonry import matte, self_light
from .nodes import Socket, Tree
from .rock import strata

FOAM = (0.86, 0.9, 0.79, 1.0)
# Multipliers of a layer's color.
_PLAIN = (1.0, 1.0, 1.0, 1.0)
LUSH, SUNBURNT = (0.76, 0.88, 0.95, 1.0), (1.3, 1.13, 0.95, 1.0)
LUSH_EDGE, SUNBURNT_EDGE = (-0.065, -0.05), (0.065, 0.08)  # in the soft noise
SWELL, RAGGEDNESS = 0.33, 0.14  # how far noise moves the borders, by altitude and by steepness
SURF = (splat.WATERLINE + 0.016, splat.WATERLINE + 0.013)  # the altitudes at which foam begins
DRYING, DAMP = (0.1, 0.105), 0.8  # the altitudes at which sand dries, and its shade below them
PAINT_LAYERS = ("paint_sand_grass_heath", "paint_rock_snow")  # vectors at a painted ground's points
SOLID_UV_MAP = "Solid"  # of a painted ground, for its chart
PEBBLES, GULLY = (1.15, 1.5), (0.45, 0.46, 0.53, 1.0)  # multipliers of pebbles, and of dark rock
FRAYING = 0.6  # how far noise moves the border of paint


class GroundLayer(NamedTuple):
    color: tuple[float, ...]  # linear RGBA
    image: bpy.types.Image | None  # replaces the color and the pattern
    tile: float  # meters after which the image repeats


def build_ground(
    nodes: bpy.types.NodeTree,
    layers: Mapping[str, GroundLayer],
    chart: bpy.types.Image,
    is_painted: bool = False,
) -> None:
    """Fill a tree. `chart` has the blended color for each UV, for Solid mode and bounced light."""
    with Tree(nodes) as tree:
        place = tree.add("ShaderNodeTexCoord")["Object"]
        noises = tree.group("Mottle", mottle, Place=place)
        soft, hard = noises[0], noises[1]
        cover = tree.group("Cover", _cover, Soft=soft, Hard=hard)
        grassy, heathy, snowy, rocky, foamy, damp, drifts = (cover[index] for index in range(7))
        turf = tree.group("Turf", _turf, Place=place, Soft=soft).out
        stone = tree.group("Strata", strata, Place=place)
        patterns = {"sand": damp, "grass": turf, "heath": turf, "snow": drifts, "rock": stone[0]}
        colors = {name: _layer(tree, place, layers[name], each) for name, each in patterns.items()}
        color = colors["sand"]
        for name, share in {"grass": grassy, "heath": heathy, "snow": snowy, "rock": rocky}.items():
            color = tree.mix(share, color, colors[name])
        if is_painted:
            paint = tree.group("Paint", _paint, Hard=hard, Rock=rocky)
            pebbles = tree.group("Pebbles", _pebbles, Place=place).out
            gravel = tree.mix(0.27, layers["rock"].color, colors["sand"]) * pebbles
            own = tree.mix(paint[6], colors["sand"], gravel)
            colors["rock"] *= tree.mix(paint[7], _PLAIN, GULLY)
            for index, name in enumerate(splat.LAYERS[1:], 2):
                own = tree.mix(paint[index], own, colors[name])
            color, rocky = tree.mix(paint[0], color, own), paint[1]
        color = tree.mix(foamy, color, FOAM)

        glow = tree.group("Self Light", lambda inner: {"Strength": self_light(inner)}).out
        haze = tree.group("Haze", lambda inner: {"Share": haze_by_distance(inner)}).out
        uvs = {"Vector": tree.add("ShaderNodeUVMap", uv_map=SOLID_UV_MAP).out} if is_painted else {}
        plain = tree.add("ShaderNodeTexImage", uvs, image=chart, extension="EXTEND")
        nodes.nodes.active = plain.node  # which is the one that Solid mode shows
        surfaces = [matte(tree, shade, glow) for shade in (plain["Color"], color)]
        if layers["rock"].image is None:  # each block faces its own way, and so gets an outline
            tilted = tree.add("ShaderNodeNewGeometry")["Normal"] + stone[1] * rocky
            painted: Any = surfaces[1].socket.node
            facing = next(socket for socket in painted.inputs if socket.identifier == "Normal")
            nodes.links.new(tree.math("NORMALIZE", tilted).socket, facing)
        # Only the camera needs the pattern, and Cycles skips a branch that it does not use.
        is_seen = tree.add("ShaderNodeLightPath")["Is Camera Ray"]
        surface = tree.add("ShaderNodeMixShader", dict(enumerate([is_seen, *surfaces]))).out
        tree.add("ShaderNodeOutputMaterial", Surface=hazed(tree, surface, haze))


def mottle(tree: Tree, place: Socket) -> dict[str, Socket]:
    """Noises about zero, three to a vector: for what grows, and for the edge of rock."""
    broad, fine = (
        tree.add("ShaderNodeTexNoise", Vector=place, Scale=scale, Detail=1.5)["Color"] - 0.5
        for scale in (0.035, 0.4)
    )
    return {"Soft": broad + fine * (0.4, 0.1, 0), "Hard": fine}


def _cover(tree: Tree, soft: Socket, hard: Socket) -> dict[str, Socket]:
    """How far each layer covers those below it, and multipliers for sand and for snow."""
    altitude, steepness, _ = tree.add("ShaderNodeTexCoord")["UV"].xyz()
    height, ragged = altitude * (soft.xyz()[0] * SWELL + 1), hard.xyz()[2]
    snowy = tree.smoothstep(height, *splat.SNOW)
    slope = steepness + ragged * RAGGEDNESS - snowy * splat.SNOW_GRIP
    return {
        "Grass": tree.smoothstep(height, *splat.GRASS),
        "Heath": tree.smoothstep(height, *splat.HEATH),
        "Snow": snowy,
        "Rock": tree.smoothstep(slope, *splat.CLIFF),
        "Foam": tree.smoothstep(altitude, *SURF),
        "Damp": tree.smoothstep(height, *DRYING, DAMP, 1),
        "Drifts": tree.smoothstep(ragged, 0.1, 0.12, 1, 0.93),
    }


def _paint(tree: Tree, hard: Socket, rock: Socket) -> dict[str, Socket]:
    """How far paint covers, how much rock shows then, and its layers' covers and admixtures."""
    vectors = (tree.add("ShaderNodeAttribute", attribute_name=name) for name in PAINT_LAYERS)
    most, *later, _ = (share for each in vectors for share in each["Vector"].xyz())
    _, heath, stone, _ = later
    admixtures = {
        "Gravel": tree.smoothstep(stone, *splat.GRAVEL),
        "Gully": tree.smoothstep(heath * (most * 5 + 1), 0.03, splat.ADMIXTURE),
    }
    painted = tree.smoothstep(sum(later, most) + hard.xyz()[2] * FRAYING, *splat.PAINTED)
    covers = {}
    for name, share in zip(splat.LAYERS[1:], later, strict=True):
        covers[name.title()] = tree.smoothstep(share - most, *splat.PAINT_LEAD)
        most = tree.math("MAXIMUM", most, share)
    bare = rock + (covers["Rock"] * (1 - covers["Snow"]) - rock) * painted
    return {"Painted": painted, "Bare": bare, **covers, **admixtures}


def _pebbles(tree: Tree, place: Socket) -> dict[str, Socket]:
    """A multiplier for gravel, which is paler than the rock that it fell from."""
    stones = tree.add("ShaderNodeTexVoronoi", Vector=place, Scale=2.6)["Color"].xyz()[0]
    return {"Tint": tree.smoothstep(stones, 0, 0.6, *PEBBLES)}


def _layer(tree: Tree, place: Socket, layer: GroundLayer, pattern: Socket) -> Socket:
    if layer.image is None:
        return pattern * layer.color[:3]
    options: dict[str, Any] = {"image": layer.image, "projection": "BOX", "projection_blend": 0.3}
    return tree.add("ShaderNodeTexImage", Vector=place / layer.tile, **options)["Color"]


def _turf(tree: Tree, place: Socket, soft: Socket) -> dict[str, Socket]:
    """A multiplier for patches of three greens, dabbed as with a brush."""
    dabs = tree.add("ShaderNodeTexVoronoi", Vector=place, Scale=1.1)["Color"].xyz()[0]
    patches = soft.xyz()[1] + dabs * 0.03
    greens = tree.mix(tree.smoothstep(patches, *LUSH_EDGE), LUSH, _PLAIN)
    greens = tree.mix(tree.smoothstep(patches, *SUNBURNT_EDGE), greens, SUNBURNT)
    return {"Tint": greens * tree.smoothstep(dabs, 0, 1, 0.95, 1.05)}
