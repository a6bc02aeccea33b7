"""Splits a boss into its parts, and caps the holes that show when one of them is taken off."""

from typing import Any

import numpy as np
from mathutils.bvhtree import BVHTree

from ..carve.holes import Lids, lids_of, lids_on
from ..carve.mesh_patch import Interior, cap_uvs
from ..carve.repair import repair, turned
from ..core import triangles as tri
from ..core.arrays import Bools, Floats, Ints, normalized, owners
from ..core.mesh import NORMALS, Mesh
from ..core.steps import Steps
from .attachments import UNATTACHED, Attachments, rows_by_label
from .stages import joined, part_of


def with_props(labels: Ints, segments: Ints, attachments: Attachments) -> Ints:
    """The vertices' labels, where a body without any has that of the segment that it hangs on."""
    bodies, targets = attachments.bodies, attachments.targets
    of_segment = np.zeros(len(bodies), int)
    of_segment[segments] = labels
    is_prop = (np.bincount(bodies, of_segment)[bodies] == 0) & (targets != UNATTACHED)
    for segment in np.flatnonzero(is_prop)[np.argsort(bodies[is_prop])].tolist():
        of_segment[segment] = of_segment[targets[segment]]
    return np.where(is_prop[segments], of_segment[segments], labels)


def split(mesh: Mesh, labels: Ints, shares: Floats, interior: Interior) -> Steps[dict[int, Mesh]]:
    """The capped mesh of each label that has a face.

    `labels` has one for each vertex. A face between labels goes to that with the largest share.
    """
    order = np.argsort(shares)
    of_face = order[np.maximum.reduceat(np.argsort(order)[labels][mesh.corners], mesh.starts)]
    points, (corners, faces) = mesh.points.astype(float), mesh.fans()
    triangles, flipped, extra = repair(points, mesh.corners[corners])
    triangles, of_triangle = turned(triangles, flipped)[~extra], of_face[faces[~extra]]
    parts = {}
    for label, rows in enumerate(rows_by_label(of_face, len(shares))):
        if len(rows):
            own, others = triangles[of_triangle == label], triangles[of_triangle != label]
            part, caps = part_of(mesh, rows)[0], _caps(points, own, others)
            parts[label] = joined([part, _finished(mesh, *caps, interior)])
        yield label / len(shares)
    return parts


def _caps(points: Floats, own: Ints, others: Ints) -> tuple[Floats, Ints]:
    """The (n, 3, 3) corners of a part's caps, and the (n, 3) vertices that they are like."""
    if len(own) == 0 or len(others) == 0:
        return np.empty((0, 3, 3)), np.empty((0, 3), int)
    is_shared = np.bincount(others.ravel(), minlength=len(points)) > 0
    lids = lids_of(points, own, own[:0])
    corners, sources = lids.corners(points), _sources(lids, len(points))
    is_cut = np.bincount(lids.holes, is_shared[sources].any(axis=1))[lids.holes] > 0
    kept = is_cut | (~lids.hiding & _are_covered(corners, lids.holes, points, others))
    # A cut is capped too where it leaves a mere sheet or band, which gets no lid otherwise.
    rest = lids_on(points, own, tri.boundary(np.vstack([own, lids.triangles[kept]])), is_shared)
    corners = np.vstack([corners[kept], rest.corners(points)])
    return corners, np.vstack([sources[kept], _sources(rest, len(points))])


def _sources(lids: Lids, count: int) -> Ints:
    """The lids' vertices, with one of its border in place of each middle."""
    middles, rims = lids.spokes.T
    anchors = rims[np.unique(middles, return_index=True)[1]]
    return np.append(np.arange(count), anchors)[lids.triangles]


def _are_covered(corners: Floats, holes: Ints, points: Floats, others: Ints) -> Bools:
    """Whether each lid's triangle is of a hole that another part lies before, as a sleeve's is."""
    if len(holes) == 0:
        return np.zeros(0, bool)
    tree: Any = BVHTree.FromPolygons(points.tolist(), others.tolist())
    holes = np.unique(holes, return_inverse=True)[1]
    middles = tri.totals(holes, corners.mean(axis=1)) / np.bincount(holes)[:, None]
    widths = np.sqrt(np.bincount(holes, tri.areas_of(corners)))
    near = map(tree.find_nearest, middles.tolist(), widths.tolist())
    return np.array([place is not None for place, *_ in near])[holes]


def _finished(mesh: Mesh, corners: Floats, sources: Ints, interior: Interior) -> Mesh:
    """Caps as flat faces of the interior, with the weights and colors of their vertices."""
    corner_at = np.zeros(len(mesh.points), int)
    corner_at[mesh.corners] = np.arange(len(mesh.corners))
    like, numbers = corner_at[sources], np.arange(sources.size, dtype=np.int32)
    layers = mesh.attributes_at(
        POINT=sources.ravel(), CORNER=like.ravel(), FACE=owners(mesh.sizes)[like[:, 0]]
    )
    layers = {name: each for name, each in layers.items() if each.domain != "EDGE"}
    normals = normalized(tri.normals_of(corners))
    for domain, data_type, values in layers.values():
        if (domain, data_type) == ("CORNER", "FLOAT2"):
            values[:] = cap_uvs(corners, normals, interior.to_world)
    layers["material_index"].values[:] = interior.material
    layers[NORMALS].values[:] = normals.repeat(3, axis=0)
    caps = Mesh.of_triangles(corners.reshape(-1, 3).astype(np.float32), numbers.reshape(-1, 3))
    return caps.with_attributes(layers).with_edges()
