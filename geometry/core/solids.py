"""Making and measuring closed triangle meshes."""

from collections import defaultdict
from itertools import product
from math import dist
from typing import Any

import numpy as np
from mathutils.bvhtree import BVHTree

from . import triangles as tri
from .arrays import Floats, Ints, normalized
from .mesh import Mesh

_WELD_GAP = 2e-5  # of a mesh's size: well above a float32's step, and far below a printer's


def volume_of(mesh: Mesh) -> float:
    return float(tri.cone_volumes(mesh.points[mesh.triangles] - mesh.points[0].astype(float)).sum())


def split_shells(mesh: Mesh) -> list[Mesh]:
    """The surfaces that share no edge with each other."""
    sources, triangles = split_pinched_vertices(mesh.triangles)
    labels, shells = tri.shells_of(triangles, len(sources)), []
    for rows in np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1]):
        used, renumbered = np.unique(triangles[rows], return_inverse=True)
        shells.append(Mesh.of_triangles(mesh.points[sources[used]], renumbered.reshape(-1, 3)))
    return shells


def with_distinct_points(mesh: Mesh) -> Mesh:
    """The mesh with points that coincide drawn apart, since a reader of STL would weld them."""
    points, step = mesh.points.astype(float), _WELD_GAP * np.ptp(mesh.points, axis=0).max()
    places = np.round(points / (step / 4)).astype(np.int64)
    order = np.lexsort(places.T)
    same = (np.diff(places[order], axis=0) == 0).all(axis=1)
    doubled = np.union1d(order[1:][same], order[:-1][same])
    centers = np.repeat(points[mesh.triangles].mean(axis=1), 3, axis=0)
    inward = tri.totals(mesh.corners, centers - points[mesh.corners])[doubled]
    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, inward.shape)
    points[doubled] += step * (normalized(inward) + jitter)
    return mesh.at(points)


def bvh_of(mesh: Mesh) -> Any:
    return BVHTree.FromPolygons(mesh.points.tolist(), mesh.triangles.tolist())


def extruded(rings: Floats, triangles: Ints) -> Mesh:
    """The solid through (levels, n, 3) copies of a sheet's points, listed from back to front."""
    levels, count, _ = rings.shape
    a, b = (ends + count * np.arange(levels - 1)[:, None] for ends in tri.boundary(triangles).T)
    sides = np.stack([a, b, b + count, a, b + count, a + count], axis=-1).reshape(-1, 3)
    caps = triangles[:, tri.REVERSED], triangles + count * (levels - 1)
    return Mesh.of_triangles(rings.reshape(-1, 3), np.concatenate([*caps, sides]))


def fan(count: int) -> Ints:
    """The triangles of a convex polygon."""
    second = np.arange(1, count - 1)
    return np.column_stack([np.zeros_like(second), second, second + 1])


def lattice_triangles(rows: int, columns: int) -> Ints:
    """Two triangles for each square of a lattice, with columns along x and rows along y."""
    ids = np.arange(rows * columns).reshape(rows, columns)
    a, b, c, d = ids[:-1, :-1], ids[:-1, 1:], ids[1:, 1:], ids[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def split_pinched_vertices(triangles: Ints) -> tuple[Ints, Ints]:
    """Split vertices at which sheets only touch. Gives each vertex's old index, and triangles."""
    keys = tri.edge_keys(*tri.sides_of(triangles))
    order = np.argsort(keys, kind="stable")
    shared = np.flatnonzero(np.diff(keys[order]) == 0)
    first, second = order[shared], order[shared + 1]
    following = np.arange(triangles.size).reshape(-1, 3)[:, tri.NEXT].ravel()
    fans = tri.components(
        triangles.size, np.append(first, following[first]), np.append(following[second], second)
    )
    corners, renumbered = np.unique(fans, return_inverse=True)
    return triangles.ravel()[corners], renumbered.reshape(-1, 3)


def spaced_apart(points: Floats, distance: float) -> Ints:
    """The indices of points at least `distance` apart. Of two that are nearer, the first stays."""
    kept: list[int] = []
    by_square: defaultdict[tuple[int, int], list[list[float]]] = defaultdict(list)
    squares = (points[:, :2] // distance).astype(int).tolist()
    for index, (point, (x, y)) in enumerate(zip(points.tolist(), squares, strict=True)):
        if all(dist(point, other) >= distance for other in by_square[x, y]):
            kept.append(index)
            for square in product((x - 1, x, x + 1), (y - 1, y, y + 1)):
                by_square[square].append(point)
    return np.array(kept, np.int64)
