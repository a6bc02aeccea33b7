"""Keeps the hash grid of recently carved meshes, for as long as they are exactly as they were."""

import bpy
import numpy as np

from ...geometry.carve import Model, Solid
from ...geometry.core.errors import StonewrightError
from ..common.meshes import read_tessellation

MESHES_KEPT = 3

_solids: dict[int, tuple[tuple[np.ndarray, ...], Solid]] = {}


def take_solid(mesh: bpy.types.Mesh, model: Model) -> Solid:
    """The solid of a mesh that has just been read. It leaves the cache until it is kept again."""
    known = _solids.pop(mesh.session_uid, None)
    if known and all(map(np.array_equal, known[0], _shape_of(model))):
        return known[1]
    if not np.isfinite(model.points).all():
        raise StonewrightError(f"'{mesh.name}' has a vertex at NaN or infinity. Delete the vertex.")
    return Solid(model, read_tessellation(mesh))


def keep_solid(mesh: bpy.types.Mesh, model: Model, solid: Solid) -> None:
    if not solid.is_worn:
        _solids[mesh.session_uid] = _shape_of(model), solid
    if len(_solids) > MESHES_KEPT:
        del _solids[next(iter(_solids))]


def _shape_of(model: Model) -> tuple[np.ndarray, ...]:
    return model.points, model.edges, model.corner_verts, model.starts


@bpy.app.handlers.persistent
def _forget(*_: object) -> None:
    _solids.clear()


def register() -> None:
    bpy.app.handlers.load_pre.append(_forget)


def unregister() -> None:
    bpy.app.handlers.load_pre.remove(_forget)
    _forget()
