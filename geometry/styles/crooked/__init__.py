"""The built-in kit of houses. A cell is one unit wide, and the piece's own is centered on 0."""

from functools import cache

from ...house.compiled_kit import CompiledHouseKit
from ...house.pieces import Tile
from . import roofs, structures, trims, walls


@cache
def built_in_groups() -> dict[str, tuple[Tile, ...]]:
    modules = {"Walls": walls, "Roofs": roofs, "Edges and corners": trims, "Structures": structures}
    return {group: tuple(module.PIECES.drawn()) for group, module in modules.items()}


def built_in_pieces() -> tuple[Tile, ...]:
    return tuple(piece for group in built_in_groups().values() for piece in group)


@cache
def built_in_stock() -> CompiledHouseKit:
    return CompiledHouseKit(built_in_pieces())
