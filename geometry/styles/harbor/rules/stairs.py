"""Building the stairs that the engine has found, from flights, spirals, landings and parapets."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....town.entrances import find_entrances
from ....town.ids import STAIR_PARTS, PropRole
from ....town.placement import Sides
from ....town.stairs import PARAPET, SPIRAL_RADIUS, Stairs
from ....town.survey import STAIRS
from ..props import parapets
from ..props import stairs as models
from ..site import Context

_SLAB = 0.06  # in layers: the thickness of a spiral's landing
_SHORTEST_FENCE = 0.04


class _StairPart(NamedTuple):
    prop: str
    place: complex
    facing: complex
    height: float  # in layers
    scale: tuple[float, float, float]
    side: int = 0
    layers_up: int = 0  # of the cell that owns it


def place_stairs(context: Context) -> None:
    site = context.site
    context.taken |= site.stairs.taken
    entrances = list(find_entrances(context)) if site.obeys(STAIRS) else []
    for each in entrances:
        choice = site.options.choices.stairs.get(site.stairs.id_of(each))
        if choice is None or choice.is_shown:
            site.stairs.add(each)
    for role, pieces_of in (
        (PropRole.STAIRS, _flights),
        (PropRole.LANDING, _landings),
        (PropRole.STAIR_PARAPET, _parapets),
    ):
        # The upper floor's cells own them, so that they are of its stone.
        found = [
            (
                each.upper,
                each.layer + 1 + piece.layers_up,
                site.stairs.slot_of(each) * STAIR_PARTS,
                piece,
            )
            for each in site.stairs
            for piece in pieces_of(each, context.measures.tops(each.layer, each.upper_layer))
        ]
        if found:
            vertex, layer, firsts, pieces = zip(*found, strict=True)
            names, *columns, _ = zip(*pieces, strict=True)
            place, facing, height, scale, side = map(np.array, columns)
            xy, normal = (each.view(float).reshape(-1, 2) for each in (place, facing))
            sides = Sides(np.array(vertex), np.array(layer), side + firsts, xy, normal)
            context.put_on(sides, role, np.array([context.props[n] for n in names]), height, scale)


def _flights(stairs: Stairs, tops: list[float]) -> Iterator[_StairPart]:
    if stairs.turn:
        size = SPIRAL_RADIUS / models.SPIRAL_RADIUS
        name = "spiral stairs" if stairs.turn > 0 else "clockwise stairs"
        origin = stairs.hub - stairs.down * models.SPIRAL_HUB * size
        yield _StairPart(name, origin, stairs.down, tops[0], (size, size, tops[1] - tops[0]))
        return
    right, left = stairs.sides
    for index, (ahead, run, foot, rise) in enumerate(_storeys(stairs, tops)):
        place = stairs.aside((left + right) / 2) + ahead * stairs.down
        scale = (left - right) / models.FLIGHT[0], run / models.FLIGHT[1], rise
        yield _StairPart("stairs", place, stairs.down, foot, scale, layers_up=index)


def _landings(stairs: Stairs, tops: list[float]) -> Iterator[_StairPart]:
    """The landing, and under it a block for each layer that carries the flights above it too."""
    depth, right, left = stairs.landing
    if not stairs.turn:  # The flight's whole width is carried back into the wall.
        right, left = stairs.sides
    right, left = right - PARAPET * stairs.guarded[0], left + PARAPET * stairs.guarded[1]
    for index, (ahead, _, foot, rise) in enumerate(_storeys(stairs, tops)):
        lifted = (rise - _SLAB) * bool(stairs.turn)
        place = stairs.aside((left + right) / 2) + ahead * stairs.down
        size = left - right, depth + ahead, rise - lifted + models.PROUD * (not ahead)
        scale = size[0] / models.LANDING[0], size[1] / models.LANDING[1], size[2]
        yield _StairPart("landing", place, stairs.down, foot + lifted, scale, layers_up=index)


def _storeys(stairs: Stairs, tops: list[float]) -> Iterator[tuple[float, float, float, float]]:
    """For each layer's flight: how far its top is from the landing, its run, its foot and rise."""
    run = stairs.run / (tops[-1] - tops[0])
    for foot, top in pairwise(tops):
        yield (tops[-1] - top) * run, (top - foot) * run, foot, top - foot


def _parapets(stairs: Stairs, tops: list[float]) -> Iterator[_StairPart]:
    for side, way in enumerate((-1, 1)):
        for index, (ahead, run, foot, rise) in enumerate(_storeys(stairs, tops)):
            if stairs.guarded[side]:
                place = stairs.aside(stairs.sides[side] + way * PARAPET / 2) + ahead * stairs.down
                scale = 1.0, run / models.FLIGHT[1], rise
                yield _StairPart("stair parapet", place, stairs.down, foot, scale, side, index)
    for index, (start, end) in enumerate(stairs.fences, 2):
        if (length := abs(end - start)) > _SHORTEST_FENCE:
            outward = (start - end) / length * 1j
            scale = length / parapets.LENGTH, 1.0, 1.03 + 0.004 * index
            yield _StairPart("parapet", (start + end) / 2, outward, tops[-1], scale, index)
