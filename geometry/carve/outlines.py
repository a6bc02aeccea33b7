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
    sides: Ints  # the owner's side that it lies on, or -1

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
        sides = np.full(len(self.rows) // 2, -1)
        return HalfEdges(self.owners[a], self.nodes[a], self.nodes[b], self.weights[a], sides)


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
    return HalfEdges(side[a] // 3, node[a], node[b], weights[a], side[a] % 3)


def successors_of(edges: HalfEdges) -> Ints:
    """The edge that follows each one within its owner."""
    leaving = pair_keys(edges.owners, edges.starts)
    arriving = pair_keys(edges.owners, edges.ends)
    by_start, by_end = leaving.argsort(), arriving.argsort()
    if (leaving[by_start] != arriving[by_end]).any():
        raise TieError
    successors = np.empty_like(by_start)
    successors[by_end] = by_start
    return successors


def chain(successors: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """The edges in the order of their rings, and the size of each ring. Rings ascend by group."""
    count = len(successors)
    bits, order = count.bit_length() + 1, groups.argsort(kind="stable")
    # The high bits are the least rank seen so far, and the low ones how far ahead that lies.
    keys = np.empty(count, np.int64)
    keys[order] = np.arange(count, dtype=np.int64) << bits
    step = 1
    while ((further := keys[successors] + step) < keys).any():
        keys, successors, step = np.minimum(keys, further), successors[successors], 2 * step
    sizes = np.bincount(keys >> bits)
    return (keys ^ ((1 << bits) - 1)).argsort(), sizes[sizes > 0]
