"""The closed shape that a cut takes away."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from mathutils.bvhtree import BVHTree

from ..core import triangles as tri
from ..core.arrays import Floats, Ints, determinant, normalized, ranges, starts_of, transformed
from ..core.errors import StonewrightError
from .bodies import OFF_CENTER, find_bodies
from .boxes import box_of
from .rays import windings
from .repair import repair, turned

# A brush flatter than this (volume over area to the power of 1.5) has no inside.
MIN_THICKNESS = 1e-9
# The tip of a needle would have to move very far to keep its faces parallel.
MAX_GROWTH = 8.0
PROBE_DEPTH = 1e-5
SAME_SHAPE = 1e-6
FLAT = 5e-7  # of the coordinates: a few steps of a float32


class SpanningTree(NamedTuple):
    """Paths along the sides of triangles, from a root in each shell to each of its vertices."""

    sides: Ints  # the side that leads to each vertex, or -1 for a root
    jumps: list[Ints]  # each vertex's 1st, 2nd, 4th, ... ancestor
    roots: Ints  # of each shell
    shells: Ints  # of each vertex

    def sums(self, changes: Ints) -> Ints:
        """The (n, vertices) totals since the root, of (n, sides) changes along each side."""
        sums = changes.take(self.sides, axis=1) * (self.sides >= 0)
        for jump in self.jumps:
            sums += sums.take(jump, axis=1)
        return sums


@dataclass(eq=False)
class Brush:
    """A closed, welded shape, facing outwards. `Brush.of` makes one from any closed triangles."""

    points: Floats  # (n, 3)
    triangles: Ints  # (t, 3)
    used_solver: bool = False  # whether Blender's solver had to untangle it
    plane: Floats | None = None  # for a half-space: (a, b, c, d), with ax + by + cz + d > 0 inside

    @classmethod
    def of(cls, points: Floats, triangles: Ints) -> "Brush":
        if len(triangles) == 0:
            raise StonewrightError("The brush has no faces. Use a closed mesh, such as a cube.")
        if not np.isfinite(points).all():
            raise StonewrightError("The brush has a vertex at NaN or infinity. Delete the vertex.")
        points = points.astype(float)
        triangles, flipped, extra = repair(points, triangles.astype(int))
        triangles = turned(triangles, flipped)[~extra]
        if border := len(tri.boundary(triangles)):
            raise StonewrightError(
                f"The brush is open along {border} edges, so it has no inside. "
                "Close it with Mesh > Clean Up > Fill Holes, or use another brush."
            )
        bodies = find_bodies(points, triangles, np.ones(len(triangles), bool))
        is_thick = np.abs(bodies.volumes) > MIN_THICKNESS * bodies.areas**1.5
        if not is_thick.any():
            raise StonewrightError("The brush is flat, so it has no inside. Give it a thickness.")
        triangles = turned(triangles, bodies.volumes[bodies.labels] < 0)[is_thick[bodies.labels]]
        used, triangles = tri.renumbered(triangles, len(points))
        return cls(points[used], triangles)

    def placed(self, matrix: Floats) -> "Brush":
        """The same brush moved by a 4x4 matrix."""
        scale = np.cbrt(determinant(matrix))
        points = transformed(self.points, matrix)
        placed = Brush(points, self.triangles[:, tri.REVERSED] if scale < 0 else self.triangles)
        placed.facets, turn = self.facets, matrix[:3, :3].T / abs(scale)
        if np.abs(turn @ turn.T - np.eye(3)).max() < SAME_SHAPE:
            placed.normals, placed.growth = self.normals @ turn, self.growth @ turn
        return placed

    @cached_property
    def box(self) -> Floats:
        return box_of(self.points)

    @cached_property
    def normals(self) -> Floats:
        return normalized(tri.normals_of(tri.gather(self.points, self.triangles)))

    @cached_property
    def facets(self) -> Ints:
        """For each triangle, the first of those with which it makes one flat face."""
        count, tolerance = len(self.triangles), FLAT * np.abs(self.box).max()
        a, b = tri.sides_of(self.triangles)
        sides, twins = tri.pair_keys(a, b).argsort(), tri.pair_keys(b, a).argsort()
        corners = tri.gather(self.points, self.triangles)
        first, second = tri.gather(corners, sides // 3), tri.gather(corners, twins // 3)
        apexes = second[np.arange(len(twins)), tri.PREVIOUS[twins % 3]]
        is_flat = tri.are_coplanar(first, second, apexes, tolerance)
        facets = tri.components(count, sides[is_flat] // 3, twins[is_flat] // 3)
        # Bends that are each too slight to count can add up to a curve.
        normals = normalized(tri.totals(facets, tri.normals_of(corners)))[facets]
        heights = np.einsum("nkd,nd->nk", corners - corners[facets, :1], normals)
        is_curved = np.bincount(facets, np.abs(heights).max(axis=1) > 4 * tolerance) > 0
        return np.where(is_curved[facets], np.arange(count), facets)

    @cached_property
    def growth(self) -> Floats:
        """A move for each vertex that takes the faces around it outwards by about one unit."""
        corners = tri.gather(self.points, self.triangles)
        sides = normalized(corners[:, tri.NEXT] - corners)
        angles = np.arccos(np.clip(-tri.dot(sides, sides[:, tri.PREVIOUS]), -1, 1))
        pushes = (angles[..., None] * self.normals[:, None]).reshape(-1, 3)
        vertices = self.triangles.ravel()
        sums = tri.totals(vertices, pushes)
        least = tri.totals(vertices, angles.ravel()) / MAX_GROWTH
        reach = np.maximum(np.sqrt(tri.dot(sums, sums)), least) + 1e-300
        return normalized(sums) * (least * MAX_GROWTH / reach)[:, None]

    @cached_property
    def is_tangled(self) -> bool:
        """Whether it passes through itself, or has one part inside another."""
        middle = self.box.mean(axis=0)
        tree: Any = BVHTree.FromPolygons((self.points - middle).tolist(), self.triangles.tolist())
        pairs = self.triangles[np.array(tree.overlap(tree), np.int64).reshape(-1, 2)]
        if (pairs[:, 0, :, None] != pairs[:, 1, None, :]).all(axis=(1, 2)).any():
            return True
        roots = self.tree.roots
        inwards = (OFF_CENTER / 10 - self.growth[roots]) * PROBE_DEPTH * np.ptp(self.points)
        corners = tri.gather(self.points, self.triangles)
        return bool((windings(self.points[roots] + inwards, corners) > 1).any())

    @cached_property
    def tree(self) -> SpanningTree:
        return _spanning_tree(self.triangles.astype(np.int64).tobytes())


@lru_cache(maxsize=16)
def _spanning_tree(triangle_bytes: bytes) -> SpanningTree:
    starts, ends = tri.sides_of(np.frombuffer(triangle_bytes, np.int64).reshape(-1, 3))
    count = int(starts.max()) + 1
    by_start, degrees = np.argsort(starts, kind="stable"), np.bincount(starts)
    firsts, sides = starts_of(degrees), np.full(count, -1)
    parents = tri.components(count, starts, ends)
    is_reached = parents == np.arange(count)
    front = np.flatnonzero(is_reached)
    while len(front):
        leaving = by_start[ranges(firsts[front], degrees[front])]
        leaving = leaving[~is_reached[ends[leaving]]]
        front, chosen = np.unique(ends[leaving], return_index=True)
        is_reached[front], sides[front] = True, leaving[chosen]
        parents[front] = starts[sides[front]]
    jumps = [parents]
    while not np.array_equal(further := jumps[-1][jumps[-1]], jumps[-1]):
        jumps.append(further)
    return SpanningTree(sides, jumps, *np.unique(jumps[-1], return_inverse=True))
