"""Reading what one of Stonewright's materials paints, since no engine can run its nodes."""

from typing import Any, NamedTuple

import numpy as np

from ...geometry.core import palette
from ...geometry.core.arrays import Floats, Ints
from ...geometry.core.palette import HUES, PAVING, SHADES, WATER, WIDTH, Material
from ...shaders.masonry import NUMBER_NODE
from ...shaders.ruin import FADE, STONE_PAINT
from ..ruins.api import RUIN_MARK
from .patterns import Pattern

_DEEP_WATER = (0.8, 0.9, 0.86)
_PATTERN_OF_COLUMN = np.zeros(WIDTH, np.int64)
_PATTERN_OF_COLUMN.reshape(-1, HUES)[[Material.WALL, Material.STONE]] = Pattern.BRICKS
_PATTERN_OF_COLUMN.reshape(-1, HUES)[Material.ROOF] = Pattern.TILES
_PATTERN_OF_COLUMN[PAVING // SHADES] = Pattern.FLAGSTONES


class Coat(NamedTuple):
    """A material that takes its colors from a palette image."""

    pixels: Floats  # (SHADES, WIDTH, 3), in sRGB
    unit: float = 0.0  # the width of a cell, which scales the masonry; 0 for none
    glow: float = 0.0
    uv: Floats | None = None  # of the one paint, if it reads no UVs

    def patterns(self, columns: Ints) -> Ints:
        return _PATTERN_OF_COLUMN[columns] * bool(self.unit)


def coat_of(material: Any) -> Coat | None:
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    textures = [
        node
        for node in nodes
        if node.type == "TEX_IMAGE" and node.image and tuple(node.image.size) == (WIDTH, SHADES)
    ]
    if not textures:
        return None
    pixels = np.array(textures[0].image.pixels[:]).reshape(SHADES, WIDTH, -1)[..., :3]
    pixels[:, WATER // SHADES] *= _DEEP_WATER
    if RUIN_MARK in material:
        plaster = pixels[:, : (Material.ROOF + 1) * HUES]
        plaster += (pixels[STONE_PAINT % SHADES, STONE_PAINT // SHADES] - plaster) * FADE**0.7
        reads_uvs = any(not node.inputs[0].is_linked for node in textures)
        return Coat(
            pixels, material[RUIN_MARK], uv=None if reads_uvs else palette.uvs_of(STONE_PAINT)
        )
    numbers = {n.label: n.outputs[0].default_value for n in nodes if n.bl_idname == NUMBER_NODE}
    return Coat(pixels, numbers.get("Edge Length", 0.0), numbers.get("Glow", 0.0))


def texels(uvs: Floats) -> tuple[Ints, Ints]:
    """The rows and columns of a palette that (n, 2) UVs fall on."""
    columns, rows = (np.floor(uvs * (WIDTH, SHADES)).astype(np.int64) % (WIDTH, SHADES)).T
    return rows, columns


def is_glossy(columns: Ints) -> np.ndarray:
    return (columns // HUES == Material.GLASS) | (columns == WATER // SHADES)
