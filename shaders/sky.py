"""The look's world: a sky that follows the hour, with haze, sun, moon, stars and baked clouds.

glsl/sky.frag paints the same sky in Solid mode, from the same numbers.
"""

from math import cos, pi, radians, tau

from bpy.types import Image, NodeTree

from .daylight import daylight, look_setting, mark_as_backdrop, seconds
from .nodes import Node, Socket, Tree

# Heights and depths are sines of the angle from the horizon.
CLEAR_DEPTH = 0.64  # looking down more steeply than this, the water shows no sheen
MOST_SHEEN = 0.95
STEEP_REFLECTION, LEVEL_REFLECTION = 0.2, 0.45
SHADOWED = 0.45  # the share of the water's color that a shadow can darken
HAZE_DEPTH = 0.045
HAZE_HEIGHT = 0.07
GRADIENT_FOOT, ZENITH_HEIGHT = -0.14, 0.42
DISC_CORE, DISC_RIM = cos(radians(1.6)), cos(radians(1.68))
DISC_STRENGTH, GLOW_STRENGTH, GLOW_POWER = 3.0, 0.08, 24.0
CRISPEST_EDGE = 0.06  # of opacity, to either side of a half
SIDE_LIGHT = 0.8  # the most that a side sun takes from the top one
SHADED, SUNLIT = 0.05, 1.08  # the light at which a cloud has its two colors
FORWARD_SCATTER = 0.7  # Henyey and Greenstein's g
SILVER_LINING = 0.012
STARS_ACROSS = 70.0

_AMBIENT = (1.1, 1.22)  # how strongly the sky lights the scene, from below and from above
_SEA_TINT = (0.46, 0.6, 0.59)
_EEVEE_AMBIENT = 0.72


def sheen_share(tree: Tree, depth: Socket) -> Socket:
    """How much of its sheen water shows, when one looks down at it by `depth`."""
    return tree.smoothstep(depth, CLEAR_DEPTH, 0.0, 0, MOST_SHEEN)


def open_sea(tree: Tree, depth: Socket) -> Socket:
    """The backdrop below the horizon, before haze: what water.py's water makes of a clear sky."""
    sheen = sheen_share(tree, depth) * (1 - SHADOWED)
    body = tree.mix(sheen, daylight(tree, "deep"), daylight(tree, "sheen"))
    return tree.mix(reflectance(tree, depth), body, _gradient(tree, depth) * _SEA_TINT)


def reflectance(tree: Tree, depth: Socket) -> Socket:
    return tree.smoothstep(depth, 0.6, 0.0, STEEP_REFLECTION, LEVEL_REFLECTION)


def haziness(tree: Tree, depth: Socket) -> Socket:
    """The share of haze: 1 at the horizon, and soon much less below it."""
    return tree.math("EXPONENT", tree.math("ABSOLUTE", depth) / -HAZE_DEPTH)


def build_sky(nodes: NodeTree, clouds: Image | None, sky_image: Image | None) -> None:
    """Fill a world's tree. `clouds` is a picture of the march along `panorama_rays`."""
    with Tree(nodes) as tree:
        view = tree.math("NORMALIZE", tree.add("ShaderNodeTexCoord")["Generated"])
        height = view.xyz()[2]
        sun = _towards_sun(tree)
        haze, clear = daylight(tree, "haze"), tree.smoothstep(height, 0.0, HAZE_HEIGHT)

        sky = _gradient(tree, height)
        if sky_image is not None:
            sky = _sky_image(tree, view, sky_image) * daylight(tree, "ambient")
        sky += _stars(tree, view) + _sun(tree, tree.math("DOT_PRODUCT", view, sun))
        outlined: Socket | float = 0.0
        if clouds is not None:
            light, opacity = _baked(tree, view, clouds)
            blur = look_setting(tree, "cloud_softness") * (0.5 - CRISPEST_EDGE) + CRISPEST_EDGE
            cover = tree.smoothstep(opacity, 0.5 - blur, 0.5 + blur)
            sky = tree.mix(cover, sky, _cloud_color(tree, view, sun, light))
            outlined = tree.math("GREATER_THAN", opacity, 0.5) * clear

        below = tree.mix(haziness(tree, height), open_sea(tree, height * -1), haze)
        seen = tree.mix(tree.math("GREATER_THAN", height, 0.0), below, tree.mix(clear, haze, sky))
        ambient = daylight(tree, "ambient") * tree.smoothstep(height, -0.6, 0.3, *_AMBIENT)
        _output(tree, seen, ambient)
        mark_as_backdrop(tree, outlined)


def _gradient(tree: Tree, height: Socket) -> Socket:
    rise = tree.smoothstep(height, GRADIENT_FOOT, ZENITH_HEIGHT)
    return tree.mix(rise, daylight(tree, "horizon"), daylight(tree, "zenith"))


def _sky_image(tree: Tree, view: Socket, image: Image) -> Socket:
    """An image from the horizon to the zenith, mirrored round the sky so that it has no seam."""
    x, y, z = view.xyz()
    across = tree.math("PINGPONG", tree.math("ARCTAN2", x, y) * (2 / pi) + 0.5, 1.0)
    place = tree.vector(across, tree.math("ARCSINE", z) * (2 / pi))
    return _sampled(tree, image, place, extension="EXTEND")["Color"]


def _sampled(tree: Tree, image: Image, place: Socket, **extra: str) -> Node:
    return tree.add("ShaderNodeTexImage", {0: place}, image=image, interpolation="Cubic", **extra)


def _output(tree: Tree, seen: Socket, ambient: Socket) -> None:
    """Show `seen`, but light walls by the paler `ambient`, so that they keep their colors."""
    ray = tree.add("ShaderNodeLightPath")
    sky = tree.add("ShaderNodeBackground", Color=seen).out
    # EEVEE lights and reflects with one picture of the world, and lets more of it into a street.
    engines = {
        "EEVEE": (ray["Is Camera Ray"], _EEVEE_AMBIENT),
        "CYCLES": (1 - ray["Is Diffuse Ray"], 1.0),
    }
    for engine, (is_seen, strength) in engines.items():
        light = tree.add("ShaderNodeBackground", Color=ambient, Strength=strength).out
        surface = tree.mix_shaders(is_seen, light, sky)
        tree.add("ShaderNodeOutputWorld", target=engine, Surface=surface)


def _towards_sun(tree: Tree) -> Socket:
    bearing = daylight(tree, "sun_bearing") + look_setting(tree, "sun_turn")
    height = daylight(tree, "sun_height")
    level = tree.math("COSINE", height)
    east, south = (tree.math(part, bearing) * level for part in ("SINE", "COSINE"))
    return tree.vector(east, south * -1, tree.math("SINE", height))


def _sun(tree: Tree, nearness: Socket) -> Socket:
    """The disc of the sun or the moon, and the glow round it."""
    disc = tree.smoothstep(nearness, DISC_RIM, DISC_CORE)
    glow = tree.math("POWER", tree.math("MAXIMUM", nearness, 0.0), GLOW_POWER)
    return daylight(tree, "sunlight") * (disc * DISC_STRENGTH + glow * GLOW_STRENGTH)


def _stars(tree: Tree, view: Socket) -> Socket:
    cells = tree.add("ShaderNodeTexVoronoi", Vector=view, Scale=STARS_ACROSS)
    size = cells["Color"].xyz()[0] * 0.07 + 0.025
    star = tree.smoothstep(cells["Distance"] / size, 1.0, 0.3)
    return star * tree.smoothstep(daylight(tree, "night"), 0.6, 1.0) * (1.3, 1.3, 1.1)


def _baked(tree: Tree, view: Socket, clouds: Image) -> tuple[Socket, Socket]:
    """The three suns' light and the opacity, smooth enough to give a sharp edge at any size."""
    x, y, z = view.xyz()
    around = (tree.math("ARCTAN2", y, x) - seconds(tree) * look_setting(tree, "wind")) / tau + 0.5
    margin = 2 / clouds.size[1]  # keeps the filter from wrapping from the zenith to the horizon
    up = tree.add("ShaderNodeClamp", Value=z, Min=margin, Max=1 - margin).out
    texel = _sampled(tree, clouds, tree.vector(around, up))
    return texel["Color"] / tree.math("MAXIMUM", texel["Alpha"], 0.01), texel["Alpha"]


def _cloud_color(tree: Tree, view: Socket, sun: Socket, light: Socket) -> Socket:
    from_left, from_right, from_above = light.xyz()
    right = tree.math("NORMALIZE", tree.math("CROSS_PRODUCT", view, (0, 0, 1)))
    side = tree.math("DOT_PRODUCT", sun, right) * SIDE_LIGHT
    lit = from_above + (from_right - from_above) * tree.math("MAXIMUM", side, 0.0)
    lit += (from_left - from_above) * tree.math("MAXIMUM", side * -1, 0.0)
    g = FORWARD_SCATTER
    spread = 1 + g * g - tree.math("DOT_PRODUCT", view, sun) * (2 * g)
    phase = tree.math("POWER", spread, -1.5) * (1 - g * g)
    shades = (daylight(tree, "cloud_shade"), daylight(tree, "cloud"))
    lining = daylight(tree, "sunlight") * (phase * lit * SILVER_LINING)
    return tree.mix(tree.smoothstep(lit, SHADED, SUNLIT), *shades) + lining
