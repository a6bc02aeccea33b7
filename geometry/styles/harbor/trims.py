"""Trim: profiles swept along the edges of modules, mitred where prisms meet.

A trim is drawn straight in rows of weights (see `town.mapping`), so that it follows the shell
wherever shaping takes it. Profiles are (out, up) in grid edges, listed from the top, over the
outside, to the bottom.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Floats
from ...core.palette import ASHLAR, FRAME, IRON, ROOF, STONE, TRIM
from ...core.sketch import Sketch, Span
from ...town import mapping
from ...town.cases import (
    ABOVE,
    BELOW,
    BOTH,
    CENTROID,
    CORNERS,
    MIDPOINTS,
    SOFT_SHARE,
    Wall,
)
from ...town.colliders import GAP, GUARD_HEIGHT
from ...town.measures import MeasuredCase
from ...town.style import DrawTrim
from ...town.sweeps import rings_along
from .shore import draw_shore

_SOFT_PATH = (0, SOFT_SHARE, 1 - SOFT_SHARE, 1)
_EAVE = [(0.08, -0.035), (0.08, -0.068), (0.035, -0.068), (0.03, -0.1), (-0.04, -0.125)]
_COPING = [(-0.075, -0.005), (-0.075, 0.022), (0.022, 0.022), (0.022, -0.04), (-0.045, -0.05)]
_FLASHING = [(-0.005, 0.05), (0.024, 0.04), (0.024, -0.05)]
_PLINTH = [(-0.005, 0.075), (0.012, 0.062), (0.012, -0.005)]
_CORNICE = [(-0.005, 0.022), (0.02, 0.012), (0.02, -0.012), (-0.005, -0.028)]
_STRING_COURSE = [(-0.005, 0), (0.026, -0.025), (0.026, -0.06), (-0.005, -0.075)]
_VOUSSOIRS = [(-0.005, 0.075), (0.014, 0.07), (0.014, -0.012), (-0.05, -0.012), (-0.05, 0.02)]
_LEDGE = [(-0.03, 0.07), (0.075, 0.05), (0.075, 0.0), (-0.03, 0.0)]
_CORBEL = [(-0.02, 0.0), (0.062, 0.0), (0.058, -0.04), (0.025, -0.065), (-0.02, -0.14)]
_HANDRAIL = [(-0.04, 0.19), (-0.018, 0.19), (-0.018, 0.172), (-0.04, 0.172)]
_BALUSTERS = (0.125, 0.375, 0.625, 0.875)


def _sweep(sketch: Sketch, rings: Floats, paints: ArrayLike, cap: int) -> None:
    sketch.loft(rings, paints, closed=False, caps=(cap, cap))


def _eaves(sketch: Sketch, case: MeasuredCase, *, of_a_hall: bool) -> None:
    edge, under = (ASHLAR, ASHLAR - 2) if of_a_hall else (TRIM, FRAME)
    for wall in (wall for wall in case.walls() if wall.has_eave):
        # They bend where a gable can have its tip.
        shares = (0, 0.5, 1) if wall.convex or of_a_hall else (0, 1)
        heights = [case.floor] * len(shares)
        rings = rings_along(case, wall, shares, heights, _EAVE, layer=0, soft=False)
        # The overhang starts a little way up the roof, so it covers a softened corner's notch.
        inner = np.array([wall.at(share) + 0.16 * _uphill(case, wall, share) for share in shares])
        rows = mapping.weights(np.column_stack([inner, [case.roof_height(p) for p in inner]]), case)
        rows[:, mapping.HEIGHT] += 0.012
        tiles = np.concatenate([rows[:, None], rings[:, :1]], axis=1)
        lip = 0.3 * tiles[:, :1] + 0.7 * tiles[:, 1:]
        profile = np.concatenate([tiles[:, :1], lip, rings], axis=1)
        _sweep(sketch, profile, [ROOF, edge + 1, edge, edge - 1, under, under - 1], edge)


def _uphill(case: MeasuredCase, wall: Wall, share: float) -> Floats:
    """The step from a point on an eave to the ridge, along the prism's sides at its ends."""
    ends = []
    for side in wall.sides:
        filled = [i for i in range(3) if i != side and case.columns[i] & BELOW]
        ends.append(CORNERS[filled[0]] - MIDPOINTS[side])
    return (1 - share) * ends[0] + share * ends[1]


def _coping(sketch: Sketch, case: MeasuredCase) -> None:
    for wall in (wall for wall in case.walls() if wall.has_eave):
        rings = rings_along(case, wall, (0, 1), [case.floor] * 2, _COPING, layer=0, soft=False)
        _sweep(sketch, rings, [TRIM - 1, TRIM + 1, TRIM, TRIM - 2], TRIM)


def _railing(sketch: Sketch, case: MeasuredCase) -> None:
    for wall in (wall for wall in case.walls() if wall.has_eave):
        stand = partial(rings_along, case, wall, heights=[case.floor] * 2, layer=0, soft=False)
        sketch.loft(stand((0, 1), profile=_HANDRAIL), IRON, caps=(IRON, IRON))
        for share in _BALUSTERS:
            section = [(-0.035, 0.18), (-0.023, 0.18), (-0.023, 0.01), (-0.035, 0.01)]
            near, far = stand((share - 0.012, share + 0.012), profile=section)
            foot, head = ([near[i], near[o], far[o], far[i]] for i, o in ((3, 2), (0, 1)))
            sketch.loft([foot, head], IRON)


def railing_collider(sketch: Sketch, case: MeasuredCase) -> None:
    profile = [(-0.04, GUARD_HEIGHT), (0, GUARD_HEIGHT), (0, GAP), (-0.04, GAP)]
    for wall in (wall for wall in case.walls() if wall.has_eave):
        rings = rings_along(case, wall, (GAP, 1), [case.floor] * 2, profile, layer=0, soft=False)
        sketch.loft(rings, IRON, caps=(IRON, IRON))


def _along_roof(sketch: Sketch, case: MeasuredCase, profile: Sequence[Span], paint: int) -> None:
    for wall in (wall for wall in case.walls() if wall.rises_from_roof):
        shares = sorted([*_SOFT_PATH, *([] if wall.convex else [0.5])])
        heights = [case.span(wall, share)[0] for share in shares]
        _sweep(sketch, rings_along(case, wall, shares, heights, profile, layer=1), paint, paint)


def _arch(sketch: Sketch, case: MeasuredCase) -> None:
    for wall in (wall for wall in case.walls() if wall.hangs):
        shares = sorted([*_SOFT_PATH, *case.arch_shares(wall)])
        heights = [case.span(wall, share)[0] for share in shares]
        rings = rings_along(case, wall, shares, heights, _VOUSSOIRS, layer=1)
        # Alternate shades read as single stones.
        _sweep(sketch, rings, ASHLAR + 1 - np.arange(len(shares) - 1)[:, None] % 2 * 2, ASHLAR)


def _corbels(sketch: Sketch, case: MeasuredCase) -> None:
    """A ledge on two stone brackets, where an overhang springs from the wall that carries it."""
    for wall in (wall for wall in case.walls() if wall.solid == BOTH and wall.layers == BELOW):
        if case.span(wall, 0)[1] == case.span(wall, 1)[1]:
            for shares, profile in (((0, 1), _LEDGE), ((0.1, 0.2), _CORBEL), ((0.8, 0.9), _CORBEL)):
                rings = rings_along(
                    case, wall, shares, [case.measures.springing] * 2, profile, layer=0, soft=False
                )
                _sweep(sketch, rings, ASHLAR + 1, ASHLAR)


def _cornice(sketch: Sketch, case: MeasuredCase, corner: int) -> None:
    """The band between two storeys, on the stretch of wall that belongs to one corner."""
    for wall in (wall for wall in case.walls() if wall.layers == BOTH):
        if wall.convex != (wall.corner == corner):
            continue
        shares: Sequence[float] = _SOFT_PATH
        if not wall.convex:
            starts_here = wall.at(0)[corner] > 0
            shares = (0, SOFT_SHARE, 0.5) if starts_here else (0.5, 1 - SOFT_SHARE, 1)
        rings = rings_along(case, wall, shares, [case.floor] * len(shares), _CORNICE, layer=0)
        paint = TRIM if case.water else FRAME - 1
        _sweep(sketch, rings, paint, paint)


def _string_course(sketch: Sketch, case: MeasuredCase) -> None:
    for wall in (wall for wall in case.walls() if wall.layers == BOTH):
        rings = rings_along(case, wall, _SOFT_PATH, [case.floor] * 4, _STRING_COURSE, layer=0)
        _sweep(sketch, rings, ASHLAR - 1, ASHLAR - 1)


def _wall_strip(sketch: Sketch, case: MeasuredCase, layer: int) -> None:
    """A slim pilaster over the seam between two cells of one layer."""
    for wall in case.walls():
        if wall.convex or not wall.layers & (BELOW, ABOVE)[layer]:
            continue
        foot, top = case.span(wall, 0.5)
        if wall.layers == BOTH:
            foot, top = (foot, case.floor) if layer == 0 else (case.floor, top)
        section = [(-0.004, 0), (0.009, 0)]
        rings = []
        for height in (foot, top):
            near, far = rings_along(case, wall, (0.475, 0.525), [height] * 2, section, layer=layer)
            rings.append([near[0], near[1], far[1], far[0]])
        sketch.loft(rings, FRAME - 1, closed=False)


def _roof_strip(sketch: Sketch, case: MeasuredCase, side: int) -> None:
    """A party wall across the roof, between the two cells at the ends of one side."""
    left, right = (side + 1) % 3, (side + 2) % 3
    if not case.columns[left] == case.columns[right] == BELOW:
        return
    path = [MIDPOINTS[side], CENTROID]
    if case.columns[side] != BELOW:
        path.append((MIDPOINTS[left] + MIDPOINTS[right]) / 2)
    across = 0.025 * (CORNERS[right] - CORNERS[left])
    points = np.array([point + way * across for point in path for way in (-1, -1, 1, 1)])
    heights = [case.roof_height(point) for point in points]
    rings = mapping.weights(np.column_stack([points, heights]), case).reshape(len(path), 4, -1)
    # Strips that cross at the centroid differ a little in height, so that they do not flicker.
    proud = 0.034 + 0.003 * side
    rings[..., mapping.HEIGHT] += (-0.02, proud, proud, -0.02)
    if not case.columns[side] & BELOW:
        over_the_eave = rings[-1:].copy()
        over_the_eave[..., [mapping.MITRE[0] + left, mapping.MITRE[0] + right]] += 0.032
        over_the_eave[..., mapping.HEIGHT] -= 0.04
        rings = np.concatenate([rings, over_the_eave])
    _sweep(sketch, rings, TRIM, TRIM)


TRIMS: dict[str, DrawTrim] = {
    "eaves": partial(_eaves, of_a_hall=False),
    "stone eaves": partial(_eaves, of_a_hall=True),
    "string course": _string_course,
    "flashing": partial(_along_roof, profile=_FLASHING, paint=TRIM),
    "coping": _coping,
    "railing": _railing,
    "plinth": partial(_along_roof, profile=_PLINTH, paint=STONE + 2),
    "arch": _arch,
    "corbels": _corbels,
    "shore": draw_shore,
    **{f"cornice {corner}": partial(_cornice, corner=corner) for corner in range(3)},
    **{f"wall strip {layer}": partial(_wall_strip, layer=layer) for layer in range(2)},
    **{f"roof strip {side}": partial(_roof_strip, side=side) for side in range(3)},
}
