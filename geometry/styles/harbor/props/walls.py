"""Windows and doors. The wall is the plane y = 0, and +y is outdoors.

A window's origin is at the height of its layer's middle, and a door's on the floor.
"""

import numpy as np

from ....core.arrays import Floats
from ....core.palette import (
    ACCENT,
    ASHLAR,
    BLOSSOM,
    CLOTH,
    FRAME,
    GLASS,
    GOLD,
    IRON,
    LAMP,
    LEAVES,
    ROOF,
    STONE,
    TRIM,
    WALL,
    WOOD,
)
from ....core.sketch import Sketch, arched, disc, facing, rectangle
from ....town.props import Hole

RECESS = 0.035
_BACK = -RECESS - 0.004  # reaches the wall even when a window is not set into it
_BORDER = 0.03
_PROUD = 0.012


WINDOW_HOLE = Hole(0.087, 0.055, 0.2)
SLIT_HOLE = Hole(0.05, 0.05, 0.17)
BALCONY_HOLE = Hole(0.085, 0.24, 0.185)
DOOR_HOLE = Hole(0.147, 0, 0.53, sunk=0.045)


def _outline(hole: Hole, grown: float) -> Floats:
    half = hole.half_width + grown
    return rectangle((-half, half), (-hole.below - grown, hole.above + grown))


def _casement(sketch: Sketch, hole: Hole, bars: tuple[float, ...], *, round_head: bool) -> None:
    """A frame over the hole's rim, reveals, the glass deep inside, and glazing bars."""
    outer, inner = _outline(hole, _BORDER * 0.7), _outline(hole, -_BORDER * 0.3)
    if round_head:
        half, top = inner[2]
        inner = arched(half, inner[0, 1], top)
        shoulders = [(outer[2, 0], inner[2, 1]), outer[2], outer[2] * (0.3, 1) + (0, 0.014)]
        outer = np.array([*outer[:2], *shoulders, *(np.array(shoulders[::-1]) * (-1, 1))])
    depths = ((outer, _BACK), (outer, _PROUD), (inner, _PROUD), (inner, -RECESS))
    rings = [facing(outline, y) for outline, y in depths]
    sketch.loft(rings, [[FRAME - 1], [FRAME], [FRAME - 1]], caps=(None, GLASS))
    half, bar = hole.half_width, 0.0095
    sketch.face(facing(rectangle((-bar, bar), (-hole.below, hole.above)), 0.01 - RECESS), FRAME)
    for height in bars:
        rail = rectangle((-half, half), (height - bar, height + bar))
        sketch.face(facing(rail, 0.008 - RECESS), FRAME)


def _sill(sketch: Sketch, hole: Hole) -> None:
    half = hole.half_width + 0.028
    sketch.plate(rectangle((-half, half), (-hole.below - 0.026, -hole.below)), (_BACK, 0.03), FRAME)


def window(sketch: Sketch) -> None:
    _casement(sketch, WINDOW_HOLE, (0.08,), round_head=False)
    _sill(sketch, WINDOW_HOLE)


def slit_window(sketch: Sketch) -> None:
    _casement(sketch, SLIT_HOLE, (0.07,), round_head=False)


def arched_window(sketch: Sketch) -> None:
    _casement(sketch, WINDOW_HOLE, (0.09,), round_head=True)
    _sill(sketch, WINDOW_HOLE)


def shuttered_window(sketch: Sketch) -> None:
    window(sketch)
    for across in ((-0.175, -0.11), (0.11, 0.175)):
        sketch.plate(rectangle(across, (-0.05, 0.2)), (_BACK, 0.016), ACCENT)


def flower_window(sketch: Sketch) -> None:
    shuttered_window(sketch)
    sketch.plate(rectangle((-0.105, 0.105), (-0.115, -0.066)), (_BACK, 0.062), WOOD)
    for x, paint in ((-0.066, BLOSSOM), (0, LEAVES), (0.066, BLOSSOM - 1)):
        sketch.ball((x, 0.042, -0.052), 0.038, paint, stretch=0.8)


def balcony(sketch: Sketch) -> None:
    _casement(sketch, BALCONY_HOLE, (-0.08, 0.07), round_head=False)
    floor, rail, half, depth = -BALCONY_HOLE.below, -0.08, 0.16, 0.125
    sketch.plate(rectangle((-half, half), (floor - 0.028, floor)), (_BACK, depth), ASHLAR)
    for x in (-0.11, 0.11):
        sketch.beam([(x, 0, floor - 0.11), (x, 0.09, floor - 0.025)], 0.028, ASHLAR - 1)
    side, front = half - 0.012, depth - 0.012
    path = [(-side, 0, rail), (-side, front, rail), (side, front, rail), (side, 0, rail)]
    sketch.beam(path, 0.018, IRON)
    for x in np.linspace(-side, side, 6):
        sketch.beam([(x, front, floor), (x, front, rail)], 0.009, IRON)


def attic_window(sketch: Sketch) -> None:
    rings = [
        facing(disc(radius), y) for radius, y in ((0.066, -0.01), (0.066, 0.022), (0.044, 0.022))
    ]
    sketch.loft([*rings, facing(disc(0.044), 0.011)], FRAME, caps=(None, GLASS))


def clock(sketch: Sketch) -> None:
    center = 0.06
    steps = ((0.135, -0.01), (0.135, 0.026), (0.11, 0.026), (0.11, 0.014))
    rings = [facing(disc(radius, center, 12), y) for radius, y in steps]
    sketch.loft(rings, [[TRIM], [GOLD], [TRIM]], caps=(None, FRAME))
    sketch.beam([(0, 0.02, center), (-0.045, 0.02, center + 0.075)], 0.012, IRON)
    sketch.beam([(0, 0.022, center), (0.052, 0.022, center + 0.03)], 0.015, IRON)


def windmill_sails(sketch: Sketch) -> None:
    hub, reach = 0.1, 0.27
    sketch.loft(
        [facing(disc(r, hub, 6), y) for r, y in ((0.07, -0.01), (0.045, reach + 0.04))],
        WOOD,
        caps=(None, TRIM),
    )
    for angle in 0.5 + np.arange(4) * np.pi / 2:
        turn = np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))])
        arm, cloth = (
            rectangle((0.03, 0.95), (-0.016, 0.016)),
            rectangle((0.24, 0.93), (0.016, 0.21)),
        )
        slats = [rectangle((x, x + 0.018), (0.016, 0.225)) for x in np.linspace(0.23, 0.925, 5)]
        for outline, half, paint in (
            (arm, 0.018, WOOD),
            (cloth, 0.003, FRAME),
            *((s, 0.009, WOOD) for s in slats),
        ):
            rings = [facing(outline @ turn + (0, hub), reach + y) for y in (-half, half)]
            sketch.loft(rings, paint, caps=(paint, paint))


def door(sketch: Sketch) -> None:
    outer, inner = arched(0.132, 0, 0.5), arched(0.1, 0, 0.468)
    depths = ((outer, -0.004), (outer, 0.036), (inner, 0.036), (inner, 0.016))
    rings = [facing(outline, y) for outline, y in depths]
    sketch.loft(rings, [[FRAME - 1], [FRAME], [FRAME - 2]], caps=(None, ACCENT))
    sketch.face(facing(arched(0.06, 0.32, 0.43), 0.019), GLASS)
    sketch.face(facing(disc(0.013, 0.22, 6) + (0.06, 0), 0.02), GOLD)
    sketch.plate(rectangle((-0.145, 0.145), (0, 0.03)), (0, 0.085), STONE + 2)


def door_with_lantern(sketch: Sketch) -> None:
    door(sketch)
    sketch.beam([(0.165, 0, 0.52), (0.165, 0.095, 0.53)], 0.012, IRON)
    profile = [(0.016, 0.42), (0.028, 0.485), (0.036, 0.485), (0.006, 0.525)]
    sketch.lathe(profile, [LAMP, IRON, IRON], sides=4, at=(0.165, 0.09, 0))


def shop_door(sketch: Sketch) -> None:
    door(sketch)
    section = [(0.17, 0.5), (0.172, 0.545), (0, 0.64), (0, 0.62), (0.16, 0.535)]
    rings = [[(x, y, z) for y, z in section] for x in np.linspace(-0.185, 0.185, 8)]
    stripes = [[CLOTH if stripe % 2 == 0 else FRAME] for stripe in range(7)]
    sketch.loft(rings, stripes, caps=(CLOTH - 1, CLOTH - 1))


def recess(sketch: Sketch) -> None:
    """An arch of wall in a square hole, which is as wide as a door's frame."""
    inner = arched(0.1, 0, 0.468) * (9.1, 2.02)
    outer = np.array([(-1.06, 0), (1.06, 0), (1.06, inner[2, 1]), (1.06, 1.02), (0.3, 1.02)])
    outer = np.vstack([outer, outer[:1:-1] * (-1, 1)])
    rings = (outer, -1), (outer, 0.015), (inner, 0.015), (inner, -1)
    sketch.loft([facing(outline, y) for outline, y in rings], WALL, caps=(None, WALL))


def porch(sketch: Sketch) -> None:
    """A door under a small roof, which stands out from a corner that has no room for one."""
    half, eave, ridge, back = 0.14, 0.54, 0.64, -0.2
    gable = [(-half, 0), (half, 0), (half, eave), (0, ridge), (-half, eave)]
    sketch.plate(gable, (back, 0), WALL)
    low = (half + 0.02, eave - 0.014)
    roof = [low, (low[0], low[1] + 0.026), (0, ridge + 0.028), (-low[0], low[1] + 0.026)]
    roof += [(-low[0], low[1]), (0, ridge)]
    paints = [TRIM, ROOF, ROOF, TRIM, TRIM, TRIM]
    sketch.loft([facing(roof, y) for y in (back, 0.045)], paints, caps=(None, TRIM))
    door(sketch)
