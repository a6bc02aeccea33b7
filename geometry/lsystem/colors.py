"""The colors that a grammar can name. All come from the towns' palette."""

from ..core import palette

PAINTS = {
    "WOOD": palette.WOOD,
    "GREEN": palette.LEAVES,
    "DARK": palette.LEAVES - 2,
    "MOSS": palette.LAWN - 1,
    "SPRING": palette.LAWN + 1,
    "BLOSSOM": palette.BLOSSOM,
    "GOLD": palette.GOLD,
    "AMBER": int(palette.hue_of(palette.WALL, 1)),
    "RUST": palette.CLAY,
    "WHITE": palette.FRAME,
    "BLACK": palette.IRON,
}
COLOR_NAMES = {name: float(number) for number, name in enumerate(PAINTS)}
_BY_NUMBER = tuple(PAINTS.values())


def paint_of(number: float) -> int:
    return _BY_NUMBER[round(number) % len(_BY_NUMBER)]
