"""What holds a house up, and the larger pieces that hang on it."""

from functools import partial

import numpy as np

from ...core.palette import CLOTH, FRAME, GOLD, STONE, TRIM, WALL
from ...core.sketch import disc
from ..harbor.props import streets
from .openings import door, framed, keyhole, window
from .roofs import witch_cone
from .sketch import ACROSS, BACK, DOWN, FRONT, HERE, LEFT, RIGHT, UP, PieceGroup, PieceSketch, arc
from .walls import SIDE_CELLS, SIDE_FACES

PIECES = PieceGroup()

MAX_STILTS = 4  # cells


@PIECES(1, empty=[DOWN], covers=[DOWN])
def soffit(sketch: PieceSketch) -> None:
    sketch.loft([[(-x, y, -0.5) for x in ACROSS] for y in ACROSS], FRAME - 1, closed=False)


@PIECES(0.6, empty=[DOWN, (0, 0, -2), (0, 1, -1), (1, 0, -1)], covers=[DOWN, (0, 0, -2)])
def spinning_top(sketch: PieceSketch) -> None:
    soffit(sketch)
    profile = [(0.01, -1.15), (0.06, -1.05), (0.03, -0.97)]
    profile += [(0.13, -0.8), (0.36, -0.64), (0.43, -0.47)]
    sketch.lathe(profile, [GOLD, GOLD, CLOTH, FRAME, CLOTH], sides=10, smooth=True)


def _stilts(sketch: PieceSketch, height: int) -> None:
    """Two striped legs that bend towards each other."""
    soffit(sketch)
    shares = np.linspace(0, 1, 4 * height + 3)
    for side in (-1, 1):
        x = side * (0.27 - 0.16 * np.sin(shares * np.pi) ** 2)
        x += 0.05 * np.sin(shares * 2.6 * height)
        path = np.column_stack([x, 0.16 + side * 0.1 * np.cos(shares * 4), -0.48 - shares * height])
        sketch.tube(path, 0.036, [TRIM, FRAME])
        sketch.lathe([(0.12, -0.03), (0.09, 0.05), (0.04, 0.11)], STONE + 1, sides=6, at=path[-1])
        sketch.lathe([(0.035, -0.2), (0.06, -0.09), (0.15, 0.01)], TRIM, sides=6, at=path[0])


for _height in range(1, MAX_STILTS + 1):
    _empty = [FRONT, *((0, 0, -z - 1) for z in range(_height))]
    _covers = [DOWN, *((0, 0, -2 * z - 2) for z in range(_height))]
    _marks = {"empty": _empty, "ground": [(0, 0, -_height - 1)], "covers": _covers}
    PIECES(2.5, f"stilts {_height}", **_marks)(partial(_stilts, height=_height))


def _arch(sketch: PieceSketch, span: int) -> None:
    """An arch that springs from the walls on either side of the empty cells below."""
    angles = np.linspace(0, np.pi, 4 * span + 5)
    x = (span - 1) / 2 - np.cos(angles) * (span / 2 + 0.02)
    z = -1.25 + 0.63 * np.sin(angles)

    def ring(y: float, heights: np.ndarray) -> np.ndarray:
        return np.column_stack([x, np.full(len(x), y), heights])

    top = np.full(len(z), -0.47)
    rings = [ring(0.44, top), *(ring(y, z) for y in (0.44, 0, -0.44)), ring(-0.44, top)]
    sketch.loft(rings, np.c_[[WALL, WALL - 1, WALL - 1, WALL]], closed=False)
    for y in (-0.44, 0.44):
        sketch.tube(ring(y, z), 0.055, [FRAME, TRIM], 4)
    for cell in range(span):
        with sketch.placed((cell, 0, 0)):
            soffit(sketch)


for _span, _name in ((1, "arch"), (2, "wide arch"), (3, "great arch")):
    _filled = [*((x, 0, 0) for x in range(_span)), (-1, 0, -1), (_span, 0, -1)]
    _empty = [(x, 0, -1) for x in range(_span)]
    _covers = [(x, 0, -1) for x in range(-1, 2 * _span)] + [(2 * x, 0, -2) for x in range(_span)]
    PIECES(30, _name, filled=_filled, empty=_empty, covers=_covers)(partial(_arch, span=_span))


@PIECES(
    1.3,
    filled=[HERE, DOWN],
    empty=[FRONT, (0, 1, -1), *SIDE_CELLS],
    ground=[(0, 0, -2)],
    covers=[FRONT, (0, 2, 0), (0, 1, -2), (0, 2, -2), *SIDE_FACES],
)
def winding_stair(sketch: PieceSketch) -> None:
    sketch.wall(DOWN)
    with sketch.on_wall():
        door(sketch, keyhole(0.16, -0.42, 0.22))
    count, pole = 13, np.array([0, 1.0, 0])
    angles = -np.pi / 2 - np.linspace(2.9 * np.pi, 0, count) * 0.62
    heights = np.linspace(-1.42, -0.44, count)
    rail = []
    for step, (angle, z) in enumerate(zip(angles, heights, strict=True)):
        reach = 0.54 if step == count - 1 else 0.44
        ways = arc(np.array([angle - 0.3, angle + 0.3]))
        tread = np.array([pole, pole + ways[0] * reach, pole + ways[1] * reach])
        paint = (FRAME, CLOTH)[step % 2]
        sketch.loft([tread + (0, 0, z - 0.07), tread + (0, 0, z)], paint - 1, caps=(paint, paint))
        foot = pole + (ways[0] + ways[1]) * 0.21 + (0, 0, z)
        rail.append(foot + (0, 0, 0.24))
        if step % 2 == 1:
            sketch.tube([foot - (0, 0, 0.02), rail[-1]], 0.013, FRAME, 3)
    sketch.tube(rail[1:-1], 0.02, TRIM, 4)
    sketch.tube([pole + (0, 0, z) for z in np.linspace(-1.5, 0.1, 7)], 0.04, TRIM)
    sketch.ball(pole + (0, 0, 0.14), 0.058, GOLD)


@PIECES(
    0.2,
    filled=[HERE, DOWN],
    empty=[UP, *((x, y, z) for x, y in ((1, 0), (0, 1), (1, 1)) for z in (-1, 0, 1))],
    covers=[(1, 1, 0), (1, 1, 1), (2, 2, 0), (2, 2, 2), (1, 0, 0), FRONT],
)
def turret(sketch: PieceSketch) -> None:
    for turn in (0, 3):
        sketch.wall(turn=turn)
    profile = [(0.01, -0.85), (0.06, -0.74), (0.12, -0.55), (0.27, -0.4), (0.25, -0.33)]
    profile += [(0.27, 0.05), (0.3, 0.4), (0.34, 0.74), (0.45, 0.77), (0.45, 0.82), (0.2, 0.93)]
    paints = [GOLD, TRIM, TRIM, FRAME, WALL, WALL, WALL, FRAME, TRIM, CLOTH]
    with sketch.placed((0.62, 0.62, 0)):
        sketch.lathe(profile, paints, sides=10)
        for bearing, z, radius in ((-0.5, 0.0, 0.25), (-1.3, 0.45, 0.285), (0.3, 0.45, 0.285)):
            with sketch.placed(turn=bearing), sketch.placed((0, radius, z)):
                framed(sketch, keyhole(0.06, -0.12, 0.13), 0.03)
        with sketch.placed((0, 0, 0.81), scale=0.62, turn=0.5):
            witch_cone(sketch, CLOTH, FRAME)


_SIDES = (FRONT, RIGHT, BACK, LEFT)
_CORNERS = ((1, 1, 0), (1, -1, 0), (-1, -1, 0), (-1, 1, 0))


@PIECES(0.1, filled=[HERE, DOWN], empty=[*_SIDES, *_CORNERS], covers=[*_SIDES, *_CORNERS])
def barrel_room(sketch: PieceSketch) -> None:
    rows = [(0.5, 1, 0, 0), (0.47, 0.1, 0.1, 0), (0.56, 0, 0.18, 0), (0.59, 0, 0.22, 0)]
    rows += [(0.56, 0, 0.22, 0), (0.49, 0.2, 0.18, 0), (0.5, 1, 0.1, 0)]
    with sketch.placed((0, 0, -0.5)):
        sketch.hat(rows, np.c_[[TRIM, WALL, WALL, WALL, WALL, TRIM]], capped=False)
    for turn in range(4):
        with sketch.placed(turn=turn), sketch.placed((0, 0.57, 0)):
            window(sketch, disc(0.11, 0, 8), 0.0)


@PIECES(
    3, filled=[HERE, (0, 2, 0)], empty=[FRONT, (0, 1, -1)], covers=[FRONT, (0, 2, 0), (0, 3, 0)]
)
def washing_line(sketch: PieceSketch) -> None:
    for cell, turn in ((HERE, 0), ((0, 2, 0), 2)):
        with sketch.on_wall(cell, turn):
            window(sketch, keyhole(0.12, -0.2, 0.2), 0.04)
    with sketch.placed((0.25, 0.49, 0.15), scale=(2, 1.02, 1.8)):
        streets.laundry(sketch)
