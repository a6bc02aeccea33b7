"""What stands on roofs and under overhangs. A prop's origin is on the surface that bears it."""

from itertools import pairwise

import numpy as np

from ....core.palette import (
    CLAY,
    CLOTH,
    FRAME,
    GLASS,
    GOLD,
    IRON,
    LAMP,
    ROOF,
    STONE,
    TRIM,
    WALL,
    WOOD,
)
from ....core.sketch import Sketch, facing, rectangle
from ....town.colliders import stacked_box
from ..measures import MEASURES


def _stack(sketch: Sketch, half_length: float, pots: tuple[float, ...]) -> None:
    def ring(grown: float, z: float) -> list[tuple[float, float, float]]:
        plan = rectangle((0.03 - grown, 0.14 + grown), (-half_length - grown, half_length + grown))
        return [(x, y, z) for x, y in plan]

    rings = [ring(0, -0.3), ring(0, 0.12), ring(0.014, 0.12), ring(0.014, 0.155)]
    sketch.loft(rings, [[WALL], [TRIM - 1], [TRIM]], caps=(None, TRIM))
    for y in pots:
        sketch.lathe([(0.028, 0.155), (0.022, 0.215)], CLAY, sides=5, at=(0.085, y, 0))


def chimney(sketch: Sketch) -> None:
    _stack(sketch, 0.055, (0,))


def twin_chimney(sketch: Sketch) -> None:
    _stack(sketch, 0.085, (-0.042, 0.042))


def dormer(sketch: Sketch) -> None:
    half, eave, ridge, back = 0.085, 0.13, 0.205, -0.27
    gable = [(-half, -0.06), (half, -0.06), (half, eave), (0, ridge), (-half, eave)]
    sketch.loft([facing(gable, y) for y in (back, 0)], WALL, caps=(WALL, WALL))
    low = (half + 0.03, eave - 0.024)
    roof = [low, (low[0], low[1] + 0.024), (0, ridge + 0.026), (-low[0], low[1] + 0.024)]
    roof += [(-low[0], low[1]), (0, ridge)]
    paints = [[TRIM, ROOF, ROOF, TRIM, TRIM, TRIM], [TRIM] * 6]
    sketch.loft([facing(roof, y) for y in (back, 0.005, 0.03)], paints, caps=(TRIM, TRIM))
    sketch.plate(rectangle((-0.055, 0.055), (0.018, 0.135)), (0, 0.008), FRAME)
    for across in ((-0.04, -0.006), (0.006, 0.04)):
        sketch.face(facing(rectangle(across, (0.033, 0.12)), 0.011), GLASS)


def gull(sketch: Sketch) -> None:
    body = [(0.004, -0.075, 0.06), (0.024, -0.02, 0.036), (0.026, 0.02, 0.036), (0.01, 0.045, 0.05)]
    angles = np.arange(5) * 2 * np.pi / 5
    rings = [[(r * np.sin(a), y, z + r * np.cos(a)) for a in angles] for r, y, z in body]
    sketch.loft(rings, [[STONE], [FRAME], [FRAME]], caps=(IRON, FRAME), smooth=True)
    sketch.ball((0, 0.038, 0.076), 0.019, FRAME)
    sketch.beam([(0, 0.05, 0.076), (0, 0.074, 0.072)], 0.008, GOLD)
    sketch.beam([(0, 0, -0.01), (0, 0, 0.02)], 0.008, GOLD)


def _cap(sketch: Sketch, mast: float) -> None:
    profile = [(0.1, -0.14), (0.055, -0.03), (0.022, 0.04), (0.042, 0.085), (0.013, 0.135)]
    sketch.lathe([*profile, (0.005, mast)], TRIM, sides=6)


def finial(sketch: Sketch) -> None:
    _cap(sketch, 0.3)


def weathervane(sketch: Sketch) -> None:
    _cap(sketch, 0.36)
    arrow = [(-0.11, 0.25), (-0.06, 0.272), (0.06, 0.272), (0.06, 0.25), (0.125, 0.28)]
    arrow += [(across, 0.56 - up) for across, up in arrow[-2::-1]] + [(-0.085, 0.28)]
    sketch.loft([facing(arrow, y) for y in (-0.005, 0.005)], GOLD, caps=(GOLD, GOLD))


def pennant(sketch: Sketch) -> None:
    _cap(sketch, 0.44)
    rings = []
    for share in np.linspace(0, 1, 5):
        x, y, half = 0.28 * share, 0.028 * np.sin(share * 6), 0.052 * (1.04 - share)
        rings.append(
            [(x, y + across, 0.37 + up) for across, up in rectangle((0, 0.005), (-half, half))]
        )
    sketch.loft(rings, CLOTH)


def lantern(sketch: Sketch) -> None:
    """The lighthouse's lamp room."""
    profile = [(0.22, 0), (0.22, 0.17), (0.235, 0.17), (0.235, 0.195), (0.19, 0.195), (0.19, 0.43)]
    profile += [(0.265, 0.43), (0.26, 0.46), (0.18, 0.56), (0.06, 0.63), (0.02, 0.68)]
    profile += [(0.042, 0.72), (0.012, 0.77), (0.004, 0.9)]
    sketch.lathe(profile, [FRAME, TRIM, TRIM, TRIM, LAMP, *[TRIM] * 5, GOLD, GOLD, GOLD])
    for angle in (np.arange(8) + 0.5) * np.pi / 4:
        x, y = 0.192 * np.cos(angle), 0.192 * np.sin(angle)
        sketch.beam([(x, y, 0.195), (x, y, 0.43)], 0.018, IRON)


_LEGS = rectangle((-0.185, 0.185), (-0.185, 0.185))


def trestle_collider(sketch: Sketch) -> None:
    for x, y in _LEGS:
        stacked_box(
            sketch, (x - 0.03, x + 0.03), (y - 0.03, y + 0.03), (0, MEASURES.layer_height), 1
        )


def trestle(sketch: Sketch) -> None:
    """One layer of stilts."""
    low, high = 0.52 * MEASURES.layer_height, 0.93 * MEASURES.layer_height
    for here, there in pairwise([*_LEGS, _LEGS[0]]):
        sketch.beam([(*here, 0), (*here, MEASURES.layer_height)], 0.058, WOOD - 1)
        sketch.beam([(*here, high), (*there, high)], 0.04, WOOD)
        sketch.beam([(*here, low), (*there, high)], 0.028, WOOD + 1)
