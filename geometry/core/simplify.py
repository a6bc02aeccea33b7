"""Fewer triangles for a mesh that is seen from afar, by Garland and Heckbert's quadric error.

Many edges collapse at once, in passes. A face keeps its own paint, so colors never run.
"""

from typing import NamedTuple

import numpy as np

from .arrays import Bools, Floats, Ints, lengths, normalized
from .hashing import hash01
from .mesh import Mesh
from .triangles import cross, dot, edge_keys, has_three_vertices, key_ends, normals_of, totals

# How hard an edge holds its line, against a face as wide as the edge is long.
_COLOR_BORDER, _SEAM = 0.3, 1e6
_CHEAPEST = 0.3  # the share of the edges that may collapse in one pass
_ROUNDS = 3  # in which a pass looks for edges that share no point
_SHORT_FIRST = 1e-5  # which settles ties on a flat face
_MOST_TURN = 0.2  # the cosine past which a face counts as folded over
_UPPER = np.triu_indices(4)  # the 10 numbers of a quadric
_TWICE = np.where(_UPPER[0] == _UPPER[1], 1.0, 2.0)


class _Collapses(NamedTuple):
    keys: Ints  # of the edges
    gone: Ints  # points
    kept: Ints

    def take(self, rows: Ints | Bools) -> "_Collapses":
        return _Collapses._make(column[rows] for column in self)


def simplified(mesh: Mesh, count: int, seams: Bools | None = None) -> Mesh:
    """A welded, painted mesh with at most `count` triangles, on some of its own points.

    Open edges between `seams` points are the last to move, so that neighbors still meet there.
    """
    corners, faces = mesh.fans()
    triangles = mesh.corners[corners]
    points = mesh.points - mesh.points.mean(axis=0, dtype=float)
    seams = np.zeros(len(points), bool) if seams is None else seams
    quadrics = _quadrics(points, triangles, (mesh.paints() + (mesh.slots << 16))[faces], seams)
    products = _products(np.column_stack([points, np.ones(len(points))])) * _TWICE
    rows, folding = np.flatnonzero(has_three_vertices(triangles)), np.zeros(0, np.int64)
    while len(rows) > count:
        shown = triangles[rows]
        collapses = _cheapest(points, products, quadrics, shown, folding)
        collapses = collapses.take(np.arange(len(collapses.keys)) <= (len(rows) - count) // 2)
        if len(collapses.keys):
            folds = _folds(points, shown, collapses)
            folding = np.append(folding, collapses.keys[folds])
            collapses = collapses.take(~folds)
        else:  # Every edge would fold a face, and the count comes first.
            collapses = _cheapest(points, products, quadrics, shown, folding := folding[:0])
        quadrics[collapses.kept] += quadrics[collapses.gone]
        triangles[rows] = shown = _targets(len(points), collapses)[shown]
        rows = rows[has_three_vertices(shown)]
    used, renumbered = np.unique(triangles[rows].ravel(), return_inverse=True)
    attributes = mesh.attributes_at(POINT=used, CORNER=corners[rows].ravel(), FACE=faces[rows])
    return Mesh(mesh.points[used], renumbered, np.full(len(rows), 3), attributes)


def welded_by_place(mesh: Mesh) -> Mesh:
    """A mesh with one point for all that lie within about a 100,000th of its size."""
    step = 1e-5 * np.ptp(mesh.points, axis=0).max() or 1
    return mesh.welded(np.rint(mesh.points / step).astype(np.int64))


def _products(rows: Floats) -> Floats:
    return rows[:, _UPPER[0]] * rows[:, _UPPER[1]]


def _quadrics(points: Floats, triangles: Ints, colors: Ints, seams: Bools) -> Floats:
    """For each point, the (10,) sum of its faces' planes, and of planes across their borders."""
    normals = normals_of(points[triangles])
    starts, ends = triangles.ravel(), np.roll(triangles, -1, axis=1).ravel()
    _, edge, uses = np.unique(edge_keys(starts, ends), return_inverse=True, return_counts=True)
    colors = colors.repeat(3)
    is_open, is_mixed = uses[edge] == 1, np.bincount(edge, colors)[edge] != colors * uses[edge]
    (borders,) = (is_open | is_mixed).nonzero()
    first, second = starts[borders], ends[borders]
    along = points[second] - points[first]
    holds = np.where(is_open[borders] & seams[first] & seams[second], _SEAM, _COLOR_BORDER)
    across = cross(along, normals[borders // 3])
    sums = np.zeros((len(points), len(_TWICE)))
    for owners, directions, weights in (
        (triangles.T, normals, lengths(normals) / 2),
        ((first, second), across, holds * dot(along, along)),
        ((first, second), normals[borders // 3], holds * dot(along, along)),
    ):
        units = normalized(directions)
        planes = _products(np.column_stack([units, -dot(units, points[owners[0]])]))
        for owner in owners:
            found = totals(owner, planes * weights[:, None])
            sums[: len(found)] += found
    return sums


def _cheapest(
    points: Floats, products: Floats, quadrics: Floats, triangles: Ints, barred: Ints
) -> _Collapses:
    """Some of the cheapest collapses, in order of cost. No two share a point."""
    keys = np.unique(edge_keys(triangles.ravel(), np.roll(triangles, -1, axis=1).ravel()))
    keys = keys[~np.isin(keys, barred)]
    ends = key_ends(keys)
    sums = quadrics[ends[:, 0]] + quadrics[ends[:, 1]]
    at_first, at_second = (np.einsum("ij,ij->i", sums, products[end]) for end in ends.T)
    spans = lengths(points[ends[:, 0]] - points[ends[:, 1]]) ** 4 * (1 + hash01(0, "edge", keys))
    costs = np.minimum(at_first, at_second) + _SHORT_FIRST * spans
    kept, gone = np.where(at_first <= at_second, ends.T, ends.T[::-1])
    order = np.argsort(costs, kind="stable")[: int(len(keys) * _CHEAPEST) + 1]
    collapses = _Collapses(keys, gone, kept).take(order)
    is_chosen, is_taken = np.zeros(len(order), bool), np.zeros(len(points), bool)
    for _ in range(_ROUNDS):
        (free,) = (~(is_taken[collapses.gone] | is_taken[collapses.kept])).nonzero()
        pairs = np.column_stack([collapses.gone[free], collapses.kept[free]])
        is_first = np.zeros(pairs.size, bool)
        is_first[np.unique(pairs.ravel(), return_index=True)[1]] = True
        wins = is_first[::2] & is_first[1::2]
        is_chosen[free[wins]] = is_taken[pairs[wins]] = True
    return collapses.take(is_chosen)


def _folds(points: Floats, triangles: Ints, collapses: _Collapses) -> Bools:
    """Which collapses would turn a face over, when all the others are made too."""
    folds = np.zeros(len(collapses.keys), bool)
    while True:
        moved = _targets(len(points), collapses.take(~folds))[triangles]
        changes = (moved != triangles).any(axis=1) & has_three_vertices(moved)
        triangles_at_risk, moved = triangles[changes], moved[changes]
        before, after = (normalized(normals_of(points[t])) for t in (triangles_at_risk, moved))
        is_turned = (dot(before, after) < _MOST_TURN) & (dot(before, before) > 0.5)
        blamed = np.isin(collapses.gone, triangles_at_risk[is_turned])
        if not (blamed & ~folds).any():
            return folds
        folds |= blamed


def _targets(count: int, collapses: _Collapses) -> Ints:
    targets = np.arange(count)
    targets[collapses.gone] = collapses.kept
    return targets
