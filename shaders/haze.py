"""Haze, in the color of the hour. Any material can end with `hazed(tree, surface)`."""

from .daylight import daylight, look_setting
from .nodes import Socket, Tree

THICKEST = 350.0  # meters after which full haze hides two thirds of a surface
_FROM_ABOVE = 0.15
_ONSET = 1.5  # above 1, so that what is near stays clear


def hazed(tree: Tree, surface: Socket, share: Socket | None = None) -> Socket:
    """A shader that fades into haze: by `share`, or else with distance, as the look's Haze says.

    The haze is emitted, so give the material `cycles.emission_sampling = "NONE"`.
    """
    share = share or haze_by_distance(tree)
    return tree.mix_shaders(share, surface, tree.emission(daylight(tree, "haze")))


def haze_by_distance(tree: Tree) -> Socket:
    """The share of a surface that the air hides."""
    distance = tree.add("ShaderNodeCameraData")["View Distance"]
    # Haze lies low, so a landscape that is seen from above keeps its colors.
    steepness = tree.math("ABSOLUTE", tree.add("ShaderNodeNewGeometry")["Incoming"].xyz()[2])
    distance *= tree.smoothstep(steepness, 0.05, 0.4, 1.0, _FROM_ABOVE)
    air = tree.math("POWER", distance * look_setting(tree, "haze_amount") / THICKEST, _ONSET)
    return 1 - tree.math("EXPONENT", air * -1)
