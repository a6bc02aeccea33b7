"""Chains segments and the kept parts of sides into the polygons left of each triangle."""

from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints, owners, ranges
from ..core.triangles import NEXT, pair_keys
from .crossings import Crossings, TieError


class HalfEdges(NamedTuple):
    """Directed edges, each within one triangle, with what is kept on their left."""

    owners: Ints
    starts: Ints  # nodes
    ends: Ints
    weights: Floats  # the start's place in the owner

    @classmethod
    def joined(cls, *parts: "HalfEdges") -> "HalfEdges":
        return cls(*(np.concatenate(column) for column in zip(*parts, strict=True)))


class SurfaceCrossings(NamedTuple):
    """Rows of `Crossings`, as one of the two surfaces sees them."""

    rows: Ints  # whole segments
    nodes: Ints
    owners: Ints  # indices into the triangles being outlined
    weights: Floats
    on_side: Ints  # the rows that lie on a side of their owner
    steps: Ints  # for each of those, the change in depth along the side

    def segments(self, *, backwards: bool) -> HalfEdges:
        a, b = slice(int(backwards), None, 2), slice(int(not backwards), None, 2)
        return HalfEdges(self.owners[a], self.nodes[a], self.nodes[b], self.weights[a])


def kept_sides(
    crossings: Crossings, hits: SurfaceCrossings, corners: Ints, depths: Ints, stride: int = 0
) -> HalfEdges:
    """The parts of (n, 3) triangles' sides that are kept, given the depth at each corner.

    A part is kept once for each unit of depth, and backwards below zero. Depths other than 0 and
    1 arise where a body passes through itself: each layer then gets its own cap, whose copy of
    a corner is `stride` nodes on from the last.
    """
    rows = hits.rows[hits.on_side]
    sides = 3 * hits.owners[hits.on_side] + crossings.side[rows]
    order = np.argsort(pair_keys(sides, crossings.order[rows]))
    on_side, sides, steps = hits.on_side[order], sides[order], hits.steps[order]
    first, last = depths.ravel(), depths[:, NEXT].ravel()
    totals = np.bincount(sides, steps, len(first)).astype(int)
    if not np.array_equal(first + totals, last):
        raise TieError
    after = first[sides] + np.cumsum(steps) - (np.cumsum(totals) - totals)[sides]

    def ends(depth: Ints, corner_of_side: Ints) -> tuple[Ints, Ints, Ints, Floats]:
        side = owners(np.abs(depth))
        copy = ranges(np.zeros_like(depth), np.abs(depth))
        corner = corner_of_side[side % 3]
        layer = np.where(depth[side] > 0, copy + 1, -copy)
        return side, layer, corners[side // 3, corner] + copy * stride, np.eye(3)[corner]

    between = sides, after + (steps < 0), hits.nodes[on_side], hits.weights[on_side]
    events = zip(ends(first, np.arange(3)), between, ends(last, NEXT), strict=True)
    columns: list[Any] = [np.concatenate(column) for column in events]
    side, layer, node, weights = columns
    # Within one layer of one side, events alternate between the start and the end of a stretch.
    a, b = np.lexsort((layer, side)).reshape(-1, 2).T
    a, b = np.where(layer[a] > 0, a, b), np.where(layer[a] > 0, b, a)
    return HalfEdges(side[a] // 3, node[a], node[b], weights[a])


def chain(edges: HalfEdges) -> tuple[Ints, Ints]:
    """The edges in the order of their rings, and the size of each ring."""
    leaving = pair_keys(edges.owners, edges.starts)
    arriving = pair_keys(edges.owners, edges.ends)
    by_start, by_end = np.argsort(leaving), np.argsort(arriving)
    if not np.array_equal(leaving[by_start], arriving[by_end]):
        raise TieError
    successors = np.empty(len(leaving), int)
    successors[by_end] = by_start
    following = successors.tolist()
    order: list[int] = []
    ends = [0]
    for edge in by_start.tolist():
        if following[edge] < 0:
            continue
        while (successor := following[edge]) >= 0:
            order.append(edge)
            following[edge] = -1
            edge = successor
        ends.append(len(order))
    return np.array(order, int), np.diff(ends)
