"""Sees a dirty mesh as the solid it was meant to be, without changing the mesh."""

import numpy as np

from ..core import triangles as tri
from ..core.arrays import Bools, Floats, Ints, lengths, normalized
from .boxes import boxes_around, overlapping_pairs

# Open borders closer than this share of the mesh's size are one seam.
WELD_SHARE = 2e-6
SAME_WAY = 0.8  # cosine


def repair(points: Floats, triangles: Ints) -> tuple[Ints, Bools, Bools]:
    """The triangles with seams welded, and which of them are flipped, and which extra.

    Flipped ones are wound against most of their neighbors.
    Extra ones are duplicates, fins and inner walls: they get cut, but bound no volume.
    """
    nowhere = np.zeros(len(triangles), bool)
    border = tri.boundary(triangles)
    if len(border):
        triangles = _welds(points, np.unique(border))[triangles]
        border = tri.boundary(triangles)
    collapsed = ~tri.has_three_vertices(triangles)
    if len(border) == 0:
        return triangles, nowhere, collapsed
    normals = tri.normals_of(points[triangles])
    flipped, extra = nowhere, collapsed | (tri.twin_ranks(triangles) > 0)
    extra[~extra] = _extra_sheets(triangles[~extra], lengths(normals[~extra]))
    flipped[~extra] = _flipped_triangles(triangles[~extra], normals[~extra])
    return triangles, flipped, extra


def turned(rows: Ints, flipped: Bools) -> Ints:
    """The (n, 3) values of corners, in the opposite order where `flipped`."""
    return np.where(flipped[:, None], rows[:, tri.REVERSED], rows) if flipped.any() else rows


def _welds(points: Floats, border: Ints) -> Ints:
    """Each vertex's replacement. Only borders weld, so closed parts that touch stay apart."""
    tolerance = WELD_SHARE * np.ptp(points, axis=0).max()
    order = border[np.lexsort(points[border].T)]
    fresh = np.append(True, np.diff(points[order], axis=0).any(axis=1))
    distinct = order[fresh]
    boxes = boxes_around(points[distinct], tolerance / 2)
    a, b = overlapping_pairs(boxes, boxes)
    close = lengths(points[distinct[a]] - points[distinct[b]]) <= tolerance
    welds = np.arange(len(points))
    welds[order] = distinct[tri.components(len(distinct), a[close], b[close])][np.cumsum(fresh) - 1]
    return welds


def _edges_of(triangles: Ints) -> tuple[Ints, Ints, Ints]:
    """Each side's edge, each edge's number of sides, and the (n, 2) sides that pair off."""
    keys = tri.edge_keys(*tri.sides_of(triangles))
    _, edges, counts = np.unique(keys, return_inverse=True, return_counts=True)
    paired = np.flatnonzero(counts[edges] == 2)
    return edges, counts, paired[np.argsort(edges[paired])].reshape(-1, 2)


def _extra_sheets(triangles: Ints, areas: Floats) -> Bools:
    """The triangles of the smallest sheet, wherever an odd number of sheets meet along an edge."""
    edges, counts, pairs = _edges_of(triangles)
    at_junction = np.flatnonzero(counts[edges] > 2)
    extra = np.zeros(len(triangles), bool)
    if len(at_junction) == 0:
        return extra
    sheets = tri.components(len(triangles), *(pairs // 3).T)
    sheet_areas = np.bincount(sheets, areas)
    junctions: dict[int, list[int]] = {}
    for sheet, edge in zip(sheets[at_junction // 3], edges[at_junction], strict=True):
        junctions.setdefault(sheet, []).append(edge)
    for sheet in sorted(junctions, key=lambda sheet: sheet_areas[sheet]):
        sharing = counts[junctions[sheet]]
        if (sharing > 2).all() and (sharing % 2).any():
            extra[sheet] = True
            np.subtract.at(counts, junctions[sheet], 1)
    return extra[sheets]


def _flipped_triangles(triangles: Ints, normals: Floats) -> Bools:
    """Whether each triangle is wound against most of its neighbors."""
    _, _, pairs = _edges_of(triangles)
    clash = triangles.ravel()[pairs[:, 0]] == triangles.ravel()[pairs[:, 1]]
    # Two copies of a surface, one on the other, share their border without either being flipped.
    copies = clash & (tri.dot(*normalized(normals)[pairs.T // 3]) > SAME_WAY)
    pairs, clash = pairs[~copies], clash[~copies]
    if not clash.any():
        return np.zeros(len(triangles), bool)
    # Item 2t is triangle t as it is and 2t + 1 the same turned over; links join what agrees.
    a, b = 2 * (pairs[:, 0] // 3), 2 * (pairs[:, 1] // 3) + clash
    labels = tri.components(2 * len(triangles), np.append(a, a ^ 1), np.append(b, b ^ 1))
    as_it_is, turned_over = labels[0::2], labels[1::2]
    support = np.bincount(as_it_is, lengths(normals), len(labels))
    tie = support[turned_over] == support[as_it_is]
    return np.where(tie, turned_over < as_it_is, support[turned_over] > support[as_it_is])
