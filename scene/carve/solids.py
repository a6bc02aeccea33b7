"""The solids of recently carved meshes, kept for as long as those are exactly as they were."""

import bpy
import numpy as np

from ...geometry.carve.solid import Solid, solid_of
from ...geometry.core.arrays import Floats
from ...geometry.core.errors import StonewrightError
from ...geometry.core.mesh import Mesh
from ...geometry.core.steps import Steps, stepwise
from ...geometry.core.triangles import gather
from ..common.meshes import read_tessellation
from ..store.cache import Cache

_solids: Cache[tuple[tuple[np.ndarray, ...], Solid]] = Cache(3)


@stepwise
def take_solid(data: bpy.types.Mesh, mesh: Mesh, posed: Floats | None = None) -> Steps[Solid]:
    """The solid of a mesh that has just been read, at rest or with its vertices at `posed`.

    It leaves the cache until it is kept again.
    """
    known = _solids.pop(data.session_uid)
    if known and all(map(np.array_equal, known[0], _shape_of(mesh))):
        solid = known[1]
    else:
        _check_finite(data, mesh.points)
        solid = yield from solid_of.steps(mesh, read_tessellation(data))
    if posed is not None or solid.is_posed:
        _check_finite(data, points := mesh.points if posed is None else posed)
        solid.move_to(gather(points, solid.vertices_in(mesh, solid.alive.values.nonzero()[0])))
        solid.is_posed = posed is not None
    return solid


def keep_solid(data: bpy.types.Mesh, mesh: Mesh, solid: Solid) -> None:
    solid.follow_result()
    if not solid.needs_rebuild:
        _solids.put(data.session_uid, (_shape_of(mesh), solid))


def _check_finite(data: bpy.types.Mesh, points: Floats) -> None:
    if not np.isfinite(points).all():
        raise StonewrightError(f"'{data.name}' has a vertex at NaN or infinity. Delete the vertex.")


def _shape_of(mesh: Mesh) -> tuple[np.ndarray, ...]:
    """What a solid depends on. With the same faces, the number of edges tells of loose ones."""
    counts = np.array([len(mesh.edges), len(mesh.sizes)])
    return counts, mesh.points, mesh.corners, mesh.sizes[: 0 if mesh.is_triangulated else None]
