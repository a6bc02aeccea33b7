"""Lines in the plane, as drawings, curves and meshes have them, and the rings that they mean."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from mathutils.geometry import delaunay_2d_cdt
from mathutils.kdtree import KDTree

from .arrays import Bools, Floats, Ints, cross_2d, lengths
from .plane import ring_area, to_points, to_xy, winds_round

# Ends that are closer than this share of the drawing's size meet.
JOIN_DISTANCE = 1e-4
# An open line is meant as a shape if its ends are closer than this share of its length.
MAX_GAP = 0.5
# Points of a ring that are closer than this share of its size are one, in single precision.
WELD_DISTANCE = 1e-6


class Polyline(NamedTuple):
    points: Floats  # (n, 2); a closed line does not repeat its first point
    closed: bool


def signed_area(ring: Floats) -> float:
    """The area of an (n, 2) ring, which is positive if it runs counter-clockwise."""
    return ring_area(to_points(ring))


def box_of(points: Floats) -> tuple[Floats, Floats]:
    """The center and the size of the box round (n, 2) points."""
    low, high = points.min(axis=0), points.max(axis=0)
    return (low + high) / 2, high - low


def size_of(points: Floats) -> float:
    """The longer side of the box round (n, 2) points, or 1 if they all coincide."""
    return float(np.ptp(points, axis=0).max()) or 1.0


def kd_tree(points: Floats) -> KDTree:
    """A search tree of (n, 2) or (n, 3) points, seen from above."""
    tree = KDTree(len(points))
    for index, (x, y) in enumerate(points[:, :2].tolist()):
        tree.insert((x, y, 0), index)
    tree.balance()
    return tree


def nearest_in(tree: KDTree, places: Floats) -> tuple[Ints, Floats]:
    """The index of the point of a `kd_tree` nearest to each of (n, 2) places, and its distance."""
    found = np.reshape([tree.find((x, y, 0))[1:] for x, y in places.tolist()], (-1, 2))
    return found[:, 0].astype(np.int64), found[:, 1]


def encloses(ring: Floats, points: Floats) -> Bools:
    """Which of (..., 2) points a closed ring holds, by the even-odd rule."""
    x, y, is_inside = points[..., 0], points[..., 1], np.zeros(points.shape[:-1], bool)
    for (x0, y0), (x1, y1) in zip(ring, np.roll(ring, -1, axis=0), strict=True):
        if y0 != y1:
            is_inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return is_inside


def offsets_from_segments(points: Floats, starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
    """The (..., d) vectors to points from their segments, and how far along, 0..1, each starts."""
    steps, offsets = ends - starts, points - starts
    shares = np.clip((offsets * steps).sum(-1) / np.maximum((steps * steps).sum(-1), 1e-30), 0, 1)
    return offsets - shares[..., None] * steps, shares


def thinned(points: Floats, kept: Ints) -> Ints:
    """Some of a line's evenly spaced (n, d) points, between which it is straight to within 1.

    `kept` are those that stay anyway, in order and with the line's ends.
    """
    rows = np.arange(len(points))
    while True:
        straight = np.column_stack([np.interp(rows, kept, each[kept]) for each in points.T])
        after = kept.searchsorted(rows[np.abs(points - straight).max(axis=1) > 1])
        if not len(after):
            return kept
        kept = np.union1d(kept, (kept[after - 1] + kept[after]) // 2)


def rings_of(lines: list[Polyline]) -> list[Floats]:
    """The shapes among some lines. Stray strokes count only if there is nothing else."""
    lines = joined(lines)
    return [line.points for line in list(filter(is_shape, lines)) or lines]


def joined(lines: list[Polyline]) -> list[Polyline]:
    """The same lines, with open ones joined wherever exactly two ends meet."""
    pieces = [line.points for line in lines if not line.closed]
    result = [line for line in lines if line.closed]
    if not pieces:
        return result
    everything = np.concatenate(pieces)
    ends = np.concatenate([piece[[0, -1]] for piece in pieces])
    meetings = _meetings((ends - everything.min(axis=0)) / size_of(everything))
    for starts, closed in _chains(meetings.reshape(-1, 2)):
        parts = [pieces[start // 2][:: -1 if start % 2 else 1] for start in starts]
        points = np.concatenate([*(part[:-1] for part in parts), parts[-1][-1:]])
        result.append(Polyline(points[:-1] if closed else points, closed))
    return result


def lines_along(points: Floats, edges: Ints) -> list[Polyline]:
    """(m, 2) edges chained into lines, which end wherever other than two edges meet."""
    ends = edges.ravel()
    return [
        Polyline(points[ends[starts if closed else [*starts, starts[-1] ^ 1]]], closed)
        for starts, closed in _chains(edges)
    ]


def rings_around(points: Floats, triangles: Ints) -> list[Floats]:
    """The borders of what (m, 3) triangles cover, whichever way each faces and however split."""
    places, place_of = np.unique(to_points(points), return_inverse=True)
    a, b, c = points[triangles.T]
    turn = np.repeat(np.sign(cross_2d(b - a, c - a)), 3)
    tails, heads = place_of[triangles].ravel(), place_of[np.roll(triangles, -1, axis=1)].ravel()
    keys = np.minimum(tails, heads) * len(places) + np.maximum(tails, heads)
    edges, edge_of = np.unique(keys, return_inverse=True)
    # An edge with a triangle on either side is run along once each way, and cancels.
    net = np.bincount(edge_of, turn * np.sign(heads - tails)).astype(int)
    pairs = np.column_stack(np.divmod(edges, len(places)))
    border = np.repeat(np.where(net[:, None] > 0, pairs, pairs[:, ::-1]), np.abs(net), axis=0)
    return [to_xy(places[loop]) for loop in loops_of(border)]


def untangled(ring: Floats) -> list[Floats]:
    """The borders of all that a small ring winds round. Letters of variable fonts overlap."""
    corner, size = ring.min(axis=0), np.ptp(ring, axis=0).max() or 1.0
    local = (ring - corner) / size
    edges = [(index, (index + 1) % len(ring)) for index in range(len(ring))]
    vertices, _, faces, sources, *_ = delaunay_2d_cdt(local.tolist(), edges, [], 0, WELD_DISTANCE)
    if all(sources):  # no crossing made a new vertex
        return [ring]
    points, triangles = np.array(vertices, dtype=float), np.array(faces).reshape(-1, 3)
    centers, outline = to_points(points[triangles].mean(axis=1)), to_points(local)
    inside = [winds_round(outline, center) for center in centers]
    return rings_around(points * size + corner, triangles[inside])


def is_shape(line: Polyline) -> bool:
    """Whether a line is closed, or is meant to be."""
    gap = np.linalg.norm(line.points[-1] - line.points[0])
    return line.closed or bool(gap < MAX_GAP * lengths(np.diff(line.points, axis=0)).sum())


def _meetings(ends: Floats) -> Ints:
    """(n,): the index of the first point that each of (n, 2) points in the unit square meets."""
    tree, meetings = kd_tree(ends), np.full(len(ends), -1)
    for index, (x, y) in enumerate(ends):
        if meetings[index] < 0:
            meetings[[near for _, near, _ in tree.find_range((x, y, 0), JOIN_DISTANCE)]] = index
    return meetings


def _chains(edges: Ints) -> Iterator[tuple[list[int], bool]]:
    """The `runs_of` (m, 2) edges, which pass through each vertex where exactly two meet."""
    vertices = edges.ravel()
    by_vertex = np.argsort(vertices, kind="stable")
    passing = np.bincount(vertices)[vertices] == 2
    first, second = by_vertex[passing[by_vertex]].reshape(-1, 2).T
    partners = np.full(len(vertices), -1)
    partners[first], partners[second] = second, first
    return runs_of(partners)


def runs_of(partners: Ints) -> Iterator[tuple[list[int], bool]]:
    """Runs of pieces and whether each is closed. A run lists the end by which it enters each piece.

    The ends of piece p are 2p and 2p + 1. `partners` has the end that each one meets, or -1.
    """
    partner, used = partners.tolist(), [False] * (len(partners) // 2)
    for end in [*np.flatnonzero(partners < 0).tolist(), *range(0, len(partners), 2)]:
        run = []
        while end >= 0 and not used[end // 2]:
            used[end // 2] = True
            run.append(end)
            end = partner[end ^ 1]
        if run:
            yield run, end >= 0


def loops_of(edges: Ints) -> Iterator[list[int]]:
    """Directed edges as loops that pass no vertex twice."""
    onward = defaultdict(list)
    for tail, head in edges.tolist():
        onward[tail].append(head)
    for start in list(onward):
        path, position = [start], {start: 0}
        while onward[path[-1]]:
            vertex = onward[path[-1]].pop()
            if vertex in position:
                yield path[position[vertex] :]
                while path[-1] != vertex:
                    del position[path.pop()]
            else:
                position[vertex] = len(path)
                path.append(vertex)
