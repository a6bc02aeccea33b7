"""Pieces for edges and corners, which lie over the joints between faces."""

import numpy as np

from ...core.palette import ASHLAR, FRAME, GOLD, IRON, ROOF, STONE, TRIM
from .sketch import ACROSS, DOWN, FRONT, HERE, RIGHT, UP, PieceGroup, PieceSketch, arc, curl

PIECES = PieceGroup()

# Sections slope everywhere, so that two which cross at an inner corner share no plane.
_EAVE = [(0.48, 0.36), (0.54, 0.39), (0.66, 0.385), (0.735, 0.42)]
_EAVE += [(0.74, 0.475), (0.63, 0.455), (0.5, 0.5)]
_EAVE_PAINTS = [FRAME, FRAME - 1, TRIM, TRIM, ROOF, ROOF]
_BAND = [(0.485, 0.455), (0.54, 0.495), (0.485, 0.535)]
_PLINTH = [(0.57, -0.51), (0.555, -0.42), (0.485, -0.38)]
_SILL = [(0.42, -0.495), (0.52, -0.55), (0.56, -0.48), (0.485, -0.42)]
_DIAGONAL = (1, 1, 0)
_BESIDE = [RIGHT, FRONT, _DIAGONAL]
_OVER, _UNDER = ([(x, y, z) for x, y, _ in _BESIDE] for z in (1, -1))


@PIECES(0, "upright seam", covers=[(1, 1, 0)])
@PIECES(0, "top seam", covers=[(0, 1, 1)])
@PIECES(0, "bottom seam", covers=[(0, 1, -1)])
@PIECES(0, "top joint", covers=[(1, 1, 1)])
@PIECES(0, "bottom joint", covers=[(1, 1, -1)])
@PIECES(1, "smooth wall", filled=[HERE, RIGHT], empty=[FRONT, _DIAGONAL], covers=[(1, 1, 0)])
def nothing(sketch: PieceSketch) -> None:
    """No model, where faces meet as they are. With these, any edge or corner can be covered."""


@PIECES(1, empty=[FRONT, UP, (0, 1, 1)], covers=[(0, 1, 1)])
def curled_eave(sketch: PieceSketch) -> None:
    sketch.moulding(_EAVE, _EAVE_PAINTS)


@PIECES(1, empty=[*_BESIDE, UP, *_OVER], covers=[(1, 1, 1)])
def eave_curl(sketch: PieceSketch) -> None:
    sketch.mitre(_EAVE, _EAVE_PAINTS, lift=0.12)
    with sketch.placed((0.715, 0.715, 0.555), turn=-0.5):
        sketch.tube(curl(HERE, 0.6, 0.34, 0.9, 7), np.linspace(0.034, 0.014, 8), TRIM, 4)


@PIECES(1, filled=[HERE, UP], empty=[FRONT, (0, 1, 1)], covers=[(0, 1, 1)])
def string_course(sketch: PieceSketch) -> None:
    sketch.moulding(_BAND, FRAME)


@PIECES(1, empty=[FRONT], ground=[DOWN], covers=[(0, 1, -1)])
def plinth(sketch: PieceSketch) -> None:
    sketch.moulding(_PLINTH, STONE + 1)


@PIECES(1, empty=_BESIDE, ground=[DOWN], covers=[(1, 1, -1)])
def plinth_corner(sketch: PieceSketch) -> None:
    profile = [(0.12, -0.51), (0.1, -0.38), (0.04, -0.33)]
    sketch.lathe(profile, STONE + 1, sides=6, at=(0.49, 0.49, 0))


@PIECES(1, empty=[FRONT, DOWN, (0, 1, -1)], covers=[(0, 1, -1)])
def jetty(sketch: PieceSketch) -> None:
    sketch.moulding(_SILL, TRIM)


@PIECES(1, empty=[*_BESIDE, DOWN, *_UNDER], covers=[(1, 1, -1)])
def pendant(sketch: PieceSketch) -> None:
    profile = [(0.005, -0.76), (0.05, -0.68), (0.02, -0.61), (0.09, -0.53), (0.08, -0.41)]
    sketch.lathe(profile, [GOLD, GOLD, TRIM, TRIM], sides=5, at=(0.49, 0.49, 0))


def _post(sketch: PieceSketch, top: float) -> None:
    plan = 0.062 * arc(np.linspace(-0.45, 0.95, 5) * np.pi)
    rings = [plan + (0.48, 0.48, z) for z in np.minimum(ACROSS, top)]
    sketch.loft(rings, FRAME, closed=False, caps=(ASHLAR, ASHLAR), smooth=True)


@PIECES(1, filled=[HERE, UP], empty=_BESIDE, covers=[_DIAGONAL])
def corner_post(sketch: PieceSketch) -> None:
    _post(sketch, 0.5)


@PIECES(1, empty=[*_BESIDE, UP], covers=[_DIAGONAL])
def post_under_eaves(sketch: PieceSketch) -> None:
    _post(sketch, 0.43)


@PIECES(0.2, filled=[HERE, RIGHT], empty=[FRONT, _DIAGONAL, UP, (1, 0, 1)], covers=[_DIAGONAL])
def crooked_pipe(sketch: PieceSketch) -> None:
    path = [(0.47, -0.25), (0.62, -0.24), (0.7, -0.05), (0.86, 0.1)]
    path += [(0.84, 0.4), (0.9, 0.7), (0.84, 0.95)]
    sketch.tube([(0.5, y, z) for y, z in path], 0.04, [IRON + 2, IRON + 1])
    sketch.lathe([(0.11, 0.94), (0.005, 1.08)], TRIM, sides=6, at=(0.5, 0.84, 0))


@PIECES(1, filled=[HERE, UP, (0, 1, 1)], empty=[FRONT], covers=[(0, 1, 1)])
def brackets(sketch: PieceSketch) -> None:
    for x in (-0.39, 0.39):
        path = curl((x, 0.47, -0.05), 1.25, 1.15, -0.85, 9)
        sketch.tube(path, np.linspace(0.04, 0.02, 10), TRIM, 4)
