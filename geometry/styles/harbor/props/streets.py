"""Street furniture and boats. Those that back onto a wall have it at y = 0."""

import numpy as np

from ....core.palette import (
    ACCENT,
    ASHLAR,
    CLOTH,
    FOAM,
    FRAME,
    GOLD,
    IRON,
    LAMP,
    SHADES,
    STONE,
    TRIM,
    WATER,
    WOOD,
)
from ....core.sketch import Sketch, rectangle
from ..measures import MEASURES

_QUAY = MEASURES.quay * MEASURES.layer_height  # in grid edges
_MOORING = 0.62  # from the quay wall to a boat's keel
_WASHING = (FRAME, CLOTH + 5 * SHADES, FRAME, CLOTH + 7 * SHADES, CLOTH + 2 * SHADES)


def ladder(sketch: Sketch) -> None:
    top = _QUAY + 0.22
    for x in (-0.055, 0.055):
        sketch.beam([(x, 0.04, -0.05), (x, 0.04, top)], 0.015, IRON)
    for z in np.arange(0.08, top - 0.15, 0.085):
        sketch.beam([(-0.055, 0.04, z), (0.055, 0.04, z)], 0.011, IRON)


def lamp(sketch: Sketch) -> None:
    post = [(0.03, 0), (0.026, 0.07), (0.012, 0.1), (0.009, 0.5), (0.024, 0.51)]
    head = [(0.042, 0.6), (0.055, 0.6), (0.012, 0.655), (0.004, 0.69)]
    sketch.lathe(post + head, [*[IRON] * 4, LAMP, *[IRON] * 3], sides=5, at=(0, 0.025, 0))


def bollards(sketch: Sketch) -> None:
    for x in (-0.08, 0.08):
        profile = [(0.026, 0), (0.02, 0.07), (0.034, 0.085), (0.02, 0.105)]
        sketch.lathe(profile, IRON, sides=6, at=(x, 0.03, 0))


def bench(sketch: Sketch) -> None:
    sketch.box((-0.15, 0.15), (0.035, 0.12), (0.085, 0.103), WOOD + 1)
    sketch.box((-0.15, 0.15), (0.022, 0.036), (0.125, 0.195), WOOD + 1)
    for x in (-0.125, 0.11):
        sketch.box((x, x + 0.015), (0.034, 0.11), (0, 0.085), IRON)
        sketch.box((x, x + 0.015), (0.016, 0.033), (0, 0.18), IRON)


def barrels(sketch: Sketch) -> None:
    profile = [
        (0.042, 0),
        (0.052, 0.04),
        (0.054, 0.052),
        (0.054, 0.098),
        (0.052, 0.11),
        (0.042, 0.15),
    ]
    for x in (-0.11, 0.005):
        sketch.lathe(profile, [WOOD, IRON, WOOD, IRON, WOOD + 1], sides=7, at=(x, 0.07, 0))
    sketch.box((0.07, 0.16), (0.025, 0.115), (0, 0.09), WOOD + 2)


def cat(sketch: Sketch) -> None:
    sketch.ball((0, 0.06, 0.04), 0.036, GOLD - 1, stretch=1.3)
    sketch.ball((0, 0.074, 0.1), 0.027, GOLD - 1)
    for x in (-0.015, 0.015):
        sketch.lathe([(0.01, 0.114), (0.001, 0.142)], GOLD - 2, sides=3, at=(x, 0.072, 0))
    sketch.beam([(0.02, 0.05, 0.008), (0.07, 0.06, 0.008), (0.085, 0.09, 0.012)], 0.013, GOLD - 2)


def fountain(sketch: Sketch) -> None:
    basin = [(0.3, 0), (0.29, 0.09), (0.31, 0.1), (0.31, 0.12), (0.255, 0.12), (0.255, 0.08)]
    bowl = [(0.05, 0.08), (0.035, 0.24), (0.14, 0.3), (0.14, 0.32), (0.115, 0.32)]
    jet = [(0.022, 0.315), (0.014, 0.42), (0.04, 0.45), (0.015, 0.49)]
    paints = [*[ASHLAR] * 5, WATER + 2, *[ASHLAR] * 4, WATER + 2, *[FOAM] * 3]
    sketch.lathe(basin + bowl + jet, paints, sides=10)


def statue(sketch: Sketch) -> None:
    """A gilded fish on a column."""
    plinth = [(0.2, 0), (0.2, 0.04), (0.14, 0.04), (0.13, 0.17), (0.06, 0.2), (0.048, 0.56)]
    sketch.lathe([*plinth, (0.085, 0.6), (0.085, 0.63)], ASHLAR)
    spine = (
        (0.12, 0.8, 0.008),
        (0.08, 0.75, 0.045),
        (0, 0.69, 0.06),
        (-0.08, 0.72, 0.025),
        (-0.11, 0.79, 0.012),
        (-0.12, 0.86, 0.055),
    )
    angles = np.arange(6) * np.pi / 3
    rings = [
        [
            (x - x * r * 6 * np.cos(a), 0.6 * r * np.sin(a), z + r * np.cos(a) * (1 - 7 * abs(x)))
            for a in angles
        ]
        for x, z, r in spine
    ]
    sketch.loft(rings, GOLD, caps=(GOLD, GOLD), smooth=True)


def well(sketch: Sketch) -> None:
    profile = [(0.13, 0), (0.13, 0.15), (0.095, 0.15), (0.095, 0.08), (0.001, 0.08)]
    sketch.lathe(profile, [STONE + 1, ASHLAR, STONE - 2, WATER - 2])
    for x in (-0.112, 0.112):
        sketch.beam([(x, 0, 0.15), (x, 0, 0.38)], 0.022, WOOD)
    roof = [(-0.11, 0.34), (0.11, 0.34), (0, 0.44)]
    sketch.loft([[(x, y, z) for y, z in roof] for x in (-0.15, 0.15)], TRIM, caps=(WOOD, WOOD))


def market_stall(sketch: Sketch) -> None:
    sketch.box((-0.19, 0.19), (-0.06, 0.12), (0, 0.17), WOOD + 1)
    for x, y in rectangle((-0.2, 0.2), (-0.13, 0.13)):
        sketch.beam([(x, y, 0), (x, y, 0.44)], 0.016, WOOD)
    for x, hue in ((-0.115, 1), (0, 3), (0.115, 2)):
        sketch.ball((x, 0.04, 0.178), 0.055, CLOTH + hue * SHADES, stretch=0.6)
    section = [(0.17, 0.39), (0.17, 0.43), (0, 0.53), (-0.17, 0.43), (-0.17, 0.39), (0, 0.5)]
    rings = [[(x, y, z) for y, z in section] for x in np.linspace(-0.23, 0.23, 8)]
    sketch.loft(rings, [[FRAME if i % 2 else CLOTH] for i in range(7)], caps=(CLOTH, CLOTH))


def parasol(sketch: Sketch) -> None:
    table = [(0.045, 0), (0.009, 0.02), (0.009, 0.15), (0.09, 0.15), (0.09, 0.165), (0.007, 0.165)]
    sketch.lathe([*table, (0.007, 0.52)], [IRON, IRON, FRAME, FRAME, FRAME, WOOD], sides=6)
    angles = np.arange(8) * np.pi / 4
    canopy = ((0.01, 0.47), (0.24, 0.39), (0.24, 0.415), (0.008, 0.505))
    rings = [[(r * np.cos(a), r * np.sin(a), z) for a in angles] for r, z in canopy]
    sketch.loft(rings, [CLOTH, FRAME] * 4)
    for x in (-0.15, 0.15):
        sketch.lathe([(0.028, 0), (0.04, 0.09)], WOOD + 1, sides=5, at=(x, 0, 0))


def _line(sketch: Sketch, sag: float) -> np.ndarray:
    """A line from y = 0 to y = 1, which is stretched across an alley. Gives points along it."""
    ys = np.linspace(0, 1, 15)
    path = np.stack([np.zeros(15), ys, -4 * sag * ys * (1 - ys)], axis=1)
    sketch.beam(path[::2], 0.007, FRAME - 2)
    return path


def laundry(sketch: Sketch) -> None:
    path = _line(sketch, 0.07)
    for index, (paint, drop) in enumerate(
        zip(_WASHING, (0.12, 0.17, 0.09, 0.15, 0.1), strict=True)
    ):
        start, end = path[2 * index + 2], path[2 * index + 4] * 0.75 + path[2 * index + 2] * 0.25
        cloth = np.array([start - (0, 0, drop), end - (0, 0, drop), end, start])
        sketch.loft([cloth - (0.003, 0, 0), cloth + (0.003, 0, 0)], paint, caps=(paint, paint))


def bunting(sketch: Sketch) -> None:
    path = _line(sketch, 0.1)
    for index in range(6):
        start, tip, end = path[2 * index + 1 : 2 * index + 4]
        flag, paint = np.array([tip - (0, 0, 0.11), end, start]), CLOTH + (index + 1) * SHADES
        sketch.loft([flag - (0.003, 0, 0), flag + (0.003, 0, 0)], paint, caps=(paint, paint))


def rowing_boat(sketch: Sketch) -> None:
    plan = np.array([(0.31, 0), (0.19, 0.085), (0, 0.118), (-0.25, 0.08)])
    plan = np.concatenate([plan, plan[:0:-1] * (1, -1)])
    sheer = 0.35 * np.maximum(plan[:, 0], 0) ** 2

    def ring(length: float, width: float, z: float) -> np.ndarray:
        return np.column_stack([plan * (length, width) + (0, _MOORING), z + sheer * (z > 0.05)])

    rings = [ring(0.78, 0.6, -0.03), ring(0.97, 0.96, 0.065), ring(1, 1.03, 0.09)]
    rings += [ring(0.93, 0.84, 0.09), ring(0.8, 0.62, 0.02)]
    sketch.loft(rings, [[CLOTH], [FRAME], [FRAME], [WOOD + 1]], caps=(CLOTH, WOOD))
    for x in (-0.14, 0.06):
        sketch.box((x, x + 0.05), (_MOORING - 0.09, _MOORING + 0.09), (0.055, 0.07), WOOD + 2)
    rope = [(0.29, _MOORING, 0.115), (0.2, 0.33, 0.12), (0.12, -0.005, 0.33)]
    sketch.beam(rope, 0.007, ASHLAR - 1)


def sailing_boat(sketch: Sketch) -> None:
    rowing_boat(sketch)
    sketch.beam([(0.085, _MOORING, 0.02), (0.085, _MOORING, 0.74)], 0.015, WOOD)
    for corners, paint in (
        ([(0.07, 0, 0.17), (0.07, 0, 0.71), (-0.25, 0.05, 0.19)], FRAME),
        ([(0.3, 0, 0.14), (0.1, 0, 0.66), (0.11, 0.03, 0.16)], ACCENT),
    ):
        sail = np.array(corners) + (0, _MOORING, 0)
        sketch.loft([sail + (0, 0.003, 0), sail - (0, 0.003, 0)], paint, caps=(paint, paint))
