"""Breaks an object into Voronoi pieces."""

from numbers import Integral
from typing import Any

import bpy
import numpy as np

from ...geometry.carve.fracture import FracturePattern, fracture_mesh, no_volume
from ...geometry.carve.mesh_patch import SHAPE_KEY, Interior
from ...geometry.core.arrays import Floats, scalar_of
from ...geometry.core.errors import StonewrightError
from ...geometry.core.mesh import Attribute
from ...geometry.core.steps import Steps, between
from ..common import arguments
from ..common.materials import marble
from ..common.meshes import make_single_user
from ..common.progress import long_work
from . import checks
from .cut import Cut, ObjectCut, _write, take_solid
from .mesh_data import KeptWeights, pack_normals
from .origins import move_origin

MAX_PIECES = 5000
MAX_STRETCH = 20.0


@long_work
def fracture(
    obj: bpy.types.Object,
    count: int = 20,
    *,
    seed: int = 0,
    points: Any = None,
    near: Any = None,
    interior: bpy.types.Material | None = None,
    stretch: float = 1.0,
    grain: Any = None,
    roughness: float = 0.0,
) -> Steps[Cut]:
    """Break `obj` along `count` Voronoi cells, which are even, or smaller `near` a point.

    With `points`, there is one cell around each of those instead. Cells are `stretch` times as
    long along the direction `grain` (None: the object's longest axis), and their faces have a
    `roughness` from 0 to 1.
    """
    if points is not None and near is not None:
        raise StonewrightError("Give either points or near: the points decide where pieces are.")
    sites = None if points is None else _sites(points)
    pattern = FracturePattern(
        count=_count(count) if sites is None else len(sites),
        seed=arguments.seed(seed),
        points=sites,
        near=None if near is None else checks.vector("point to break near", near),
        stretch=arguments.in_range(stretch, "stretch", 1 / MAX_STRETCH, MAX_STRETCH),
        grain=None if grain is None else checks.direction("grain", grain),
        roughness=arguments.in_range(roughness, "roughness", 0, 1),
    )
    return (yield from ObjectFracture(obj, interior).fracture(pattern))


def _count(count: Any) -> int:
    if not isinstance(count := scalar_of(count), Integral) or not 2 <= int(count) <= MAX_PIECES:
        raise StonewrightError(
            f"The count is {count!r:.60}. Give a whole number from 2 to {MAX_PIECES:,}."
        )
    return int(count)


def _sites(points: Any) -> Floats:
    sites = arguments.points(points)
    if not 2 <= len(sites) <= MAX_PIECES:
        raise StonewrightError(f"Give from 2 to {MAX_PIECES:,} points, not {len(sites):,}.")
    return sites


class ObjectFracture(ObjectCut):
    def fracture(self, pattern: FracturePattern) -> Steps[Cut]:
        obj, mesh = self._obj, self._mesh
        if mesh is None:
            raise no_volume()
        yield 0
        solid = yield from between(0, 0.1, take_solid.steps(obj.data, mesh))
        if not obj.data.uv_layers:
            blank = np.zeros((len(mesh.corners), 2), np.float32)
            mesh = mesh.with_attributes({"UVMap": Attribute("CORNER", "FLOAT2", blank)})
        slot = self._interior_slot()
        interior = Interior(slot, self._to_world[:3, :3])
        steps = fracture_mesh(mesh, solid, pattern, self._to_world, interior)
        largest, *others = yield from between(0.1, 0.95, steps)

        make_single_user(obj)
        while len(obj.material_slots) <= slot:
            is_last = len(obj.material_slots) == slot
            obj.data.materials.append((self._interior or marble()) if is_last else None)
        cut = Cut([self._set_loose(piece, "Piece") for piece in others], changed=True)
        mesh, center = largest.mesh, largest.center.astype(np.float32)
        if move_origin(obj, center):
            mesh.points[:] -= center
            for name in mesh.attributes:
                if name.startswith(SHAPE_KEY):
                    mesh[name][:] -= center
        pack_normals(mesh, np.arange(len(mesh.points)))
        _write(obj, mesh, largest.blends, self._weights(largest.blends), KeptWeights.GROUPS)
        bpy.context.view_layer.update()
        return cut
