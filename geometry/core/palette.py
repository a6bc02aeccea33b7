"""Palette UVs: u picks one of 8 materials and v one of 8 intensities.

Each material's column of the palette image is split into 16 hues, which is how a wall gets its
cell's color. A *paint* is one texel as an integer; subtract from it for a darker shade.
"""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints

Color: TypeAlias = tuple[float, float, float]  # sRGB, 0..1


class Material(IntEnum):
    WALL = 0
    ROOF = 1
    TRIM = 2
    FRAME = 3
    GLASS = 4
    IRON = 5
    STONE = 6
    NATURE = 7


HUES = 16
INTENSITIES = (0.52, 0.62, 0.72, 0.82, 0.91, 1.0, 1.07, 1.15)
SHADES = len(INTENSITIES)
WIDTH = len(Material) * HUES
WALL_COLORS = 10
BRIGHT_WALLS = 8  # The wall colors after these are pale.
ROOF_COLORS = 4
ACCENT_COLORS = 4


def _paint(material: Material, hue: int = 0) -> int:
    return (material * HUES + hue) * SHADES + INTENSITIES.index(1.0)


def hue_of(first: int, index: ArrayLike) -> Ints:
    """The paint `index` hues after `first`, such as the third of the wall colors."""
    return first + np.asarray(index, dtype=np.int64) * SHADES


# Saved meshes point at these texels, so a paint never moves.
WALL = _paint(Material.WALL)
ROOF = _paint(Material.ROOF)
SLATE = _paint(Material.ROOF, ROOF_COLORS)
TRIM = _paint(Material.TRIM)
WOOD = _paint(Material.TRIM, 1)
CLAY = _paint(Material.TRIM, 2)
ACCENT = _paint(Material.TRIM, 4)
CLOTH = _paint(Material.FRAME, 4)
FRAME = _paint(Material.FRAME)
GLASS = _paint(Material.GLASS)
LAMP = _paint(Material.GLASS, 1)
IRON = _paint(Material.IRON)
GOLD = _paint(Material.IRON, 1)
STONE = _paint(Material.STONE)
PAVING = _paint(Material.STONE, 1)
ASHLAR = _paint(Material.STONE, 2)
RUBBLE = _paint(Material.STONE, 3)
WATER = _paint(Material.NATURE)
FOAM = _paint(Material.NATURE, 1)
SAND = _paint(Material.NATURE, 2)
LAWN = _paint(Material.NATURE, 3)
LEAVES = _paint(Material.NATURE, 4)
BLOSSOM = _paint(Material.NATURE, 5)
ROCK = _paint(Material.NATURE, 6)

# A model's faces in these paints are repainted for the cell that each copy belongs to.
TINTS = (WALL, ROOF, ACCENT, CLOTH)


def _numbered(name: str, first: int, count: int) -> dict[str, int]:
    return {f"{name}_{index}": first + index * SHADES for index in range(count)}


WALL_ROLES = _numbered("wall", WALL, WALL_COLORS)
# The colors that a user can edit, and the paint of each.
ROLES = {
    **WALL_ROLES,
    **_numbered("roof", ROOF, ROOF_COLORS),
    **_numbered("accent", ACCENT, ACCENT_COLORS),
    "trim": TRIM,
    "frame": FRAME,
    "wood": WOOD,
    "clay": CLAY,
    "glass": GLASS,
    "lamp": LAMP,
    "iron": IRON,
    "gold": GOLD,
    "stone": STONE,
    "paving": PAVING,
    "ashlar": ASHLAR,
    "water": WATER,
    "foam": FOAM,
    "sand": SAND,
    "lawn": LAWN,
    "leaves": LEAVES,
    "blossom": BLOSSOM,
    "slate": SLATE,
    "rubble": RUBBLE,
    "rock": ROCK,
}


def uvs_of(paints: ArrayLike) -> Floats:
    """The (..., 2) centers of the paints' texels."""
    column, shade = np.divmod(paints, SHADES)
    return np.stack([(column + 0.5) / WIDTH, (shade + 0.5) / SHADES], axis=-1).astype(np.float32)


def paints_at(uvs: Floats) -> Ints:
    """The paints that (n, 2) UVs fall on, at full intensity."""
    column = np.floor(uvs[:, 0] * WIDTH).astype(np.int64) % WIDTH
    return column * SHADES + INTENSITIES.index(1.0)


def material_of(paints: ArrayLike) -> Ints:
    return np.asarray(paints) // (HUES * SHADES)


def linear(colors: Floats) -> Floats:
    """Linear light from sRGB colors."""
    return np.where(colors > 0.04045, ((colors + 0.055) / 1.055) ** 2.4, colors / 12.92)


def srgb(colors: Floats) -> Floats:
    """The sRGB colors of linear light."""
    return np.where(colors > 0.0031308, 1.055 * colors ** (1 / 2.4) - 0.055, colors * 12.92)


def pixels(colors: Mapping[str, Sequence[float]]) -> Floats:
    """The (SHADES, WIDTH, 4) sRGB palette image for a color per role."""
    row = np.zeros((WIDTH, 3))
    # A role fills the rest of its material's column, so that stray UVs still land on a color.
    for role, paint in sorted(ROLES.items(), key=lambda item: item[1]):
        column = paint // SHADES
        row[column : (column // HUES + 1) * HUES] = colors[role]
    cloth, wall = CLOTH // SHADES, WALL // SHADES
    row[cloth : cloth + WALL_COLORS] = row[wall : wall + WALL_COLORS]
    image = np.ones((SHADES, WIDTH, 4), np.float32)
    image[..., :3] = np.clip(np.multiply.outer(INTENSITIES, row), 0, 1)
    return image
