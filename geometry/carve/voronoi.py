"""The Voronoi cells of some sites, within a box.

All cells are clipped together, each by one plane in a round. While that goes on, a vertex is known
by the three planes that meet in it, so a cell stays closed however its distances round.
"""

from typing import NamedTuple

import numpy as np

from ..core import triangles as tri
from ..core.arrays import Floats, Ints, lengths, normalized
from ..core.mesh import Mesh
from ..core.steps import Steps, stepwise
from .bodies import OFF_CENTER
from .boxes import boxes_around, overlapping_pairs
from .nearest import PointTree

# Both are shares of the box's longest side.
ON_PLANE = 1e-9
SHORTEST_EDGE = 3e-6
BOX_PLANES = 6


class CellSurfaces(NamedTuple):
    """Closed surfaces that face outwards and share the vertices where they meet."""

    points: Floats  # (n, 3)
    triangles: Ints  # (t, 3)
    # Per triangle.
    cells: Ints
    neighbors: Ints  # the cell on its other side, or below zero for a side of the box

    def meshes(self) -> list[Mesh]:
        """Each cell as a mesh of its own."""
        order, meshes = np.argsort(self.cells, kind="stable"), []
        for own in np.split(order, np.flatnonzero(np.diff(self.cells[order])) + 1):
            used, corners = np.unique(self.triangles[own], return_inverse=True)
            meshes.append(Mesh.of_triangles(self.points[used], corners.reshape(-1, 3)))
        return meshes


class _CellVertices(NamedTuple):
    cells: Ints
    planes: Ints  # (n, 3), counter-clockwise from outside: the box's six, then one for each site
    points: Floats
    nearest: Ints  # the site that is nearest to it

    def only(self, rows: Ints) -> "_CellVertices":
        return _CellVertices._make(column[rows] for column in self)


@stepwise
def voronoi_cells(sites: Floats, box: Floats) -> Steps[CellSurfaces]:
    """The cells of distinct (n, 3) sites that lie in a (2, 3) box."""
    size, tree = float(np.ptp(box, axis=0).max()), PointTree(sites)
    ends = np.array(list(np.ndindex(2, 2, 2)))
    planes = tri.gather(np.array([np.arange(3), tri.REVERSED]), (ends.sum(axis=1) + 1) % 2)
    planes = 2 * planes + np.take_along_axis(ends, planes, axis=1)
    corners = box[ends, np.arange(3)]
    each = np.tile(np.arange(8), len(sites))
    cells = np.repeat(np.arange(len(sites)), 8)
    vertices = _CellVertices(cells, planes[each], corners[each], tree.nearest(corners)[each])
    finished = []
    while len(vertices.cells):
        excess = _heights(sites, vertices, vertices.nearest)
        order = np.argsort(excess)
        worst = np.full(len(sites), -1)
        worst[vertices.cells[order]] = order  # The largest is written last.
        worst = worst[vertices.cells]
        is_finished = excess[worst] <= ON_PLANE * size
        finished.append(vertices.only(np.flatnonzero(is_finished)))
        rivals = vertices.nearest[worst[~is_finished]]
        vertices = _clipped(sites, vertices.only(np.flatnonzero(~is_finished)), rivals, tree, size)
        yield float(np.mean(np.bincount(vertices.cells, minlength=len(sites)) == 0))
    return _surfaces(_joined(finished), SHORTEST_EDGE * size)


def _joined(parts: list[_CellVertices]) -> _CellVertices:
    return _CellVertices(*map(np.concatenate, zip(*parts, strict=True)))


def _heights(sites: Floats, vertices: _CellVertices, rivals: Ints) -> Floats:
    """How far each vertex is past the plane between its own site and a rival."""
    own, rival = tri.gather(sites, vertices.cells), tri.gather(sites, rivals)
    return tri.dot(vertices.points - (own + rival) / 2, normalized(rival - own))


def _linked(vertices: _CellVertices) -> Ints:
    """The vertex at the other end of each of a vertex's three edges, as (n, 3)."""
    a, b = tri.sides_of(vertices.planes)
    count = np.int64(vertices.planes.max(initial=0) + 1)
    edges = tri.pair_keys(np.repeat(vertices.cells, 3), np.minimum(a, b) * count + np.maximum(a, b))
    pairs = np.argsort(edges).reshape(-1, 2)
    linked = np.empty(len(edges), int)
    linked[pairs] = pairs[:, ::-1] // 3
    return linked.reshape(-1, 3)


def _clipped(
    sites: Floats, vertices: _CellVertices, rivals: Ints, tree: PointTree, size: float
) -> _CellVertices:
    """The cells without what is nearer to their rivals, of which each vertex names its cell's."""
    heights, linked = _heights(sites, vertices, rivals), _linked(vertices)
    is_past = heights > ON_PLANE * size
    lost, side = np.nonzero(is_past[:, None] & ~is_past[linked])
    kept = linked[lost, side]
    shares = (heights[lost] / (heights[lost] - heights[kept])).clip(0, 1)[:, None]
    points = vertices.points[lost] * (1 - shares) + vertices.points[kept] * shares
    old = vertices.planes[lost, side], vertices.planes[lost, tri.NEXT[side]]
    planes = np.column_stack([*old, BOX_PLANES + rivals[lost]])
    new = _CellVertices(vertices.cells[lost], planes, points, tree.nearest(points))
    return _joined([vertices.only(np.flatnonzero(~is_past)), new])


def _surfaces(vertices: _CellVertices, shortest: float) -> CellSurfaces:
    """Each face as a fan from the corner that the cell on its other side also starts from."""
    points, merged = vertices.points, _welds(vertices.points, shortest)
    starts: Ints = _linked(vertices).ravel()
    ends: Ints = np.repeat(np.arange(len(points)), 3)
    cells, planes = vertices.cells[ends], vertices.planes.ravel()
    starts, ends = merged[starts], merged[ends]
    faces = np.unique(tri.pair_keys(cells, planes), return_inverse=True)[1]
    order = np.argsort(points[starts] @ OFF_CENTER)
    apexes = np.empty(faces.max() + 1, int)
    apexes[faces[order]] = starts[order]
    triangles = np.column_stack([apexes[faces], starts, ends])
    kept = np.flatnonzero(tri.has_three_vertices(triangles))
    used, triangles = tri.renumbered(triangles[kept], len(points))
    return CellSurfaces(points[used], triangles, cells[kept], planes[kept] - BOX_PLANES)


def _welds(points: Floats, reach: float) -> Ints:
    """For each point, the one that stands for all at about its place."""
    _, firsts, spots = np.unique(
        np.round(points / reach), return_index=True, return_inverse=True, axis=0
    )
    boxes = boxes_around(points[firsts], reach / 2)
    a, b = overlapping_pairs(boxes, boxes)
    are_close = lengths(points[firsts[a]] - points[firsts[b]]) < reach
    return firsts[tri.components(len(firsts), a[are_close], b[are_close])][spots.ravel()]
