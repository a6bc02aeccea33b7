"""Chains segments and the kept parts of sides into the polygons left of each triangle."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints, owners, starts_of
from ..core.triangles import CORNER_WEIGHTS, NEXT, PREVIOUS, gather, pair_keys
from .crossings import Crossings, TieError


class HalfEdges(NamedTuple):
    """Directed edges, each within one triangle, with what is kept on their left."""

    owners: Ints
    starts: Ints  # nodes
    ends: Ints
    weights: Floats  # the start's place in the owner
    sides: Ints  # the owner's side that it lies on, or -1


class SurfaceCrossings(NamedTuple):
    """Rows of `Crossings`, as the triangles that are outlined see them."""

    rows: Ints  # whole segments, each with its start first
    nodes: Ints
    owners: Ints  # indices into those triangles
    weights: Floats
    steps: Ints  # the change in depth along the owner's side; zero for a row that is on none


def half_edges(
    crossings: Crossings, hits: SurfaceCrossings, corners: Ints, depths: Ints, stride: int
) -> HalfEdges:
    """The segments, and the parts of (n, 3) triangles' sides that are kept.

    A part is kept once for each unit of the depth, which is given at each corner, and backwards
    below zero. Depths other than 0 and 1 arise where a body passes through itself: each layer
    then gets its own cap, whose copy of a corner is `stride` nodes on from the last.
    """
    on_side = hits.steps.nonzero()[0]
    rows = hits.rows[on_side]
    sides = 3 * hits.owners[on_side] + crossings.side[rows]
    order = pair_keys(sides, crossings.order[rows]).argsort()
    on_side, sides = on_side[order], sides[order]
    steps, first = hits.steps[on_side], depths.ravel()
    totals = np.bincount(sides, steps, len(first)).astype(int)
    if (first + totals != depths.take(NEXT, axis=1).ravel()).any():
        raise TieError
    after = (first - starts_of(totals))[sides] + steps.cumsum()

    layers = np.abs(first)
    corner = owners(layers)  # Each starts the side of its number, and ends the one before.
    copy, place = np.arange(len(corner)) - starts_of(layers)[corner], corner % 3
    corner_layers = np.where(first[corner] > 0, copy + 1, -copy)
    side = np.concatenate([corner, sides, corner - place + PREVIOUS[place]])
    layer = np.concatenate([corner_layers, after + (steps < 0), corner_layers])
    made = np.arange(len(corner)) + len(hits.rows)
    event = np.concatenate([made, on_side, made])  # as a row of `nodes` and `weights`
    nodes = np.concatenate([hits.nodes, corners.take(corner) + copy * stride])
    weights = np.concatenate([hits.weights, gather(CORNER_WEIGHTS, place)])
    # Within one layer of one side, events alternate between the start and the end of a stretch.
    a, b = ((side.astype(np.int64) << 16) + layer).argsort(kind="stable").reshape(-1, 2).T
    side, is_forward, a, b = side[a], layer[a] > 0, event[a], event[b]
    segments = np.arange(0, len(hits.rows), 2)
    starts = np.concatenate([np.where(is_forward, a, b), segments])
    ends = np.concatenate([np.where(is_forward, b, a), segments + 1])
    return HalfEdges(
        owners=np.concatenate([side // 3, hits.owners[::2]]),
        starts=nodes[starts],
        ends=nodes[ends],
        weights=gather(weights, starts),
        sides=np.concatenate([side % 3, 0 * segments - 1]),
    )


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
