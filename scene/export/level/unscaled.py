"""Nodes that undo their parents' scale, which neither physics nor a marker should inherit."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from mathutils import Matrix

from ....geometry.core.arrays import Bools, Floats
from ....geometry.core.mesh import Mesh
from ...common.model_meshes import read_model
from ..animation.tracks import SCALE
from ..scratch import Repeats, ScratchData
from ..sources import new_mesh, transform_mesh
from .collision import make_solid

_SLACK = 1e-4  # of a scale


class RestingWorlds:
    """The matrices of copies in the file. A scale that is animated counts as 1."""

    def __init__(self, scratch: ScratchData) -> None:
        scales = (each for each in scratch.tracks if each.columns == SCALE and not each.bone)
        self._scaled = {t.obj for t in scales if not np.allclose(t.values, t.values[0], _SLACK)}

    def of(self, copy: Any) -> Floats:
        if copy is None:
            return np.eye(4)
        own = copy.matrix_basis
        if copy in self._scaled:
            own = Matrix.LocRotScale(own.translation, own.decompose()[1], None)
        return self.of(copy.parent) @ np.array(own)


def unscaling(world: Floats) -> Floats:
    """A turn and a scale for a node, which leave it only turned under a parent with a matrix."""
    _, scales, axes = np.linalg.svd(linear := world[:3, :3])
    if np.ptp(scales) < _SLACK * scales[0]:
        axes = np.eye(3)
    matrix = np.eye(4)
    matrix[:3, :3] = axes.T / scales
    matrix[:3, 0] *= np.sign(np.linalg.det(linear) * np.linalg.det(axes))
    return matrix


class PendingCollider(NamedTuple):
    name: str
    mesh: Any
    parent: Any
    places: Floats  # (n, 4, 4), in the parent
    extras: dict[str, Any]


def add_colliders(colliders: list[PendingCollider], scratch: ScratchData) -> None:
    """Add colliders, once their parents are in place. Meshes take any shear, mirror or stretch."""
    worlds, changed = RestingWorlds(scratch), {}
    for each in colliders:
        above = worlds.of(each.parent)
        is_even = _is_even(each.places) & _is_even(above)
        if is_even.any():
            _add(each, each.mesh, each.places[is_even], scratch)
        if not is_even.all():
            basis = unscaling(above)
            rest = np.linalg.solve(basis, each.places[~is_even])
            if (key := (each.mesh, *rest.round(5).flat)) not in changed:
                changed[key] = _moved(each.mesh, rest, scratch)
            _add(each, changed[key], basis[None], scratch)


def _add(collider: PendingCollider, mesh: Any, places: Floats, scratch: ScratchData) -> None:
    node = scratch.add_repeated(
        mesh, Repeats(collider.name, places, [collider.parent] * len(places))
    )
    scratch.extras[node] = collider.extras
    if len(places) == 1:
        scratch.request_name(node, collider.name)


def _moved(mesh: Any, places: Floats, scratch: ScratchData) -> Any:
    """A mesh with the faces of another at some places. A streamed one is moved to its one place."""
    if mesh in scratch.streams:
        scratch.change(mesh, partial(transform_mesh, matrix=places[0]))
        return mesh
    model = read_model(mesh)
    moved = new_mesh(scratch, Mesh.join([model.moved(each) for each in places]), [])
    make_solid(moved, mesh.materials[0])
    scratch.request_name(moved, scratch.name_of(mesh))
    return moved


def _is_even(matrices: Floats) -> Bools:
    scales = np.linalg.svd(matrices[..., :3, :3], compute_uv=False)
    return (np.linalg.det(matrices) > 0) & (np.ptp(scales, axis=-1) < _SLACK * scales[..., 0])
