"""Reading what one of Stonewright's materials paints, since no engine can run its nodes."""

from typing import Any, NamedTuple

import numpy as np

from ....geometry.core import palette
from ....geometry.core.arrays import Bools, Floats, Ints
from ....geometry.core.palette import HUES, SHADES, WATER, WIDTH, Material
from ....geometry.core.patterns import Patterns
from ....shaders.ruin import FADE, STONE_PAINT
from ...common.compat import nodes_of
from ...store.materials import MaterialKind, MaterialMark, material_kind
from ...store.migrations import require_readable

_DEEP_WATER = (0.8, 0.9, 0.86)
_RUINS = (MaterialKind.RUIN_PLASTER, MaterialKind.RUIN_STONE)
_KINDS = (MaterialKind.MASONRY, MaterialKind.GLASS, MaterialKind.WATER, MaterialKind.FOLIAGE)


class PaletteMaterial(NamedTuple):
    """A material that takes its colors from a palette image."""

    pixels: Floats  # (SHADES, WIDTH, 3), in sRGB
    patterns: Patterns
    unit: float = 0.0  # the width of a cell, which scales the patterns; 0 for none
    glow: float = 0.0
    uv: Floats | None = None  # of the one paint, if it reads no UVs
    kind: str = ""  # a `MaterialKind`


def read_palette_material(material: Any) -> PaletteMaterial | None:
    """What a material paints. None unless it is ours, and the user has left it its palette."""
    if not (kind := material_kind(material)):
        return None
    require_readable(mark := MaterialMark.of(material))
    if kind not in (*_KINDS, *_RUINS) or (pixels := _palette_pixels(material)) is None:
        return None
    pixels[:, WATER // SHADES] *= _DEEP_WATER
    patterns = mark.patterns.read()
    if kind in _RUINS:
        plaster = pixels[:, : (Material.ROOF + 1) * HUES]
        plaster += (pixels[STONE_PAINT % SHADES, STONE_PAINT // SHADES] - plaster) * FADE**0.7
        uv = palette.uvs_of(STONE_PAINT) if kind == MaterialKind.RUIN_STONE else None
        return PaletteMaterial(pixels, patterns, mark.unit, uv=uv)
    number = socket.default_value if (socket := mark.number_socket()) else 0.0
    unit, glow = (0.0, number) if kind == MaterialKind.GLASS else (number, 0.0)
    return PaletteMaterial(pixels, patterns, unit, glow, kind=kind)


def texels(uvs: Floats) -> tuple[Ints, Ints]:
    """The rows and columns of a palette that (n, 2) UVs fall on."""
    columns, rows = (np.floor(uvs * (WIDTH, SHADES)).astype(np.int64) % (WIDTH, SHADES)).T
    return rows, columns


def is_glossy(columns: Ints) -> Bools:
    return (columns // HUES == Material.GLASS) | (columns == WATER // SHADES)


def _palette_pixels(material: Any) -> Floats | None:
    for node in nodes_of(material, "TEX_IMAGE"):
        if node.image and node.image.size[:] == (WIDTH, SHADES):
            return np.array(node.image.pixels[:]).reshape(SHADES, WIDTH, -1)[..., :3]
    return None
