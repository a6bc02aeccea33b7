"""Stitching new triangles to the shore of a finished grid. Lengths are in edge lengths."""

from typing import NamedTuple

import numpy as np
from mathutils.geometry import delaunay_2d_cdt
from numpy.random import Generator

from ..core.arrays import Bools, Ints
from ..core.plane import Points, cross, distances_to_segments, to_xy
from ..core.steps import Steps
from ..core.triangles import boundary, edge_keys, key_ends, renumbered
from ..core.triangles import sides_of as ends_of_sides
from .editable_mesh import EditableMesh
from .mending import mend
from .neighbors import PointIndex
from .quality import MAX_EDGE, sides_of

_GAP = 0.55  # New vertices that are nearer to the old shore are left out.
_LONGEST_STITCH = 2.4
_STRAY = 0.7  # from the outline to the center of a new triangle
_CENTER_REACH = MAX_EDGE * 2 / 3  # from a triangle's center to any point of it


class GridPart(NamedTuple):
    """Some triangles of a grid."""

    points: Points  # (n,)
    triangles: Ints  # (m, 3)

    def covers(self, places: Points) -> Bools:
        """Which places lie in a triangle."""
        centers = self.points[self.triangles].mean(axis=1)
        place, triangle = PointIndex(centers, _CENTER_REACH).pairs(places)
        for first, second in ((0, 1), (1, 2), (2, 0)):
            start, end = (self.points[self.triangles[triangle, k]] for k in (first, second))
            is_left = cross(end - start, places[place] - start) >= -1e-9
            place, triangle = place[is_left], triangle[is_left]
        return np.bincount(place, minlength=len(places)) > 0


def join(
    old: GridPart, outer: Bools, new: GridPart, wet: Points, rng: Generator
) -> Steps[EditableMesh]:
    """One mesh that keeps the old triangles, and covers as much of the new land as it can.

    `outer` are the old points on the grid's shore, and `wet` are points all over the added land.
    """
    rim = boundary(old.triangles)
    points, triangles = _triangulated(old, rim, new)
    yield 0.1
    centers = points[triangles].mean(axis=1)
    is_added = new.covers(centers) & ~old.covers(centers)
    is_added &= np.abs(sides_of(points, triangles)).max(axis=0) < _LONGEST_STITCH
    is_added &= PointIndex(wet, _STRAY).has_within(centers, _STRAY)
    is_added &= np.pad(outer, (0, len(points) - len(outer)), constant_values=True)[triangles].all(
        axis=1
    )
    used, corners = renumbered(np.concatenate([old.triangles, triangles[is_added]]), len(points))
    mesh = EditableMesh(points[used], corners, kept=len(old.triangles))
    yield 0.2
    yield from mend(mesh, outer, rng)
    return mesh


def _triangulated(old: GridPart, rim: Ints, new: GridPart) -> GridPart:
    """The old rim and the new points that are clear of it, with the edges of both kept."""
    start, end = old.points[rim.T]
    shore = PointIndex((start + end) / 2, _GAP + MAX_EDGE / 2)

    def is_clear(places: Points) -> Bools:
        place, edge = shore.pairs(places)
        is_near = distances_to_segments(places[place], start[edge], end[edge]) < _GAP
        return np.bincount(place[is_near], minlength=len(places)) == 0

    stays = is_clear(new.points) & ~old.covers(new.points)
    edges = key_ends(np.unique(edge_keys(*ends_of_sides(new.triangles))))
    edges = edges[stays[edges].all(axis=1) & is_clear(new.points[edges].mean(axis=1))]
    points = np.r_[old.points, new.points]
    given = np.r_[np.unique(rim), len(old.points) + np.flatnonzero(stays)]
    lines = given.searchsorted(np.concatenate([rim, edges + len(old.points)]))
    # Blender works in single precision, so the points are centered and only indices are read.
    places = to_xy(points[given] - points[given].mean()).tolist()
    _, _, faces, sources, *_ = delaunay_2d_cdt(places, lines.tolist(), [], 0, 1e-6)
    ids = np.array([given[each[0]] if each else -1 for each in sources], np.int64)
    triangles = ids[np.array(faces, np.int64).reshape(-1, 3)]
    return GridPart(points, triangles[triangles.min(axis=1) >= 0])
