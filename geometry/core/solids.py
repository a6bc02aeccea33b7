"""Making and measuring closed triangle meshes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from mathutils.bvhtree import BVHTree

from .arrays import Floats, Ints, lengths, normalized, starts_of, transformed
from .triangles import (
    NEXT,
    REVERSED,
    boundary,
    components,
    cone_volumes,
    edge_keys,
    shells_of,
    sides_of,
    totals,
)

_HAIR = 2e-5  # of a mesh's size: well above a float32's step, and far below a printer's


class Triangles(NamedTuple):
    points: Floats
    triangles: Ints  # (n, 3), counter-clockwise from outside

    @staticmethod
    def join(meshes: Sequence["Triangles"]) -> "Triangles":
        offsets = starts_of(np.array([len(mesh.points) for mesh in meshes]))
        return Triangles(
            np.concatenate([mesh.points for mesh in meshes]),
            np.concatenate([m.triangles + n for m, n in zip(meshes, offsets, strict=True)]),
        )

    def moved(self, matrix: Floats) -> "Triangles":
        """By a 4x4 matrix, and still facing outward if that mirrors."""
        order = REVERSED if np.linalg.det(matrix) < 0 else slice(None)
        return Triangles(transformed(self.points, matrix), self.triangles[:, order])

    def volume(self) -> float:
        return float(cone_volumes(self.points[self.triangles] - self.points[0].astype(float)).sum())

    def bodies(self) -> list["Triangles"]:
        """The surfaces that share no edge with each other."""
        sources, triangles = unpinched(self.triangles)
        shells = shells_of(triangles, len(sources))
        bodies = []
        for rows in np.split(
            np.argsort(shells, kind="stable"), np.cumsum(np.bincount(shells))[:-1]
        ):
            used, renumbered = np.unique(triangles[rows], return_inverse=True)
            bodies.append(Triangles(self.points[sources[used]], renumbered.reshape(-1, 3)))
        return bodies

    def unglued(self) -> "Triangles":
        """With points that coincide drawn apart, since a reader of STL would weld them."""
        points, step = self.points.astype(float), _HAIR * np.ptp(self.points, axis=0).max()
        places = np.round(points / (step / 4)).astype(np.int64)
        order = np.lexsort(places.T)
        same = (np.diff(places[order], axis=0) == 0).all(axis=1)
        glued = np.union1d(order[1:][same], order[:-1][same])
        pulls = np.repeat(points[self.triangles].mean(axis=1), 3, axis=0)
        inward = totals(self.triangles.ravel(), pulls - points[self.triangles.ravel()])[glued]
        jitter = np.random.default_rng(0).uniform(-0.3, 0.3, inward.shape)
        points[glued] += step * (normalized(inward) + jitter)
        return Triangles(points, self.triangles)

    def tree(self) -> Any:
        return BVHTree.FromPolygons(self.points.tolist(), self.triangles.tolist())


def extruded(rings: Floats, triangles: Ints) -> Triangles:
    """The solid through (levels, n, 3) copies of a sheet's points, listed from back to front."""
    levels, count, _ = rings.shape
    a, b = (ends + count * np.arange(levels - 1)[:, None] for ends in boundary(triangles).T)
    sides = np.stack([a, b, b + count, a, b + count, a + count], axis=-1).reshape(-1, 3)
    caps = triangles[:, REVERSED], triangles + count * (levels - 1)
    return Triangles(rings.reshape(-1, 3), np.concatenate([*caps, sides]))


def fan(count: int) -> Ints:
    """The triangles of a convex polygon."""
    second = np.arange(1, count - 1)
    return np.column_stack([np.zeros_like(second), second, second + 1])


def lattice_triangles(rows: int, columns: int) -> Ints:
    """Two for each square of a lattice whose columns run along x and whose rows run along y."""
    ids = np.arange(rows * columns).reshape(rows, columns)
    a, b, c, d = ids[:-1, :-1], ids[:-1, 1:], ids[1:, 1:], ids[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def unpinched(triangles: Ints) -> tuple[Ints, Ints]:
    """Give sheets that touch only at a vertex one each: the old number of each, and triangles."""
    keys = edge_keys(*sides_of(triangles))
    order = np.argsort(keys, kind="stable")
    shared = np.flatnonzero(np.diff(keys[order]) == 0)
    first, second = order[shared], order[shared + 1]
    following = np.arange(triangles.size).reshape(-1, 3)[:, NEXT].ravel()
    fans = components(
        triangles.size, np.append(first, following[first]), np.append(following[second], second)
    )
    corners, renumbered = np.unique(fans, return_inverse=True)
    return triangles.ravel()[corners], renumbered.reshape(-1, 3)


def spread(points: Floats, distance: float) -> Ints:
    """The points that are left when each in turn drives away those nearer than `distance`."""
    kept: list[int] = []
    by_square: dict[tuple[int, int], list[int]] = {}
    for index, (x, y) in enumerate((points[:, :2] // distance).astype(int).tolist()):
        squares = ((x + i, y + j) for i in (-1, 0, 1) for j in (-1, 0, 1))
        near = [other for square in squares for other in by_square.get(square, ())]
        if not near or lengths(points[near] - points[index]).min() >= distance:
            by_square.setdefault((x, y), []).append(index)
            kept.append(index)
    return np.array(kept, np.int64)
