"""Bringing the triangles along a join within the bounds. Lengths are in edge lengths."""

import numpy as np
from numpy.random import Generator

from ..core.arrays import Bools, Floats, Ints
from ..core.plane import Points, dot, sum_by
from ..core.steps import Steps
from . import pruning, remeshing
from .editable_mesh import EditableMesh
from .edits import EdgeCollapse, EdgeFlip, split
from .quality import MAX_EDGE, MIN_ANGLE, MIN_EDGE, faults, sides_of, smallest_angles
from .relax import POLISH_OUTER_MOBILITY, Boundary, pulls

_BAND = 3  # edges from the old shore, within which new vertices even out
_SMOOTH_ROUNDS, _SMOOTH_ITERATIONS, _MAX_SLIDE = 3, 5, 0.05
_ROUNDS = 60
_PEEL_FROM = 6  # the round from which poor triangles on the new shore are given up
_YIELD_FROM = 25  # the round from which the old shore gives way
_MOST_YIELD = 0.3
_GOOD_SLACK, _LEAST_OLD_SLACK = 1.05, 0.87  # which are 31.5 and 26 degrees
_SEARCH_STEPS = (0.2, 0.2, 0.1, 0.1, 0.1, 0.05, 0.05, 0.03, 0.03, 0.02)
_MOVES = np.r_[0, np.exp(2j * np.pi * np.arange(8) / 8)]


def mend(mesh: EditableMesh, old_shore: Bools, rng: Generator) -> Steps[None]:
    """Edit the new triangles until none has a fault. What cannot be put right is removed."""
    origins = mesh.points[: mesh.fixed].copy()
    pruning.remove_pinches(mesh, np.unique(mesh.triangles[mesh.kept :]))
    for _ in range(_SMOOTH_ROUNDS):
        _smooth(mesh)
        remeshing.remesh(mesh)
        yield 0.3
    for number in range(_ROUNDS):
        is_free = np.arange(len(mesh.points)) >= mesh.fixed
        if number >= _YIELD_FROM:
            stuck = _faults(mesh).ravel()
            stuck = stuck[(stuck < mesh.fixed) & ~mesh.outer()[stuck]]
            is_free[stuck] = old_shore[stuck]
        _search(mesh, is_free, origins, rng)
        if not len(found := _faults(mesh)):
            break
        _shake(mesh, found, rng, peel=number >= _PEEL_FROM)
        yield 0.3 + 0.7 * number / _ROUNDS
    pruning.remove_faults(mesh)
    pruning.remove_unbuildable_islands(mesh)


def _faults(mesh: EditableMesh) -> Ints:
    return faults(mesh.points, mesh.triangles, mesh.outer(), mesh.kept)


def _smooth(mesh: EditableMesh) -> None:
    """Relax the new vertices near the old shore. Those on the new shore only slide along it."""
    added, is_near = mesh.triangles[mesh.kept :], np.arange(len(mesh.points)) < mesh.fixed
    for _ in range(_BAND):
        is_near[added[is_near[added].any(axis=1)]] = True
    corners = added[is_near[added].any(axis=1)].T
    share = is_near / np.maximum(mesh.fan_sizes(), 1)
    share[: mesh.fixed] = 0
    shore = Boundary(mesh)
    tangents = shore.tangents()
    for _ in range(_SMOOTH_ITERATIONS):
        moves = sum_by(corners.ravel(), pulls(mesh.points[corners]).ravel(), len(share)) * share
        slides = dot(moves[shore.verts], tangents).clip(-_MAX_SLIDE, _MAX_SLIDE)
        moves[shore.verts] = tangents * slides
        mesh.points += moves


def _slack(sides: Points) -> Floats:
    """How far each triangle is inside the bounds: 1 at the nearest of them, and less outside."""
    lengths = np.abs(sides)
    # An edge's bounds are strict and the angle has room down to 25 degrees, so edges weigh more.
    of_edges = np.minimum(lengths.min(axis=0) / MIN_EDGE, MAX_EDGE / lengths.max(axis=0))
    return np.minimum(smallest_angles(sides) / MIN_ANGLE, 3 * of_edges - 2.2)


def _search(mesh: EditableMesh, is_free: Bools, origins: Points, rng: Generator) -> None:
    """Move each free corner of a poor triangle to where the triangles round it are best."""
    points, added = mesh.points, mesh.triangles[mesh.kept :]
    poor = added[_slack(sides_of(points, added)) < _GOOD_SLACK]
    is_free = is_free & (np.bincount(poor.ravel(), minlength=len(points)) > 0)
    mobility = np.where(mesh.outer(), POLISH_OUTER_MOBILITY, 1)
    triangle, corner = is_free[mesh.triangles].nonzero()
    # (4, k): a free vertex, the other corners of one of its triangles, and that triangle.
    fans = np.vstack([mesh.triangles[triangle, (corner + np.arange(3)[:, None]) % 3], triangle])
    for step in np.repeat(_SEARCH_STEPS, 2) if fans.size else ():
        # Neighbors do not move at once, since each move is weighed with the others in place.
        rank = rng.random(len(points)) * is_free
        waits = fans[0, rank[fans[0]] < rank[fans[1:3]].max(axis=0)]
        hub, first, second, triangle = fans[:, ~np.isin(fans[0], waits)]
        hubs, row = np.unique(hub, return_inverse=True)
        places = points[hubs, None] + step * mobility[hubs, None] * _MOVES * np.exp(
            1j * rng.random()
        )
        a, b, c = np.broadcast_arrays(places[row], points[first, None], points[second, None])
        slack = _slack(np.array([b - a, c - b, a - c]))
        lack, old = np.maximum(_GOOD_SLACK - slack, 0) ** 4, triangle < mesh.kept
        is_barred = np.abs(a[old] - origins[hub[old], None]) > _MOST_YIELD
        is_barred |= (slack[old] < _LEAST_OLD_SLACK) | _reorders(a[old] - b[old])
        is_barred[:, 0] = False  # which is no move
        lack[old] = np.where(is_barred, np.inf, lack[old])
        cost = np.zeros(places.shape)
        np.add.at(cost, row, lack)
        points[hubs] = places[np.arange(len(hubs)), cost.argmin(axis=1)]


def _reorders(spokes: Points) -> Bools:
    """Which of (k, moves) spokes cross the west, where the slots round a vertex begin."""
    return (spokes.real < 0) & (spokes.imag * spokes.imag[:, :1] < 1e-6)


def _shake(mesh: EditableMesh, found: Ints, rng: Generator, *, peel: bool) -> None:
    """Make a random edit at each fault, so that it is not mended the same way again."""
    seen: set[int] = set()
    for corners in rng.permutation(found).tolist():
        verts = [mesh.verts[each] for each in corners]
        if not seen.isdisjoint(corners) or not all(vert.is_valid for vert in verts):
            continue
        if not (face := mesh.bm.faces.get(verts)):
            continue
        seen.update(end.index for vert in verts for edge in vert.link_edges for end in edge.verts)
        if peel and any(edge.is_boundary for edge in face.edges):
            pruning.peel(mesh, [face])
            continue
        edge = face.edges[int(rng.integers(3))]
        edits: list[EdgeFlip | EdgeCollapse] = [EdgeCollapse(mesh, edge)]
        edits += [] if edge.is_boundary else [EdgeFlip(mesh, edge)]
        if (choice := int(rng.integers(3))) >= len(edits):
            split(mesh, edge)
        elif edits[choice].quality_after() > 0:
            edits[choice].apply()
    remeshing.fix_valences(mesh)
