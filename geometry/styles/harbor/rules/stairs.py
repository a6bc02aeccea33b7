"""Building the stairs that the engine has found, from flights, spirals, landings and parapets."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....town.placement import MIDDLE, PropRole, Sides
from ....town.stairs import PARAPET, SPIRAL_RADIUS, Stairs
from ..props import parapets
from ..props import stairs as models
from ..site import Context

_PROUD = 0.003  # of a landing over the floor that it laps, so that the two do not flicker
_SLAB = 0.06  # in layers: the thickness of a spiral's landing
_SHORTEST_FENCE = 0.04


class _Piece(NamedTuple):
    prop: str
    place: complex
    facing: complex
    height: float  # in layers
    scale: tuple[float, float, float]
    side: int = MIDDLE
    layers_up: int = 0  # of the cell that owns it


def place_stairs(context: Context) -> None:
    context.taken |= context.site.stairs.taken
    for role, pieces_of in (
        (PropRole.STAIRS, _flights),
        (PropRole.LANDING, _landings),
        (PropRole.STAIR_PARAPET, _parapets),
    ):
        found = [
            (each.vertex, each.layer + piece.layers_up, piece)
            for each in context.site.stairs
            for piece in pieces_of(each, context.measures.tops(each.layer, each.upper_layer))
        ]
        if found:
            vertex, layer, pieces = zip(*found, strict=True)
            names, *columns, _ = zip(*pieces, strict=True)
            place, facing, height, scale, side = map(np.array, columns)
            xy, normal = (each.view(float).reshape(-1, 2) for each in (place, facing))
            sides = Sides(np.array(vertex), np.array(layer), side, xy, normal)
            context.put_on(sides, role, np.array([context.props[n] for n in names]), height, scale)


def _flights(stairs: Stairs, tops: list[float]) -> Iterator[_Piece]:
    if not stairs.turn:
        right, left = stairs.sides
        scale = (left - right) / models.FLIGHT[0], stairs.run / models.FLIGHT[1], tops[1] - tops[0]
        yield _Piece("stairs", stairs.aside((left + right) / 2), stairs.down, tops[0], scale)
        return
    size = SPIRAL_RADIUS / models.SPIRAL_RADIUS
    name = "spiral stairs" if stairs.turn > 0 else "clockwise stairs"
    origin = stairs.hub - stairs.down * models.SPIRAL_HUB * size
    for index, foot in enumerate(tops[:-1]):
        scale = size, size, tops[index + 1] - foot
        yield _Piece(name, origin, stairs.down, foot, scale, layers_up=index)


def _landings(stairs: Stairs, tops: list[float]) -> Iterator[_Piece]:
    depth, right, left = stairs.landing
    if not stairs.turn:  # The flight's whole width is carried back into the wall.
        right, left = stairs.sides
    right, left = right - PARAPET * stairs.guarded[0], left + PARAPET * stairs.guarded[1]
    foot = tops[-1] - _SLAB if stairs.turn else tops[0]
    scale = (left - right) / models.LANDING[0], depth / models.LANDING[1], tops[-1] + _PROUD - foot
    yield _Piece("landing", stairs.aside((left + right) / 2), stairs.down, foot, scale)


def _parapets(stairs: Stairs, tops: list[float]) -> Iterator[_Piece]:
    scale = 1.0, stairs.run / models.FLIGHT[1], tops[1] - tops[0]
    for index, way in enumerate((-1, 1)):
        if stairs.guarded[index]:
            place = stairs.aside(stairs.sides[index] + way * PARAPET / 2)
            yield _Piece("stair parapet", place, stairs.down, tops[0], scale, index)
    for index, (start, end) in enumerate(stairs.fences, 2):
        if (length := abs(end - start)) > _SHORTEST_FENCE:
            outward = (start - end) / length * 1j
            scale = length / parapets.LENGTH, 1.0, 1.03 + 0.004 * index
            yield _Piece("parapet", (start + end) / 2, outward, tops[-1], scale, index)
