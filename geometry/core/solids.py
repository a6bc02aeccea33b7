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
    points = mesh.points.astype(np.float32).astype(float)  # as they will be in the file
    step = _WELD_GAP * max(np.ptp(points, axis=0).max(), np.abs(points).max() / 20)
    places = np.round(points / (step / 4)).astype(np.int64)
    order = np.lexsort(places.T)
    same = (np.diff(places[order], axis=0) == 0).all(axis=1)
    doubled = np.union1d(order[1:][same], order[:-1][same])
    centers = np.repeat(points[mesh.triangles].mean(axis=1), 3, axis=0)
    inward = tri.totals(mesh.corners, centers - points[mesh.corners])[doubled]
    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, inward.shape)
    points[doubled] += step * (normalized(inward) + jitter)
    return mesh.at(points)


def without_shared_edges(mesh: Mesh) -> Mesh:
    """The closed mesh with every edge between just two triangles, which follow each other.

    Two faces that meet along a bent line may each be cut into triangles along the same chord. One
    of the two gets a point in the middle of it.
    """
    a, b = tri.sides_of(mesh.triangles)
    keys = tri.edge_keys(a, b)
    order = np.argsort(keys, kind="stable")
    first = np.flatnonzero(keys[order[:-3]] == keys[order[3:]])
    if not len(first):
        return mesh
    pairs = np.column_stack([order[first], order[first + 1]])
    _, once = np.unique(pairs // 3, return_index=True)
    pairs = pairs[np.isin(np.arange(pairs.size), once).reshape(-1, 2).all(axis=1)]
    pairs = pairs[a[pairs[:, 0]] == b[pairs[:, 1]]]
    if not len(pairs):
        return mesh
    sides, middles = pairs.ravel(), len(mesh.points) + np.arange(len(pairs)).repeat(2)
    tips = mesh.triangles[sides // 3, (sides + 2) % 3]
    triangles = np.vstack([mesh.triangles, np.column_stack([middles, b[sides], tips])])
    triangles[sides // 3, (sides + 1) % 3] = middles
    points = np.vstack([mesh.points, (mesh.points[a[sides[::2]]] + mesh.points[b[sides[::2]]]) / 2])
    return without_shared_edges(Mesh.of_triangles(points, triangles))


def bvh_of(mesh: Mesh) -> Any:
    return BVHTree.FromPolygons(mesh.points.tolist(), mesh.triangles.tolist())


def extruded(rings: Floats, triangles: Ints) -> Mesh:
    """The solid through (levels, n, 3) copies of a sheet's points, listed from back to front."""
    levels, count, _ = rings.shape
    a, b = (ends + count * np.arange(levels - 1)[:, None] for ends in tri.boundary(triangles).T)
    sides = np.stack([a, b, b + count, a, b + count, a + count], axis=-1).reshape(-1, 3)
    caps = triangles[:, tri.REVERSED], triangles + count * (levels - 1)
    return Mesh.of_triangles(rings.reshape(-1, 3), np.concatenate([*caps, sides]))


def swept(rings: Floats, triangles: Ints) -> Mesh:
    """`extruded`, facing outward whichever way the rings run."""
    solid = extruded(rings, triangles)
    return solid if volume_of(solid) > 0 else solid.flipped()


def upright(plan: Floats, bottom: float, top: float) -> Mesh:
    """The prism over a convex outline."""
    rings = np.array([np.pad(plan, ((0, 0), (0, 1)), constant_values=z) for z in (bottom, top)])
    return swept(rings, fan(len(plan)))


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
