"""Where a ray passes through boxes, and where it meets a mesh."""

import numpy as np

from .arrays import Floats, normalized
from .mesh import Mesh
from .triangles import cross, dot

_OVERLAP = 1e-6  # of a triangle, so that no ray slips between two


def box_spans(origin: Floats, direction: Floats, boxes: Floats) -> tuple[Floats, Floats]:
    """The distances at which a ray enters and leaves (..., 2, 3) boxes. A miss enters at inf."""
    ends = (boxes - origin) / np.where(direction == 0, 1e-30, direction)
    entry, leave = np.maximum(ends.min(axis=-2).max(axis=-1), 0), ends.max(axis=-2).min(axis=-1)
    return np.where(entry <= leave, entry, np.inf), leave


def first_face(origin: Floats, direction: Floats, mesh: Mesh) -> tuple[float, int, Floats]:
    """The distance to the first face that a ray meets from its front, the face, and its normal.

    A miss is at inf. Faces are taken to be convex.
    """
    corners, face = mesh.fans()
    a, b, c = (mesh.points - origin)[mesh.corners[corners.T]]
    weights = np.array([cross(b, c), cross(c, a), cross(a, b)]) @ direction
    total = weights.sum(axis=0)
    (met,) = ((total < 0) & (weights <= -_OVERLAP * total).all(axis=0)).nonzero()
    normals = cross(b[met] - a[met], c[met] - a[met])
    distances = dot(a[met], normals) / total[met]
    distances[distances < 0] = np.inf
    if not np.isfinite(distances).any():
        return np.inf, -1, np.zeros(3)
    first = distances.argmin()
    return float(distances[first]), int(face[met[first]]), normalized(normals[first])
