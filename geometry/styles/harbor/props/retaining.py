"""What carries raised ground, and what breaks up its walls. Those on walls have one at y = 0."""

import numpy as np

from ....core.palette import ASHLAR, CLAY, FOAM, GOLD, IRON, LEAVES, STONE, WALL, WATER
from ....core.sketch import Sketch, arched, disc, facing, rectangle
from ....town.colliders import GAP, stacked_box
from ....town.props import Prop
from ..measures import MEASURES
from .masonry import SUNK, frame

ARCH_HEIGHT = PIER_HEIGHT = MEASURES.layer_height  # as they are drawn
_PIER = 0.24  # its half width


def blind_arch(sketch: Sketch) -> None:
    outer, inner = arched(0.215, -0.008, ARCH_HEIGHT), arched(0.17, -0.004, ARCH_HEIGHT - 0.045)
    frame(sketch, outer, inner, 0.035, ASHLAR - 1, WALL - 2)


def wall_pier(sketch: Sketch) -> None:
    """A battered buttress."""
    steps = ((0.17, 0), (0.06, 0.93), (0, 1))
    rings = [
        [(x, y, z * PIER_HEIGHT) for x, y in rectangle((-0.1, 0.1), (SUNK, out))]
        for out, z in steps
    ]
    sketch.loft(rings, [[WALL], [ASHLAR - 1]], caps=(WALL, None))


def _wall_pier_collider(sketch: Sketch) -> None:
    sketch.box((-0.1, 0.1), (SUNK, 0.15), (0, 0.5 * PIER_HEIGHT), STONE)


def wall_fountain(sketch: Sketch) -> None:
    frame(sketch, arched(0.17, 0, 0.56), arched(0.125, 0.1, 0.51), 0.035, ASHLAR, WALL - 3)
    angles = np.linspace(0, np.pi, 6)
    steps = ((0.8, 0), (1, 0.13), (1, 0.16), (0.8, 0.16), (0.8, 0.135))
    rings = [
        [(0.16 * size * np.cos(a), 0.15 * size * np.sin(a), z) for a in angles] for size, z in steps
    ]
    sketch.loft(rings, ASHLAR, caps=(None, WATER + 2))
    sketch.plate(disc(0.04, 0.37, 6), (0, 0.035), GOLD)
    sketch.beam([(0, 0.03, 0.36), (0, 0.07, 0.32), (0, 0.085, 0.13)], 0.014, FOAM)


def _fountain_collider(sketch: Sketch) -> None:
    sketch.box((-0.14, 0.14), (SUNK, 0.13), (0, 0.4), STONE)


def niche(sketch: Sketch) -> None:
    """An urn under an arch. Its origin is at its sill."""
    frame(sketch, arched(0.115, 0, 0.36), arched(0.08, 0.03, 0.325), 0.035, ASHLAR, WALL - 4)
    sketch.plate(rectangle((-0.13, 0.13), (-0.03, 0.004)), (SUNK, 0.07), ASHLAR)
    urn = [(0.025, 0), (0.045, 0.06), (0.04, 0.1), (0.025, 0.12), (0.035, 0.14)]
    sketch.lathe(urn, CLAY, sides=6, at=(0, 0.03, 0))
    for x, z in ((-0.03, 0.15), (0.03, 0.155), (0, 0.19)):
        sketch.ball((x, 0.04, z), 0.032, LEAVES, stretch=0.8)


def hanging_ivy(sketch: Sketch) -> None:
    """It hangs from its origin."""
    clumps = ((-0.08, -0.04, 0.11), (0.08, -0.06, 0.1), (-0.02, -0.17, 0.1), (0.1, -0.21, 0.06))
    for index, (x, z, radius) in enumerate((*clumps, (-0.06, -0.3, 0.065), (-0.04, -0.4, 0.04))):
        layers = ((1, -0.01), (0.85, 0.035), (0.45, 0.05 + 0.004 * index))
        rings = [facing(disc(radius * size, z, 6) + (x, 0), y) for size, y in layers]
        paint = LEAVES + index % 2
        sketch.loft(rings, paint, caps=(None, paint + 1), smooth=True)


def pier(sketch: Sketch) -> None:
    """One layer of a stone pier."""
    profile = [(_PIER, 0), (_PIER, PIER_HEIGHT)]
    sketch.lathe(profile, STONE)


def pier_head(sketch: Sketch) -> None:
    """The highest layer, which spreads to carry its cell."""
    steps = ((0, 0), (0, 0.5), (0.03, 0.52), (0.03, 0.57), (0, 0.58), (0.04, 0.8), (0.17, 1))
    paints = [STONE, *[ASHLAR - 1] * 3, STONE, STONE]
    sketch.lathe([(_PIER + out, z * PIER_HEIGHT) for out, z in steps], paints)


def _pier_collider(sketch: Sketch) -> None:
    side = (-0.85 * _PIER, 0.85 * _PIER)
    stacked_box(sketch, side, side, (GAP, PIER_HEIGHT), 3)


def culvert(sketch: Sketch) -> None:
    """The face of a low bridge, with a dark arch over the water. Its origin is on the water."""
    top = MEASURES.quay * MEASURES.layer_height - 0.012
    angles = np.linspace(0, np.pi, 8)
    arch = np.vstack([(-1, -0.3), (1, -0.3), np.column_stack([np.cos(angles), np.sin(angles)])])
    sketch.plate(rectangle((-0.42, 0.42), (-0.1, top)), (-0.3, 0), STONE)
    outer, inner = arch * (0.36, top - 0.04), arch * (0.29, top - 0.11)
    frame(sketch, outer, inner, 0.03, ASHLAR, IRON - 5)


RETAINING = {
    "blind arch": Prop(blind_arch, wall=0.46),
    "wall pier": Prop(wall_pier, wall=0.3, depth=0.17, collider=_wall_pier_collider),
    "wall fountain": Prop(wall_fountain, wall=0.42, depth=0.15, collider=_fountain_collider),
    "niche": Prop(niche, wall=0.34),
    "hanging ivy": Prop(hanging_ivy, wall=0.4),
    "pier": Prop(pier, collider=_pier_collider),
    "pier head": Prop(pier_head, collider=_pier_collider),
    "culvert": Prop(culvert),
}
