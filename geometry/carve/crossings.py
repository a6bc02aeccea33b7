"""Where two sets of triangles pass through each other."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.steps import Steps, map_steps
from ..core.triangles import CORNER_WEIGHTS, NEXT, cross_rows, equal_rows, gather
from .boxes import boxes_of_triangles, overlapping_pairs

# Where two crossings of one edge coincide, leaving comes before entering.
LEAVE_FIRST = 1e-11
NO_AREA = 1e-13
TRIANGLES_A_STEP = 50_000
_NEXT_COLUMN = np.append(NEXT, NEXT + 3)


class TieError(Exception):
    """Rounding made two tests disagree. The cut is tried again with another nudge."""


class Crossings(NamedTuple):
    """Two rows for each pair of triangles that cross: the start of their segment, then its end.

    A segment runs with the target's remaining surface on its left. Each of its ends is where a
    side of one triangle passes through the other. Rows that mean the same edge and the same
    triangle have the same node, so neighbors agree without any tolerance.
    """

    target: Ints  # the target's triangle
    brush: Ints  # the brush's triangle
    of_brush: Bools  # whether the side is the brush's
    side: Ints  # 0, 1 or 2
    leaving: Bools  # whether the side leaves the other solid here
    target_weights: Floats  # barycentric
    brush_weights: Floats
    order: Ints  # ascends along the side
    nodes: Ints
    first_rows: Ints  # per node
    last_rows: Ints


def find_crossings(
    points: Floats, triangles: Ints, brush_points: Floats, brush_triangles: Ints
) -> Steps[Crossings]:
    firsts = range(0, len(triangles) or 1, TRIANGLES_A_STEP)
    find = partial(_passing_sides, points, triangles, brush_points, brush_triangles)
    found = yield from map_steps(find, firsts)
    i, j, column, height, along, in_face = map(np.concatenate, zip(*found, strict=True))
    of_brush, side = column >= 3, column % 3
    after = NEXT[side]
    on_side = gather(CORNER_WEIGHTS, side)
    on_side += (gather(CORNER_WEIGHTS, after) - on_side) * along[:, None]
    edged = 3 * np.where(of_brush, len(triangles) + j, i)
    both = np.concatenate([triangles, brush_triangles], axis=None, dtype=np.int64)
    start, end = both.take(edged + side), both.take(edged + after)
    edge = np.minimum(start, end) * max(len(points), len(brush_points)) + np.maximum(start, end)
    keys = np.where(of_brush, -1 - edge * len(triangles) - i, edge * len(brush_triangles) + j)
    one, other, nodes = equal_rows(keys)
    first_rows, last_rows = np.minimum(one, other), np.maximum(one, other)
    leaving, is_forward = height <= 0, start < end
    biased = along + np.where(leaving == of_brush, -LEAVE_FIRST, LEAVE_FIRST)
    ranks = np.where(is_forward, biased, 1 - biased)[first_rows].argsort().argsort()[nodes]
    return Crossings(
        target=i,
        brush=j,
        of_brush=of_brush,
        side=side,
        leaving=leaving,
        target_weights=np.where(of_brush[:, None], in_face, on_side),
        brush_weights=np.where(of_brush[:, None], on_side, in_face),
        order=np.where(is_forward, ranks, len(first_rows) - ranks),
        nodes=nodes,
        first_rows=first_rows,
        last_rows=last_rows,
    )


def node_points(
    crossings: Crossings,
    points: Floats,
    triangles: Ints,
    brush_points: Floats,
    brush_triangles: Ints,
    reach: float,
) -> Floats:
    """Where each node lies on the brush as it was before the nudge, if that is within `reach`.

    The nudge thus decides what connects to what, and leaves no trace in the shape.
    """
    rows = crossings.first_rows
    target = _corners(points, triangles, crossings.target[rows])
    brush = _corners(brush_points, brush_triangles, crossings.brush[rows])
    nudged = (target * gather(crossings.target_weights, rows).T).sum(axis=1)
    of_brush, side = crossings.of_brush[rows], crossings.side[rows]
    edged, face = np.where(of_brush, brush, target), np.where(of_brush, target, brush)
    ends = np.array([side, NEXT[side]]) * len(rows) + np.arange(len(rows))
    start, end = edged.reshape(3, -1).take(ends, axis=1).transpose(1, 0, 2)
    step, normals = end - start, cross_rows(face[:, 1] - face[:, 0], face[:, 2] - face[:, 0])
    rise, climb = ((face[:, 0] - start) * normals).sum(axis=0), (step * normals).sum(axis=0)
    true = start + step * np.minimum(np.maximum(rise / np.where(climb, climb, np.nan), 0), 1)
    return np.where(((true - nudged) ** 2).sum(axis=0) <= reach**2, true, nudged).T


def _corners(points: Floats, triangles: Ints, chosen: Ints) -> Floats:
    """The (3 axes, 3 corners, n) coordinates of some triangles. Numpy is quick along the last."""
    return points.T.take(gather(triangles, chosen).T, axis=1)


def _passing_sides(
    points: Floats, triangles: Ints, brush_points: Floats, brush_triangles: Ints, first: int
) -> tuple[Any, ...]:
    """The rows of one step's worth of the target's triangles, from `first` on.

    Each has its two triangles, its side (from 3 for the brush's), the height of that side's start
    over the other triangle, how far along it passes through, and the barycentric place there.
    """
    triangles = triangles[first : first + TRIANGLES_A_STEP]
    boxes = boxes_of_triangles(points, triangles), boxes_of_triangles(brush_points, brush_triangles)
    i, j = overlapping_pairs(*boxes)
    # (3 axes, 2 triangles, 3 corners, pairs)
    corners = np.stack(
        [_corners(points, triangles, i), _corners(brush_points, brush_triangles, j)], 1
    )
    heights = _heights(corners)
    above = heights > 0
    through = above != above.take(NEXT, axis=1)
    straddles = through[:, 0] | through[:, 1]
    pairs = (straddles[0] & (straddles[1] | (heights[1, 0] == 0))).nonzero()[0]
    heights, through = (each.take(pairs, axis=2).reshape(6, -1) for each in (heights, through))

    volumes = _side_volumes(corners.take(pairs, axis=3))
    pair, column = (through & ((volumes > 0).all(axis=1) | (volumes < 0).all(axis=1))).T.nonzero()
    is_end = (heights[column, pair] > 0) == (column >= 3)
    places = 2 * pair + is_end
    rows = places.argsort()
    starts, ends = places[rows[::2]], places[rows[1::2]]
    if len(starts) != len(ends) or ((starts & 1) | (ends - starts - 1)).any():
        raise TieError
    pair, column = pair[rows], column[rows]
    # Möller-Trumbore: the three volumes, over their sum, are the barycentric coordinates.
    in_face = volumes[column, NEXT[:, None], pair]
    height = heights[column, pair]
    along = height / (height - heights[_NEXT_COLUMN[column], pair])
    return (
        first + i[pairs[pair]],
        j[pairs[pair]],
        column,
        height,
        along,
        (in_face / in_face.sum(axis=0)).T,
    )


def _heights(corners: Floats) -> Floats:
    """The (2, 3, n) corners' heights over the other triangle; zero if that has no area."""
    origins = corners[:, ::-1, :1]
    spans = corners[:, ::-1, 1:] - origins
    normals = cross_rows(spans[:, :, :1], spans[:, :, 1:])
    least = NO_AREA * (spans * spans).sum(axis=0).sum(axis=1, keepdims=True)
    normals *= (normals * normals).sum(axis=0) > least * least
    return ((corners - origins) * normals).sum(axis=0)


def _side_volumes(corners: Floats) -> Floats:
    """The (6, 3, n) signed volumes between each side and the three sides of the other triangle."""
    corners = corners - corners[:, :1, :1]
    steps = corners.take(NEXT, axis=2) - corners
    moments = cross_rows(corners, steps)
    products = (
        steps[:, 0, :, None] * moments[:, 1, None] + moments[:, 0, :, None] * steps[:, 1, None]
    )
    volumes = products.sum(axis=0)
    return np.concatenate([volumes, volumes.transpose(1, 0, 2)])
