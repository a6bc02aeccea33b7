"""Carries what is cut in a pose back to the mesh's rest shape.

A posed mesh has a matrix at each vertex, which takes the space around its rest position to the
pose. Bones blend as weights do, so a new vertex's matrix is a blend of its sources'.
"""

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.mesh import Attribute, Mesh
from ..core.triangles import blend, gather

POSE = "\0pose"  # the (3, 4) matrices, under a name that none of Blender's attributes can have
# A joint that is folded flatter than this (of the largest determinant) cannot be unfolded.
MIN_DETERMINANT = 1e-3


def with_pose(mesh: Mesh, seen: Floats, jacobians: Floats) -> Mesh:
    """A mesh whose pose puts its points at `seen`, and turns them by (n, 3, 3) `jacobians`."""
    shifts = seen - np.einsum("nij,nj->ni", jacobians, mesh.points)
    matrices = np.concatenate([jacobians, shifts[..., None]], axis=2)
    return mesh.with_attributes({POSE: Attribute("POINT", "MATRIX", matrices)})


def posed(mesh: Mesh) -> Floats:
    """Where a mesh's pose, if it has one, puts its points."""
    if POSE not in mesh.attributes:
        return mesh.points
    return np.einsum("nij,nj->ni", mesh[POSE][..., :3], mesh.points) + mesh[POSE][..., 3]


def unposed(mesh: Mesh, seen: Floats, sources: Ints, weights: Floats) -> Floats:
    """The rest positions of points in the pose, each of which follows a blend of three vertices."""
    if POSE not in mesh.attributes:
        return seen
    matrices = np.einsum("nk,nkij->nij", weights, gather(mesh[POSE], sources))
    nearby = blend(weights, gather(mesh.points, sources))
    jacobians = matrices[..., :3].copy()
    misses = seen - np.einsum("nij,nj->ni", jacobians, nearby) - matrices[..., 3]
    determinants = np.abs(np.linalg.det(jacobians))
    jacobians[determinants <= MIN_DETERMINANT * determinants.max(initial=0)] = np.eye(3)
    return nearby + np.linalg.solve(jacobians, misses[..., None])[..., 0]
