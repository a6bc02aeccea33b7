"""Writes what a cut has built into an object, or into a new one that stands where it was."""

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...geometry.carve.carved_mesh import BuiltMesh, VertexBlends
from ...geometry.carve.mesh_patch import SHAPE_KEY
from ...geometry.core.arrays import Floats
from ...geometry.core.errors import StonewrightError
from ...geometry.core.mesh import Mesh
from ...shaders.marble import GRAIN_OFFSET
from ..common.meshes import make_single_user
from .cut import LOOSE_SUFFIX
from .mesh_data import KeptWeights, pack_normals, write_mesh
from .modifiers import SourceMesh, applied_shape, shaping_modifiers
from .transforms import current_matrix
from .weights import blend_weights, write_weights


def write_built(
    obj: Any, built: BuiltMesh, shape: SourceMesh, materials: list[Any], keep: KeptWeights
) -> None:
    """Give an object a mesh that was cut from a shape, without the modifiers that are in that."""
    pack_normals(built.mesh, built.reshaped)
    weights = blend_weights(shape.data, built.blends) if obj.vertex_groups else {}
    for index, material in enumerate(materials):
        if index >= len(obj.material_slots):
            obj.data.materials.append(material)
        elif obj.material_slots[index].material != material:
            obj.data.materials[index] = material
    for name in shape.applied:
        obj.modifiers.remove(obj.modifiers[name])
    write_mesh(obj.data, built.mesh, keep if obj.vertex_groups else KeptWeights.NOTHING, shape.data)
    if obj.vertex_groups:
        write_weights(obj, built.blends, weights)


def apply_modifiers(obj: Any) -> None:
    """Apply the modifiers that a cut with modifiers="apply" would."""
    if not (shaping := shaping_modifiers(obj)):
        return
    with applied_shape(obj, shaping[-1]) as shape:
        if shape.mesh is None:
            raise StonewrightError(f"The modifiers of '{obj.name}' leave it no face. Hide them.")
        none, no_rows = np.empty(0, int), np.empty((0, 3), int)
        blends = VertexBlends(none, none, len(shape.mesh.points), no_rows, no_rows * 0.0)
        make_single_user(obj)
        built = BuiltMesh(shape.mesh, blends, none)
        write_built(obj, built, shape, shape.data.materials[:], KeptWeights.WEIGHTS)


def shift_mesh(mesh: Mesh, origin: Floats) -> None:
    """Measure a mesh's points and shape keys from another origin."""
    for points in (mesh.points, *(mesh[n] for n in mesh.attributes if n.startswith(SHAPE_KEY))):
        points -= origin


def loose_copy(obj: Any, kind: str, origin: Floats) -> bpy.types.Object:
    """A copy of an object for a "Piece" or a "Chip", with its origin at a point in the object."""
    loose = obj.copy()
    for stored in ("stonewright", "stonewright_boss"):  # A piece of a boss is no boss.
        if hasattr(loose, stored):
            loose.property_unset(stored)
    loose.data = obj.data.copy()
    loose.name = loose.data.name = f"{LOOSE_SUFFIX.sub('', obj.name)} {kind}"
    # Keys and constraints would pull it back to the old origin.
    loose.animation_data_clear()
    loose.constraints.clear()
    if obj.constraints or obj.rigid_body:
        loose.matrix_world = obj.matrix_world @ Matrix.Translation(origin.tolist())
    else:
        loose.location += obj.matrix_basis.to_3x3() @ Vector(origin.tolist())
    loose[GRAIN_OFFSET] = (np.array(obj.get(GRAIN_OFFSET, (0, 0, 0))) + origin).tolist()
    for collection in set(obj.users_collection) - set(loose.users_collection):
        collection.objects.link(loose)
    if loose.select_get():
        loose.select_set(False)
    return loose


def keep_shear(loose: Any, place: Matrix) -> None:
    """Put into a piece's mesh what its transform cannot hold of the place that constraints gave."""
    rest = np.linalg.solve(current_matrix(loose), np.array(place))
    if np.abs(rest - np.eye(4)).max() > 1e-5:
        loose.data.transform(Matrix(rest.tolist()), shape_keys=True)
