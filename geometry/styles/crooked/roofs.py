"""Pieces for the top faces. They start at the walls' line, where the eaves take over."""

import numpy as np

from ...core import palette
from ...core.palette import ACCENT, CLOTH, FRAME, GOLD, IRON, ROOF, TRIM, WALL, WOOD
from ...core.sketch import Point, disc
from ...house.pieces import STEPS
from ...kits.pieces import Triple
from ..harbor.props import plants, roofs, streets
from .openings import door, keyhole, window
from .sketch import BACK, FRONT, HERE, LEFT, RIGHT, UP, PieceGroup, PieceSketch, arc, curl

PIECES = PieceGroup()

TOP = (0, 0, 0.5)
_LOW = {"empty": [UP], "covers": [UP, (0, 0, 2)]}
_TALL = {"empty": [UP, (0, 0, 2)], "covers": [UP, (0, 0, 2)]}
_IN_THE_OPEN = [UP, (0, 0, 2), (1, 0, 1), (-1, 0, 1), (0, 1, 1), (0, -1, 1)]
_TOWER = {"empty": [*_IN_THE_OPEN, FRONT, LEFT, RIGHT], "covers": [UP, (0, 0, 2)]}

_WITCH = [(0.5, 1, 0, 0), (0.42, 0.6, 0.14, 0), (0.35, 0.2, 0.2, -0.04), (0.335, 0.1, 0.12, -0.06)]
_WITCH += [(0.26, 0, 0.24, -0.1), (0.19, 0, 0.28, 0), (0.135, 0, 0.24, 0.35), (0.09, 0, 0.2, 0.95)]
_WITCH += [(0.05, 0, 0.18, 1.6), (0.012, 0, 0.2, 2.3)]
_ONION = [(0.3, 0, 0, 0), (0.39, 0, 0.04, 0), (0.47, 0, 0.06, 0), (0.53, 0, 0.08, 0.0)]
_ONION += [(0.56, 0, 0.1, 0), (0.555, 0, 0.1, 0.01), (0.52, 0, 0.1, 0.02), (0.45, 0, 0.09, 0.04)]
_ONION += [(0.36, 0, 0.09, 0.06), (0.26, 0, 0.08, 0.09), (0.175, 0, 0.08, 0.12)]
_ONION += [(0.11, 0, 0.09, 0.12), (0.07, 0, 0.09, 0.08), (0.02, 0, 0.24, -0.1)]


def _block(length: int, width: int, headroom: int) -> dict[str, list[Triple]]:
    """The marks of a roof over several cells."""
    cells = [(x, y, 0) for x in range(length) for y in range(width)]
    covers = [(x, y, 1) for x in range(2 * length - 1) for y in range(2 * width - 1)]
    return {
        "filled": cells,
        "empty": [(x, y, z + 1) for x, y, _ in cells for z in range(headroom)],
        "covers": covers + [(2 * x, 2 * y, 2) for x, y, _ in cells],
    }


def witch_cone(sketch: PieceSketch, paint: int = ROOF, band: int = TRIM) -> None:
    tip = sketch.hat(_WITCH, np.c_[[paint, paint, band, *[paint] * 6]])
    sketch.ball(tip, 0.055, GOLD)


def _onion(sketch: PieceSketch) -> None:
    drum = [(0.5, 1, 0, 0), (0.36, 0.3, 0.14, 0), (0.3, 0, 0.16, 0)]
    drum += [(0.36, 0, 0.03, 0), (0.28, 0, 0.05, 0)]
    sketch.hat(drum, np.c_[[ROOF, ROOF, TRIM, TRIM]])
    with sketch.placed((0, 0, 0.36)):
        tip = sketch.hat(_ONION, [CLOTH, CLOTH, FRAME, FRAME] * STEPS, twist=0.09)
        sketch.ball(tip, 0.058, GOLD)


def _chimney(sketch: PieceSketch, at: Point, height: float) -> None:
    """A stack that zigzags, and is widest at the top."""
    rows = [(0, 0, 0.085), (0.02, 0.35, 0.07), (-0.07, 0.56, 0.065), (0.05, 0.78, 0.075)]
    rows += [(0.07, 0.92, 0.1), (0.07, 0.92, 0.13)]
    rows += [(0.08, 1, 0.135), (0.08, 1, 0.08), (0.075, 0.95, 0.07)]
    square = np.array([(1, -1, 0), (1, 1, 0), (-1, 1, 0), (-1, -1, 0)])
    rings = [square * half + (x, x / 2, z * height) + at for x, z, half in rows]
    sketch.loft(rings, np.c_[[*[WALL] * 4, FRAME - 1, FRAME, FRAME, IRON]], caps=(None, IRON - 3))


def _stovepipe(sketch: PieceSketch, at: Point) -> None:
    path = np.array(
        [(0, 0, 0), (0, 0, 0.4), (0, 0.13, 0.5), (0, 0.15, 0.66), (0, 0.04, 0.78), (0, 0.03, 0.95)]
    )
    sketch.tube(path + at, 0.04, [IRON + 2, IRON + 1])
    sketch.lathe([(0.11, 0), (0.005, 0.13)], TRIM, sides=6, at=path[-1] + at)


def _saddle(sketch: PieceSketch, length: int, width: int, height: float) -> None:
    """A sway-backed roof along x with a window in each gable. It starts over the cell at 0."""
    shares = np.linspace(-1, 1, 2 * STEPS + 1)
    rises = np.interp(np.abs(shares), (0, 0.25, 0.5, 0.75, 1), (1, 0.66, 0.38, 0.16, 0))
    ends = np.linspace(-1, 1, STEPS * length + 1)

    def section(end: float, inset: float = 0.0, drop: float = 0.0) -> np.ndarray:
        x = end * (length / 2 - inset + 0.07 * rises * end**2)
        z = np.maximum(rises * height * (0.8 + 0.3 * end**2) - drop, 0)
        return np.column_stack([x, -shares * width / 2, z])

    with sketch.placed(((length - 1) / 2, (width - 1) / 2, 0.5)):
        for half in (slice(0, STEPS + 1), slice(STEPS, None)):
            sketch.loft([section(end)[half] for end in ends], ROOF, closed=False, smooth=True)
        sketch.tube([section(end)[STEPS] for end in ends[:: 1 + (length > 1)]], 0.04, TRIM, 4)
        for turn in (0, 2):
            with sketch.placed(turn=turn):
                rim, gable = section(1), section(1, inset=0.08)
                gable[:, 0] = length / 2 - 0.08
                foot = gable * (1, 1, 0)
                # The ledge runs on under the eave, which has fewer points and would leave a crack.
                ledge = [foot, foot + (0.08, 0, 0), foot + (0.1, 0, -0.04)]
                sketch.loft([gable, *ledge], np.c_[[WALL, TRIM, TRIM]], closed=False)
                sketch.loft([rim - (0, 0, 0.03), gable], TRIM - 1, closed=False)
                sketch.tube(rim + (-0.02, 0, 0.005), 0.045, TRIM, 4)
                with sketch.placed(rim[STEPS], turn=-1):
                    finial = curl((0, -0.04, 0), 0.3, 0.5, 0.95, 8)
                    sketch.tube(finial, np.linspace(0.042, 0.018, 9), TRIM, 4)
                center = (length / 2 - 0.08, 0, height * 0.33)
                with sketch.placed(center, turn=-1, scale=width**0.7):
                    window(sketch, disc(0.09, 0, 8), 0.0, border=0.035)


def _railed_platform(sketch: PieceSketch) -> None:
    _platform(sketch, palette.PAVING + 2)
    ring = arc(np.linspace(0, 2 * np.pi, 13) + np.pi / 12)
    sketch.tube(ring * 0.47 + (0, 0, 0.42), 0.02, TRIM, 3)
    for way in ring[:-1]:
        sketch.tube([way * 0.41 + (0, 0, 0.2), way * 0.47 + (0, 0, 0.42)], 0.015, FRAME, 3)


def _platform(sketch: PieceSketch, paint: int) -> None:
    rows = [(0.5, 1, 0, 0), (0.42, 0.3, 0.13, 0), (0.46, 0, 0.08, 0), (0.41, 0, 0.005, 0)]
    sketch.hat([*rows, (0.01, 0, 0.01, 0)], np.c_[[ROOF, FRAME, FRAME, paint]])


@PIECES(0, empty=[UP], covers=[UP])
def low_roof(sketch: PieceSketch) -> None:
    with sketch.placed(TOP):
        sketch.hat([(0.5, 1, 0, 0), (0.27, 1, 0.1, 0), (0.01, 1, 0.14, 0)], ROOF)


@PIECES(1.0, **_LOW)
def gable_roof(sketch: PieceSketch) -> None:
    _saddle(sketch, 1, 1, 0.75)


@PIECES(0.7, **_TALL)
def chimney_roof(sketch: PieceSketch) -> None:
    _saddle(sketch, 1, 1, 0.7)
    _chimney(sketch, (0.1, 0.24, 0.6), 1.05)


@PIECES(0.5, **_TALL)
def witch_hat(sketch: PieceSketch) -> None:
    with sketch.placed(TOP):
        witch_cone(sketch)


@PIECES(3.5, **_TOWER)
def tall_witch_hat(sketch: PieceSketch) -> None:
    with sketch.placed(TOP, scale=(1, 1, 1.25)):
        witch_cone(sketch, ACCENT + 2, GOLD)


@PIECES(5, **_TOWER)
def onion_dome(sketch: PieceSketch) -> None:
    with sketch.placed(TOP):
        _onion(sketch)


@PIECES(2.5, **_TOWER)
def stacked_spire(sketch: PieceSketch) -> None:
    rows = [(0.5, 1, 0, 0), (0.3, 0.4, 0.2, 0), (0.2, 0, 0.24, 0.05), (0.46, 0, 0.02, 0.15)]
    rows += [(0.47, 0, 0.045, 0.15), (0.25, 0, 0.12, 0.1), (0.13, 0, 0.24, -0.05)]
    rows += [(0.32, 0, 0.02, -0.22), (0.33, 0, 0.04, -0.22), (0.15, 0, 0.12, -0.15)]
    rows += [(0.02, 0, 0.36, 0)]
    with sketch.placed(TOP):
        tip = sketch.hat(rows, np.c_[[ROOF, ROOF, *[TRIM - 1, TRIM, CLOTH, CLOTH] * 2]])
        sketch.prop(roofs.pennant, tip, 1.2)


@PIECES(0.22, **_LOW)
def terrace(sketch: PieceSketch) -> None:
    with sketch.placed(TOP):
        _railed_platform(sketch)
        sketch.prop(streets.parasol, (0, 0, 0.22), 1.4)


@PIECES(0.25, **_TALL)
def tufted_tree(sketch: PieceSketch) -> None:
    trunk = [(0, 0, 0.2), (0.05, 0, 0.45), (-0.03, 0.03, 0.7), (-0.1, 0, 0.9), (-0.05, 0, 1.1)]
    with sketch.placed(TOP):
        _platform(sketch, palette.LAWN)
        sketch.tube(trunk, 0.03, [WOOD, FRAME])
        sketch.ball(trunk[-1], 0.25, palette.LEAVES + 1, stretch=0.85)
        sketch.ball((0.02, 0, 1.4), 0.13, palette.LEAVES + 1)
        sketch.prop(roofs.gull, (0.25, 0.2, 0.23), 1.8)


@PIECES(5, **_block(2, 1, 1))
def long_roof(sketch: PieceSketch) -> None:
    _saddle(sketch, 2, 1, 0.85)


@PIECES(7, **_block(2, 1, 2))
def long_roof_with_chimney(sketch: PieceSketch) -> None:
    _saddle(sketch, 2, 1, 0.95)
    _chimney(sketch, (0.9, 0.22, 0.6), 1.3)


@PIECES(16, **_block(3, 1, 2))
def longest_roof(sketch: PieceSketch) -> None:
    _saddle(sketch, 3, 1, 1.0)
    _chimney(sketch, (0.2, -0.22, 0.6), 1.35)
    _stovepipe(sketch, (1.7, 0.2, 0.7))
    sketch.prop(roofs.dormer, (1, 0.43, 0.68), 1.6)


@PIECES(22, **_block(2, 2, 2))
def great_gable(sketch: PieceSketch) -> None:
    _saddle(sketch, 2, 2, 1.55)
    _chimney(sketch, (0.85, 0.05, 0.9), 1.5)
    _stovepipe(sketch, (0.1, 1.0, 0.95))
    sketch.prop(roofs.dormer, (0.65, 1.32, 0.75), 2.0)


@PIECES(12, **_block(2, 2, 3))
def great_hat(sketch: PieceSketch) -> None:
    with sketch.placed((0.5, 0.5, 0.5), scale=(2, 2, 1.7)):
        witch_cone(sketch)
    _stovepipe(sketch, (-0.15, 0.9, 0.7))
    for turn in (0, 2):
        with sketch.placed((0.5, 0.5, 0), turn=turn):
            sketch.prop(roofs.dormer, (0, 0.9, 0.72), 1.9)


@PIECES(
    3,
    filled=[HERE, (0, -1, 1)],
    empty=[UP, FRONT, (0, 1, 1), (1, 0, 1), (-1, 0, 1)],
    covers=[UP, (0, 0, 2), (0, -1, 2)],
)
def roof_terrace_with_door(sketch: PieceSketch) -> None:
    with sketch.on_wall(np.add(BACK, UP)):
        door(sketch, keyhole(0.15, -0.28, 0.28))
    with sketch.placed(TOP):
        _railed_platform(sketch)
        sketch.prop(plants.pot, (0.15, 0.05, 0.22), 1.5)
