"""The lines and faces of the Detail tool's preview, in world space."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from mathutils import Vector

from ...geometry.core import palette
from ...geometry.core.arrays import Floats, normalized, transformed
from ...geometry.core.pictures import ColoredTriangles
from ...scene.building.api import Cell
from ...scene.town.api import Town
from ...scene.town.stored import read_grid_cache, style_of
from ...shaders import overlay
from ...shaders.overlay import Color, Shape, with_alpha

GHOST, FAINT = 0.85, 0.55  # opacities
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
    shadow = with_alpha(overlay.SHADOW, color[3] / 2)
    return [overlay.lines(segments, shadow, width + 1.6), overlay.lines(segments, color, width)]


def box_edges(corners: Floats) -> Floats:
    """The segments of boxes, from their (..., 8, 3) corners."""
    return np.reshape(corners, (-1, 8, 3))[:, _BOX_EDGES]


def ghost(model: ColoredTriangles, looking: Vector, color: Color | None = None) -> Shape:
    """A translucent model as seen along a direction, in its own colors or in one."""
    if color:
        model = model._replace(colors=np.tile(color[:3], (len(model.colors), 1)))
    eye = -np.array(looking)
    sky, sun = model.lit(eye, normalized(eye + np.array([0, 0, 0.5])))
    colors = np.column_stack([palette.srgb(sky + sun).clip(0, 1), np.full(len(sky), GHOST)])
    order = np.argsort(model.corners.sum(axis=1) @ eye)  # An overlay writes no depth.
    return overlay.faces(model.corners[order], colors[order])


def eaves(town: Town, cells: Sequence[Cell]) -> Floats:
    """The segments round some cells of one layer, where their walls meet their roof."""
    cache, vertices = read_grid_cache(town.settings), [vertex for vertex, _ in cells]
    fans = cache.adjacency.fan[vertices]
    corners = cache.grid.triangles[np.unique(fans[fans >= 0])]
    sides = np.stack([corners, np.roll(corners, -1, axis=1)], axis=2)
    # A wall joins the middles of the two sides of its triangle that lead out of the cells.
    middles = cache.grid.vertices[sides[np.isin(sides, vertices).sum(axis=2) == 1]].mean(axis=1)
    height = (cells[0][1] + style_of(town.settings).measures.eave) * town.layer_height
    ends = np.column_stack([middles, np.full(len(middles), height)])
    return transformed(town.bend(ends), town.matrix).reshape(-1, 2, 3)
