"""The steps that change which vertices are joined. Arrays find the places; bmesh edits them."""

from collections.abc import Iterator

import numpy as np
from bmesh.types import BMEdge, BMVert

from ..core.arrays import Bools, Floats, Ints
from .edits import MIN_SHAPE, Collapse, Flip, misfit, shape, split
from .net import Net
from .quality import (
    IDEAL_NEIGHBORS,
    MAX_NEIGHBORS,
    MIN_NEIGHBORS,
    MIN_OUTER_NEIGHBORS,
    NEXT,
    PREVIOUS,
    areas,
    boundary_edges,
    inner_edges,
    misfits,
    sides_of,
)

# In edge lengths.
SHORT_EDGE = 0.58
LONG_EDGE = 1.6
LONG_OUTER_EDGE = 1.45
MIN_SPIT_WIDTH = 0.66
MIN_RANDOM_COLLAPSE_SHAPE = 0.35
MIN_FLIPPED_SHAPE = 0.3
EVENING_WORTH = 0.2  # in shape, for one step towards even numbers of neighbors
MENDING_PASSES = 4


def collapse_at_random(net: Net, count: int, rng: np.random.Generator) -> int:
    """Collapse up to `count` inner edges, leaving no misfit or sliver. Returns how many."""
    if count == 0:
        return 0
    inner, fans = ~net.outer(), net.fan_sizes()
    start, end = net.triangles.T, net.triangles.T[NEXT]
    # The merged vertex has the neighbors of both ends, less the ends and the two they share.
    fit = (start < end) & inner[start] & inner[end] & (fans[start] + fans[end] - 4 <= MAX_NEIGHBORS)
    fit &= fans[net.triangles.T[PREVIOUS]] > MIN_NEIGHBORS
    done = 0
    for edge in _edges(net, fit, rng.random(fit.shape)):
        if done >= count:
            break
        collapse = Collapse(net, edge)
        if collapse.harm <= 0 and collapse.shape_after() > MIN_RANDOM_COLLAPSE_SHAPE:
            collapse.apply()
            done += 1
    return done


def collapse_short_edges(net: Net, *, outer_only: bool = False) -> None:
    lengths = np.abs(sides_of(net.points, net.triangles))
    for edge in _edges(net, lengths < SHORT_EDGE, lengths):
        if _length(net, edge) < SHORT_EDGE and (edge.is_boundary or not outer_only):
            collapse = Collapse(net, edge)
            if collapse.harm <= 0 and collapse.shape_after() > MIN_SHAPE:
                collapse.apply()


def split_long_edges(net: Net) -> None:
    lengths = np.abs(sides_of(net.points, net.triangles))
    for edge in _edges(net, lengths > LONG_OUTER_EDGE, -lengths):
        if edge.is_boundary or _length(net, edge) > LONG_EDGE:
            split(net, edge)


def flip_edges(net: Net) -> None:
    """Flip edges where that gives better triangles, or vertices nearer to six neighbors.

    The second clears the knots that collapses leave, so that rows bend instead of breaking.
    """
    quads, outer = inner_edges(net.triangles, len(net.points)), net.outer()
    counts = net.fan_sizes() + outer
    spare = counts > np.where(outer, MIN_OUTER_NEIGHBORS, MIN_NEIGHBORS)
    quads = quads[:, spare[quads[:2]].all(axis=0) & (counts[quads[2:]] < MAX_NEIGHBORS).all(axis=0)]
    a, b, c, d = net.points[quads]
    before = np.minimum(shape(a, b, c), shape(b, a, d))
    after = np.minimum(shape(c, a, d), shape(d, b, c))
    # Half of what the sum of the four squared counts would fall by.
    evening = counts[quads[:2]].sum(axis=0) - counts[quads[2:]].sum(axis=0) - 2
    gain = after - before + EVENING_WORTH * evening * ~outer[quads].any(axis=0)
    chosen = np.flatnonzero((gain > 0) & (after > np.clip(before, 0, MIN_FLIPPED_SHAPE)))
    changed: set[int] = set()
    for quad in quads.T[chosen[np.argsort(-gain[chosen], kind="stable")]].tolist():
        start, end, left, right = quad
        edge = net.edge(start, end)
        if edge and changed.isdisjoint(quad) and not net.edge(left, right):
            changed.update(quad)
            net.replace_edge(edge, [(left, start, right), (right, end, left)])


def fill_pinholes(net: Net) -> None:
    """Close the holes that have shrunk to a single triangle."""
    start, end = boundary_edges(net.triangles, net.outer())
    following = np.zeros(len(net.points), dtype=np.int64)
    following[start] = end
    third = following[end]
    closed = (following[third] == start) & (start < end) & (start < third)
    closed &= net.fan_sizes()[start] > 1  # a lone triangle is not a hole
    net.add_faces(np.column_stack([start, third, end])[closed].tolist())


def mend_misfits(net: Net) -> None:
    """Give every vertex a fit number of neighbors, as far as flips and collapses can."""
    for _ in range(MENDING_PASSES):
        found = misfits(net.fan_sizes(), net.outer())
        if len(found) == 0:
            return
        for index in found.tolist():
            vert = net.verts[index]
            if vert.is_valid and misfit(len(vert.link_edges), vert.is_boundary):
                _mend(net, vert)


def _mend(net: Net, vert: BMVert) -> None:
    """Make the edit that helps a misfit most. One that passes the trouble on is the last choice."""
    crowded = len(vert.link_edges) > IDEAL_NEIGHBORS
    rim = [loop.link_loop_next.edge for loop in vert.link_loops]
    edits: list[Flip | Collapse] = [
        Flip(net, edge) for edge in (vert.link_edges if crowded else rim) if not edge.is_boundary
    ]
    if not vert.is_boundary:
        edits += [Collapse(net, edge) for edge in (rim if crowded else vert.link_edges)]
    rated = [(edit, edit.shape_after()) for edit in edits if edit.harm <= -vert.is_boundary]
    rated = [(edit, shape) for edit, shape in rated if shape > MIN_SHAPE]
    if rated:
        min(rated, key=lambda pair: pair[0].harm - pair[1])[0].apply()
    elif vert.is_boundary and not crowded:
        _blunt_ear(net, rim[0], vert)


def _blunt_ear(net: Net, base: BMEdge, tip: BMVert) -> None:
    """Cutting off the ear that ends a spit only bares another, so a wide one gets a vertex."""
    behind = [net.corners[face.index] for face in base.link_faces if tip not in face.verts]
    sides = sides_of(net.points, np.array(behind, dtype=int).reshape(-1, 3))
    if not behind or 2 * areas(sides)[0] < MIN_SPIT_WIDTH * np.abs(sides).max():
        net.delete(list(tip.link_faces))
    else:
        split(net, base)


def _edges(net: Net, chosen: Bools, rank: Floats) -> Iterator[BMEdge]:
    """The chosen of the (3, m) triangle sides, lowest rank first, skipping those edited away."""
    order = np.argsort(rank[chosen], kind="stable")
    corners: Ints = net.triangles.T
    start, end = corners[chosen][order], corners[NEXT][chosen][order]
    for a, b in zip(start.tolist(), end.tolist(), strict=True):
        if edge := net.edge(a, b):
            yield edge


def _length(net: Net, edge: BMEdge) -> float:
    a, b = edge.verts
    return float(abs(net.points.item(a.index) - net.points.item(b.index)))
