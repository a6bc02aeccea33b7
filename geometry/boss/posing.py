"""Cuts a mesh where it is seen, in its pose, and carries the cut back to its rest shape."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..carve.boxes import boxes_of, touching
from ..carve.cuts import CutPlan
from ..carve.growable import GrowableArray
from ..carve.solid import Solid
from ..core.arrays import Floats, Ints, normalized
from ..core.mesh import Mesh
from ..core.triangles import all_three, blend, gather

# A joint that is folded flatter than this (a determinant) cannot be unfolded.
MIN_DETERMINANT = 1e-3
NOWHERE = np.array([[np.inf] * 3, [-np.inf] * 3])


class PosedSolid(Solid):
    """A solid with its points elsewhere, to plan one cut on. It shares everything else."""

    def __init__(self, solid: Solid, points: Floats) -> None:
        vars(self).update(vars(solid))
        self.points = GrowableArray(points.astype(float))

    def near(self, box: Floats) -> Ints:
        """The triangles near a box, by a scan: one search does not repay a new hash grid."""
        found, points = np.flatnonzero(self.alive.values), self.points.values
        for axis in range(3):
            triangles = gather(self.triangles.values, found)
            below, above = points[:, axis] < box[0, axis], points[:, axis] > box[1, axis]
            found = found[~(all_three(below.take(triangles)) | all_three(above.take(triangles)))]
        return found[touching(boxes_of(self.corners(found)), box)]


def mesh_vertices(mesh: Mesh, solid: Solid) -> Ints:
    """The index of a vertex of the mesh at each of the solid's points."""
    alive = np.flatnonzero(solid.alive.values)
    # Any one corner at each point will do. Points that are out of use get the first.
    corners = np.zeros(len(solid.points.values), int)
    corners[gather(solid.triangles.values, alive).ravel()] = np.arange(3 * len(alive))
    triangles = alive.take(corners // 3)
    offsets = solid.offsets.values.take(3 * triangles + corners % 3)
    return mesh.corners.take(mesh.starts.take(solid.faces_of(triangles)) + offsets)


def unpose(
    plan: CutPlan, solid: Solid, posed: Solid, skinning_at: Callable[[Ints], Floats]
) -> None:
    """Turn a plan made for `posed` into one for `solid`.

    `skinning_at` gives the (n, 3, 3) matrices by which the pose turns the mesh at some points.
    """
    patch = plan.difference.patch
    anchors = gather(solid.triangles.values, patch.anchors)
    used, places = np.unique(anchors, return_inverse=True)
    at_corners = skinning_at(used)[places.reshape(-1, 3)]
    skinning = np.einsum("nk,nkij->nij", patch.anchor_weights, at_corners)
    determinants = np.abs(np.linalg.det(skinning))
    skinning[determinants <= MIN_DETERMINANT * determinants.max(initial=0)] = np.eye(3)

    depths = patch.points - blend(patch.anchor_weights, gather(posed.points.values, anchors))
    points = blend(patch.anchor_weights, gather(solid.points.values, anchors))
    points += np.linalg.solve(skinning, depths[..., None])[..., 0]
    old = patch.vertices < len(solid.points.values)
    points[old] = gather(solid.points.values, patch.vertices[old])
    patch.points = points.astype(np.float32).astype(float)
    turns = skinning[patch.triangles[:, 0]]
    patch.normals = normalized(np.einsum("ni,nij->nj", patch.normals, turns))
    # The box promises that its faces have no other neighbors, which was true only in the pose.
    section = plan.difference.section
    section.region = replace(section.region, box=NOWHERE)
