"""An object while it is being cut: read once, cut in arrays, and written once."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.carve.brush import Brush
from ...geometry.carve.carved_mesh import BuiltMesh, CarvedMesh
from ...geometry.carve.cuts import CutPlan, plan_carve, plan_slice
from ...geometry.carve.fragments import Fragment
from ...geometry.carve.mesh_patch import Interior
from ...geometry.carve.patch import CutPatch
from ...geometry.carve.posing import with_pose
from ...geometry.carve.solid import Solid
from ...geometry.core.arrays import Floats, Ints, determinant, lengths, transformed
from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.core.mesh import Attribute
from ...geometry.core.steps import Steps, between, map_steps
from ..common.materials import find_marble, marble
from ..common.meshes import make_single_user
from ..common.ownership import delete_temporary, delete_unused, exists
from .checks import check_target
from .cut import INTERIOR, Cut
from .mesh_data import KeptWeights
from .modifiers import WITHOUT_ORIGIN, applied_shape, own_shape, shaping_modifiers
from .origins import move_origin, release_vertex_children
from .pieces import keep_shear, loose_copy, shift_mesh, write_built
from .poses import follow_parent
from .solids import keep_solid, take_solid
from .transforms import world_matrix

_MARBLE = "marble"  # stands for the file's marble, which is made only when something is written
Commit = Callable[[], Cut]  # makes a cut that has been worked out


class Loose(NamedTuple):
    built: BuiltMesh
    center: Floats  # of mass, in the pose


class ObjectCut:
    """A context in which an object is cut. It is written at the end, unless there is an error.

    Pieces and chips become objects at once, and an error deletes them.
    """

    def __init__(self, obj: Any, modifiers: str = "keep") -> None:
        check_target(obj, modifiers)
        self.obj, self.to_world, self._exits = obj, world_matrix(obj), ExitStack()
        shaping = shaping_modifiers(obj) if obj.modifiers else []
        self.kept = [each.name for each in shaping if modifiers == "keep"]
        # A Mirror or an Array would move with a piece's origin.
        self._moves_origins = all(obj.modifiers[name].type in WITHOUT_ORIGIN for name in self.kept)
        if shaping and not self.kept:
            self.shape = self._exits.enter_context(applied_shape(obj, shaping[-1]))
            self._materials = self.shape.data.materials[:]
        else:
            self.shape = own_shape(obj)
            self._materials = [slot.material for slot in obj.material_slots]
        self.carved: CarvedMesh | None = None
        self._had_marble = find_marble() is not None
        self.mass_share = 1.0  # that the object keeps, if it is a rigid body
        self.centers: dict[Any, Floats] = {}  # of each new object's mass, in world space
        self.origin: Floats | None = None  # where the object's own origin is to move

    def __enter__(self) -> "ObjectCut":
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        with self._exits:
            if kind is None:
                self._write()
            else:
                self._delete_new()

    def open(self) -> Steps[CarvedMesh | None]:
        """The mesh in arrays, with its solid in the pose; None if it has no faces."""
        mesh, pose, data, _ = self.shape
        if mesh and not self.carved:
            yield 0
            solid = yield from take_solid.steps(data, mesh, pose and pose.points)
            if not data.uv_layers:
                blank = np.zeros((len(mesh.corners), 2), np.float32)
                mesh = mesh.with_attributes({"UVMap": Attribute("CORNER", "FLOAT2", blank)})
            self.carved = CarvedMesh(with_pose(mesh, *pose) if pose else mesh, solid)
        return self.carved

    def farthest_from(self, point: Floats) -> float:
        """A distance within which the whole mesh lies."""
        if self.shape.mesh is None:
            return 0.0
        points = (self.shape.pose or self.shape.mesh).points
        radius = np.sqrt(3) * np.abs(points - points[0]).max()
        radius *= np.linalg.norm(self.to_world[:3, :3], 2)
        return float(lengths(self._in_world(points[0]) - point) + radius)

    def placed(self, brush: Brush, brush_to_world: Floats) -> Brush:
        """A brush in the object's space."""
        return brush.placed(np.linalg.solve(self.to_world, brush_to_world))

    def carve(self, brush: Brush, brush_to_world: Floats, chips: bool, interior: Any) -> Steps[Cut]:
        plan = partial(plan_carve.steps, brush=self.placed(brush, brush_to_world), with_chips=chips)
        commit = yield from self.prepare(plan, interior)
        return replace(commit(), used_solver=brush.used_solver)

    def prepare_slice(
        self, point: Floats, normal: Floats, *, in_two: bool, interior: Any
    ) -> Steps[Commit]:
        local = np.linalg.solve(self.to_world, np.append(point, 1))[:3]
        facing = normal @ self.to_world[:3, :3]
        return self.prepare(
            partial(plan_slice, point=local, normal=facing, in_two=in_two), interior
        )

    def prepare(
        self, make_plan: Callable[[Solid], Steps[CutPlan | None]], interior: Any
    ) -> Steps[Commit]:
        """Work out a cut, and change nothing."""
        material = self.interior_material(interior)
        carved = yield from between(0, 0.25, self.open())
        plan = carved and (yield from between(0.25, 0.85, make_plan(carved.solid)))
        if not (carved and plan):
            return lambda: self._warned(Cut())
        cut = Cut(
            removed_volume=plan.removed_volume * abs(determinant(self.to_world)),
            cells=self._in_world(plan.cells(carved.solid)),
            segments=self._in_world(plan.segments()),
        )
        if plan.is_open:
            name = self.obj.name
            cut.warnings.append(f"'{name}' is open here: the cut crossed a hole in the mesh.")
        pieces = yield from between(0.85, 0.9, self.extract(plan.pieces, material))
        chips = yield from between(0.9, 0.95, self.extract(plan.chips, material))
        yield 0.95
        return partial(self.commit, cut, *plan.change(carved.solid), material, pieces, chips)

    def interior_material(self, interior: Any) -> bpy.types.Material | None:
        """The material that cut faces get. None stands for marble."""
        if interior is not None and not isinstance(interior, bpy.types.Material):
            raise StonewrightError(f"The interior must be a material or None, not {interior!r}.")
        own = self.obj.get(INTERIOR)
        return interior or (own if isinstance(own, bpy.types.Material) else None)

    def extract(self, fragments: Sequence[Fragment], material: Any) -> Steps[list[Loose]]:
        """A mesh for each fragment, largest first."""

        def built(fragment: Fragment) -> Loose:
            assert self.carved
            return Loose(self.carved.extract(fragment, self.interior(material)), fragment.center)

        return map_steps(built, sorted(fragments, key=lambda each: each.size, reverse=True))

    def commit(
        self,
        cut: Cut,
        removed: Ints,
        patch: CutPatch,
        material: Any,
        pieces: Sequence[Loose] = (),
        chips: Sequence[Loose] = (),
    ) -> Cut:
        """Put a patch in place of some of the solid's triangles, and make the new objects."""
        assert self.carved
        cut.changed, interior = True, self.interior(material)
        cut.applied = [] if self.carved.is_changed else list(self.shape.applied)
        self.carved.replace(removed, patch, interior)
        if interior.material >= len(self._materials):
            self._materials += [None] * (interior.material - len(self._materials))
            self._materials.append(material or _MARBLE)
        cut.pieces = [self._set_loose(each, "Piece") for each in pieces]
        cut.chips = [self._set_loose(each, "Chip") for each in chips]
        if pieces or chips:
            follow_parent([*cut.pieces, *cut.chips])
            bpy.context.view_layer.update()
        return self._warned(cut)

    def interior(self, material: Any) -> Interior:
        """How cut faces are finished. The outside keeps slot 0, even if that is empty."""
        slots, marbles = self._materials, [_MARBLE, find_marble() or _MARBLE]
        wanted = marbles if material is None or material in marbles else [material]
        slot = next((k for k, each in enumerate(slots) if each in wanted), max(len(slots), 1))
        return Interior(slot, self.to_world[:3, :3])

    @property
    def has_its_materials(self) -> bool:
        """Whether none has been deleted since it was chosen."""
        return all(exists(each) for each in self._materials if each not in (None, _MARBLE))

    def _write_into(self, obj: Any, built: BuiltMesh, keep: KeptWeights) -> None:
        materials = [marble() if each is _MARBLE else each for each in self._materials]
        write_built(obj, built, self.shape, materials, keep)

    def _set_loose(self, loose: Loose, kind: str) -> bpy.types.Object:
        origin = (loose.center * self._moves_origins).astype(np.float32)
        shift_mesh(loose.built.mesh, origin)
        obj = loose_copy(self.obj, kind, origin)
        self.centers[obj] = self._in_world(loose.center)
        self._write_into(obj, loose.built, KeptWeights.GROUPS)
        if self.obj.constraints:
            keep_shear(obj, self.obj.matrix_world @ Matrix.Translation(origin.tolist()))
        return obj

    def _warned(self, cut: Cut) -> Cut:
        if self.kept:
            cut.warnings.append(
                f"'{self.obj.name}' was cut beneath its modifiers ({', '.join(self.kept)}), so the "
                'result may differ from what is seen. Pass modifiers="apply" to cut that shape.'
            )
        for warning in cut.warnings:
            warnings.warn(warning, StonewrightWarning, stacklevel=4)
        return cut

    def _write(self) -> None:
        obj, carved, mesh = self.obj, self.carved, self.shape.mesh
        if not (carved and mesh):
            return
        if carved.is_changed:
            built = carved.result()
            mesh = built.mesh
            make_single_user(obj)
            if self.origin is not None:
                release_vertex_children(obj)
            origin = self.origin.astype(np.float32) if self.origin is not None else None
            is_moved = origin is not None and self._moves_origins and move_origin(obj, origin)
            if origin is not None and is_moved:
                shift_mesh(mesh, origin)
            self._write_into(obj, built, KeptWeights.WEIGHTS)
            if obj.rigid_body and self.mass_share < 1:
                obj.rigid_body.mass *= self.mass_share
            if is_moved or self.centers:
                follow_parent([obj])
                bpy.context.view_layer.update()
            if is_moved:
                return
        keep_solid(obj.data, mesh, carved.solid)

    def _delete_new(self) -> None:
        made = list(filter(exists, self.centers))  # The script may have deleted some.
        delete_temporary(*(obj.data for obj in made), *made)
        if not self._had_marble:
            delete_unused(find_marble())

    def _in_world(self, points: Floats) -> Floats:
        return transformed(points, self.to_world)
