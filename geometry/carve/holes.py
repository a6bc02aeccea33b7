"""Finds the triangles that close the holes of a surface."""

from typing import Any, NamedTuple

import numpy as np
from mathutils.bvhtree import BVHTree

from ..core import triangles as tri
from ..core.arrays import Bools, Floats, Ints, lengths, normalized, owners, starts_of
from .bodies import OFF_CENTER, Bodies, find_bodies
from .outlines import chain
from .polygons import ring_neighbors, triangulate

# A sheet is closed if it is a dome or a box: its border is flat, and it stands well off that.
# Both are shares of the root of the area within the border.
FLAT_BORDER = 0.1
DOME_HEIGHT = 0.05
MAX_HIDING = 0.25  # the share of a lid that may hide another part
RAY_GAP = 1e-4  # of the mesh's size
# Borders lie in one plane if their normals and heights agree in so many steps of the whole.
PLANE_STEPS = 64
# A hole that bends more than this is spanned in space, if it has no more corners than this.
FLAT_HOLE, MAX_SPANNED = 0.02, 250
SHORT_EDGES = 0.02  # how much the length of edges counts there, beside area
STRAIGHT = 1e-6


class Lids(NamedTuple):
    """Triangles over holes. They are numbered on from the surface's vertices with the middles."""

    triangles: Ints  # (n, 3)
    holes: Ints  # each one's outer border
    normals: Floats  # of its hole
    spokes: Ints  # (k, 2): a middle, counted from 0, and a vertex of the border around it
    hiding: Bools  # whether its lid covers another part

    def corners(self, points: Floats) -> Floats:
        return np.vstack([points, self.middles(points)])[self.triangles]

    def middles(self, points: Floats) -> Floats:
        middles, rims = self.spokes.T
        return tri.totals(middles, points[rims]) / np.bincount(middles)[:, None]


_NO_LIDS = Lids(
    np.empty((0, 3), int),
    np.empty(0, int),
    np.empty((0, 3)),
    np.empty((0, 2), int),
    np.empty(0, bool),
)


class _Borders(NamedTuple):
    vertices: Ints  # ring after ring, each counter-clockwise from outside its lid
    sizes: Ints
    bodies: Ints
    middles: Floats
    normals: Floats  # as long as the ring's area

    def only(self, kept: Bools) -> "_Borders":
        vertices = self.vertices[kept[owners(self.sizes)]]
        return _Borders._make([vertices, *(each[kept] for each in self[1:])])


def lids_of(points: Floats, triangles: Ints, fins: Ints) -> Lids:
    """The lids of welded, evenly wound triangles.

    Sheets stay open. So does a band: a part that is smaller than its lids, such as eaves.
    `fins` are triangles that bound no volume, but which a lid must not hide.
    """
    edges = tri.boundary(triangles)
    if len(edges) == 0:
        return _NO_LIDS
    bodies = find_bodies(points, triangles, np.ones(len(triangles), bool))
    body_of = np.zeros(len(points), int)
    body_of[triangles] = bodies.labels[:, None]
    borders = _borders(points, edges, body_of)
    is_closed = ~bodies.sheets | _are_domes(points, triangles, bodies.labels, borders)
    borders = borders.only(is_closed[borders.bodies])
    lids = _lids(points, triangles, borders)
    if len(lids.holes) == 0 or (len(bodies.areas) == 1 and len(fins) == 0):
        return lids
    areas = tri.areas_of(lids.corners(points))
    is_band = np.bincount(borders.bodies[lids.holes], areas, len(bodies.areas)) > bodies.areas
    is_band[np.abs(bodies.volumes).argmax()] = False
    if is_band.any():
        borders = borders.only(~is_band[borders.bodies])
        lids = _lids(points, triangles, borders)
    if len(lids.holes):
        faces, labels = np.vstack([triangles, fins]), borders.bodies[lids.holes]
        lids = lids._replace(hiding=_are_hiding(points, faces, bodies, lids, labels))
    return lids


def lids_on(points: Floats, triangles: Ints, edges: Ints, marked: Bools) -> Lids:
    """The lids of the rings of some border edges, where at least half their vertices are marked."""
    if len(edges) == 0:
        return _NO_LIDS
    borders = _borders(points, edges, tri.components(len(points), *edges.T))
    counts = np.bincount(owners(borders.sizes), marked[borders.vertices])
    return _lids(points, triangles, borders.only(2 * counts >= borders.sizes))


def _are_hiding(points: Floats, triangles: Ints, bodies: Bodies, lids: Lids, labels: Ints) -> Bools:
    """Whether each triangle's lid hides a part that fills its hole, as a window fills a wall's.

    Behind the lid of a true hole are the backs of faces, or else the lid is buried in another part.
    """
    middle, gap = points.mean(axis=0), RAY_GAP * np.ptp(points, axis=0).max()
    tree: Any = BVHTree.FromPolygons((points - middle).tolist(), triangles.tolist())

    parts = np.pad(bodies.labels, (0, len(triangles) - len(bodies.labels)), constant_values=-1)

    def facings(starts: Floats, directions: Floats) -> Floats:
        """Below zero where a ray meets the front of another part, and above at its back."""
        hits = list(map(tree.ray_cast, starts.tolist(), directions.tolist()))
        is_other = parts[[hit[2] or 0 for hit in hits]] != labels
        return tri.dot(np.array([hit[1] or (0, 0, 0) for hit in hits]), directions) * is_other

    corners = lids.corners(points) - middle
    outwards = lids.normals * np.where(bodies.volumes[labels] < 0, -1, 1)[:, None]
    starts = corners.mean(axis=1) + gap * outwards
    hides = (facings(starts, -outwards) < 0) & (facings(starts, outwards) <= 0)
    return np.bincount(lids.holes, tri.areas_of(corners) * (hides - MAX_HIDING))[lids.holes] > 0


def _borders(points: Floats, edges: Ints, body_of: Ints) -> _Borders:
    successors = np.empty(len(edges), int)
    successors[np.argsort(edges[:, 0])] = np.argsort(edges[:, 1])
    order, sizes = chain(successors, body_of[edges[:, 0]])
    vertices, rings = edges[order, 1], owners(sizes)
    middles = tri.totals(rings, points[vertices]) / sizes[:, None]
    spokes = points[vertices] - middles[rings]
    normals = tri.totals(rings, tri.cross(spokes, spokes[ring_neighbors(sizes)[1]])) / 2
    return _Borders(vertices, sizes, body_of[vertices[starts_of(sizes)]], middles, normals)


def _bends(points: Floats, borders: _Borders) -> Floats:
    """How far each ring strays from its plane, as a share of the root of its area."""
    rings = owners(borders.sizes)
    spokes = points[borders.vertices] - borders.middles[rings]
    heights = np.abs(tri.dot(spokes, normalized(borders.normals)[rings]))
    roots = lengths(borders.normals) ** 0.5 + 1e-300
    return np.maximum.reduceat(heights, starts_of(borders.sizes)) / roots


def _are_domes(points: Floats, triangles: Ints, labels: Ints, borders: _Borders) -> Bools:
    """Whether each body stands well off its largest border, which is flat."""
    areas, is_flat = lengths(borders.normals), _bends(points, borders) < FLAT_BORDER
    largest, order = np.zeros(labels.max() + 1, int), np.argsort(areas)
    largest[borders.bodies[order]] = order  # The largest is written last.
    corners = tri.gather(points, triangles) - borders.middles[largest[labels], None]
    volumes = np.abs(tri.totals(labels, tri.cone_volumes(corners)))
    return is_flat[largest] & (volumes > DOME_HEIGHT * areas[largest] ** 1.5)


def _lids(points: Floats, triangles: Ints, borders: _Borders) -> Lids:
    """Each hole as a polygon, or as a fan where that would repeat an edge of the surface."""
    vertices, sizes = borders.vertices, borders.sizes
    if len(sizes) == 0:
        return _NO_LIDS
    size = float(np.ptp(points, axis=0).max())
    groups, leaders = _planes(borders, points)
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
    is_bent = np.bincount(groups)[groups] == 1
    is_bent &= (_bends(points, borders) > FLAT_HOLE) & (sizes > 3) & (sizes <= MAX_SPANNED)
    bent = zip(starts_of(sizes)[is_bent], sizes[is_bent], strict=True)
    edges = np.sort(tri.edge_keys(*tri.sides_of(triangles)))
    spanned = [first + _least_area(points, vertices[first : first + n], edges) for first, n in bent]
    corners = np.vstack([corners[~is_bent[rings[corners[:, 0]]]], *spanned])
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
    holes = leaders[rings[np.append(corners[:, 0], fanned)]]
    return Lids(
        np.vstack([vertices[corners], fans]),
        holes,
        normals[holes],
        np.column_stack([middles, vertices[fanned]]),
        np.zeros(len(holes), bool),
    )


def _least_area(points: Floats, vertices: Ints, edges: Ints) -> Ints:
    """The triangles of a bent ring's corners that have the least area (Barequet and Sharir).

    They repeat none of the `edges`, whose keys ascend, if that can be helped.
    """
    count, ring = len(vertices), points[vertices]
    keys = tri.edge_keys(vertices[:, None], vertices)
    is_taken = edges.take(np.searchsorted(edges, keys), mode="clip") == keys
    penalties = is_taken * count * np.ptp(ring, axis=0).max() ** 2
    costs, apexes = np.zeros((count, count)), np.zeros((count, count), int)
    for span in range(2, count):
        first = np.arange(count - span)
        middle, last = first[:, None] + np.arange(1, span), first + span
        arms, bases = ring[middle] - ring[first, None], (ring[last] - ring[first])[:, None]
        sums = lengths(tri.cross(arms, bases)) + SHORT_EDGES * tri.dot(bases, bases)
        sums += costs[first[:, None], middle] + costs[middle, last[:, None]]
        sums += penalties[first, last, None]
        costs[first, last], apexes[first, last] = sums.min(axis=1), first + 1 + sums.argmin(axis=1)
    triangles, spans = [], [(0, count - 1)]
    while spans:
        a, c = spans.pop()
        if c - a > 1:
            triangles.append((a, b := apexes[a, c], c))
            spans += [(a, b), (b, c)]
    return np.array(triangles)


def _planes(borders: _Borders, points: Floats) -> tuple[Ints, Ints]:
    """For each ring, its group of a body's rings in one plane, and the largest ring of that.

    The inner and the outer wall of a pipe then get one lid, with a hole in it.
    """
    normals = normalized(borders.normals)
    normals *= np.sign(normals @ OFF_CENTER)[:, None]
    heights = tri.dot(normals, borders.middles - borders.middles[0]) / np.ptp(points, axis=0).max()
    planes = np.round(np.column_stack([normals, 16 * heights]) * PLANE_STEPS).astype(int)
    keys = np.column_stack([borders.bodies, planes])
    groups = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
    largest, order = np.zeros(len(groups), int), np.argsort(lengths(borders.normals))
    largest[groups[order]] = order
    return groups, largest[groups]
