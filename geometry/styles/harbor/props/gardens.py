"""The borders and beds of gardens."""

import numpy as np

from ....core.palette import ASHLAR, BLOSSOM, CLOTH, GOLD, LEAVES, WOOD
from ....core.sketch import Sketch
from ....town.colliders import GUARD_HEIGHT, post
from ....town.props import Prop
from .parapets import LENGTH


def kerb(sketch: Sketch) -> None:
    """It is stretched along x to its place, like a parapet, and is low enough to step over."""
    sketch.box((-LENGTH / 2, LENGTH / 2), (-0.025, 0.025), (-0.01, 0.03), ASHLAR - 1)


def clipped_hedge(sketch: Sketch) -> None:
    section = np.array([(-0.05, -0.01), (0.05, -0.01), (0.06, 0.14), (0.03, 0.2), (-0.03, 0.2)])
    section = np.vstack([section, (-0.06, 0.14)])
    steps = ((-1, 0.8), (-0.85, 1), (-0.3, 0.93), (0.3, 1.04), (0.85, 0.97), (1, 0.8))
    rings = [[(x * LENGTH / 2, *each) for each in section * size] for x, size in steps]
    sketch.loft(rings, LEAVES + np.array([-2, -1, 0, 1, 0, -1]), caps=(LEAVES - 1, LEAVES - 1))


def _hedge_collider(sketch: Sketch) -> None:
    sketch.box((-0.45 * LENGTH, 0.45 * LENGTH), (-0.04, 0.04), (0, GUARD_HEIGHT), LEAVES)


def flower_bed(sketch: Sketch) -> None:
    profile = [(0.25, 0), (0.25, 0.06), (0.215, 0.06), (0.215, 0.045), (0.02, 0.07)]
    sketch.lathe(profile, [ASHLAR - 1, ASHLAR, ASHLAR - 1, WOOD - 3])
    sketch.ball((0, 0, 0.13), 0.085, LEAVES + 1)
    for index, angle in enumerate(np.arange(8) * np.pi / 4):
        center = (0.145 * np.cos(angle), 0.145 * np.sin(angle), 0.085)
        sketch.ball(center, 0.055, (CLOTH, BLOSSOM, CLOTH, GOLD)[index % 4])


def vegetable_bed(sketch: Sketch) -> None:
    sketch.box((-0.22, 0.22), (-0.17, 0.17), (0, 0.055), WOOD)
    sketch.box((-0.2, 0.2), (-0.15, 0.15), (0.055, 0.064), WOOD - 4)
    for row, y in enumerate((-0.095, 0, 0.095)):
        for x in np.linspace(-0.145, 0.145, 4):
            sketch.ball((x, y, 0.08), 0.04, GOLD - 1 if row == 1 else LEAVES + 2)


GARDENS = {
    "kerb": Prop(kerb),
    "clipped hedge": Prop(clipped_hedge, collider=_hedge_collider),
    "flower bed": Prop(flower_bed, room=0.3, collider=post(0.2)),
    "vegetable bed": Prop(vegetable_bed, room=0.33, collider=post(0.2)),
}
