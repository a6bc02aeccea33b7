"""Pieces for edges and corners, which lie over the joints between faces."""

import numpy as np

from ...core.palette import ASHLAR, FRAME, GOLD, IRON, ROOF, STONE, TRIM
from .drawing import ACROSS, DOWN, FRONT, HERE, RIGHT, UP, Drawing, Pieces, curl

PIECES = Pieces()

# Sections slope everywhere, so that two which cross at an inner corner share no plane.
_EAVE = [
    (0.48, 0.36),
    (0.54, 0.39),
    (0.66, 0.385),
    (0.735, 0.42),
    (0.74, 0.475),
    (0.63, 0.455),
    (0.5, 0.5),
]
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
def nothing(drawing: Drawing) -> None:
    """Where faces meet well as they are. With these, any edge and any corner can be covered."""


@PIECES(1, empty=[FRONT, UP, (0, 1, 1)], covers=[(0, 1, 1)])
def curled_eave(drawing: Drawing) -> None:
    drawing.moulding(_EAVE, _EAVE_PAINTS)


@PIECES(1, empty=[*_BESIDE, UP, *_OVER], covers=[(1, 1, 1)])
def eave_curl(drawing: Drawing) -> None:
    drawing.mitre(_EAVE, _EAVE_PAINTS, lift=0.12)
    with drawing.placed((0.715, 0.715, 0.555), turn=-0.5):
        drawing.tube(curl(HERE, 0.6, 0.34, 0.9, 7), np.linspace(0.034, 0.014, 8), TRIM, 4)


@PIECES(1, filled=[HERE, UP], empty=[FRONT, (0, 1, 1)], covers=[(0, 1, 1)])
def string_course(drawing: Drawing) -> None:
    drawing.moulding(_BAND, FRAME)


@PIECES(1, empty=[FRONT], ground=[DOWN], covers=[(0, 1, -1)])
def plinth(drawing: Drawing) -> None:
    drawing.moulding(_PLINTH, STONE + 1)


@PIECES(1, empty=_BESIDE, ground=[DOWN], covers=[(1, 1, -1)])
def plinth_corner(drawing: Drawing) -> None:
    drawing.lathe(
        [(0.12, -0.51), (0.1, -0.38), (0.04, -0.33)], STONE + 1, sides=6, at=(0.49, 0.49, 0)
    )


@PIECES(1, empty=[FRONT, DOWN, (0, 1, -1)], covers=[(0, 1, -1)])
def jetty(drawing: Drawing) -> None:
    drawing.moulding(_SILL, TRIM)


@PIECES(1, empty=[*_BESIDE, DOWN, *_UNDER], covers=[(1, 1, -1)])
def pendant(drawing: Drawing) -> None:
    profile = [(0.005, -0.76), (0.05, -0.68), (0.02, -0.61), (0.09, -0.53), (0.08, -0.41)]
    drawing.lathe(profile, [GOLD, GOLD, TRIM, TRIM], sides=5, at=(0.49, 0.49, 0))


def _post(drawing: Drawing, top: float) -> None:
    angles = np.linspace(-0.45, 0.95, 5) * np.pi
    rings = [
        [(0.48 + 0.062 * np.cos(a), 0.48 + 0.062 * np.sin(a), z) for a in angles]
        for z in np.minimum(ACROSS, top)
    ]
    drawing.loft(rings, FRAME, closed=False, caps=(ASHLAR, ASHLAR), smooth=True)


@PIECES(1, filled=[HERE, UP], empty=_BESIDE, covers=[_DIAGONAL])
def corner_post(drawing: Drawing) -> None:
    _post(drawing, 0.5)


@PIECES(1, empty=[*_BESIDE, UP], covers=[_DIAGONAL])
def post_under_eaves(drawing: Drawing) -> None:
    _post(drawing, 0.43)


@PIECES(0.2, filled=[HERE, RIGHT], empty=[FRONT, _DIAGONAL, UP, (1, 0, 1)], covers=[_DIAGONAL])
def crooked_pipe(drawing: Drawing) -> None:
    path = [
        (0.47, -0.25),
        (0.62, -0.24),
        (0.7, -0.05),
        (0.86, 0.1),
        (0.84, 0.4),
        (0.9, 0.7),
        (0.84, 0.95),
    ]
    drawing.tube([(0.5, y, z) for y, z in path], 0.04, [IRON + 2, IRON + 1])
    drawing.lathe([(0.11, 0.94), (0.005, 1.08)], TRIM, sides=6, at=(0.5, 0.84, 0))


@PIECES(1, filled=[HERE, UP, (0, 1, 1)], empty=[FRONT], covers=[(0, 1, 1)])
def brackets(drawing: Drawing) -> None:
    for x in (-0.39, 0.39):
        drawing.tube(
            curl((x, 0.47, -0.05), 1.25, 1.15, -0.85, 9), np.linspace(0.04, 0.02, 10), TRIM, 4
        )
