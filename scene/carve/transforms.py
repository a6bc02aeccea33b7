"""Where an object is right now."""

import bpy
import numpy as np

from ...geometry.core.arrays import Floats, determinant
from ...geometry.core.errors import StonewrightError

FLATTEST = 1e-12


def world_matrix(obj: bpy.types.Object) -> Floats:
    """An object's matrix, even if it was moved on the line before or is in no scene."""
    matrix = current_matrix(obj)
    if not (np.isfinite(matrix).all() and _has_volume(matrix[:3, :3])):
        raise StonewrightError(
            f"'{obj.name}' has a scale of zero, or NaN in its transform. Reset its transform."
        )
    return matrix


def _has_volume(axes: Floats) -> bool:
    return bool(abs(determinant(axes)) > FLATTEST * np.abs(axes).max() ** 3)


def current_matrix(obj: bpy.types.Object) -> Floats:
    if obj.constraints or obj.rigid_body or (obj.parent and obj.parent_type != "OBJECT"):
        bpy.context.view_layer.update()
        return np.array(obj.matrix_world, float)
    basis = np.array(obj.matrix_basis, float)
    if obj.parent is None:
        return basis
    return current_matrix(obj.parent) @ np.array(obj.matrix_parent_inverse, float) @ basis
