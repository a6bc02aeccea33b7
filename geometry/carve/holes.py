"""Finds the triangles that close the holes of a surface."""

from typing import NamedTuple

import numpy as np

from ..core import triangles as tri
from ..core.arrays import Bools, Floats, Ints, lengths, normalized, owners, starts_of
from .bodies import OFF_CENTER, find_bodies
from .outlines import chain
from .polygons import ring_neighbors, triangulate

# A sheet is closed if it is a dome or a box: its border is flat, and it stands well off that.
# Both are shares of the root of the area within the border.
FLAT_BORDER = 0.1
DOME_HEIGHT = 0.05
# Borders lie in one plane if their normals and heights agree in so many steps of the whole.
PLANE_STEPS = 64
STRAIGHT = 1e-6


class Lids(NamedTuple):
    """Triangles over holes. They are numbered on from the surface's vertices with the middles."""

    triangles: Ints  # (n, 3)
    normals: Floats  # of each one's hole
    spokes: Ints  # (k, 2): a middle, counted from 0, and a vertex of the border around it


class _Borders(NamedTuple):
    vertices: Ints  # ring after ring, each counter-clockwise from outside its lid
    sizes: Ints
    bodies: Ints
    middles: Floats
    normals: Floats  # as long as the ring's area


def lids_of(points: Floats, triangles: Ints) -> Lids:
    """The lids of welded, evenly wound triangles. Sheets, such as a cape, stay open."""
    edges = tri.boundary(triangles)
    if len(edges) == 0:
        return Lids(np.empty((0, 3), int), np.empty((0, 3)), np.empty((0, 2), int))
    bodies = find_bodies(points, triangles, np.ones(len(triangles), bool))
    body_of = np.zeros(len(points), int)
    body_of[triangles] = bodies.labels[:, None]
    borders = _borders(points, edges, body_of)
    is_closed = ~bodies.sheets | _are_domes(points, triangles, bodies.labels, borders)
    kept = is_closed[borders.bodies]
    vertices, rings = borders.vertices[kept[owners(borders.sizes)]], borders[1:]
    return _lids(points, triangles, _Borders._make([vertices, *(each[kept] for each in rings)]))


def _borders(points: Floats, edges: Ints, body_of: Ints) -> _Borders:
    successors = np.empty(len(edges), int)
    successors[np.argsort(edges[:, 0])] = np.argsort(edges[:, 1])
    order, sizes = chain(successors, body_of[edges[:, 0]])
    vertices, rings = edges[order, 1], owners(sizes)
    middles = tri.totals(rings, points[vertices]) / sizes[:, None]
    spokes = points[vertices] - middles[rings]
    normals = tri.totals(rings, tri.cross(spokes, spokes[ring_neighbors(sizes)[1]])) / 2
    return _Borders(vertices, sizes, body_of[vertices[starts_of(sizes)]], middles, normals)


def _are_domes(points: Floats, triangles: Ints, labels: Ints, borders: _Borders) -> Bools:
    """Whether each body stands well off its largest border, which is flat."""
    rings, areas = owners(borders.sizes), lengths(borders.normals)
    spokes = points[borders.vertices] - borders.middles[rings]
    heights = np.abs(tri.dot(spokes, normalized(borders.normals)[rings]))
    is_flat = np.maximum.reduceat(heights, starts_of(borders.sizes)) < FLAT_BORDER * areas**0.5
    largest, order = np.zeros(labels.max() + 1, int), np.argsort(areas)
    largest[borders.bodies[order]] = order  # The largest is written last.
    corners = tri.gather(points, triangles) - borders.middles[largest[labels], None]
    volumes = np.abs(tri.totals(labels, tri.cone_volumes(corners)))
    return is_flat[largest] & (volumes > DOME_HEIGHT * areas[largest] ** 1.5)


def _lids(points: Floats, triangles: Ints, borders: _Borders) -> Lids:
    """Each hole as a polygon, or as a fan where that would repeat an edge of the surface."""
    vertices, sizes = borders.vertices, borders.sizes
    if len(sizes) == 0:
        return lids_of(points, triangles[:0])
    size = float(np.ptp(points, axis=0).max())
    groups, leaders = _planes(borders, size)
    rings, normals = owners(sizes), normalized(borders.normals)[leaders]
    across = normalized(tri.cross(normals, np.eye(3)[np.abs(normals).argmin(axis=1)]))
    spokes = points[vertices] - borders.middles[leaders][rings]
    flat = tri.dot(spokes, across[rings]) + 1j * tri.dot(spokes, tri.cross(normals, across)[rings])
    order, by_group = np.argsort(groups[rings], kind="stable"), np.argsort(groups, kind="stable")
    corners = order[
        triangulate(
            flat[order], vertices[order], sizes[by_group], groups[by_group], STRAIGHT * size
        )
    ]
    corners = corners[tri.has_three_vertices(vertices[corners])]

    sides = tri.pair_keys(*tri.sides_of(np.vstack([vertices[corners], triangles])))
    _, inverse, counts = np.unique(sides, return_inverse=True, return_counts=True)
    clashing = (counts[inverse[: corners.size]] > 1).reshape(-1, 3).any(axis=1)
    is_fanned = np.isin(groups, groups[rings[corners[clashing, 0]]])
    corners = corners[~is_fanned[rings[corners[:, 0]]]]
    fanned = np.flatnonzero(is_fanned[rings])
    middles = (np.cumsum(is_fanned) - 1)[rings[fanned]]
    following = vertices[ring_neighbors(sizes)[1][fanned]]
    fans = np.column_stack([vertices[fanned], following, len(points) + middles])
    return Lids(
        np.vstack([vertices[corners], fans]),
        normals[rings[np.append(corners[:, 0], fanned)]],
        np.column_stack([middles, vertices[fanned]]),
    )


def _planes(borders: _Borders, size: float) -> tuple[Ints, Ints]:
    """For each ring, its group of a body's rings in one plane, and the largest ring of that.

    The inner and the outer wall of a pipe then get one lid, with a hole in it.
    """
    normals = normalized(borders.normals)
    normals *= np.sign(normals @ OFF_CENTER)[:, None]
    heights = tri.dot(normals, borders.middles - borders.middles[0]) / size
    planes = np.round(np.column_stack([normals, 16 * heights]) * PLANE_STEPS).astype(int)
    keys = np.column_stack([borders.bodies, planes])
    groups = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
    largest, order = np.zeros(len(groups), int), np.argsort(lengths(borders.normals))
    largest[groups[order]] = order
    return groups, largest[groups]
