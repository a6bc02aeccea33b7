"""Trees, shrubs, grass and flowers."""

from functools import cache

import numpy as np

from ....core.arrays import lengths
from ....core.mesh import Mesh
from ....core.palette import ASHLAR, BLOSSOM, CLAY, FRAME, GOLD, LAWN, LEAVES, WOOD
from ....core.sketch import Sketch, disc, facing, rectangle
from ....lsystem import LSystem, grow_tree
from ....lsystem.species import GARDEN_CYPRESS, GARDEN_TREE


@cache
def _grown(rules: str, leaf: str, *, radius: float, height: float) -> Mesh:
    """An L-system's tree, fitted to the room that a prop has."""
    model = grow_tree(
        LSystem.from_text(f"#define LEAF {leaf}\n{rules}"), height=height, detail=2, roots=False
    )
    squeeze = radius / lengths(model.points[:, :2]).max()
    return model.at(model.points * (squeeze, squeeze, 1))


def tree(sketch: Sketch) -> None:
    sketch.add(_grown(GARDEN_TREE, "GREEN", radius=0.31, height=0.94))


def blossom_tree(sketch: Sketch) -> None:
    sketch.add(_grown(GARDEN_TREE, "BLOSSOM", radius=0.31, height=0.94))


def street_tree(sketch: Sketch) -> None:
    tree(sketch)
    profile = [(0.13, 0), (0.13, 0.045), (0.1, 0.045), (0.1, 0.03), (0.02, 0.035)]
    sketch.lathe(profile, [ASHLAR, ASHLAR, ASHLAR, LAWN])


def cypress(sketch: Sketch) -> None:
    sketch.add(_grown(GARDEN_CYPRESS, "DARK", radius=0.135, height=0.88))


def pot(sketch: Sketch) -> None:
    profile = [(0.034, 0), (0.05, 0.085), (0.056, 0.085), (0.056, 0.1)]
    sketch.lathe(profile, CLAY, sides=6, at=(0, 0.085, 0))
    sketch.ball((0, 0.085, 0.18), 0.074, LEAVES, stretch=1.25)


def potted_tree(sketch: Sketch) -> None:
    tub = [(0.06, 0), (0.085, 0.11), (0.093, 0.11), (0.093, 0.13), (0.012, 0.125), (0.01, 0.3)]
    sketch.lathe(tub, [CLAY, CLAY, CLAY, WOOD - 2, WOOD], sides=7)
    sketch.ball((0, 0, 0.38), 0.135, LEAVES + 1)
    for angle, height in ((0.4, 0.42), (2.3, 0.35), (4.4, 0.44)):
        sketch.ball((0.122 * np.cos(angle), 0.122 * np.sin(angle), height), 0.022, GOLD)


def pergola(sketch: Sketch) -> None:
    for x, y in rectangle((-0.16, 0.16), (-0.16, 0.16)):
        sketch.beam([(x, y, 0), (x, y, 0.46)], 0.024, FRAME)
    for y in (-0.16, 0.16):
        sketch.beam([(-0.21, y, 0.47), (0.21, y, 0.47)], 0.028, FRAME)
    for x in (-0.16, -0.053, 0.053, 0.16):
        sketch.beam([(x, -0.21, 0.492), (x, 0.21, 0.492)], 0.018, FRAME)
    for x, y, paint in ((0.1, 0.09, LEAVES), (-0.04, 0.12, BLOSSOM), (0.12, -0.05, BLOSSOM)):
        sketch.ball((x, y, 0.52), 0.095, paint, stretch=0.5)
    sketch.box((-0.12, 0.12), (-0.11, -0.03), (0, 0.095), WOOD + 1)


def ivy(sketch: Sketch) -> None:
    sketch.beam([(0.02, 0.03, 0), (0.0, 0.02, 0.16), (-0.03, 0.012, 0.3)], 0.016, WOOD - 1)
    clumps = (
        (0.03, 0.15, 0.07),
        (-0.04, 0.27, 0.1),
        (0.07, 0.35, 0.08),
        (-0.07, 0.44, 0.075),
        (0.04, 0.5, 0.062),
    )
    for index, (x, z, radius) in enumerate(clumps):
        layers = ((1, -0.004), (0.85, 0.022), (0.45, 0.036 + 0.004 * index))
        rings = [facing(disc(radius * size, z, 7) + (x, 0), y) for size, y in layers]
        paint = LEAVES + index % 2
        sketch.loft(rings, paint, caps=(None, paint + 1), smooth=True)


def planter(sketch: Sketch) -> None:
    sketch.box((-0.14, 0.14), (0.02, 0.11), (0, 0.075), WOOD)
    for x, paint in ((-0.088, LEAVES), (0, BLOSSOM), (0.088, LEAVES + 1)):
        sketch.ball((x, 0.068, 0.105), 0.057, paint)


def bush(sketch: Sketch) -> None:
    sketch.ball((0, 0.085, 0.075), 0.08, LEAVES + 1, stretch=1.2)


def hedge(sketch: Sketch) -> None:
    for x, radius, paint in (
        (-0.1, 0.066, LEAVES - 1),
        (0, 0.08, LEAVES),
        (0.105, 0.062, LEAVES + 1),
    ):
        sketch.ball((x, radius + 0.005, radius * 0.9), radius, paint, stretch=1.2)


def grass(sketch: Sketch) -> None:
    for blade, height in enumerate((0.075, 0.055, 0.065)):
        out = np.array([np.cos(blade * 2.1), np.sin(blade * 2.1), 0])
        across = np.array([-out[1], out[0], 0]) * 0.011
        tip = out * 0.036 + (0, 0, height)
        sketch.face([out * 0.008 - across, out * 0.008 + across, tip], LAWN + blade)


def flower(sketch: Sketch) -> None:
    sketch.lathe([(0.004, 0), (0.003, 0.075)], LEAVES, sides=3)
    profile = [(0.005, 0.07), (0.026, 0.088), (0.009, 0.09), (0.004, 0.098)]
    sketch.lathe(profile, [BLOSSOM, BLOSSOM + 2, GOLD], sides=5)
