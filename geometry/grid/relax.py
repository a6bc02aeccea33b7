"""The steps that move vertices."""

from collections.abc import Iterator

import numpy as np

from ..core.noise import perlin
from ..core.plane import Points, dot, sum_by, to_points, to_xy, unit
from .editable_mesh import EditableMesh
from .neighbors import PointIndex
from .quality import NEXT, PREVIOUS, areas, deformed, sides_of
from .shore import Shore, cheapest

THIRDS = np.exp(2j * np.pi / 3 * np.arange(3))[:, None]
RADIUS = 1 / np.sqrt(3)  # from the center of an ideal triangle to its corners
STEP = 1.4  # a vertex goes this many times its triangles' mean pull, which converges sooner
# In edge lengths.
EDDY_SIZE = 10.0
SLOPE_STEP = 0.1
MAX_SLIDE = 0.08  # an iteration; more could carry an outer vertex out of the shore's reach
CORNER_REACH = 0.8
MIN_AREA = 0.03
MOVE_HALVINGS = 3
# Polishing aims this share inside the bounds, in small steps, and moves the boundary least.
POLISH_MARGIN = 0.1
POLISH_STEP = 0.15
POLISH_OUTER_MOBILITY = 0.4
POLISH_ITERATIONS = 60


def pulls(corners: Points, edge: float = 1.0) -> Points:
    """(3, m): how each triangle's corners must move to make it equilateral, with this edge."""
    # Turned onto the first corner, the three arms from the center would agree if it were.
    arm = unit(corners[0] + corners[1] * THIRDS[2] + corners[2] * THIRDS[1]) * (RADIUS * edge)
    return (corners[0] + corners[1] + corners[2]) * (1 / 3) + arm * THIRDS - corners


class Boundary:
    """The outer vertices of a mesh, as its topology stands."""

    def __init__(self, mesh: EditableMesh) -> None:
        self.mesh = mesh
        outer = mesh.outer()
        self.verts = np.flatnonzero(outer)
        touching = outer[mesh.triangles.T]
        self.triangles = mesh.triangles[touching[0] | touching[1] | touching[2]]
        self.pinned = np.zeros(len(self.verts), dtype=bool)

    def tangents(self) -> Points:
        """The way that the boundary runs at each vertex, with the land on its left."""
        corners = self.mesh.points[self.triangles.T]
        far_sides = (corners[NEXT] - corners[PREVIOUS]).ravel()
        return unit(sum_by(self.triangles.T.ravel(), far_sides, len(self.mesh.points))[self.verts])

    def snap_to_shore(self, shore: Shore) -> None:
        self._move(shore.project(self.mesh.points[self.verts], self.tangents()))

    def snap_to_corners(self, shore: Shore) -> None:
        """Pin the nearest outer vertex to each corner of the outline."""
        places = self.mesh.points[self.verts]
        corner, vert = PointIndex(places, CORNER_REACH).pairs(shore.corners)
        facing = dot(shore.corner_tangents[corner], self.tangents()[vert]) > 0
        corner, vert = corner[facing], vert[facing]
        best = cheapest(corner, np.abs(shore.corners[corner] - places[vert]))
        vert, first = np.unique(vert[best], return_index=True)  # the sharpest corners come first
        places[vert] = shore.corners[corner[best][first]]
        self.pinned[vert] = True
        self._move(places)

    def _move(self, places: Points) -> None:
        """Move the outer vertices, but not so far that a triangle is flattened or turned over."""
        points = self.mesh.points
        floor = np.minimum(areas(sides_of(points, self.triangles)), MIN_AREA)
        before = points.copy()
        points[self.verts] = places
        for _ in range(MOVE_HALVINGS):
            squashed = self.triangles[areas(sides_of(points, self.triangles)) < floor]
            if len(squashed) == 0:
                return
            points[squashed] = (points[squashed] + before[squashed]) / 2


def curl_noise(points: Points, seed: int) -> Points:
    """A smooth flow along the contours of noise. It swirls without bunching vertices up."""
    probes = np.r_[points, points + SLOPE_STEP, points + 1j * SLOPE_STEP]
    here, east, north = perlin(to_xy(probes) / EDDY_SIZE, seed=seed).reshape(3, -1)
    return to_points(np.column_stack([here - north, east - here])) * (EDDY_SIZE / SLOPE_STEP)


def relax(boundary: Boundary, edge: float, push: Points, iterations: int) -> Iterator[None]:
    """Pull every triangle towards equilateral, and yield after each iteration.

    Inner vertices also drift by `push`. Outer ones only slide along the boundary.
    """
    mesh, outer = boundary.mesh, boundary.verts
    corners = np.ascontiguousarray(mesh.triangles.T)
    share = STEP / np.maximum(mesh.fan_sizes(), 1)
    push = np.pad(push, (0, len(share) - len(push)))
    tangents = boundary.tangents() * ~boundary.pinned
    for _ in range(iterations):
        pulled = pulls(mesh.points[corners], edge)
        moves = sum_by(corners.ravel(), pulled.ravel(), len(share)) * share
        slides = tangents * dot(moves[outer], tangents).clip(-MAX_SLIDE, MAX_SLIDE)
        moves += push
        moves[outer] = slides
        mesh.points += moves
        yield


def polish(mesh: EditableMesh) -> None:
    """Nudge the triangles that are near or past a bound, and no others, until none is."""
    mobility = POLISH_STEP * np.where(mesh.outer(), POLISH_OUTER_MOBILITY, 1)
    everywhere = np.ascontiguousarray(mesh.triangles.T)
    watched, known = mesh.triangles, np.zeros(len(mobility), dtype=bool)
    for _ in range(POLISH_ITERATIONS):
        poor = watched[deformed(sides_of(mesh.points, watched), POLISH_MARGIN)].T
        if poor.size == 0:
            return
        if not known[poor].all():
            known[poor] = True
            watched = mesh.triangles[known[everywhere].any(axis=0)]
        np.add.at(mesh.points, poor, pulls(mesh.points[poor]) * mobility[poor])
