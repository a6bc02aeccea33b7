"""An object while it is being cut: read, planned, and only then written."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...geometry.carve.brush import Brush
from ...geometry.carve.cuts import (
    CutPlan,
    CutResult,
    FragmentMesh,
    apply_cut,
    plan_carve,
    plan_slice,
)
from ...geometry.carve.mesh_patch import SHAPE_KEY, Interior, VertexBlends
from ...geometry.carve.solid import Solid, solid_of
from ...geometry.core.arrays import Floats, lengths, transformed
from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.core.mesh import Attribute, Mesh
from ...geometry.core.steps import Steps, between, stepwise
from ...shaders.marble import GRAIN_OFFSET
from ..common.materials import find_marble, marble
from ..common.meshes import make_single_user, read_tessellation
from ..store.cache import Cache
from .checks import check_target
from .mesh_data import KeptWeights, pack_normals, read_mesh, write_mesh
from .transforms import world_matrix
from .weights import Weights, blend_weights, write_weights

INTERIOR = "stonewright_interior"  # an object's property: what it is made of, if not of marble

LOOSE_SUFFIX = re.compile(r" (Piece|Chip)(\.\d+)?$")
# The solids of recently carved meshes, kept for as long as those are exactly as they were.
_solids: Cache[tuple[tuple[np.ndarray, ...], Solid]] = Cache(3)


@dataclass
class Cut:
    """What a cut did. A miss leaves every field as it is here."""

    pieces: list[bpy.types.Object] = field(default_factory=list)
    """New objects that this cut set loose, largest first."""
    chips: list[bpy.types.Object] = field(default_factory=list)
    """What was cut out, when chips were asked for."""
    removed_volume: float = 0.0
    """The volume that was cut out, in world units."""
    changed: bool = False
    warnings: list[str] = field(default_factory=list)
    """A message if the cut crossed a hole in the mesh."""
    used_solver: bool = False
    """Whether Blender's solver had to untangle the brush."""
    cells: Floats = field(default_factory=lambda: np.empty((0, 8, 3)), repr=False)
    """The corners of the hash grid's cells that the cut looked into, in world space."""
    segments: Floats = field(default_factory=lambda: np.empty((0, 2, 3)), repr=False)
    """The rim from crossing to crossing, in world space."""


WriteCut = Callable[[], Cut]  # puts a cut that has been worked out into the scene


class ObjectCut:
    """One cut of an object. It reads the mesh when it is made, so it cannot be used twice."""

    def __init__(self, obj: Any, interior: bpy.types.Material | None) -> None:
        check_target(obj)
        if interior is not None and not isinstance(interior, bpy.types.Material):
            raise StonewrightError(f"The interior must be a material or None, not {interior!r}.")
        if interior is None and isinstance(obj.get(INTERIOR), bpy.types.Material):
            interior = obj[INTERIOR]
        self._obj, self._interior = obj, interior
        self._to_world = world_matrix(obj)
        self._mesh = read_mesh(obj.data) if obj.data.polygons else None

    def farthest_from(self, point: Floats) -> float:
        """A distance within which the whole mesh lies."""
        if self._mesh is None:
            return 0.0
        middle = self._mesh.points[0]
        radius = np.sqrt(3) * np.abs(self._mesh.points - middle).max()
        radius *= np.linalg.norm(self._to_world[:3, :3], 2)
        return float(lengths(self._in_world(middle) - point) + radius)

    def carve(self, brush: Brush, brush_to_world: Floats, *, chips: bool) -> Steps[Cut]:
        placed = brush.placed(np.linalg.solve(self._to_world, brush_to_world))
        write = yield from self._prepare(partial(plan_carve.steps, brush=placed, with_chips=chips))
        return replace(write(), used_solver=brush.used_solver)

    def prepare_slice(self, point: Floats, normal: Floats, *, in_two: bool) -> Steps[WriteCut]:
        local = np.linalg.solve(self._to_world, np.append(point, 1))[:3]
        facing = normal @ self._to_world[:3, :3]
        return self._prepare(partial(plan_slice, point=local, normal=facing, in_two=in_two))

    def _prepare(self, make_plan: Callable[[Solid], Steps[CutPlan | None]]) -> Steps[WriteCut]:
        """Work out the cut, and change nothing."""
        obj, mesh = self._obj, self._mesh
        if mesh is None:
            return Cut
        yield 0
        solid = yield from between(0, 0.25, take_solid.steps(obj.data, mesh))
        plan = yield from between(0.25, 0.85, make_plan(solid))
        if plan is None:
            keep_solid(obj.data, mesh, solid)
            return Cut
        cut = Cut(
            removed_volume=plan.removed_volume * abs(float(np.linalg.det(self._to_world))),
            changed=True,
            cells=self._in_world(plan.cells(solid)),
            segments=self._in_world(plan.segments()),
        )
        if plan.is_open:
            cut.warnings.append(f"'{obj.name}' is open here: the cut crossed a hole in the mesh.")
        if not obj.data.uv_layers:
            blank = np.zeros((len(mesh.corners), 2), np.float32)
            mesh = mesh.with_attributes({"UVMap": Attribute("CORNER", "FLOAT2", blank)})
        slot = self._interior_slot()
        interior = Interior(slot, self._to_world[:3, :3])
        result = yield from between(0.85, 0.95, apply_cut.steps(mesh, solid, plan, interior))
        yield 0.95
        return partial(self._finish, cut, result, solid, slot)

    def _finish(self, cut: Cut, result: CutResult, solid: Solid, slot: int) -> Cut:
        obj = self._obj
        pack_normals(result.mesh, result.reshaped)
        weights = self._weights(result.blends)

        make_single_user(obj)
        while len(obj.material_slots) <= slot:
            is_last = len(obj.material_slots) == slot
            obj.data.materials.append((self._interior or marble()) if is_last else None)
        cut.pieces = [self._set_loose(fragment, "Piece") for fragment in result.pieces]
        cut.chips = [self._set_loose(fragment, "Chip") for fragment in result.chips]
        _write(obj, result.mesh, result.blends, weights, KeptWeights.WEIGHTS)
        keep_solid(obj.data, result.mesh, solid)
        if cut.pieces or cut.chips:
            bpy.context.view_layer.update()
        for warning in cut.warnings:
            warnings.warn(warning, StonewrightWarning, stacklevel=4)
        return cut

    def _interior_slot(self) -> int:
        """The slot that has, or will get, the interior. The outside keeps slot 0, even if empty."""
        materials = [slot.material for slot in self._obj.material_slots]
        interior = self._interior or find_marble()
        if interior and interior in materials:
            return materials.index(interior)
        return max(len(materials), 1)

    def _weights(self, blends: VertexBlends) -> Weights:
        return blend_weights(self._obj.data, blends) if self._obj.vertex_groups else {}

    def _set_loose(self, fragment: FragmentMesh, kind: str) -> bpy.types.Object:
        obj, mesh, center = self._obj, fragment.mesh, fragment.center.astype(np.float32)
        mesh.points[:] -= center
        for name in mesh.attributes:
            if name.startswith(SHAPE_KEY):
                mesh[name][:] -= center
        pack_normals(mesh, np.arange(len(mesh.points)))
        loose = obj.copy()
        for stored in ("stonewright", "stonewright_boss"):  # A piece of a boss is no boss.
            if hasattr(loose, stored):
                loose.property_unset(stored)
        loose.data = obj.data.copy()
        loose.name = loose.data.name = f"{LOOSE_SUFFIX.sub('', obj.name)} {kind}"
        _write(loose, mesh, fragment.blends, self._weights(fragment.blends), KeptWeights.GROUPS)
        # Keys and constraints would pull it back to the old origin.
        loose.animation_data_clear()
        loose.constraints.clear()
        if obj.constraints or obj.rigid_body:
            loose.matrix_world = obj.matrix_world @ Matrix.Translation(center.tolist())
        else:
            loose.location += obj.matrix_basis.to_3x3() @ Vector(center.tolist())
        loose[GRAIN_OFFSET] = (np.array(obj.get(GRAIN_OFFSET, (0, 0, 0))) + center).tolist()
        for collection in set(obj.users_collection) - set(loose.users_collection):
            collection.objects.link(loose)
        if loose.select_get():
            loose.select_set(False)
        return loose

    def _in_world(self, points: Floats) -> Floats:
        return transformed(points, self._to_world)


def _write(obj: Any, mesh: Mesh, blends: VertexBlends, weights: Weights, old: KeptWeights) -> None:
    write_mesh(obj.data, mesh, old if obj.vertex_groups else KeptWeights.NOTHING)
    write_weights(obj, blends, weights)


@stepwise
def take_solid(data: bpy.types.Mesh, mesh: Mesh) -> Steps[Solid]:
    """The solid of a mesh that has just been read. It leaves the cache until it is kept again."""
    known = _solids.pop(data.session_uid)
    if known and all(map(np.array_equal, known[0], _shape_of(mesh))):
        return known[1]
    if not np.isfinite(mesh.points).all():
        raise StonewrightError(f"'{data.name}' has a vertex at NaN or infinity. Delete the vertex.")
    return (yield from solid_of.steps(mesh, read_tessellation(data)))


def keep_solid(data: bpy.types.Mesh, mesh: Mesh, solid: Solid) -> None:
    if not solid.needs_rebuild:
        _solids.put(data.session_uid, (_shape_of(mesh), solid))


def _shape_of(mesh: Mesh) -> tuple[np.ndarray, ...]:
    return mesh.points, mesh.edges, mesh.corners, mesh.sizes
