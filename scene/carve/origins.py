"""Moves an object's origin, and leaves all that is seen where it is."""

from typing import Any

import numpy as np
from mathutils import Matrix, Vector

from ...geometry.core.arrays import Floats
from ...shaders.marble import GRAIN_OFFSET


def move_origin(obj: Any, center: Floats) -> bool:
    """Put the origin at a point in the object's own space. The caller moves the mesh back."""
    step = Vector(center.tolist())
    obj.location += obj.matrix_basis.to_3x3() @ step
    for child in obj.children:
        child.matrix_parent_inverse = Matrix.Translation(-step) @ child.matrix_parent_inverse
    obj[GRAIN_OFFSET] = (np.array(obj.get(GRAIN_OFFSET, (0, 0, 0))) + center).tolist()
    return True
