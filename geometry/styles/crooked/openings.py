"""Windows, doors and awnings. The wall is y = 0, and +y is outdoors."""

import numpy as np

from ...core.arrays import Floats
from ...core.palette import ACCENT, ASHLAR, BLOSSOM, CLOTH, FRAME, GLASS, GOLD, LEAVES, WOOD
from ...core.sketch import disc, facing, rectangle
from ...house.pieces import STEPS
from .sketch import PieceSketch, arc

# Depths that are far enough out that no bent wall comes through, and far enough in to leave no gap.
PANE, FRAME_FRONT, SUNK = 0.032, 0.068, -0.03
_TALL = 0.55  # Above this an opening is made in strips, to bend with its wall.


def keyhole(half: float, bottom: float, top: float, foot: float = 0.78) -> Floats:
    """A round-headed outline that narrows towards its foot."""
    head = half * (arc(np.linspace(0, np.pi, 6))[:, :2] - (0, 1)) + (0, top)
    levels = np.arange(np.ceil(bottom * STEPS + 0.5), (top - half) * STEPS - 0.3) / STEPS
    heights = np.r_[bottom, levels if top - bottom > _TALL else []]
    rows = (heights - bottom)[:, None] / (top - half - bottom)
    side = np.array([half * foot, bottom]) * (1 - rows) + head[0] * rows
    return np.concatenate([side[:1] * (-1, 1), side, head, side[:0:-1] * (-1, 1)])


def framed(
    sketch: PieceSketch, outline: Floats, border: float, inside: int = GLASS, frame: int = FRAME
) -> None:
    middle = (outline.max(axis=0) + outline.min(axis=0)) / 2
    outer = middle + (outline - middle) * (1 + 2 * border / np.ptp(outline, axis=0))
    rings = [facing(outer, SUNK), facing(outer, FRAME_FRONT), facing(outline, PANE)]
    is_tall = np.ptp(outline[:, 1]) > _TALL
    sketch.loft(rings, [[frame - 1], [frame]], caps=(None, None if is_tall else inside))
    if is_tall:
        strips = [facing([(-x, z), (x, z)], PANE) for x, z in outline if x > 0]
        sketch.loft(strips, inside, closed=False)


def window(sketch: PieceSketch, outline: Floats, *bars: float, border: float = 0.045) -> None:
    framed(sketch, outline, border)
    (left, bottom), (right, top), half = outline.min(axis=0), outline.max(axis=0), 0.012
    middle, heights = (left + right) / 2, [bottom, *bars, top]
    upright = [facing([(middle - half, z), (middle + half, z)], PANE + 0.02) for z in heights]
    sketch.loft(upright, FRAME, closed=False)
    for z in bars:
        sketch.face(facing(rectangle((left, right), (z - half, z + half)), PANE + 0.013), FRAME)


def flower_box(sketch: PieceSketch, z: float, half: float) -> None:
    section = [(SUNK, z - 0.09), (0.1, z - 0.09), (0.14, z), (SUNK, z)]
    sketch.moulding(section, WOOD, (-half, half))
    for x, paint in ((-0.62, BLOSSOM), (0, LEAVES + 1), (0.62, BLOSSOM - 1)):
        with sketch.placed((x * half, 0.09, z + 0.02), scale=1.5):
            sketch.ball((0, 0, 0), 0.05, paint)


def awning(sketch: PieceSketch, z: float, half: float, depth: float) -> None:
    """A striped, rounded hood."""
    plan = arc(np.linspace(0, np.pi, 8))
    rings = [
        plan * (half * r, depth * r, 0) + (0, SUNK, z + up)
        for r, up in ((0.02, 0.02), (1, -0.03), (1.04, 0.03), (0.72, 0.15), (0.02, 0.22))
    ]
    sketch.loft(rings, [CLOTH, FRAME] * 3 + [CLOTH], closed=False)


def door(sketch: PieceSketch, outline: Floats) -> None:
    framed(sketch, outline, 0.05, ACCENT)
    bottom, top = outline[:, 1].min(), outline[:, 1].max()
    sketch.face(facing(disc(0.065, top - 0.17, 8), PANE + 0.014), GLASS)
    sketch.ball((-0.09, PANE + 0.025, bottom + 0.25), 0.024, GOLD)


def doorstep(sketch: PieceSketch) -> None:
    with sketch.placed((0, 0.02, -0.5), scale=(1, 0.8, 1)):
        sketch.lathe([(0.3, -0.01), (0.29, 0.035), (0.22, 0.036), (0.21, 0.075)], ASHLAR)
