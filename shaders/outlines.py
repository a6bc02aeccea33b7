"""The compositor's node group: lines from depth and normals, and a vignette."""

from collections.abc import Callable
from typing import Any

import bpy

from .daylight import BACKDROP
from .nodes import Node, Socket, Sockets, Tree, add_sockets

Interpolate = Callable[[Any], None]  # makes a Translate node bilinear

REFERENCE_SIZE = 1920  # a line's width is given in pixels of a picture with this longer side

# The group's inputs that Render Layers feeds, and those that hold a setting.
PASSES = {"Image": "Color", "Depth": "Float", "Normal": "Vector", BACKDROP: "Color"}
SETTINGS = {
    "Width": "Float",
    "Color": "Color",
    "Fade Distance": "Float",
    "Paper": "Color",
    "Vignette": "Float",
}

_CREASE = (0.12, 1.0)  # how much unit normals differ across a line: its faintest and its fullest
_STEP = (4.0, 10.0)  # likewise depths, as a share of the depth times the picture's size in pixels
_CREASE_INK = 0.8
_CROWDED, _CROWDED_INK = (0.3, 0.65), 0.4  # lines pale where they would blot out a small detail
_CLOUD_INK = 0.3
_SHORE_INK = 0.6
_INK_DENSITY = 3.2  # half-inked paper would look far paler than half
_TINT_STRENGTH = 0.82
_CORNER_SHADE = (0.3, 0.4, 0.47, 1.0)


def add_interface(group: Any) -> None:
    add_sockets(group, "OUTPUT", {"Image": "Color"})
    add_sockets(group, "INPUT", PASSES | SETTINGS)


def build_outlines(group: bpy.types.NodeTree, mode: str, interpolate: Interpolate) -> None:
    """Fill the group for "OFF", "ON" or "ONLY"."""
    with Tree(group) as tree:
        source = tree.add("NodeGroupInput")
        given = {name: source[index] for index, name in enumerate(PASSES | SETTINGS)}
        image = given["Image"]
        alpha: Any = tree.add("CompositorNodeSeparateColor", Image=image)["Alpha"]
        place = tree.add("CompositorNodeImageCoordinates", Image=image)

        picture = image
        if mode != "OFF":
            ink = _Lines(tree, given, place, interpolate).ink(on_paper=mode == "ONLY")
            if mode == "ONLY":
                ink = 1 - tree.math("POWER", 1 - tree.math("MINIMUM", ink, 1.0), _INK_DENSITY)
                picture, alpha = tree.mix(ink, given["Paper"], given["Color"] * 0.4), 1.0
            else:
                picture = image * tree.mix(ink * _TINT_STRENGTH, (1, 1, 1, 1), given["Color"])
        if mode != "ONLY":
            off_center = tree.math("LENGTH", (place["Normalized"] - 0.5) * (1, 1, 0))
            shade = tree.smoothstep(off_center, 0.3, 0.85) * given["Vignette"]
            picture *= tree.mix(shade, (1, 1, 1, 1), _CORNER_SHADE)
        red, green, blue = picture.xyz()
        whole = tree.add("CompositorNodeCombineColor", Red=red, Green=green, Blue=blue, Alpha=alpha)
        tree.add("NodeGroupOutput", {0: whole.out})


class _Lines:
    """Finds lines by comparing each pixel with four others, a line's width away."""

    def __init__(self, tree: Tree, given: Sockets, place: Node, interpolate: Interpolate) -> None:
        self._tree, self._given, self._place, self._interpolate = tree, given, place, interpolate
        self._pixels = tree.add("CompositorNodeImageInfo", Image=given["Image"])["Dimensions"].xyz()
        self._size = tree.math("MAXIMUM", *self._pixels[:2])
        self._width = given["Width"] * self._size / REFERENCE_SIZE
        self._reach = tree.math("MAXIMUM", self._width, 1.0)

    def ink(self, *, on_paper: bool) -> Socket:
        tree, given = self._tree, self._given
        backdrop, cloud, beach = given[BACKDROP].xyz()
        nearness = tree.math("DIVIDE", 1.0, tree.math("MAXIMUM", given["Depth"], 1e-4))
        around: Any = sum(self._around(nearness)) / 4
        # 1 / depth is linear across any plane, so only a step in front of its neighbors remains.
        step = tree.smoothstep((1 - around / nearness) * self._size * 4 / self._reach, *_STEP)
        silhouette = tree.add("CompositorNodeAntiAliasing", Image=step, Threshold=0.2).out
        crease = tree.smoothstep(self._change(given["Normal"]), *_CREASE)
        lines = tree.math("MAXIMUM", crease * _CREASE_INK, silhouette.xyz()[0])
        palest = _CROWDED_INK ** (0.5 if on_paper else 1)
        lines *= tree.smoothstep(self._crowding(lines), *_CROWDED, 1, palest)
        lines *= tree.smoothstep(sum(self._around(1 - backdrop), 1 - backdrop), 0.02, 0.4)
        if on_paper:
            lines = tree.math("MAXIMUM", lines, self._change(backdrop - beach) * _SHORE_INK)

        closeness = tree.math("MAXIMUM", nearness, around) * given["Fade Distance"]
        lines *= closeness * closeness / (closeness * closeness + 1)
        lines = tree.math("MAXIMUM", lines, self._change(cloud) * _CLOUD_INK)
        # A line thinner than a pixel is a paler one.
        return lines * self._inside_border() * tree.math("POWER", self._width / self._reach, 0.7)

    def _crowding(self, lines: Socket) -> Socket:
        """The share of the pixels round about that are inked."""
        for across, up in ((1.0, 0.0), (0.0, 1.0)):
            ways = (self._reach * 1.5, self._reach * -1.5)
            lines = sum((self._moved(lines, way * across, way * up) for way in ways), lines) / 3
        return lines

    def _change(self, values: Socket) -> Socket:
        """How much the values differ from one side of a line to the other."""
        # Uneven, so that the thinnest line compares whole pixels and stays sharp.
        ahead, behind = (self._reach + 1) * 0.5, (1 - self._reach) * 0.5
        across = self._moved(values, ahead, 0.0) - self._moved(values, behind, 0.0)
        along = self._moved(values, 0.0, ahead) - self._moved(values, 0.0, behind)
        if values.socket.type == "VECTOR":
            across, along = (self._tree.math("LENGTH", change) for change in (across, along))
        return self._tree.math("LENGTH", self._tree.vector(across, along))

    def _around(self, values: Socket) -> list[Any]:
        ways = (self._reach, self._reach * -1)
        return [self._moved(values, *shift) for way in ways for shift in ((way, 0.0), (0.0, way))]

    def _moved(self, values: Socket, x: Socket | float, y: Socket | float) -> Socket:
        moved = self._tree.add("CompositorNodeTranslate", Image=values, X=x, Y=y)
        self._interpolate(moved.node)
        copy = moved.out if values.socket.type == "VECTOR" else moved.out.xyz()[0]
        # A node works on its first input's pixels, so this brings the copy back onto ours.
        return values * 0 + copy

    def _inside_border(self) -> Socket:
        """A mask that is 0 where a neighbor lies outside the picture."""
        tree, size, shares = self._tree, self._pixels, self._place["Normalized"].xyz()
        across, up = ((0.5 - tree.math("ABSOLUTE", shares[k] - 0.5)) * size[k] for k in (0, 1))
        return tree.math("GREATER_THAN", tree.math("MINIMUM", across, up), self._reach + 0.51)
