"""Plain modules at any heights: for each corner case, its share of one closed, manifold shell.

Points are (n, 4): barycentric coordinates and a height in layers.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from ..core import palette
from ..core.arrays import Floats, lengths
from ..core.mesh import Mesh
from ..core.sketch import Sketch
from .cases import ABOVE, AIR, BELOW, BOTH, CENTROID, CORNERS, MIDPOINTS, SOFT_SHARE, Wall
from .measures import ARCH_WEIGHTS, MeasuredCase

Face: TypeAlias = tuple[list[Floats], int]  # points, counter-clockwise from outside, and a paint

_TOLERANCE = 1e-9
_DIMPLE_DEPTH = 0.1  # as a share of the way from a midpoint to the centroid


def plain_module(case: MeasuredCase) -> Mesh:
    faces = [face for wall in case.walls() for face in _wall_faces(case, wall)]
    faces += [*_top_faces(case), *_soffit_faces(case), *_keel_faces(case)]
    stops = np.array([point for points, _ in faces for point in points] + [*_seam_points(case)])
    sketch = Sketch(width=4)
    for points, paint in faces:
        sketch.face(_through_stops(points, stops), paint)
    model = sketch.model()
    model = model.welded(np.round(model.points * 1e6).astype(np.int64))
    return _dimpled(model, case).with_values(grassy=model.paints() == palette.PAVING)


def _at(point: Floats, height: float) -> Floats:
    return np.append(point, height)


def _wall_faces(case: MeasuredCase, wall: Wall) -> Iterator[Face]:
    # A wall of one cell keeps a whole panel for a window; one of two has a color seam.
    cuts = [0, SOFT_SHARE, *([] if wall.convex else [0.5]), 1 - SOFT_SHARE, 1]
    bends = [*case.arch_shares(wall), *([0.5] if wall.has_eave or wall.rises_from_roof else [])]
    lower_paint = palette.STONE if case.water else palette.WALL
    for start, end in pairwise(cuts):
        shares = sorted([start, end, *(bend for bend in bends if start < bend < end)])
        foot = [_at(wall.at(share), case.span(wall, share)[0]) for share in shares]
        top = [_at(wall.at(share), case.span(wall, share)[1]) for share in reversed(shares)]
        if wall.layers == BOTH:
            floor = [_at(wall.at(share), case.floor) for share in shares]
            yield foot + floor[::-1], lower_paint
            yield floor + top, palette.WALL
        elif wall.layers == ABOVE:
            yield foot + [top[0], top[-1]], palette.WALL
        else:
            yield [foot[0], foot[-1], *top], lower_paint


def _top_faces(case: MeasuredCase) -> Iterator[Face]:
    for polygon in _quarters(case, BELOW, BOTH) if case.water else _roof_planes(case):
        points = [_at(point, case.roof_height(point)) for point in polygon]
        yield points, palette.PAVING if case.water else palette.ROOF


def _roof_planes(case: MeasuredCase) -> Iterator[list[Floats]]:
    """The roof, creased wherever shaping may fold it and wherever its color may change."""
    for corner, column in enumerate(case.columns):
        start, end = MIDPOINTS[(corner + 2) % 3], MIDPOINTS[(corner + 1) % 3]
        middle = (start + end) / 2
        if column == BELOW:
            yield from ([CORNERS[corner], start, middle], [CORNERS[corner], middle, end])
        # The center has a peak only among three roofs. Else it is split across from the odd corner.
        three_roofs = set(case.columns) == {BELOW}
        if three_roofs or (case.center == BELOW and corner == _odd_corner(case)):
            hub = CENTROID if three_roofs else MIDPOINTS[corner]
            yield from ([hub, middle, start], [hub, end, middle])


def _odd_corner(case: MeasuredCase) -> int:
    return max(range(3), key=lambda i: (case.columns[i] == BOTH, case.columns[i] != BELOW))


def _quarters(case: MeasuredCase, layers: int, mask: int) -> Iterator[list[Floats]]:
    """The quarters whose column is `layers` under `mask`, counter-clockwise from above."""
    for corner in range(3):
        if case.columns[corner] & mask == layers:
            yield [CORNERS[corner], MIDPOINTS[(corner + 2) % 3], MIDPOINTS[(corner + 1) % 3]]
    if case.center & mask == layers:
        yield list(MIDPOINTS)


def _keel_faces(case: MeasuredCase) -> Iterator[Face]:
    if case.water:
        for quarter in _quarters(case, BELOW, BELOW):
            yield [_at(point, case.measures.keel) for point in quarter[::-1]], palette.STONE - 3


def _soffit_faces(case: MeasuredCase) -> Iterator[Face]:
    for quarter in _quarters(case, ABOVE, BOTH):
        bands = [quarter]
        if BOTH in case.columns:
            bands = [_band(case, quarter, *limits) for limits in pairwise(ARCH_WEIGHTS)]
        for band in bands:
            if len(band) >= 3:
                yield (
                    [_at(point, case.soffit_height(point)) for point in band[::-1]],
                    palette.ASHLAR,
                )


def _band(case: MeasuredCase, polygon: list[Floats], low: float, high: float) -> list[Floats]:
    """The part of a polygon where the weight of the arch's supports is between two limits."""
    band = []
    for start, end in pairwise([*polygon, polygon[0]]):
        here, there = case.weight_of(start, BOTH), case.weight_of(end, BOTH)
        if low - _TOLERANCE <= here <= high + _TOLERANCE:
            band.append(start)
        for limit in sorted((low, high), reverse=there < here):
            if min(here, there) + _TOLERANCE < limit < max(here, there) - _TOLERANCE:
                band.append(start + (end - start) * (limit - here) / (there - here))
    return band


def _side_columns(case: MeasuredCase, side: int) -> set[int]:
    return {case.columns[(side + 1) % 3], case.columns[(side + 2) % 3]}


def _seam_points(case: MeasuredCase) -> Iterator[Floats]:
    """The points at which a roof or an arch of the prism next door may meet a wall's edge."""
    for side in range(3):
        if _side_columns(case, side) == {BOTH, AIR}:
            yield _at(MIDPOINTS[side], case.measures.springing)
            yield _at(MIDPOINTS[side], case.floor)
    if (pinch := _pinch(case)) is not None:
        yield pinch


def _through_stops(points: list[Floats], stops: Floats) -> Floats:
    """A face with every stop that lies on one of its edges added, so that no T-junction is left."""
    starts = np.array(points)
    edges = np.roll(starts, -1, axis=0) - starts
    offsets = stops[None] - starts[:, None]
    shares = np.einsum("esd,ed->es", offsets, edges) / (edges**2).sum(axis=1)[:, None]
    on_line = lengths(offsets - shares[..., None] * edges[:, None]) < _TOLERANCE
    edge, stop = np.nonzero(on_line & (shares > -_TOLERANCE) & (shares < 1 - _TOLERANCE))
    _, in_order = np.unique(np.round(edge + shares[edge, stop], 7), return_index=True)
    return stops[stop[in_order]]


def _pinch(case: MeasuredCase) -> Floats | None:
    """The middle of the gap between a roof and an overhang that touch a wall on one line."""
    if sorted(case.columns) != [BELOW, ABOVE, BOTH]:
        return None
    return _at(MIDPOINTS[case.columns.index(BOTH)], (case.floor + case.measures.crown) / 2)


def _dimpled(model: Mesh, case: MeasuredCase) -> Mesh:
    """Bend the wall's edge back at the pinch.

    If the prism next door is its mirror image, the two walls would share that edge, and four
    faces would meet on it.
    """
    if (pinch := _pinch(case)) is None:
        return model
    points = model.points.copy()
    points[lengths(points - pinch) < _TOLERANCE, :3] += (CENTROID - pinch[:3]) * _DIMPLE_DEPTH
    return model.at(points)
