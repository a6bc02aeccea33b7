"""What holds a house up, and the larger pieces that hang on it."""

from functools import partial

import numpy as np

from ...core.palette import CLOTH, FRAME, GOLD, STONE, TRIM, WALL
from ...core.sketch import disc
from ..harbor.props import streets
from .drawing import (
    BACK,
    BY_THE_ELBOWS,
    DOWN,
    ELBOW_ROOM,
    FRONT,
    HERE,
    LEFT,
    RIGHT,
    UP,
    Drawing,
    Pieces,
)
from .openings import door, framed, keyhole, window
from .roofs import witch_cone

PIECES = Pieces()

MAX_STILTS = 4  # cells


@PIECES(1, empty=[DOWN], covers=[DOWN])
def soffit(drawing: Drawing) -> None:
    drawing.floor(-0.5, FRAME - 1, up=False)


@PIECES(0.6, empty=[DOWN, (0, 0, -2), (0, 1, -1), (1, 0, -1)], covers=[DOWN, (0, 0, -2)])
def spinning_top(drawing: Drawing) -> None:
    soffit(drawing)
    profile = [
        (0.01, -1.15),
        (0.06, -1.05),
        (0.03, -0.97),
        (0.13, -0.8),
        (0.36, -0.64),
        (0.43, -0.47),
    ]
    drawing.lathe(profile, [GOLD, GOLD, CLOTH, FRAME, CLOTH], sides=10, smooth=True)


def _stilts(drawing: Drawing, height: int) -> None:
    """Two knock-kneed legs in striped stockings."""
    soffit(drawing)
    shares = np.linspace(0, 1, 4 * height + 3)
    for side in (-1, 1):
        x = side * (0.27 - 0.16 * np.sin(shares * np.pi) ** 2) + 0.05 * np.sin(
            shares * 2.6 * height
        )
        path = np.column_stack([x, 0.16 + side * 0.1 * np.cos(shares * 4), -0.48 - shares * height])
        drawing.tube(path, 0.036, [TRIM, FRAME])
        drawing.lathe([(0.12, -0.03), (0.09, 0.05), (0.04, 0.11)], STONE + 1, sides=6, at=path[-1])
        drawing.lathe([(0.035, -0.2), (0.06, -0.09), (0.15, 0.01)], TRIM, sides=6, at=path[0])


for _height in range(1, MAX_STILTS + 1):
    PIECES(
        2.5,
        f"stilts {_height}",
        empty=[FRONT, *((0, 0, -z - 1) for z in range(_height))],
        ground=[(0, 0, -_height - 1)],
        covers=[DOWN, *((0, 0, -2 * z - 2) for z in range(_height))],
    )(partial(_stilts, height=_height))


def _arch(drawing: Drawing, span: int) -> None:
    """Springs from the walls on either side of the empty cells below."""
    angles = np.linspace(0, np.pi, 4 * span + 5)
    x = (span - 1) / 2 - np.cos(angles) * (span / 2 + 0.02)
    z = -1.25 + 0.63 * np.sin(angles)

    def ring(y: float, heights: np.ndarray) -> np.ndarray:
        return np.column_stack([x, np.full(len(x), y), heights])

    rings = [
        ring(0.44, 0 * z - 0.47),
        *(ring(y, z) for y in (0.44, 0, -0.44)),
        ring(-0.44, 0 * z - 0.47),
    ]
    drawing.loft(rings, np.c_[[WALL, WALL - 1, WALL - 1, WALL]], closed=False)
    for y in (-0.44, 0.44):
        drawing.tube(ring(y, z), 0.055, [FRAME, TRIM], 4)
    for cell in range(span):
        drawing.floor(-0.5, FRAME - 1, up=False, x=cell)


for _span, _name in ((1, "arch"), (2, "wide arch"), (3, "great arch")):
    PIECES(
        30,
        _name,
        filled=[*((x, 0, 0) for x in range(_span)), (-1, 0, -1), (_span, 0, -1)],
        empty=[(x, 0, -1) for x in range(_span)],
        covers=[
            *((x, 0, -1) for x in range(-1, 2 * _span)),
            *((2 * x, 0, -2) for x in range(_span)),
        ],
    )(partial(_arch, span=_span))


@PIECES(
    1.3,
    filled=[HERE, DOWN],
    empty=[FRONT, (0, 1, -1), *BY_THE_ELBOWS],
    ground=[(0, 0, -2)],
    covers=[FRONT, (0, 2, 0), (0, 1, -2), (0, 2, -2), *ELBOW_ROOM],
)
def winding_stair(drawing: Drawing) -> None:
    with drawing.wall(DOWN):
        pass
    with drawing.wall():
        door(drawing, keyhole(0.16, -0.42, 0.22))
    count, pole = 13, np.array([0, 1.0, 0])
    angles = -np.pi / 2 - np.linspace(2.9 * np.pi, 0, count) * 0.62
    heights = np.linspace(-1.42, -0.44, count)
    rail = []
    for step, (angle, z) in enumerate(zip(angles, heights, strict=True)):
        reach = 0.54 if step == count - 1 else 0.44
        ways = [np.array([np.cos(a), np.sin(a), 0]) for a in (angle - 0.3, angle + 0.3)]
        tread = np.array([pole, pole + ways[0] * reach, pole + ways[1] * reach])
        paint = (FRAME, CLOTH)[step % 2]
        drawing.loft([tread + (0, 0, z - 0.07), tread + (0, 0, z)], paint - 1, caps=(paint, paint))
        foot = pole + (ways[0] + ways[1]) * 0.21 + (0, 0, z)
        rail.append(foot + (0, 0, 0.24))
        if step % 2 == 1:
            drawing.tube([foot - (0, 0, 0.02), rail[-1]], 0.013, FRAME, 3)
    drawing.tube(rail[1:-1], 0.02, TRIM, 4)
    drawing.tube([pole + (0, 0, z) for z in np.linspace(-1.5, 0.1, 7)], 0.04, TRIM)
    drawing.ball(pole + (0, 0, 0.14), 0.058, GOLD)


@PIECES(
    0.2,
    filled=[HERE, DOWN],
    empty=[UP, *((x, y, z) for x, y in ((1, 0), (0, 1), (1, 1)) for z in (-1, 0, 1))],
    covers=[(1, 1, 0), (1, 1, 1), (2, 2, 0), (2, 2, 2), (1, 0, 0), FRONT],
)
def turret(drawing: Drawing) -> None:
    for turn in (0, 3):
        with drawing.wall(turn=turn):
            pass
    profile = [
        (0.01, -0.85),
        (0.06, -0.74),
        (0.12, -0.55),
        (0.27, -0.4),
        (0.25, -0.33),
        (0.27, 0.05),
    ]
    profile += [(0.3, 0.4), (0.34, 0.74), (0.45, 0.77), (0.45, 0.82), (0.2, 0.93)]
    paints = [GOLD, TRIM, TRIM, FRAME, WALL, WALL, WALL, FRAME, TRIM, CLOTH]
    with drawing.placed((0.62, 0.62, 0)):
        drawing.lathe(profile, paints, sides=10)
        for bearing, z, radius in ((-0.5, 0.0, 0.25), (-1.3, 0.45, 0.285), (0.3, 0.45, 0.285)):
            with drawing.placed(turn=bearing), drawing.placed((0, radius, z)):
                framed(drawing, keyhole(0.06, -0.12, 0.13), 0.03)
        with drawing.placed((0, 0, 0.81), scale=0.62, turn=0.5):
            witch_cone(drawing, CLOTH, FRAME)


_SIDES = (FRONT, RIGHT, BACK, LEFT)
_CORNERS = ((1, 1, 0), (1, -1, 0), (-1, -1, 0), (-1, 1, 0))


@PIECES(0.1, filled=[HERE, DOWN], empty=[*_SIDES, *_CORNERS], covers=[*_SIDES, *_CORNERS])
def barrel_room(drawing: Drawing) -> None:
    rows = [(0.5, 1, 0, 0), (0.47, 0.1, 0.1, 0), (0.56, 0, 0.18, 0), (0.59, 0, 0.22, 0)]
    rows += [(0.56, 0, 0.22, 0), (0.49, 0.2, 0.18, 0), (0.5, 1, 0.1, 0)]
    with drawing.placed((0, 0, -0.5)):
        drawing.hat(rows, np.c_[[TRIM, WALL, WALL, WALL, WALL, TRIM]], capped=False)
    for turn in range(4):
        with drawing.placed(turn=turn), drawing.placed((0, 0.57, 0)):
            window(drawing, disc(0.11, 0, 8), 0.0)


@PIECES(
    3,
    filled=[HERE, (0, 2, 0)],
    empty=[FRONT, (0, 1, -1)],
    covers=[FRONT, (0, 2, 0), (0, 3, 0)],
)
def washing_line(drawing: Drawing) -> None:
    for cell, turn in ((HERE, 0), ((0, 2, 0), 2)):
        with drawing.wall(cell, turn):
            window(drawing, keyhole(0.12, -0.2, 0.2), 0.04)
    with drawing.placed((0.25, 0.49, 0.15), scale=(2, 1.02, 1.8)):
        streets.laundry(drawing)
