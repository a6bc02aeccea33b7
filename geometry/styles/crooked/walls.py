"""Pieces for the upright faces."""

import numpy as np

from ...core.palette import ACCENT, ASHLAR, CLOTH, FRAME, GLASS, GOLD, IRON, LAMP, ROOF, TRIM, WALL
from ...core.sketch import disc, rectangle
from ..harbor.props import plants, streets, walls
from .openings import SUNK, awning, door, doorstep, flower_box, framed, keyhole, window
from .sketch import DOWN, FRONT, HERE, UP, PieceGroup, PieceSketch, arc, curl

PIECES = PieceGroup()

# Faces to either side of the cell in front. Two pieces that cover them cannot be neighbors.
SIDE_FACES = ((1, 2, 0), (-1, 2, 0))
SIDE_CELLS = ((1, 1, 0), (-1, 1, 0))  # the cells beyond those faces, which must be empty
_FLAT = {"empty": [FRONT], "covers": [FRONT]}
_ON_GROUND = {**_FLAT, "ground": [DOWN]}
# These stand out from the wall, so they keep other pieces out of the cell in front.
_JUTTING = {"empty": [FRONT, (0, 1, -1), *SIDE_CELLS], "covers": [FRONT, (0, 2, 0), *SIDE_FACES]}
_DOOR = {**_ON_GROUND, "empty": [FRONT, *SIDE_CELLS], "covers": [FRONT, *SIDE_FACES]}


@PIECES(1.4, **_FLAT)
def wall(sketch: PieceSketch) -> None:
    sketch.wall()


@PIECES(2, **_FLAT)
def round_window(sketch: PieceSketch) -> None:
    with sketch.on_wall():
        window(sketch, disc(0.16, 0.0, 10), 0.0, border=0.055)


@PIECES(2.5, **_FLAT)
def arched_window(sketch: PieceSketch) -> None:
    with sketch.on_wall():
        window(sketch, keyhole(0.15, -0.22, 0.23), 0.05)
        sketch.plate(rectangle((-0.2, 0.2), (-0.29, -0.24)), (SUNK, 0.1), FRAME)


@PIECES(1.6, **_FLAT)
def shuttered_window(sketch: PieceSketch) -> None:
    with sketch.on_wall():
        window(sketch, np.array([(-0.09, -0.19), (0.1, -0.17), (0.14, 0.2), (-0.15, 0.15)]), 0.02)
        right = [(0.15, -0.2), (0.27, -0.22), (0.35, 0.22), (0.2, 0.22)]
        left = [(-0.26, -0.26), (-0.14, -0.21), (-0.21, 0.17), (-0.35, 0.13)]
        for shutter in (right, left):
            sketch.plate(shutter, (SUNK, 0.045), ACCENT)


@PIECES(1.2, **_FLAT)
def flower_window(sketch: PieceSketch) -> None:
    with sketch.on_wall():
        window(sketch, keyhole(0.14, -0.15, 0.24, 0.9), 0.07)
        flower_box(sketch, -0.19, 0.2)


@PIECES(1, **_FLAT)
def odd_windows(sketch: PieceSketch) -> None:
    with sketch.on_wall():
        framed(sketch, keyhole(0.075, -0.25, 0.06) + (-0.15, 0), 0.04)
        framed(sketch, keyhole(0.075, -0.08, 0.23) + (0.15, 0), 0.04)


@PIECES(1.3, filled=[HERE, UP], **_FLAT)
def awning_window(sketch: PieceSketch) -> None:
    with sketch.on_wall():
        outline = np.array([(-0.12, -0.24), (0.12, -0.24), (0.16, 0.14), (-0.16, 0.14)])
        window(sketch, outline, -0.07)
        awning(sketch, 0.13, 0.28, 0.26)


@PIECES(0.5, filled=[HERE, DOWN, (0, 0, -2)], empty=[FRONT, UP], covers=[FRONT])
def clock(sketch: PieceSketch) -> None:
    with sketch.on_wall():
        sketch.prop(walls.clock, (0, 0, -0.17), 2.0)


@PIECES(
    0.1, filled=[HERE, UP, DOWN], empty=[FRONT, (0, 1, 1)], covers=[FRONT, (0, 1, 1), (0, 1, 2)]
)
def tall_window(sketch: PieceSketch) -> None:
    sketch.wall(UP)
    with sketch.on_wall():
        window(sketch, keyhole(0.2, -0.15, 1.2, 0.55), 0.0, 0.25, 0.5, 0.75, 1.0, border=0.055)
        flower_box(sketch, -0.2, 0.19)


@PIECES(12, **_DOOR)
def hooded_door(sketch: PieceSketch) -> None:
    with sketch.on_wall():
        door(sketch, keyhole(0.18, -0.43, 0.22))
        doorstep(sketch)
        awning(sketch, 0.22, 0.32, 0.3)


@PIECES(10, **_DOOR)
def lantern_door(sketch: PieceSketch) -> None:
    with sketch.on_wall():
        door(sketch, keyhole(0.2, -0.43, 0.25, 0.7))
        doorstep(sketch)
        sketch.tube(curl((0.35, SUNK, 0.12), 1.0, 0.4, -0.42, 5), 0.013, IRON, 3)
        lantern = [(0.02, -0.04), (0.05, 0.07), (0.065, 0.07), (0.008, 0.15)]
        sketch.lathe(lantern, [LAMP, IRON, IRON], sides=5, at=(0.35, 0.23, 0.06))
        sketch.prop(plants.pot, (-0.37, 0.04, -0.5), 1.3)


@PIECES(1.2, **_ON_GROUND)
def bench_window(sketch: PieceSketch) -> None:
    with sketch.on_wall():
        window(sketch, disc(0.13, 0.1, 10), 0.1)
        sketch.prop(streets.bench, (0, 0.06, -0.5), 1.5)
        sketch.prop(streets.cat, (0.08, 0.08, -0.345), 1.5)


@PIECES(1.6, **_JUTTING)
def bay_window(sketch: PieceSketch) -> None:
    profile = [(0.02, -0.52), (0.1, -0.36), (0.27, -0.24), (0.29, -0.14), (0.255, -0.13)]
    profile += [(0.3, 0.13), (0.32, 0.14), (0.38, 0.17), (0.2, 0.27), (0.02, 0.46)]
    paints = [TRIM, WALL, FRAME, FRAME, GLASS, FRAME, TRIM, ROOF, ROOF]
    plan = arc(np.linspace(-0.12, np.pi + 0.12, 5))
    with sketch.on_wall():
        sketch.loft([plan * r + (0, 0, z) for r, z in profile], np.c_[paints], closed=False)
        for way in plan:
            sketch.tube([way * 0.258 + (0, 0, -0.14), way * 0.302 + (0, 0, 0.14)], 0.024, FRAME, 4)


@PIECES(1.5, **_JUTTING)
def balcony(sketch: PieceSketch) -> None:
    plan = arc(np.linspace(-0.08, np.pi + 0.08, 8))
    bowl = [(0.02, -0.66), (0.1, -0.53), (0.3, -0.44), (0.36, -0.36), (0.01, -0.355)]
    with sketch.on_wall():
        window(sketch, keyhole(0.15, -0.33, 0.25), 0.08)
        paints = [[CLOTH, FRAME] * 3 + [CLOTH]] * 3 + [[ASHLAR] * 7]
        sketch.loft([plan * r + (0, 0, z) for r, z in bowl], paints, closed=False)
        sketch.tube(plan * 0.41 + (0, 0, -0.13), 0.022, TRIM, 4)
        for way in plan[1:-1]:
            sketch.tube([way * 0.33 + (0, 0, -0.37), way * 0.41 + (0, 0, -0.13)], 0.015, FRAME, 3)


@PIECES(0.35, **_JUTTING)
def horn(sketch: PieceSketch) -> None:
    path = [(0, SUNK, -0.2), (0, 0.12, -0.27), (0, 0.24, -0.2), (0, 0.24, -0.05), (0, 0.22, 0.08)]
    path += [(0, 0.3, 0.19), (0, 0.41, 0.25), (0, 0.46, 0.275)]
    radii = [0.035, 0.035, 0.035, 0.038, 0.044, 0.06, 0.11, 0.19]
    with sketch.on_wall():
        framed(sketch, disc(0.05, -0.21, 6), 0.04, TRIM, TRIM)
        rings = sketch.tube(path, radii, GOLD, 8, is_open=True)
        throat = path[-2] + (rings[-1] - path[-1]) * 0.3
        sketch.loft([rings[-1], throat], GOLD - 2, caps=(None, IRON), smooth=True)
