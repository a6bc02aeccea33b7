"""How materials learn the hour: from properties of the look's world, which need no extension."""

from ..geometry.look.daylight import MOMENTS, NOON
from .nodes import Node, Socket, Tree

PREFIX = "stonewright_"
SKY_SETTINGS = ("sun_turn", "wind", "cloud_softness", "haze_amount")  # the world keeps a copy
BACKDROP = "Stonewright Backdrop"  # a render pass. Red: no lines. Green: cloud. Blue: beach.


def daylight(tree: Tree, field: str) -> Socket:
    """A field of `Daylight` at the scene's hour; noon's where the scene has no look."""
    attribute = _of_scene(tree, PREFIX + field)
    at_noon = getattr(MOMENTS[NOON], field)
    if isinstance(at_noon, tuple):
        return tree.mix(attribute["Alpha"], (*at_noon, 1), attribute["Color"])
    return attribute["Fac"] + (1 - attribute["Alpha"]) * at_noon


def look_setting(tree: Tree, name: str) -> Socket:
    """One of `SKY_SETTINGS`."""
    return _of_scene(tree, PREFIX + name)["Fac"]


def seconds(tree: Tree) -> Socket:
    """The time of the current frame."""
    paths = ("frame_current_final", "render.fps", "render.fps_base")
    frame, rate, base = (_of_scene(tree, path)["Fac"] for path in paths)
    return frame * base / rate


def mark_as_backdrop(tree: Tree, cloud: Socket | float = 0.0) -> None:
    """Tell the outlines to leave this surface bare, but for the edges of `cloud`."""
    tree.add("ShaderNodeOutputAOV", aov_name=BACKDROP, Color=tree.vector(1.0, cloud))


def mark_as_beach(tree: Tree, beach: Socket) -> None:
    """Where `beach` is 1, only an ink drawing has a line, at the water's edge."""
    tree.add("ShaderNodeOutputAOV", aov_name=BACKDROP, Color=tree.vector(beach, 0.0, beach))


def _of_scene(tree: Tree, path: str) -> Node:
    return tree.share("ShaderNodeAttribute", attribute_type="VIEW_LAYER", attribute_name=path)
