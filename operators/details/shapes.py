"""The lines and faces of the Detail tool's preview, in world space."""

from typing import NamedTuple

import numpy as np
from mathutils import Vector

from ...geometry.core import palette
from ...geometry.core.arrays import Floats, normalized
from ...geometry.core.pictures import ColoredTriangles
from ...shaders import overlay
from ...shaders.overlay import Color, Shape, with_alpha

GHOST, FAINT = 0.85, 0.7  # opacities
CYAN: Color = (0.2, 0.9, 1.0, 1.0)  # White would be lost on a window's frame.
_BOX_EDGES = [(corner, corner | bit) for corner in range(8) for bit in (1, 2, 4) if ~corner & bit]


class Highlight(NamedTuple):
    """What is drawn for the mouse. It refers to no Blender data."""

    shapes: list[Shape]
    caption: str = ""
    under_caption: Floats = np.zeros((0, 3))  # the points that the caption stands over
    refusal: str = ""


def title_of(name: str) -> str:
    """A prop's name as a caption. One that the user has given capitals stays as it is."""
    return name.title() if name.islower() else name


def outlined(segments: Floats, color: Color, width: float = 1.8) -> list[Shape]:
    """Lines that show against a light wall as well as a dark one."""
    shadow = with_alpha(overlay.SHADOW, color[3] * 0.7)
    return [overlay.lines(segments, shadow, width + 2), overlay.lines(segments, color, width)]


def box_edges(corners: Floats) -> Floats:
    """The segments of boxes, from their (..., 8, 3) corners."""
    return np.reshape(corners, (-1, 8, 3))[:, _BOX_EDGES]


def ghost(model: ColoredTriangles, looking: Vector, color: Color | None = None) -> Shape:
    """A translucent model as seen along a direction, in its own colors or in one."""
    if color:
        model = model._replace(colors=np.tile(color[:3], (len(model.colors), 1)) * 0.85)
    eye = -np.array(looking)
    sky, sun = model.lit(eye, normalized(eye + np.array([0, 0, 0.5])))
    colors = np.column_stack([palette.srgb(sky + sun).clip(0, 1), np.full(len(sky), GHOST)])
    order = np.argsort(model.corners.sum(axis=1) @ eye)  # An overlay writes no depth.
    return overlay.faces(model.corners[order], colors[order])
