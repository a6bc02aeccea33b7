"""Where two sets of triangles pass through each other."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints, lengths
from ..core.steps import Steps, map_steps
from ..core.triangles import NEXT, all_three, blend, cross, dot, gather, mixed, normals_of
from .boxes import boxes_of, overlapping_pairs

# Where two crossings of one edge coincide, leaving comes before entering.
LEAVE_FIRST = 1e-11
NO_AREA = 1e-13
TRIANGLES_A_STEP = 200_000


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
    target_corners, brush_corners = gather(points, triangles), gather(brush_points, brush_triangles)
    firsts = range(0, len(triangles) or 1, TRIANGLES_A_STEP)
    pairs = yield from map_steps(partial(_straddling_pairs, target_corners, brush_corners), firsts)
    i, j, heights = map(np.concatenate, zip(*pairs, strict=True))
    volumes = _side_volumes(gather(target_corners, i), gather(brush_corners, j))
    volumes = np.concatenate([volumes, volumes.transpose(0, 2, 1)], axis=1)
    above = heights > 0
    through = above != above[:, np.append(NEXT, NEXT + 3)]
    pair, column = np.nonzero(through & (all_three(volumes > 0) | all_three(volumes < 0)))
    starting = above[pair, column] != (column >= 3)
    if not np.array_equal(pair[starting], pair[~starting]) or (np.diff(pair[starting]) == 0).any():
        raise TieError
    rows = np.argsort(2 * pair + ~starting)
    pair, column = pair[rows], column[rows]
    i, j, of_brush, side = i[pair], j[pair], column >= 3, column % 3

    # Möller-Trumbore: the three volumes, over their sum, are the barycentric coordinates.
    in_face = volumes[pair, column][:, NEXT]
    in_face /= in_face.sum(axis=1, keepdims=True)
    height = heights[pair, column]
    along = height / (height - heights[pair, NEXT[side] + 3 * of_brush])
    on_side = np.eye(3)[side] * (1 - along[:, None]) + np.eye(3)[NEXT[side]] * along[:, None]

    start = np.where(of_brush, brush_triangles[j, side], triangles[i, side])
    end = np.where(of_brush, brush_triangles[j, NEXT[side]], triangles[i, NEXT[side]])
    low, high = np.minimum(start, end).astype(np.int64), np.maximum(start, end)
    edge = low * max(len(points), len(brush_points)) + high
    keys = np.where(of_brush, -1 - edge * len(triangles) - i, edge * len(brush_triangles) + j)
    first_rows, last_rows, nodes = _equal_rows(keys)
    leaving = height <= 0
    biased = along + np.where(leaving == of_brush, -LEAVE_FIRST, LEAVE_FIRST)
    ranks = np.argsort(np.argsort(np.where(start < end, biased, 1 - biased)[first_rows]))[nodes]
    return Crossings(
        target=i,
        brush=j,
        of_brush=of_brush,
        side=side,
        leaving=leaving,
        target_weights=np.where(of_brush[:, None], in_face, on_side),
        brush_weights=np.where(of_brush[:, None], on_side, in_face),
        order=np.where(start < end, ranks, len(first_rows) - ranks),
        nodes=nodes,
        first_rows=first_rows,
        last_rows=last_rows,
    )


def _equal_rows(keys: Ints) -> tuple[Ints, Ints, Ints]:
    """The first and the last row with each distinct key, and each row's place among those."""
    order = keys.argsort(kind="stable")
    ordered, is_first = keys[order], np.ones(len(keys) + 1, bool)
    is_first[1:-1] = ordered[1:] != ordered[:-1]
    places = np.empty_like(order)
    places[order] = is_first[:-1].cumsum() - 1
    return order[is_first[:-1]], order[is_first[1:]], places


def node_points(
    crossings: Crossings, target_corners: Floats, true_corners: Floats, reach: float
) -> Floats:
    """Where each node lies on the brush as it was before the nudge, if that is within `reach`.

    The nudge thus decides what connects to what, and leaves no trace in the shape.
    """
    rows = crossings.first_rows
    target = gather(target_corners, crossings.target[rows])
    brush = gather(true_corners, crossings.brush[rows])
    nudged = blend(crossings.target_weights[rows], target)
    of_brush, side = crossings.of_brush[rows, None, None], crossings.side[rows]
    edged, face = np.where(of_brush, brush, target), np.where(of_brush, target, brush)
    each = np.arange(len(rows))
    start = edged[each, side]
    step = edged[each, NEXT[side]] - start
    normals = normals_of(face)
    with np.errstate(all="ignore"):
        along = dot(face[:, 0] - start, normals) / dot(step, normals)
        true = start + step * along.clip(0, 1)[:, None]
        return np.where((lengths(true - nudged) <= reach)[:, None], true, nudged)


def _straddling_pairs(target: Floats, brush: Floats, first: int) -> tuple[Ints, Ints, Floats]:
    """Pairs that each reach both sides of the other's plane, and their six corners' heights.

    It looks at one step's worth of the target's triangles, from `first` on.
    """
    target = target[first : first + TRIANGLES_A_STEP]
    i, j = overlapping_pairs(boxes_of(target), boxes_of(brush))
    target_heights = _heights(gather(target, i), brush, j)
    kept = np.flatnonzero(mixed(target_heights > 0))
    i, j = i[kept], j[kept]
    brush_heights = _heights(gather(brush, j), target, i)
    both = np.flatnonzero(mixed(brush_heights > 0) | (brush_heights[:, 0] == 0))
    return first + i[both], j[both], np.hstack([target_heights[kept[both]], brush_heights[both]])


def _heights(corners: Floats, triangles: Floats, chosen: Ints) -> Floats:
    """The corners' heights over the chosen triangles; zero if one has no area, and so no plane."""
    normals = normals_of(triangles)
    spans = (triangles[:, 1:] - triangles[:, :1]).reshape(-1, 6)
    normals[lengths(normals) <= NO_AREA * dot(spans, spans)] = 0
    offsets = dot(normals, triangles[:, 0])
    return np.einsum("nkd,nd->nk", corners, gather(normals, chosen)) - offsets[chosen, None]


def _side_volumes(first: Floats, second: Floats) -> Floats:
    """The (n, 3, 3) signed volumes between each side of one triangle and each side of the other."""
    second, first = second - first[:, :1], first - first[:, :1]
    steps, other_steps = first[:, NEXT] - first, second[:, NEXT] - second
    lines = np.concatenate([steps, cross(first, steps)], axis=2)
    other_lines = np.concatenate([cross(second, other_steps), other_steps], axis=2)
    return lines @ other_lines.transpose(0, 2, 1)
