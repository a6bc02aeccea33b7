"""The solids of recently carved meshes, kept for as long as those are exactly as they were."""

import bpy
import numpy as np

from ...geometry.carve.solid import Solid
from ...geometry.core.errors import StonewrightError
from ...geometry.core.mesh import Mesh
from ..common.meshes import read_tessellation
from ..store.cache import Cache

_solids: Cache[tuple[tuple[np.ndarray, ...], Solid]] = Cache(3)


def take_solid(data: bpy.types.Mesh, mesh: Mesh) -> Solid:
    """The solid of a mesh that has just been read. It leaves the cache until it is kept again."""
    known = _solids.pop(data.session_uid)
    if known and all(map(np.array_equal, known[0], _shape_of(mesh))):
        return known[1]
    if not np.isfinite(mesh.points).all():
        raise StonewrightError(f"'{data.name}' has a vertex at NaN or infinity. Delete the vertex.")
    return Solid(mesh, read_tessellation(data))


def keep_solid(data: bpy.types.Mesh, mesh: Mesh, solid: Solid) -> None:
    if not solid.needs_rebuild:
        _solids.put(data.session_uid, (_shape_of(mesh), solid))


def _shape_of(mesh: Mesh) -> tuple[np.ndarray, ...]:
    return mesh.points, mesh.edges, mesh.corners, mesh.sizes
